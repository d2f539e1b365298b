//! The words of the op column.

use crate::error::{Error, Result};
use crate::workload::request::Op;
use crate::workload::trace::config::Verbs;
use crate::workload::trace::text::cell_fault;

const READS: &str = "get read r gets head select fetch lookup load mget hget";
const WRITES: &str = "set write w put post patch update insert add replace cas append prepend incr decr store \
     setex mset hset";
const DELETES: &str = "delete del d remove unlink invalidate purge";

/// Each word with its meaning; the first that matches counts.
pub struct Ops(Vec<(String, Op)>);

impl Ops {
    pub fn new(verbs: &Verbs) -> Result<Self> {
        let lists = [
            (&verbs.read, READS, Op::Read),
            (&verbs.write, WRITES, Op::Write),
            (&verbs.delete, DELETES, Op::Delete),
        ];
        let mut words = Self(Vec::new());
        for (given, _, op) in lists {
            for word in given.iter().flatten().map(|word| word.trim()) {
                if words.find(word.as_bytes()).is_some_and(|other| other != op) {
                    return Err(Error::new(format!("`ops` has `{word}` in two lists")));
                }
                words.0.push((word.to_owned(), op));
            }
        }
        // The commonest words of each list come first, so that a search ends early.
        let usual = lists.iter().filter(|(given, ..)| given.is_none());
        let ranked = usual
            .flat_map(|&(_, list, op)| list.split(' ').map(move |word| (word, op)).enumerate());
        let mut ranked: Vec<_> = ranked.collect();
        ranked.sort_by_key(|&(rank, _)| rank);
        words.0.extend(ranked.into_iter().map(|(_, (word, op))| (word.to_owned(), op)));
        Ok(words)
    }

    #[inline]
    pub fn op(&self, cell: &[u8]) -> Result<Op> {
        self.find(cell).ok_or_else(|| unknown(cell))
    }

    #[inline]
    fn find(&self, cell: &[u8]) -> Option<Op> {
        self.0
            .iter()
            .find(|(word, _)| word.as_bytes().eq_ignore_ascii_case(cell))
            .map(|&(_, op)| op)
    }
}

#[cold]
fn unknown(cell: &[u8]) -> Error {
    let error = if cell.is_empty() {
        Error::new("the op is empty")
    } else {
        cell_fault("unknown op", cell, "")
    };
    error.help(
        "list the file's words, as in ops = { read = [\"get\"], write = [\"set\"], delete = [\"del\"] }",
    )
}

//! `cachelab check`.

use super::args::Selection;
use super::batch::{self, Member};
use super::console::Console;
use super::status::Status;
use crate::error::Result;
use crate::runner::Size;
use crate::wording::counted;

pub fn check(selection: &Selection, console: &Console) -> Result<Status> {
    let mut status = Status::Fine;
    for Member { path, scenario, .. } in batch::load(selection, console)? {
        match scenario.and_then(|scenario| scenario.size()) {
            Ok(Size { runs, requests, is_upper_bound, notes }) => {
                let bound = if is_upper_bound { "at most " } else { "" };
                let (runs, requests) = (counted(runs, "run"), counted(requests, "request"));
                console.say(&format!("{}: ok, {bound}{runs}, {requests}", path.display()));
                notes.iter().for_each(|note| console.say(&format!("  {note}")));
            }
            Err(error) => {
                console.error(&error.in_file(&path));
                status = Status::Unusable;
            }
        }
    }
    Ok(status)
}

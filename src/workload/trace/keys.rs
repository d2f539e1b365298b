//! `keys`: one key a line. Each is a read.

use super::clock::Clock;
use super::format::Declaration;
use super::input::Input;
use super::text::{Lines, cell_key, trim};
use super::{Reader, TraceConfig};
use crate::error::Result;
use crate::workload::{Contents, Request};

pub(super) const FORMAT: Declaration = Declaration {
    name: "keys",
    extensions: &["txt"],
    recognizes: |_| false,
    hides_some_sizes: false,
    open,
};

struct Keys(Lines);

fn open(config: &TraceConfig, input: Input) -> Result<Box<dyn Reader>> {
    Ok(Box::new(Keys(Lines::open(config, input)?)))
}

impl Reader for Keys {
    fn contents(&self) -> Contents {
        Contents::default()
    }

    fn read(&mut self, _: &mut Clock, batch: &mut Vec<Request>, wanted: usize) -> Result<bool> {
        self.0.each(wanted, |line| {
            let text = trim(line.text());
            if !text.is_empty() {
                let key = cell_key(text).map_err(|error| line.blame(error, text))?;
                batch.push(Request { key, ..Request::default() });
            }
            Ok(())
        })
    }
}

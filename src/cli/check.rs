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
                console.print(&format!("{}: ok, {bound}{runs}, {requests}\n", path.display()));
                notes.iter().for_each(|note| console.print(&format!("  {note}\n")));
            }
            Err(error) => {
                console.error(&error.in_file(&path));
                status = Status::Unusable;
            }
        }
    }
    Ok(status)
}

//! A scenario's text from disk.

use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use encoding_rs_io::DecodeReaderBytes;

use super::source::Source;
use crate::error::{Error, Result};
use crate::limits;
use crate::workload::trace::secrets_in_unknown_line;

impl Source {
    /// A file that is not TOML, and is not named so, may be a log that was given as a scenario.
    pub fn in_case_of_trace(&self, error: Error) -> Error {
        let is_toml = self.path.extension().is_some_and(|it| it.eq_ignore_ascii_case("toml"));
        if is_toml { error } else { error.masked(secrets_in_unknown_line) }
    }

    pub fn read(path: &Path) -> Result<Arc<Self>> {
        let mut bytes = Vec::new();
        File::open(path)
            .and_then(|file| {
                DecodeReaderBytes::new(file)
                    .take(limits::SCENARIO_BYTES + 1)
                    .read_to_end(&mut bytes)
            })
            .map_err(|error| {
                Error::new(format!("cannot read the scenario: {error}")).in_file(path)
            })?;
        let source = Self::new(path, &String::from_utf8_lossy(&bytes))?;
        match source.text.find('\u{fffd}').filter(|_| str::from_utf8(&bytes).is_err()) {
            Some(at) => {
                let error = source.span(at..at + 1).error("this is not UTF-8 text");
                Err(source.in_case_of_trace(error.help("save the file as UTF-8")))
            }
            None => Ok(source),
        }
    }
}

//! A scenario's text from disk.

use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use encoding_rs_io::DecodeReaderBytes;

use super::source::Source;
use crate::error::{Error, Result};
use crate::limits;

impl Source {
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
            Some(at) => Err(source
                .span(at..at + 1)
                .error("this is not UTF-8 text")
                .help("save the file as UTF-8")),
            None => Ok(source),
        }
    }
}

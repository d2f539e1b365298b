//! Picks the reader for a trace.

use super::access_log::{self, AccessLog};
use super::config::TraceConfig;
use super::csv::{self, Csv};
use super::format::Format;
use super::input::Input;
use super::keys::KeyList;
use super::oracle_general::OracleGeneral;
use super::reader::FormatReader;
use super::redis_monitor::{self, RedisMonitor};
use super::secrets::{Secrets, in_any_line};
use super::text::{TextLine, TextLines};
use crate::error::{Error, Result};
use crate::wording::word;

pub fn open_reader(config: &TraceConfig, input: Input) -> Result<Box<dyn FormatReader>> {
    reader(config, input).map_err(|error| error.masked(secrets_in_unknown_line))
}

/// What to hide of a line that no reader has yet made sense of.
pub fn secrets_in_unknown_line(line: &str) -> Secrets {
    [in_any_line(line), csv::secrets_in_first_lines(line)].concat()
}

fn reader(config: &TraceConfig, input: Input) -> Result<Box<dyn FormatReader>> {
    let lines = |input| {
        let lines = TextLines::open(input)?;
        if !config.format_is_explicit {
            refuse_other_formats(config.format, &lines)?;
        }
        Ok::<_, Error>(lines)
    };
    Ok(match config.format {
        Format::Csv => Box::new(Csv::new(lines(input)?, config)?),
        Format::Keys => Box::new(KeyList(lines(input)?)),
        Format::OracleGeneral => Box::new(OracleGeneral::new(input, config.time_unit)),
        Format::RedisMonitor => Box::new(RedisMonitor::new(lines(input)?, config.refill_window)),
        Format::AccessLog => Box::new(AccessLog::new(lines(input)?)),
    })
}

fn refuse_other_formats(format: Format, lines: &TextLines) -> Result<()> {
    const LINES_TRIED: usize = 3;
    let texts = lines.peek().map(|line| line.text().trim_ascii());
    let mut texts = texts.filter(|text| !text.is_empty()).take(LINES_TRIED);
    match texts.find_map(|text| TextLine::with_text(text, evident_format)) {
        Some(other) if other != format => {
            let (this, other) = (word(format), word(other));
            Err(Error::new(format!("this is read as `{this}`, but looks like `{other}`"))
                .help(format!("set format = \"{other}\", or \"{this}\" if that is meant")))
        }
        _ => Ok(()),
    }
}

/// The format that `line` is surely of.
fn evident_format(line: TextLine) -> Option<Format> {
    (csv::is_header(line.text()).then_some(Format::Csv))
        .or_else(|| redis_monitor::recognizes(line).then_some(Format::RedisMonitor))
        .or_else(|| access_log::recognizes(line).then_some(Format::AccessLog))
}

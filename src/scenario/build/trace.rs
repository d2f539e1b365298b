//! The settings of a trace.

use std::path::{Path, PathBuf};

use super::Builder;
use crate::design::{Design, Feature};
use crate::error::Result;
use crate::scenario::assignment::OVERRIDE_SOURCE;
use crate::scenario::settings::{Key, Value};
use crate::scenario::values::View;
use crate::time::SECOND;
use crate::workload::trace::{self, ColumnRef, Columns, Format, TraceConfig, Verbs};
use crate::workload::{Contents, Length};

pub const CSV_KEYS: [Key; 9] = [
    Key::ColumnOfKeys,
    Key::ColumnOfTimes,
    Key::ColumnOfOps,
    Key::ColumnOfSizes,
    Key::ColumnOfTtls,
    Key::Header,
    Key::ReadOps,
    Key::WriteOps,
    Key::DeleteOps,
];
pub const OTHER_TRACE_KEYS: [Key; 4] =
    [Key::Path, Key::TraceFormat, Key::TimeUnit, Key::RefillWindow];

impl Builder {
    pub fn trace(&self, top: View) -> Result<(TraceConfig, Contents)> {
        let config = self.trace_config(top)?;
        let mut known = self.traces.lock().expect("no holder of the lock panics");
        let contents = match known.iter().find(|(other, _)| *other == config) {
            Some(&(_, contents)) => contents,
            None => {
                let contents = trace::contents(&config)?;
                known.push((config.clone(), contents));
                contents
            }
        };
        if contents.times {
            top.rule_out(&[Key::ReadRate], "this trace has times of its own");
        }
        if contents.sizes && !config.format.hides_some_sizes() {
            top.rule_out(
                &[Key::ValueSize, Key::ValueSizeMedian, Key::ValueSizeP99],
                "this trace has sizes of its own",
            );
        }
        Ok((config, contents))
    }

    fn trace_config(&self, top: View) -> Result<TraceConfig> {
        let generated = [
            Key::Keys,
            Key::Skew,
            Key::ReadsEach,
            Key::WriteRatio,
            Key::WriteRate,
            Key::WriteKeys,
            Key::WriteOverlap,
            Key::Arrivals,
        ];
        top.rule_out(&generated, "it belongs to generated workloads, and this one is a `trace`");

        let path = self.trace_path(top)?;
        let named = top.text(Key::TraceFormat).and_then(Format::named);
        let format = named.or_else(|| Format::of_path(&path)).ok_or_else(|| {
            let error = top.error(Key::Path, "the file's extension does not tell its format");
            error.help(format!("set `format` to one of: {}", Format::NAMES.join(", ")))
        })?;
        if format != Format::Csv {
            top.rule_out(
                &CSV_KEYS,
                &format!("it belongs to format `csv`, and this trace is `{}`", format.name()),
            );
        }
        if !matches!(format, Format::Csv | Format::OracleGeneral) {
            top.rule_out(&[Key::TimeUnit], "this format has no numeric times");
        }
        if format != Format::RedisMonitor {
            top.rule_out(&[Key::RefillWindow], "it belongs to format `redis-monitor`");
        }
        if top.number(Key::ReadRate) == Some(0.0) {
            return Err(top.error(Key::ReadRate, "expected a `read_rate` above 0"));
        }

        let column = |key| match top.get(key)? {
            Value::Number(number) => Some(ColumnRef::Number(*number as usize)),
            _ => top.text(key).map(|name| ColumnRef::Name(name.to_owned())),
        };
        let words =
            |key| if let Value::Names(words) = top.get(key)? { Some(words.to_vec()) } else { None };
        let units = [SECOND, SECOND / 1000, SECOND / 1_000_000, 1];
        Ok(TraceConfig {
            format_is_explicit: named.is_some(),
            columns: Columns {
                key: column(Key::ColumnOfKeys),
                time: column(Key::ColumnOfTimes),
                op: column(Key::ColumnOfOps),
                size: column(Key::ColumnOfSizes),
                ttl: column(Key::ColumnOfTtls),
            },
            header: top.flag(Key::Header),
            time_unit: top.given(Key::TimeUnit).and(top.choice(Key::TimeUnit, &units)),
            ops: Verbs {
                read: words(Key::ReadOps),
                write: words(Key::WriteOps),
                delete: words(Key::DeleteOps),
            },
            read_rate: top.number(Key::ReadRate),
            refill_window: top.duration(Key::RefillWindow).unwrap_or_default(),
            ..TraceConfig::new(path, format)
        })
    }

    fn trace_path(&self, top: View) -> Result<PathBuf> {
        let typed = top
            .text(Key::Path)
            .ok_or_else(|| top.error(Key::WorkloadKind, "a `trace` workload needs `path`"))?;
        let is_override = top
            .assignment(Key::Path)
            .is_some_and(|given| given.value_span.source.path == Path::new(OVERRIDE_SOURCE));
        // A shell completes paths from the current folder.
        let path = if is_override && Path::new(typed).exists() {
            typed.into()
        } else {
            self.folder.join(typed)
        };
        let cause = match path.metadata() {
            Ok(found) if found.is_file() => return Ok(path),
            Ok(_) => "it is not a regular file".to_owned(),
            Err(error) => error.to_string(),
        };
        let error = top.error(
            Key::Path,
            format!("cannot read the trace {:?}: {cause}", path.display().to_string()),
        );
        Err(error.help(if typed.contains(|c: char| c == '\\' || c.is_control()) {
            "a backslash in \"…\" starts an escape, and separates folders only on Windows: write the path with forward slashes"
        } else {
            "paths are relative to the scenario file"
        }))
    }
}

/// Works out whether the run depends on time, and so whether a trace without any can serve.
pub fn fit_clock(
    top: View,
    config: &mut TraceConfig,
    design: &mut Design,
    length: Option<Length>,
) -> Result<()> {
    let feature = design.features().iter().find(|feature| feature.needs_clock());
    let is_timed = matches!(length, Some(Length::Duration(_)));
    let clock_user = feature.map(Feature::name).or(is_timed.then_some("a length in time"));
    config.exact_times = clock_user.is_some() || length.is_some() || design.warmup.is_some();
    if !design.contents.times {
        design.recorder.even_rate = config.read_rate;
        if let (Some(user), None) = (clock_user, config.read_rate) {
            let error =
                top.error(Key::Path, format!("{user} needs a clock, and this trace has no times"));
            return Err(error.help("set `workload.read_rate` to its reads per second"));
        }
    }
    Ok(())
}

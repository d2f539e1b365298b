//! The settings of a trace.

use super::trace_files::TraceFiles;
use crate::design::{Design, Feature};
use crate::error::Result;
use crate::scenario::row_settings::Scoped;
use crate::scenario::settings::{Key, Lookup, words};
use crate::wording::word;
use crate::workload::trace::{Columns, Format, TraceConfig, Verbs};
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

pub fn config(top: Scoped, files: &TraceFiles) -> Result<(TraceConfig, Contents)> {
    let config = reading(top, files)?;
    let contents = files.contents(&config)?;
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

fn reading(top: Scoped, files: &TraceFiles) -> Result<TraceConfig> {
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

    let (path, stored) = files.find(top)?;
    let named = top.trace_format();
    let format = named.or_else(|| Format::of_path(&path)).ok_or_else(|| {
        let error = top.error(Key::Path, "the file's extension does not tell its format");
        error.help(format!("set `format` to one of: {}", words::<Format>().join(", ")))
    })?;
    let only_for = |keys: &[Key], owners: &[Format]| {
        if !owners.contains(&format) {
            let owners: Vec<_> = owners.iter().map(|&owner| format!("`{}`", word(owner))).collect();
            let (owners, own) = (owners.join(" or "), word(format));
            top.rule_out(
                keys,
                &format!("it needs `format` to be {owners}, and this trace is `{own}`"),
            );
        }
    };
    only_for(&CSV_KEYS, &[Format::Csv]);
    only_for(&[Key::TimeUnit], &[Format::Csv, Format::OracleGeneral]);
    only_for(&[Key::RefillWindow], &[Format::RedisMonitor]);
    if top.read_rate() == Some(0.0) {
        return Err(top.error(Key::ReadRate, "expected a `read_rate` above 0"));
    }

    Ok(TraceConfig {
        path,
        stored,
        format,
        format_is_explicit: named.is_some(),
        columns: Columns {
            key: top.column_of_keys(),
            time: top.column_of_times(),
            op: top.column_of_ops(),
            size: top.column_of_sizes(),
            ttl: top.column_of_ttls(),
        },
        header: top.header(),
        time_unit: top.given(Key::TimeUnit).map(|_| top.time_unit().length()),
        ops: Verbs { read: top.read_ops(), write: top.write_ops(), delete: top.delete_ops() },
        read_rate: top.read_rate(),
        refill_window: top.refill_window(),
        exact_times: true,
    })
}

/// Works out whether the run depends on time, and so whether a trace without any can serve.
pub fn fit_clock(
    top: Scoped,
    config: TraceConfig,
    design: &Design,
    length: Option<Length>,
) -> Result<TraceConfig> {
    let feature = design.features().iter().find(|feature| feature.needs_clock());
    let is_timed = matches!(length, Some(Length::Duration(_)));
    let clock_user = feature.map(Feature::name).or(is_timed.then_some("a length in time"));
    if let Some(user) = clock_user.filter(|_| !design.contents.times && config.read_rate.is_none())
    {
        let error =
            top.error(Key::Path, format!("{user} needs a clock, and this trace has no times"));
        return Err(error.help("set `workload.read_rate` to its reads per second"));
    }
    let exact_times = clock_user.is_some() || length.is_some() || design.warmup.is_some();
    Ok(TraceConfig { exact_times, ..config })
}

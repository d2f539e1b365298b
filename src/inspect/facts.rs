//! Puts the findings into words.

use std::time::Duration;

use bytesize::ByteSize;

use super::findings::{Findings, rounded};
use crate::time::{Nanos, SECOND, to_seconds};
use crate::wording::{grouped, word};
use crate::workload::trace::Format;

const TARGET_PERCENTS: [u64; 5] = [50, 80, 90, 95, 99];

#[derive(Default)]
struct Facts(Vec<(String, String)>);

pub fn list(format: Format, findings: &Findings) -> Vec<(String, String)> {
    let mut facts = Facts::default();
    facts.add("format", word(format));
    facts.requests(findings);
    facts.times(findings);
    facts.keys(findings);
    facts.sizes(findings);
    facts.curve(findings);
    facts.0
}

impl Facts {
    fn add(&mut self, label: &str, text: impl Into<String>) {
        self.0.push((label.to_owned(), text.into()));
    }

    fn requests(&mut self, Findings { totals, .. }: &Findings) {
        self.add("requests", grouped(totals.reads + totals.writes));
        self.add("reads", grouped(totals.reads));
        let (writes, deletes) = (grouped(totals.writes), grouped(totals.deletes));
        let with_deletes = format!("{writes} (deletes: {deletes})");
        self.add("writes", if totals.deletes > 0 { with_deletes } else { writes });
        if totals.reads > 0 {
            let ratio = rounded(totals.writes as f64 / totals.reads as f64);
            self.add("write ratio", format!("{ratio} writes per read"));
        }
    }

    fn times(&mut self, findings: &Findings) {
        let totals = &findings.totals;
        let text = match findings.duration {
            Some(nanos) if findings.has_times => span(nanos),
            Some(nanos) => format!("{} at the given read rate", span(nanos)),
            None => "unknown: the trace has no times".to_owned(),
        };
        self.add("time span", text);
        for (label, count) in [("read rate", totals.reads), ("write rate", totals.writes)] {
            if let Some(rate) = findings.rate(count).filter(|_| count > 0) {
                let text = if rate < 1000.0 { rounded(rate).to_string() } else { whole(rate) };
                self.add(label, format!("{text} a second"));
            }
        }
        if findings.has_times {
            self.add(
                "peak rate",
                format!("{} in the busiest second", grouped(totals.busiest_second)),
            );
        }
    }

    fn keys(&mut self, findings: &Findings) {
        self.add("distinct keys", grouped(findings.keys));
        if findings.keys_read < findings.keys {
            self.add("keys read", grouped(findings.keys_read));
        }
        if findings.keys_read == 0 {
            return;
        }
        let (once, read) = (findings.keys_read_once, findings.keys_read);
        let label = if findings.totals.writes > 0 { "keys read once" } else { "keys seen once" };
        self.add(label, format!("{} ({})", grouped(once), percent(once, read)));
        let text = match findings.zipf {
            Some(fit) if fit.is_rough => format!("{:.2}, roughly: few keys repeat", fit.skew),
            Some(fit) => format!("{:.2}", fit.skew),
            None => "unknown: too few keys repeat".to_owned(),
        };
        self.add("Zipf skew", text);
    }

    fn sizes(&mut self, Findings { totals, bytes_of_keys, .. }: &Findings) {
        let Some(smallest) = totals.smallest else { return self.add("sizes", "not given") };
        let mean = (totals.bytes as f64 / totals.sized as f64).round() as u64;
        let [smallest, largest, mean] =
            [smallest.into(), totals.largest.into(), mean].map(ByteSize);
        self.add("sizes", format!("{smallest} to {largest}, mean {mean}"));
        if *bytes_of_keys > 0 {
            let all = ByteSize(*bytes_of_keys);
            self.add("size of all keys", format!("{all}, each as it was first read"));
        }
    }

    fn curve(&mut self, Findings { totals, curve, .. }: &Findings) {
        let Some((most_hits, enough)) = curve.ceiling() else { return };
        let of_reads = "exact for the reads alone, from a cold start; writes and TTLs are ignored";
        let of_all = "exact, from a cold start and with no TTL";
        self.add("LRU curve", if totals.writes > 0 { of_reads } else { of_all });
        for target in TARGET_PERCENTS {
            let text = curve.capacity_for(target).map_or("out of reach".to_owned(), entries);
            self.add(&format!("{target}% hits"), text);
        }
        let ceiling = percent(most_hits, totals.reads);
        self.add("most hits", format!("{ceiling}, from {}", entries(enough)));
    }
}

fn entries(count: u64) -> String {
    format!("{} {}", grouped(count), if count == 1 { "entry" } else { "entries" })
}

fn whole(number: f64) -> String {
    grouped(number.round() as u64)
}

/// Rounds down, so that it never shows a target as reached which is not.
fn percent(part: u64, all: u64) -> String {
    format!("{:.2}%", (u128::from(part) * 10_000 / u128::from(all)) as f64 / 100.0)
}

fn span(nanos: Nanos) -> String {
    let seconds = to_seconds(nanos);
    if nanos < 60 * SECOND {
        return format!("{} s", rounded(seconds));
    }
    let spelled = humantime::format_duration(Duration::from_secs(seconds.round() as u64));
    format!("{} s ({spelled})", whole(seconds))
}

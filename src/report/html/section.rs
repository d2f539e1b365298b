//! One scenario's part of the report.

use maud::{Markup, html};

use super::links::file_link;
use super::table;
use crate::report::entry::{BatchEntry, effort, expectations, findings, has_close_call};
use crate::report::readable::paragraphs;
use crate::report::{chart, csv};
use crate::table::{Outcome, Table, Verdict};
use crate::wording::counted;

pub fn section(entry: &BatchEntry, csv_written: bool) -> Markup {
    html! {
        section id=(entry.name()) {
            h2 { (entry.title()) }
            p.aside { code { (entry.name()) ".toml" } " " (status(entry)) }
            @match entry {
                BatchEntry::Ran(outcome) => (results(outcome, &downloads(outcome, csv_written))),
                BatchEntry::Failed { error, .. } => {
                    pre { (error.shareable()) }
                    @if let Some(warning) = entry.old_tables_warning() { p.note { (warning) "." } }
                }
            }
        }
    }
}

pub fn status(entry: &BatchEntry) -> Markup {
    html! { span.status.close[entry.has_close_call()].failed[!entry.passed()] { (entry.status()) } }
}

/// `downloads` says where the whole tables are.
pub fn results(outcome: &Outcome, downloads: &Markup) -> Markup {
    let timeline_columns = outcome.timeline.iter().flat_map(Table::columns);
    let only_there = timeline_columns
        .filter(|column| outcome.table.columns().all(|shown| shown.name != column.name));
    html! {
        @for paragraph in paragraphs(outcome.description.as_deref().unwrap_or("")) { (prose(&paragraph)) }
        @for note in &outcome.notes { p.note { (note) } }
        @if !outcome.overrides.is_empty() {
            p.note { "Run with" @for setting in &outcome.overrides { " " code { "--set " (setting) } } }
        }
        (chart::charts(outcome))
        (table::table(&outcome.table))
        p.aside { (table::extent(&outcome.table)) ". " (downloads) }
        @if let Some(summary) = expectations(outcome) {
            details open[!outcome.passed() || has_close_call(outcome)] {
                summary { (summary) }
                ul.verdicts { @for each in &outcome.verdicts { (verdict(each)) } }
            }
        }
        details {
            summary { "What the columns mean" }
            dl {
                @for column in outcome.table.columns().chain(only_there).filter(|column| !column.meaning.is_empty()) {
                    dt { code { (column.name) } }
                    dd { (column.meaning) }
                }
            }
        }
        details {
            summary { "Settings (" (effort([outcome])) ")" }
            pre { (outcome.source) }
        }
    }
}

/// Text between backticks is code; nothing else in a description is markup.
fn prose(paragraph: &str) -> Markup {
    let paired = paragraph.matches('`').count().is_multiple_of(2);
    html! {
        p {
            @for (index, part) in paragraph.split(|letter| paired && letter == '`').enumerate() {
                @if index % 2 == 1 { code { (part) } } @else { (part) }
            }
        }
    }
}

fn downloads(outcome: &Outcome, csv_written: bool) -> Markup {
    html! {
        @if csv_written {
            "In full: " (file_link(&csv::file_name(&outcome.name, false)))
            @if outcome.timeline.is_some() { ", " (file_link(&csv::file_name(&outcome.name, true))) }
        } @else {
            "For every row and digit, run again with " code { "--format csv,html" } "."
        }
    }
}

fn verdict(verdict: &Verdict) -> Markup {
    let rows = counted(verdict.checked_rows, "row");
    html! {
        li {
            span.status.close[verdict.close_rows > 0].failed[verdict.failed_rows > 0].skipped[verdict.checked_rows == 0] {
                @match (verdict.failed_rows, verdict.checked_rows) {
                    (0, 0) => "skipped",
                    (0, _) => { "held on " (rows) }
                    (failed, _) => { "failed on " (failed) " of " (rows) }
                }
                @if verdict.is_too_close_to_call() { ", but too close to call" }
            }
            " " code { (verdict.claim) }
            @if verdict.failed_rows + verdict.close_rows > 0 {
                " at " (verdict.position)
                ul { @for finding in findings(verdict) { li { (finding) } } }
            }
        }
    }
}

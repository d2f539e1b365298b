//! The report: one HTML file that needs no network and no scripts.

mod links;
mod section;
mod table;

use std::io::{self, Write};

use maud::{DOCTYPE, Markup, PreEscaped, html};

use self::links::{file_link, percent_encoded};
use super::chart;
use super::entry::{BatchEntry, tally};
use crate::table::{Outcome, Table};

/// Writes the report of a batch. It links to the CSV files beside it if `csv_written`.
pub fn write(entries: &[BatchEntry], csv_written: bool, out: &mut dyn Write) -> io::Result<()> {
    let body = html! {
        @if entries.len() > 1 { (contents(entries)) }
        @for entry in entries { (section::section(entry, csv_written)) }
    };
    let title = if let [only] = entries { only.title() } else { "cachelab report" };
    out.write_all(page(title, &body).as_bytes())
}

impl Outcome {
    /// The report on this scenario, with its charts, as one UTF-8 page that needs no other file.
    pub fn to_html(&self) -> Vec<u8> {
        let title = self.title().unwrap_or(&self.name);
        let body = html! { section { h2 { (title) } (section::results(self, &html! {})) } };
        page(title, &body).into_bytes()
    }
}

/// Writes a page on one trace: `facts` about it, and the `hit_ratio` of `curve` by `capacity`.
pub fn write_curve(
    title: &str,
    facts: &[(String, String)],
    curve: &Table,
    csv_name: &str,
    out: &mut dyn Write,
) -> io::Result<()> {
    let body = html! {
        h1 { (title) }
        (chart::curve(curve))
        p.aside { "The whole curve: " (file_link(csv_name)) }
        dl { @for (name, value) in facts { dt { (name) } dd { (value) } } }
    };
    out.write_all(page(title, &body).as_bytes())
}

fn page(title: &str, body: &Markup) -> String {
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { (title) }
                style { (PreEscaped(include_str!("style.css"))) }
            }
            body {
                main { (body) }
                footer { "Made by cachelab " (env!("CARGO_PKG_VERSION")) }
            }
        }
    };
    let page = page.into_string() + "\n";
    let seal = seal(&page);
    page + &seal
}

/// The last line of a page, which tells whether anyone has changed the rest.
fn seal(page: &str) -> String {
    format!("<!-- {:016x} -->\n", xxhash_rust::xxh3::xxh3_64(page.as_bytes()))
}

/// Whether this is a page just as cachelab wrote it.
pub fn is_untouched(text: &str) -> bool {
    const WITHOUT_SEAL: &str = "<footer>Made by cachelab 0.1.0</footer></body></html>\n";
    let is_sealed = |at| text[at..] == seal(&text[..at]);
    text.rfind("<!--").is_some_and(is_sealed) || text.ends_with(WITHOUT_SEAL)
}

fn contents(entries: &[BatchEntry]) -> Markup {
    html! {
        h1 { "cachelab report" }
        p.aside { (tally(entries)) }
        nav {
            @for entry in entries {
                a href={ "#" (percent_encoded(entry.name())) } { (entry.title()) }
                (section::status(entry))
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::report::fixtures::{HEADLINE, failed, numbers, outcome, sweep, texts};
    use crate::table::{Role, Unit, Verdict};

    fn report(entries: &[BatchEntry], csv_written: bool) -> String {
        let mut bytes = Vec::new();
        write(entries, csv_written, &mut bytes).unwrap();
        String::from_utf8(bytes).unwrap()
    }

    #[test]
    fn text_never_becomes_markup() {
        let bad = || String::from("\"><script>$x$</script>");
        let mut table = sweep();
        table.all[0] = texts(&bad(), Role::Case, &[&bad(), "b", &bad(), "b"]);
        let verdict = Verdict {
            claim: bad(),
            position: crate::Position::new(bad().into(), 1, "", &(0..0)),
            checked_rows: 1,
            failed_rows: 1,
            failures: vec![bad()],
            ..Verdict::default()
        };
        let ran = Outcome {
            title: Some(bad()),
            description: Some(format!("`{}`", bad())),
            source: bad(),
            overrides: vec![bad()],
            notes: vec![bad()],
            verdicts: vec![verdict],
            ..outcome(&bad(), table)
        };
        let page = report(&[BatchEntry::Ran(ran), failed(&bad())], true);
        assert!(!page.contains("<script") && !page.contains("<ttl>"));
        assert!(page.contains("&quot;&gt;&lt;script&gt;$x$&lt;/script&gt;"));
    }

    #[test]
    fn a_long_table_is_cut_short_and_points_to_its_csv() {
        let table = Table::new(vec![numbers("hit_ratio", HEADLINE, Unit::Share, &[0.5; 5000])]);
        let entries = [BatchEntry::Ran(outcome("ş #1:", table))];
        let linked = report(&entries, true);
        assert!(
            linked.contains("The first 100 of 5,000 rows") && linked.matches("<tr").count() == 101
        );
        assert!(linked.contains(r#"href="%C5%9F%20%231%3A.csv""#));
        let unlinked = report(&entries, false);
        assert!(!unlinked.contains(".csv\"") && unlinked.contains("--format csv"));
    }

    #[test]
    fn a_scenario_that_could_not_run_shows_its_error_and_marks_its_old_table() {
        let page = report(&[failed("typo")], true);
        assert!(page.contains("unknown setting") && page.contains("typo.csv is old"));
    }

    #[test]
    fn a_curve_of_a_million_rows_makes_a_small_page() {
        let capacities: Vec<f64> = (1..=1_000_000).map(f64::from).collect();
        let ratios: Vec<f64> = capacities.iter().map(|size| size / (size + 1e3)).collect();
        let curve = Table::new(vec![
            numbers("capacity", Role::Swept, Unit::Count, &capacities),
            numbers("hit_ratio", HEADLINE, Unit::Share, &ratios),
        ]);
        let mut page = Vec::new();
        write_curve("web", &[("keys".into(), "12".into())], &curve, "web.csv", &mut page).unwrap();
        let page = String::from_utf8(page).unwrap();
        assert!(page.len() < 20_000 && page.contains("capacity (log scale)"), "{page}");
    }
}

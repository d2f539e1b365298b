//! Every column that the product has, from the tables that it generates in its reference.

const REFERENCE: &str = include_str!("../../docs/reference.md");

pub fn metrics() -> Vec<&'static str> {
    names_in("metrics", |_| true)
}

/// Without those that are counted only on request, which need the engine's full scope.
pub fn narrow_metrics() -> Vec<&'static str> {
    names_in("metrics", |row| !row.ends_with("| on request |"))
}

pub fn of_steps() -> Vec<&'static str> {
    names_in("steps", |_| true)
}

fn names_in(table: &str, is_wanted: fn(&str) -> bool) -> Vec<&'static str> {
    let (_, rest) = REFERENCE.split_once(&format!("<!-- generated: {table} -->")).unwrap();
    let rows = rest.lines().take_while(|&line| line != "<!-- end -->");
    let rows = rows.filter(|line| line.starts_with('|')).skip(2).filter(|row| is_wanted(row));
    let names: Vec<_> = rows.map(|row| row.split('`').nth(1).unwrap()).collect();
    assert!(!names.is_empty(), "the reference lists no {table}");
    names
}

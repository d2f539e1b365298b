//! The points of one line, and the path through them.

use std::fmt::Write;

use maud::{Markup, html};

/// Positions are from 0 to 1, from the top left.
#[derive(Clone, Copy)]
pub struct PlotPoint {
    pub row: usize,
    pub x: f64,
    /// NaN for an empty cell, which leaves a gap.
    pub y: f64,
    pub band: (f64, f64),
    /// Whether a line may join it to its neighbours.
    pub joined: bool,
}

/// Keeps the ends of a long line, and its highest and lowest point in each narrow column of the
/// plot, so that no spike is lost.
pub fn thinned(points: Vec<PlotPoint>) -> Vec<PlotPoint> {
    const COLUMNS: f64 = 300.0;
    if points.len() as f64 <= 2.0 * COLUMNS {
        return points;
    }
    let mut kept = vec![points[0]];
    for column in points.chunk_by(|a, b| (a.x * COLUMNS) as u32 == (b.x * COLUMNS) as u32) {
        let drawn = || column.iter().filter(|point| !point.y.is_nan());
        let by_height = |a: &&PlotPoint, b: &&PlotPoint| a.y.total_cmp(&b.y);
        match drawn().min_by(by_height).zip(drawn().max_by(by_height)) {
            Some((top, bottom)) if top.x <= bottom.x => kept.extend([top, bottom]),
            Some((top, bottom)) => kept.extend([bottom, top]),
            None => kept.push(column[0]),
        }
    }
    kept.extend(points.last());
    kept.dedup_by_key(|point| point.row);
    kept
}

/// A line is dashed where it would otherwise hide an earlier one along most of its length.
pub fn dashes(lines: &[Vec<PlotPoint>], index: usize) -> &'static str {
    const PATTERNS: [&str; 4] = ["7 6", "2 5", "12 9", "4 10"];
    let line = &lines[index];
    let hides = |earlier: &&Vec<PlotPoint>| {
        let covers = |point: &&PlotPoint| {
            let beneath = earlier.get(earlier.partition_point(|other| other.x < point.x));
            beneath.is_some_and(|other| (other.y - point.y).abs() < 0.012)
        };
        line.iter().filter(covers).count() * 4 >= line.len() * 3
    };
    match lines[..index].iter().filter(hides).count() {
        0 => "none",
        hidden => PATTERNS[(hidden - 1) % PATTERNS.len()],
    }
}

/// The line and its band, in a square of side 1000. In `steps`, a value holds until the next one:
/// in a timeline, a slope would show an effect before its cause.
pub fn stroke(line: &[PlotPoint], steps: bool, dashes: &str) -> Markup {
    let mut corners = Vec::new();
    for (index, &point) in line.iter().enumerate() {
        corners.push(point);
        if steps {
            let window = index.checked_sub(1).map_or(1.0, |before| point.x - line[before].x);
            let x = line.get(index + 1).map_or((point.x + window).min(1.0), |next| next.x);
            corners.push(PlotPoint { x, ..point });
        }
    }
    let (mut stroke, mut band) = (String::new(), String::new());
    for stretch in corners.split(|point| point.y.is_nan() || !point.joined) {
        trace(&mut stroke, stretch.iter().map(|point| (point.x, point.y)));
        if stretch.iter().any(|point| point.band.0 != point.band.1) {
            let top = stretch.iter().map(|point| (point.x, point.band.0));
            trace(&mut band, top.chain(stretch.iter().rev().map(|point| (point.x, point.band.1))));
        }
    }
    html! {
        @if !band.is_empty() { path.band d=(band) {} }
        path.stroke d=(stroke) stroke-dasharray=(dashes) {}
    }
}

fn trace(path: &mut String, corners: impl Iterator<Item = (f64, f64)>) {
    let mut last = None;
    for (x, y) in corners {
        let (x, y) = ((x * 1000.0).round() as i32, (y * 1000.0).round() as i32);
        match last.replace((x, y)) {
            None => write!(path, "M{x} {y}"),
            Some(from) if from == (x, y) => Ok(()),
            Some(from) if from.1 == y => write!(path, "H{x}"),
            Some(from) if from.0 == x => write!(path, "V{y}"),
            Some(_) => write!(path, "L{x} {y}"),
        }
        .expect("a String takes any text");
    }
}

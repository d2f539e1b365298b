//! What a line chart's lines are read against: the grid, limits and incidents.

use std::ops::Range;

use maud::{Markup, html};

use super::axis::{Axis, NARROWEST, label};
use super::marks::percent;
use super::points::PlotPoint;
use crate::table::{Column, Shading, Unit};

pub fn grid(across: &Axis, upward: &Axis) -> Markup {
    html! {
        @for (position, text) in &upward.ticks {
            @let y = percent(1.0 - position);
            line.grid x2="100%" y1=(y) y2=(y) {}
            text x="-8" y=(y) dy="4" text-anchor="end" { (text) }
        }
        line.base x2="100%" y1="100%" y2="100%" {}
        @for (position, text) in &across.ticks {
            svg x=(percent(*position)) y="100%" {
                line.base y2="5" {}
                text y="19" text-anchor="middle" { (text) }
            }
        }
    }
}

/// A labelled level line at the value of a constant column. The label takes the side away from
/// `start`, where the first line begins.
pub fn rule(limit: &Column, unit: Unit, upward: &Axis, start: Option<&PlotPoint>) -> Markup {
    let Some(value) = limit.cell(0).number() else { return html! {} };
    let depth = 1.0 - upward.position(value);
    let (y, below) = (percent(depth), depth < 0.9 && start.is_some_and(|start| start.y < depth));
    html! {
        line.limit x2="100%" y1=(y) y2=(y) {}
        text.limit x="4" y=(y) dy=(if below { 15 } else { -6 }) { (limit.name) " = " (label(value, unit)) }
    }
}

pub struct ShadedSpan<'a> {
    shading: &'a Shading,
    span: Range<f64>,
    /// Where the label lies on the narrowest plot.
    label_span: Range<f64>,
    /// The line above the plot that the label takes, from 0; `None` if all are taken there.
    pub tier: Option<usize>,
}

impl<'a> ShadedSpan<'a> {
    pub fn place(shadings: &'a [Shading], across: &Axis) -> Vec<Self> {
        const TIERS: usize = 3;
        const MOST: usize = 50;
        let mut placed: Vec<Self> = Vec::new();
        for shading @ Shading { label, seconds, .. } in shadings.iter().take(MOST) {
            let span = across.position(seconds.start)..across.position(seconds.end);
            let width = (label.chars().count() + 1) as f64 / NARROWEST;
            let fits_after = span.start + width <= 1.0 || span.end < width;
            let start = if fits_after { span.start } else { span.end - width };
            let label_span = start..start + width;
            let is_free = |&tier: &usize| {
                let mut taken = placed.iter().filter(|other| other.tier == Some(tier));
                taken.all(|other| {
                    other.label_span.end <= start || label_span.end <= other.label_span.start
                })
            };
            let tier = (0..TIERS).find(is_free);
            placed.push(Self { shading, span, label_span, tier });
        }
        placed
    }

    pub fn draw(&self) -> Markup {
        let Range { start, end } = self.span;
        let (x, anchor) =
            if self.label_span.start == start { (start, "start") } else { (end, "end") };
        html! {
            g.incident.warmup[self.shading.is_warmup] {
                title { (self.shading.label) }
                rect x=(percent(start)) width=(percent(end - start)) height="100%" {}
                line x1=(percent(start)) x2=(percent(start)) y2="100%" {}
                @if let Some(tier) = self.tier {
                    text x=(percent(x)) y={ "-" (7 + 15 * tier) } text-anchor=(anchor) { (self.shading.label) }
                }
            }
        }
    }
}

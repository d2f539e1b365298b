//! `[sweep]`: the axes, and the values along each.

use serde::Deserialize;

use super::assignment::{Assignment, Assignments};
use super::settings::{self, Kind, Measure, Numeric, Raw, ThousandsDot};
use super::syntax::{Data, Field, Node, Placed, Scalar, Span};
use super::target::Target;
use super::vars::Vars;
use crate::error::Result;
use crate::limits;
use crate::table::round_to_digits;
use crate::wording::grouped;

#[derive(Deserialize)]
#[serde(rename = "range", deny_unknown_fields)]
struct SweptRange {
    from: Option<Placed<Scalar>>,
    to: Option<Placed<Scalar>>,
    step: Option<Placed<Scalar>>,
    points: Option<Placed<Scalar>>,
    scale: Option<RangeScale>,
}

#[derive(PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum RangeScale {
    Linear,
    Log,
}

pub struct SweepAxis {
    pub target: Target,
    pub span: Span,
    /// A point such as `{ median, p99 }` sets several things.
    pub points: Vec<Assignments>,
}

/// The axes, the first in the file first. The ends of ranges may use the vars of `levels`.
pub fn read(node: &Node, file: &Assignments, levels: &[&Assignments]) -> Result<Vec<SweepAxis>> {
    let mut reader = AxisReader { axes: Vec::new(), file, levels, runs: 1 };
    reader.add_fields("", node.table()?)?;
    reader.axes.sort_by_key(|axis| axis.span.range.start);
    Ok(reader.axes)
}

struct AxisReader<'a> {
    axes: Vec<SweepAxis>,
    file: &'a Assignments,
    levels: &'a [&'a Assignments],
    runs: usize,
}

impl AxisReader<'_> {
    fn add_fields(&mut self, prefix: &str, fields: &[Field]) -> Result<()> {
        for field in fields {
            let path = self.file.path_of(&format!("{prefix}{}", field.name));
            let is_range = |fields: &[Field]| {
                fields.iter().any(|field| ["from", "to"].contains(&&*field.name))
            };
            match (Target::at(&path), &field.node.data) {
                (target, Data::Table(inner))
                    if Target::is_parent(&path) && !(target.is_some() && is_range(inner)) =>
                {
                    self.add_fields(&format!("{path}."), inner)?;
                }
                (Some(target), _) => self.add_axis(target, field)?,
                (None, _) => return Err(Target::unknown(&path, &field.span, &[])),
            }
        }
        Ok(())
    }

    fn add_axis(&mut self, target: Target, Field { span, node, .. }: &Field) -> Result<()> {
        if let Some(earlier) = self.axes.iter().find(|axis| axis.target.clashes_with(&target)) {
            return Err(
                span.error(format!("`{target}` cannot be swept beside `{}`", earlier.target))
            );
        }
        let points: Vec<_> = match (&node.data, target.kind()) {
            (Data::List(items), _) if items.is_empty() => {
                return Err(node.span.error("this list is empty"));
            }
            (Data::List(items), _) => {
                refuse_commas_in_numbers(items)?;
                let path = target.to_string();
                let point = |item| {
                    let mut point = Assignments::default();
                    point.add(&path, span, item, &[]).map(|()| point)
                };
                items.iter().map(point).collect::<Result<_>>()?
            }
            (Data::Table(_), Kind::Number(numeric)) => {
                let (numbers, dot) = self.range(node, numeric)?;
                let point =
                    |number| single(&target, Raw::number(number, dot.clone()), span, &node.span);
                numbers.into_iter().map(point).collect()
            }
            _ => {
                return Err(node.expected("a list of values, or `{ from, to, step }`"));
            }
        };
        self.runs = self.runs.saturating_mul(points.len());
        check_runs(self.runs as f64, span)?;
        self.axes.push(SweepAxis { target, span: span.clone(), points });
        Ok(())
    }

    /// Its numbers, and any such as `50.000` that they are made from.
    fn range(&self, node: &Node, numeric: Numeric) -> Result<(Vec<f64>, Option<ThousandsDot>)> {
        let SweptRange { from, to, step, points, scale } = settings::read(node)?;
        let [from, to, step, points] =
            [from, to, step, points].map(|part| part.map(|part| part.node(&node.span.source)));
        let mut dot = None;
        let mut number = |node: &Node, numeric| {
            let raw = Numeric { word: None, ..numeric }.parse(node)?;
            let assignments = self.levels.iter().flat_map(|level| &level.all);
            let vars = Vars::new(assignments.filter(|_| raw.formula().is_some()))?;
            dot = dot.take().or(vars.dot_in(&raw));
            vars.number(&raw)
        };
        let is_log = scale == Some(RangeScale::Log);
        let shape = || {
            node.expected("`{ from, to, step }` or `{ from, to, points }`, the latter with an optional `scale = \"log\"`")
        };
        let (from, to) = from.zip(to).ok_or_else(shape)?;
        let (from, to) = (number(&from, numeric)?, number(&to, numeric)?);

        let (gaps, gap) = match (&step, &points) {
            (Some(step_node), None) if !is_log => {
                let measure = if numeric.is_whole() { Measure::Any } else { numeric.measure };
                let step = number(step_node, Numeric::new(measure, f64::MIN, f64::MAX))?;
                if step == 0.0 || (step < 0.0 && to > from) {
                    return Err(step_node.expected("a step above 0"));
                }
                // The margin keeps a last step that only rounding cut short from doubling the end.
                (((to - from) / step).abs() * (1.0 - 1e-10), step.copysign(to - from))
            }
            (None, Some(points)) => {
                if is_log && from.min(to) <= 0.0 {
                    return Err(node.span.error("both ends of a log scale must be above 0"));
                }
                let gaps = number(points, Numeric::new(Measure::Count, 2.0, f64::MAX))? - 1.0;
                (gaps, if is_log { libm::log(to / from) } else { to - from } / gaps)
            }
            _ => return Err(shape()),
        };
        if let Some(dot) = dot.as_ref().filter(|_| numeric.is_whole()) {
            return Err(dot.refusal());
        }
        check_runs(gaps.ceil() + 1.0, &node.span)?;

        let inner = (0..gaps.ceil() as u32).map(f64::from).map(|index| match is_log {
            true => from * libm::exp(index * gap),
            // Steps that should land on 0 miss it by a rounding error.
            false if (from + index * gap).abs() < gap.abs() * 1e-9 => 0.0,
            false => from + index * gap,
        });
        let tidy =
            |number: f64| if numeric.is_whole() { number } else { round_to_digits(number, 12) };
        let numbers = inner.map(tidy).chain([to]).map(|number| numeric.check(number, &node.span));
        let mut numbers: Vec<f64> = numbers.collect::<Result<_>>()?;
        numbers.dedup();
        Ok((numbers, dot))
    }
}

/// TOML reads `[0,5, 0,9]` as four whole numbers, but its spacing says that it is two.
fn refuse_commas_in_numbers(items: &[Node]) -> Result<()> {
    let is_digits = |node: &Node| node.span.text().bytes().all(|byte| byte.is_ascii_digit());
    let is_tight = |pair: &[Node]| {
        pair[0].span.range.end + 1 == pair[1].span.range.start && pair.iter().all(is_digits)
    };
    let tight: Vec<bool> = items.windows(2).map(is_tight).collect();
    let tight_count = tight.iter().filter(|&&is_tight| is_tight).count();
    if tight_count < 2 || tight.windows(2).any(|gaps| gaps[0] && gaps[1]) {
        return Ok(());
    }
    let first = tight.iter().position(|&is_tight| is_tight).unwrap_or(0);
    let span = items[first]
        .span
        .source
        .span(items[first].span.range.start..items[first + 1].span.range.end);
    let help = "write 0.5 for a half and 1_500 for thousands, or put a space after every comma";
    Err(span.error(format!("`{}` could be one number or two", span.text())).help(help))
}

/// Sets one number that the file does not spell out.
pub fn single(target: &Target, raw: Raw, key_span: &Span, value_span: &Span) -> Assignments {
    let assignment = Assignment {
        target: target.clone(),
        raw,
        key_span: key_span.clone(),
        value_span: value_span.clone(),
    };
    Assignments { all: vec![assignment], lists: Vec::new() }
}

pub fn check_runs(runs: f64, span: &Span) -> Result<()> {
    if runs <= limits::RUNS as f64 {
        return Ok(());
    }
    let (runs, most) = (grouped(runs as u64), grouped(limits::RUNS as u64));
    let message = format!("this makes {runs} runs or more, and a scenario may have {most}");
    Err(span.error(message).help("use fewer values, or split the scenario into several files"))
}

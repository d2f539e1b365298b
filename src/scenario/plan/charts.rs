//! `[[chart]]`.

use super::Planners;
use crate::error::Result;
use crate::scenario::settings::{Key, Section};
use crate::scenario::syntax::Node;
use crate::table::ChartRequest;

pub fn read(node: &Node, planners: &mut Planners) -> Result<ChartRequest> {
    let section = Section::read("chart", node)?;
    let (planner, on_timeline) = planners.pick(&section, Key::ChartOn)?;
    let mut column = |node: &Node| {
        let name = node.text()?;
        planner.require(name, &node.span).map(|_| name.to_owned())
    };
    let y = section.require(Key::ChartY)?;
    if y.one_or_many().is_empty() {
        return Err(y.span.error("a chart needs at least one column to draw"));
    }
    Ok(ChartRequest {
        title: section.text(Key::ChartTitle)?.map(String::from),
        on_timeline,
        x: section.get(Key::ChartX).map(&mut column).transpose()?,
        y: y.one_or_many().iter().map(&mut column).collect::<Result<_>>()?,
        series: section.get(Key::ChartSeries).map(&mut column).transpose()?,
    })
}

//! `[[chart]]`.

use std::sync::Arc;

use super::planner::Planners;
use crate::error::Result;
use crate::scenario::settings::{ChartSection, On};
use crate::scenario::syntax::{Placed, Source};
use crate::table::ChartRequest;

pub fn read(
    section: &ChartSection,
    source: &Arc<Source>,
    planners: &mut Planners,
) -> Result<ChartRequest> {
    let ChartSection { title, x, y, series, on } = section;
    let planner = planners.pick(section.on(), on.as_ref().map(|on| on.span(source)))?;
    let mut column = |name: &Placed<String>| {
        planner.require(&name.0, &name.span(source)).map(|_| name.0.clone())
    };
    if y.0.is_empty() {
        return Err(y.span(source).error("a chart needs at least one column to draw"));
    }
    Ok(ChartRequest {
        title: title.clone(),
        on_timeline: section.on() == On::Timeline,
        x: x.as_ref().map(&mut column).transpose()?,
        y: y.0.iter().map(&mut column).collect::<Result<_>>()?,
        series: series.as_ref().map(&mut column).transpose()?,
    })
}

//! What the user is told about a search: why it found nothing, and what to know of its answer.

use super::condition::Limit;
use super::course::{Course, Trial};
use super::gap::TOLERANCE;
use crate::table::Cell;

/// How far each limit holds, and the values at the ends and at the nearest miss.
pub fn why_nothing(course: &Course) -> String {
    let at = |trial: &Trial| {
        format!("at {} = {}, {}", course.search.target, Cell::from(trial.value), trial.description)
    };
    let (trials, last) = (&course.trials, course.trials.len() - 1);
    let mut parts: Vec<_> =
        course.condition.limits.iter().filter_map(|limit| reach(course, limit)).collect();
    parts.extend([at(&trials[0]), at(&trials[last])]);
    let nearest = course.nearest_miss().filter(|nearest| (1..last).contains(nearest));
    parts.extend(nearest.map(|nearest| format!("it comes nearest {}", at(&trials[nearest]))));
    parts.join("; ")
}

/// Nothing is said of a limit that always holds.
fn reach(course: &Course, limit: &Limit) -> Option<String> {
    let (target, text, trials) = (&course.search.target, limit.text, &course.trials);
    let held: Vec<_> = trials.iter().filter(|trial| limit.holds(&trial.cells)).collect();
    let Some([least, most]) = extent(held.iter().copied()) else {
        return Some(format!("`{text}` holds at none of the {} values tried", trials.len()));
    };
    let [low, high] = extent(trials.iter())?;
    let [at_least, at_most] = [least, most].map(Cell::from);
    let need = match (least > low, most < high) {
        (true, true) => format!("needs {target} from {at_least} to {at_most}"),
        (true, false) => format!("needs {target} of at least {at_least}"),
        (false, true) => format!("needs {target} of at most {at_most}"),
        (false, false) if held.len() < trials.len() => "fails in the middle of the range".into(),
        (false, false) => return None,
    };
    Some(format!("`{text}` {need}"))
}

pub fn already_holds(course: &Course) -> Option<String> {
    let ([near, far], target) = (course.ends(), &course.search.target);
    (course.answer() == Some(0) && near != far).then(|| {
        let value = Cell::from(near);
        format!("The condition already holds at {target} = {value}, the end of the range searched.")
    })
}

/// The last run that could not finish, of those that could have been the answer.
pub fn unfinished_run(course: &Course) -> Option<String> {
    let before_answer = &course.trials[..course.answer().unwrap_or(course.trials.len())];
    before_answer.iter().rev().find_map(|trial| {
        let (target, value) = (&course.search.target, Cell::from(trial.value));
        let cause = trial.error.as_ref()?.message();
        Some(format!(
            "The search took {target} = {value} to fail, since its run could not finish: {cause}."
        ))
    })
}

/// A close call is no news if it could move the answer by no more than the tolerance.
pub fn doubt(course: &Course) -> Option<String> {
    let is_beside = |at: usize| {
        course.answer().filter(|&answer| answer > 0).is_some_and(|answer| {
            let found = course.trials[answer].value;
            let is_near =
                |at: usize| (course.trials[at].value - found).abs() <= TOLERANCE * found.abs();
            is_near(at) && is_near(answer - 1)
        })
    };
    let close = (0..course.trials.len()).filter(|&at| course.trials[at].is_close_call);
    close.clone().find(|&at| !is_beside(at))?;
    let [least, most] = extent(close.map(|at| &course.trials[at]))?.map(Cell::from);
    let target = &course.search.target;
    let values = if least == most {
        format!("at {target} = {least}")
    } else {
        format!("from {target} = {least} to {most}")
    };
    Some(format!(
        "The search's answer is uncertain: its condition is too close to call {values}, and \
         perhaps a good way beyond. Use more repeats or a longer run."
    ))
}

/// The least and the greatest value.
fn extent<'a>(trials: impl Iterator<Item = &'a Trial>) -> Option<[f64; 2]> {
    let values = trials.map(|trial| [trial.value; 2]);
    values.reduce(|[least, most], [value, _]| [least.min(value), most.max(value)])
}

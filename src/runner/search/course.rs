//! The trials of one row's search, and which value to try next.

use super::condition::Condition;
use super::gap::Gap;
use crate::error::Error;
use crate::runner::measure::Measurement;
use crate::scenario::Search;
use crate::table::Cell;

/// Where both ends fail, the range is halved this many times throughout.
const GRID_LEVEL: u32 = 3;
/// An end that comes nearest is most likely just where the range runs out, so the search looks
/// only this finely beside it. Beside 0, halving takes twice as long to reach small values.
const END_LEVEL: u32 = 6;

/// A run at one value.
pub struct Trial {
    pub value: f64,
    pub holds: bool,
    /// Its row of the table.
    pub cells: Vec<Cell>,
    /// The values in the condition.
    pub description: String,
    pub shortfall: f64,
    pub is_close_call: bool,
    /// Why the run could not finish, if it could not.
    pub error: Option<Error>,
}

pub struct Course<'a> {
    pub search: &'a Search,
    pub condition: &'a Condition<'a>,
    range: [f64; 2],
    /// In order, from the wanted end.
    pub trials: Vec<Trial>,
    /// For each trial, how many halvings of the range led to it.
    levels: Vec<u32>,
    /// The run of the first trial that holds.
    pub best: Option<Measurement>,
}

/// The most runs that the search of one row can take: the ends, the grid, two bisections' worth to
/// find a value that holds, and one to find the edge.
pub fn most_runs(search: &Search, range: [f64; 2]) -> u32 {
    1 + (1 << GRID_LEVEL) + 3 * Gap::whole(range).depth(search)
}

impl<'a> Course<'a> {
    pub fn new(search: &'a Search, condition: &'a Condition<'a>, range: [f64; 2]) -> Self {
        Self { search, condition, range, trials: Vec::new(), levels: Vec::new(), best: None }
    }

    /// The wanted end, and the other.
    pub fn ends(&self) -> [f64; 2] {
        let [low, high] = self.range;
        if self.search.wants_smallest { [low, high] } else { [high, low] }
    }

    pub fn add(&mut self, trial: Trial, measurement: Option<Measurement>) {
        let is_earlier = |other: &Trial| match self.search.wants_smallest {
            true => other.value <= trial.value,
            false => other.value >= trial.value,
        };
        let at = self.trials.partition_point(is_earlier);
        if trial.holds && self.answer().is_none_or(|answer| at <= answer) {
            self.best = measurement;
        }
        self.levels.insert(at, if self.trials.len() < 2 { 0 } else { self.level(at - 1) });
        self.trials.insert(at, trial);
    }

    /// The place of the first trial that holds.
    pub fn answer(&self) -> Option<usize> {
        self.trials.iter().position(|trial| trial.holds)
    }

    /// About how many runs are left, for the progress bar.
    pub fn runs_left(&self) -> u32 {
        match self.answer() {
            Some(0) => 0,
            Some(answer) => self.gap(answer - 1).depth(self.search),
            None => 2 + Gap::whole(self.range).depth(self.search),
        }
    }

    /// A gap has the number of the trial before it.
    pub fn next_value(&self) -> Option<f64> {
        let (answer, last) = (self.answer(), self.trials.len() - 1);
        let runs_allowed = most_runs(self.search, self.range).checked_sub(last as u32 + 1)?;
        let middle = |gap: usize| self.gap(gap).middle(self.search);
        let failing = 0..answer.map_or(last, |answer| answer.saturating_sub(1));
        let sides = |gap: usize| [&self.trials[gap].cells, &self.trials[gap + 1].cells];

        let crossings = failing.clone().filter(|&gap| {
            let [one, other] = sides(gap);
            middle(gap).is_some() && self.condition.may_hold_between(one, other)
        });
        let grid = failing
            .clone()
            .filter(|&gap| !self.trials[last].holds && self.level(gap) <= GRID_LEVEL);
        // With nothing found, the user is told how far each limit holds.
        let edges = failing.filter(|&gap| {
            let [one, other] = sides(gap);
            answer.is_none()
                && self.condition.limits.iter().any(|limit| limit.holds(one) != limit.holds(other))
        });
        let leads = crossings.chain(grid).chain(self.beside_nearest_miss()).chain(edges);

        // Enough runs are kept back to find the edge of whatever the next one finds.
        let may_explore = runs_allowed > Gap::whole(self.range).depth(self.search);
        let edge = answer.and_then(|answer| answer.checked_sub(1));
        leads.take_while(|_| may_explore).chain(edge).find_map(middle).filter(|_| runs_allowed > 0)
    }

    /// If some limit is never met, the place of the trial that comes nearest. An end wins a tie.
    pub fn nearest_miss(&self) -> Option<usize> {
        let mut limits = self.condition.limits.iter();
        let is_unmet =
            limits.any(|limit| !self.trials.iter().any(|trial| limit.holds(&trial.cells)));
        let rank = |at: &usize| (self.trials[*at].shortfall, self.levels[*at]);
        let places =
            (0..self.trials.len()).filter(|&at| is_unmet && self.trials[at].shortfall.is_finite());
        places.min_by(|one, other| rank(one).partial_cmp(&rank(other)).expect("both are finite"))
    }

    /// A limit that no trial meets may be met at the top of a metric that rises and falls again.
    /// These are the gaps to climb it by, the wider one first.
    fn beside_nearest_miss(&self) -> Vec<usize> {
        let Some(at) = self.nearest_miss() else { return Vec::new() };
        let finest = match (self.levels[at], self.trials[at].value) {
            (0, 0.0) => 2 * END_LEVEL,
            (0, _) => END_LEVEL,
            _ => u32::MAX,
        };
        let gaps = at.saturating_sub(1)..(at + 1).min(self.trials.len() - 1);
        let mut gaps: Vec<_> = gaps.filter(|&gap| self.level(gap) <= finest).collect();
        gaps.sort_by_key(|&gap| self.level(gap));
        gaps
    }

    fn gap(&self, gap: usize) -> Gap {
        Gap::whole(self.range).part(self.trials[gap].value, self.trials[gap + 1].value)
    }

    /// Of a trial in the middle of this gap.
    fn level(&self, gap: usize) -> u32 {
        1 + self.levels[gap].max(self.levels[gap + 1])
    }
}

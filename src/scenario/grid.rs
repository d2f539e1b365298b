//! The rows of a scenario: every point of the sweep, with every case.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::assignment::Assignments;
use super::document::Document;
use super::row_settings::RowSettings;
use super::search::Search;
use super::settings::{self, CaseSection, Formula, Raw, Section};
use super::sweep::{self, SweepAxis, check_runs};
use super::syntax::{Data, Node, Span};
use super::target::Target;
use super::vars::Vars;
use crate::error::Result;
use crate::limits;
use crate::table::Cell;
use crate::wording::{counted, grouped};

pub struct Grid {
    file: Assignments,
    pub cases: Vec<Case>,
    case_numbers: HashMap<String, usize>,
    pub axes: Vec<SweepAxis>,
    pub overrides: Vec<Override>,
    pub search: Option<Search>,
    /// What the overrides did that the user might not expect.
    pub notes: Vec<String>,
    /// Where to point when a setting is missing.
    pub whole: Span,
}

pub struct Case {
    pub name: String,
    assignments: Assignments,
}

/// One `--set`.
pub struct Override {
    pub text: String,
    pub path: String,
    assignments: Assignments,
}

/// A row, and the value that its search is trying.
#[derive(Clone, Copy, Debug)]
pub struct Point {
    pub row: usize,
    pub searched: Option<f64>,
}

impl Grid {
    pub fn read(document: &Document, overrides: &[String]) -> Result<Self> {
        let file = document.assignments()?;
        let read_override = |(text, number): (&String, usize)| {
            let (path, assignments) = Assignments::from_override(text, number, &file)?;
            Ok(Override { text: text.clone(), path, assignments })
        };
        let overrides: Vec<_> =
            overrides.iter().zip(1..).map(read_override).collect::<Result<_>>()?;
        let levels: Vec<_> =
            [&file].into_iter().chain(overrides.iter().map(|set| &set.assignments)).collect();
        let mut grid = Self {
            axes: document
                .get("sweep")
                .map_or(Ok(Vec::new()), |node| sweep::read(node, &file, &levels))?,
            search: Search::read(document, &file)?,
            cases: Vec::new(),
            notes: Vec::new(),
            case_numbers: HashMap::new(),
            whole: document.subject(),
            file,
            overrides,
        };
        if let Some(search) = grid.search.as_ref().filter(|search| grid.is_swept(&search.target)) {
            return Err(search
                .span
                .error(format!("`{}` cannot be both swept and searched", search.target)));
        }
        for node in document.tables(CaseSection::NAME)? {
            let case = grid.read_case(node)?;
            if grid.case_numbers.insert(case.name.clone(), grid.cases.len()).is_some() {
                return Err(node.span.error(format!("two cases are named `{}`", case.name)));
            }
            grid.cases.push(case);
            check_runs(grid.rows() as f64, &node.span)?;
        }
        grid.apply_overrides();
        grid.check_work().map(|()| grid)
    }

    /// Every row works out every var and setting again.
    fn check_work(&self) -> Result<()> {
        let effort = |raw: &Raw| 1 + raw.formula().map_or(0, |formula| formula.text.len() / 16);
        let per_row: usize = self.file.all.iter().map(|assignment| effort(&assignment.raw)).sum();
        if per_row * self.rows() > limits::SETTINGS_IN_ALL {
            let (rows, most) =
                (counted(self.rows(), "row"), grouped(limits::SETTINGS_IN_ALL as u64));
            let message = format!("{rows} would have over {most} vars and settings between them");
            return Err(self.whole.error(message).help("make fewer rows, or use fewer vars"));
        }
        Ok(())
    }

    fn is_swept(&self, target: &Target) -> bool {
        self.axes.iter().any(|axis| axis.target.clashes_with(target))
    }

    fn read_case(&self, node: &Node) -> Result<Case> {
        let (own, others): (Vec<_>, Vec<_>) =
            node.table()?.iter().cloned().partition(CaseSection::has);
        let assignments = Assignments::read(&others, &["name"])?;
        let CaseSection { name } =
            settings::read(&Node { span: node.span.clone(), data: Data::Table(own) })?;
        let swept = self.axes.iter().map(|axis| (&axis.target, "swept"));
        for (target, how) in
            swept.chain(self.search.iter().map(|search| (&search.target, "searched")))
        {
            if let Some(assignment) = assignments.clash_with(target) {
                let message =
                    format!("a case cannot set `{}`, since `{target}` is {how}", assignment.target);
                return Err(assignment.key_span.error(message));
            }
        }
        Ok(Case { name, assignments })
    }

    /// A `--set` pins an axis to one point, and settles a search.
    fn apply_overrides(&mut self) {
        for set in &self.overrides {
            let is_set = |target: &Target| set.assignments.clash_with(target).is_some();
            if self.search.take_if(|search| is_set(&search.target)).is_some() {
                self.notes.push(format!("`--set {}` took the place of the search.", set.text));
            }
            self.axes.retain_mut(|axis| {
                if is_set(&axis.target) {
                    axis.points = vec![Assignments::default()];
                }
                !is_set(&axis.target) || axis.target.to_string() == set.path
            });
        }
    }

    pub fn rows(&self) -> usize {
        self.axes.iter().map(|axis| axis.points.len()).product::<usize>() * self.cases_per_point()
    }

    pub fn cases_per_point(&self) -> usize {
        self.cases.len().max(1)
    }

    /// The rows of one case, or of all.
    pub fn rows_of(&self, case: Option<usize>) -> impl Iterator<Item = usize> {
        (case.unwrap_or(0)..self.rows()).step_by(case.map_or(1, |_| self.cases_per_point()))
    }

    pub fn case_of(&self, row: usize) -> Option<&Case> {
        self.cases.get(row % self.cases_per_point())
    }

    pub fn case_named(&self, node: &Node) -> Result<usize> {
        let name = node.text()?;
        let names = || self.cases.iter().map(|case| &case.name);
        let unknown =
            || node.span.error(format!("no case is named `{name}`")).suggest(name, names());
        self.case_numbers.get(name).copied().ok_or_else(unknown)
    }

    /// The row's point on each axis.
    fn sweep_point(&self, row: usize) -> Vec<&Assignments> {
        let mut rest = row / self.cases_per_point();
        let next = |axis: &'_ SweepAxis| {
            let index = rest % axis.points.len();
            rest /= axis.points.len();
            index
        };
        let indexes: Vec<usize> = self.axes.iter().rev().map(next).collect();
        self.axes
            .iter()
            .zip(indexes.into_iter().rev())
            .map(|(axis, index)| &axis.points[index])
            .collect()
    }

    fn levels(&self, row: usize) -> Vec<&Assignments> {
        let mut levels = vec![&self.file];
        levels.extend(self.case_of(row).map(|case| &case.assignments));
        levels.extend(self.sweep_point(row));
        levels.extend(self.overrides.iter().map(|set| &set.assignments));
        levels
    }

    /// Hands the point's values to `work`. An error says which row it is about.
    pub fn with_settings<T>(
        &self,
        point: Point,
        work: impl FnOnce(&RowSettings) -> Result<T>,
    ) -> Result<T> {
        let mut levels = self.levels(point.row);
        let trial = self.search.as_ref().zip(point.searched);
        let searched =
            trial.map(|(search, value)| search.assignments(value, &levels)).transpose()?;
        levels.extend(&searched);
        RowSettings::new(&levels, &self.whole)
            .and_then(|settings| work(&settings))
            .map_err(|error| error.within(&self.label(point.row)))
    }

    /// The ends of the row's search.
    pub fn search_range(&self, search: &Search, row: usize) -> Result<[f64; 2]> {
        let levels = self.levels(row);
        let vars = Vars::new(levels.iter().flat_map(|level| &level.all))?;
        match [vars.number(&search.between[0])?, vars.number(&search.between[1])?] {
            [low, high] if low <= high => Ok([low, high]),
            _ => Err(search.between_span.error("expected the lower value first: `[low, high]`")),
        }
    }

    /// What sets the row apart, such as `case "ttl only", cache.ttl = "5m"`.
    pub fn label(&self, row: usize) -> String {
        let case = self.case_of(row).map(|case| format!("case \"{}\"", case.name));
        let swept =
            self.sweep_point(row).into_iter().flat_map(|point| &point.all).map(|assignment| {
                let value = match &assignment.raw {
                    Raw::Constant(value) => value.cell().to_string(),
                    Raw::Dotted(number, _) => Cell::from(*number).to_string(),
                    Raw::Formula(formula, _) => formula.text.clone(),
                };
                format!("{} = {value}", assignment.target)
            });
        case.into_iter().chain(swept).collect::<Vec<_>>().join(", ")
    }

    fn all_levels(&self) -> impl Iterator<Item = &Assignments> {
        let cases = self.cases.iter().map(|case| &case.assignments);
        let points = self.axes.iter().flat_map(|axis| &axis.points);
        [&self.file]
            .into_iter()
            .chain(cases)
            .chain(points)
            .chain(self.overrides.iter().map(|set| &set.assignments))
    }

    /// The vars of any row.
    pub fn vars(&self) -> BTreeSet<&str> {
        let searched = self.search.iter().filter_map(|search| search.target.var());
        self.all_levels().flat_map(Assignments::vars).chain(searched).collect()
    }

    /// Refuses a var that is set outside `[vars]` and that nothing uses: it must be a slip.
    pub fn check_vars<'a>(
        &'a self,
        other_formulas: impl Iterator<Item = &'a Formula>,
    ) -> Result<()> {
        let assignments = || self.all_levels().flat_map(|level| &level.all);
        let formulas =
            assignments().filter_map(|assignment| assignment.raw.formula()).chain(other_formulas);
        let used = formulas.flat_map(Formula::names).map(|name| name.trim_start_matches("vars."));
        let known: HashSet<_> = used.chain(self.file.vars()).collect();
        let set = assignments().map(|assignment| (&assignment.target, &assignment.key_span));
        let searched = self.search.iter().map(|search| (&search.target, &search.span));
        for (target, span) in set.chain(searched) {
            if let Some(name) = target.var().filter(|name| !known.contains(name)) {
                return Err(span
                    .error(format!("`{name}` is not in `[vars]`, and nothing uses it"))
                    .suggest(name, self.file.vars()));
            }
        }
        Ok(())
    }
}

//! Works out from a file's first lines how it is written: where its table starts, what separates
//! the cells, which column holds what, and how numbers and dates are spelled.

use std::cmp::Reverse;

use super::columns::{Cells, Positions, likeness, looks_like_name};
use super::notation::Notation;
use super::split::Splitter;
use crate::error::{Error, Result};
use crate::workload::trace::config::{Columns, TraceConfig, Verbs};
use crate::workload::trace::notes::set_aside;
use crate::workload::trace::text::{Dates, Decimal, TextLine, TextLines, cell_fault, quoted};

/// From the least likely to stand in a cell to the most.
pub const SEPARATORS: [u8; 4] = *b"\t;,|";
const SAMPLED_LINES: usize = 200;
const MOST_TITLE_LINES: usize = 30;
/// In one line.
pub const MOST_SEPARATORS: usize = 100_000;

pub struct TraceDialect {
    pub separator: u8,
    pub positions: Positions,
    /// How many cells each row has.
    pub width: usize,
    /// How many lines stand above the first row, the header included.
    pub lines_above: usize,
    pub notation: Notation,
    /// What was set aside or assumed, a sentence each.
    pub notes: Vec<String>,
}

/// The first lines that are not empty, split by one separator.
struct FirstRows<'a> {
    separator: u8,
    rows: Vec<(TextLine<'a>, Cells)>,
    /// The commonest width, and how many rows have it.
    usual: (usize, usize),
}

impl TraceDialect {
    pub fn find(config: &TraceConfig, lines: &TextLines) -> Result<Self> {
        let stated = lines.peek().next().and_then(|line| match line.text().trim_ascii_end() {
            &[b's', b'e', b'p', b'=', separator] => Some(separator),
            _ => None,
        });
        let separators = stated.map_or(SEPARATORS.to_vec(), |separator| vec![separator]);
        let samples = separators.into_iter().map(|separator| FirstRows::new(lines, separator));
        let samples = samples.collect::<Result<Vec<_>>>()?;
        let by_names = config.header.then(|| named_header(&config.columns, &samples)).flatten();
        let (sample, first) = by_names
            .or_else(|| first_regular_row(config.header, &samples))
            .ok_or_else(|| Error::new("the trace has no requests"))?;

        let (line, cells) = &sample.rows[first];
        let header = config.header.then_some(&cells[..]);
        let blame = |error| line.blame(error, line.text());
        let positions = Positions::find(&config.columns, header, cells.len()).map_err(blame)?;
        let is_header_assumed = config.header && by_names.is_none();
        if is_header_assumed {
            refuse_data_as_header(cells, positions).map_err(blame)?;
        }
        let rows = sample.rows[first + usize::from(config.header)..].iter().map(|(_, row)| row);
        // A separator may end the header but not the rows, or the other way round.
        let fits = |row: &&Cells| {
            let extra = row.iter().skip(cells.len()).chain(cells.iter().skip(row.len()));
            extra.flatten().next().is_none() && positions.all().all(|index| index < row.len())
        };
        let width = rows.clone().next().filter(fits).unwrap_or(cells).len();
        refuse_settings_without_column(config, positions)?;
        let header = header.unwrap_or_default();
        let rows: Vec<_> = rows.filter(|row| row.len() == width).collect();
        let assumed = is_header_assumed.then(|| {
            format!("Took line {} for the header; set header = false if it is not.", line.number)
        });
        let titles = set_aside(first as u64, "text above the table");
        Ok(Self {
            separator: sample.separator,
            positions,
            width,
            lines_above: line.number as usize - usize::from(!config.header),
            notation: Notation::learn(
                sample.separator,
                header,
                &rows,
                positions,
                config.time_unit,
            )?,
            notes: [titles, assumed, unread_columns(header, positions, is_header_assumed)]
                .into_iter()
                .flatten()
                .collect(),
        })
    }
}

pub fn is_header(line: &[u8]) -> bool {
    const LONGEST: usize = 1000;
    line.len() <= LONGEST
        && SEPARATORS.iter().any(|separator| {
            let cells: Vec<_> = line.split(|byte| byte == separator).map(<[u8]>::to_vec).collect();
            likeness(&Columns::default(), &cells).1 >= 2
        })
}

impl<'a> FirstRows<'a> {
    fn new(lines: &'a TextLines, separator: u8) -> Result<Self> {
        let mut splitter = Splitter::new(separator);
        let mut rows = Vec::new();
        for line in lines.peek() {
            line.limit(separator, MOST_SEPARATORS, "separators")?;
            match splitter.split(&line) {
                Ok(row) if row.is_empty() => {}
                Ok(row) => rows.push((line, row.cells().map(sampled).collect())),
                Err(_) => rows.push((line, vec![sampled(line.text())])),
            }
            if rows.len() == SAMPLED_LINES {
                break;
            }
        }
        let widths = || rows.iter().map(|(_, cells): &(_, Cells)| cells.len());
        let counted = widths().map(|width| (width, widths().filter(|&it| it == width).count()));
        let usual = counted.max_by_key(|&(width, count)| (count, width)).unwrap_or_default();
        Ok(Self { separator, rows, usual })
    }

    /// Ranks the separators where no header decides. One column alone is split by commas.
    fn regularity(&self) -> (usize, bool) {
        let (width, count) = self.usual;
        if width > 1 { (count, false) } else { (0, self.separator == b',') }
    }
}

/// The row with the most names that a header would have; of equals, the first that fits the table.
fn named_header<'a>(
    columns: &Columns,
    samples: &'a [FirstRows],
) -> Option<(&'a FirstRows<'a>, usize)> {
    let candidates = samples.iter().flat_map(|sample| {
        let rows = sample.rows.iter().take(MOST_TITLE_LINES + 1).enumerate();
        // A key such as `id` in a row of data makes no header of that row.
        let rows = rows.take_while(|(_, (_, cells))| {
            cells.len() != sample.usual.0 || !cells.iter().all(|cell| is_value(cell))
        });
        rows.map(move |(index, (line, cells))| {
            let names = likeness(columns, cells);
            let is_doubtful = names.0 + names.1 < 2 && cells.iter().any(|cell| is_value(cell));
            let fits = (cells.len() == sample.usual.0, cells.len() > 1);
            let rank = (names, fits, Reverse(line.number), sample.regularity());
            (names != (0, 0) && !is_doubtful).then_some((Reverse(rank), sample, index))
        })
    });
    candidates.flatten().min_by_key(|(rank, ..)| *rank).map(|(_, sample, index)| (sample, index))
}

/// The first row that is no title or comment, under the separator that splits most evenly.
fn first_regular_row<'a>(
    header: bool,
    samples: &'a [FirstRows],
) -> Option<(&'a FirstRows<'a>, usize)> {
    let sample = samples.iter().min_by_key(|sample| Reverse(sample.regularity()))?;
    let width = sample.usual.0;
    let is_title = |cells: &Cells| {
        let is_lone = width > 1 && cells.iter().skip(1).all(Vec::is_empty);
        match header {
            true => is_lone || cells.len() != width && !cells.iter().all(|cell| is_value(cell)),
            false => cells.len() != width && (cells[0].starts_with(b"#") || cells[0] == b"sep="),
        }
    };
    let first = sample.rows.iter().position(|(_, cells)| !is_title(cells));
    Some((sample, first.or((!sample.rows.is_empty()).then_some(0))?))
}

fn refuse_data_as_header(cells: &Cells, positions: Positions) -> Result<()> {
    match positions.all().map(|index| &cells[index]).find(|cell| is_value(cell)) {
        Some(cell) => Err(cell_fault("the header's cell", cell, "is no name")
            .help("set header = false if the file has no header")),
        None => Ok(()),
    }
}

fn refuse_settings_without_column(config: &TraceConfig, positions: Positions) -> Result<()> {
    for (setting, is_given, column, name) in [
        ("ops", config.ops != Verbs::default(), positions.op, "op"),
        ("time_unit", config.time_unit.is_some(), positions.time, "time"),
    ] {
        if is_given && column.is_none() {
            return Err(Error::new(format!(
                "`{setting}` is set, but no column is read as the {name}"
            ))
            .help(format!("list it in `columns`, or remove `{setting}`")));
        }
    }
    Ok(())
}

/// A note, since an op or a time under an unusual name would otherwise go unnoticed.
fn unread_columns(header: &[Vec<u8>], positions: Positions, is_assumed: bool) -> Option<String> {
    const MOST_LISTED: usize = 12;
    // Notes reach files, so what may be a row of data is not quoted.
    let may_be_data = is_assumed || !looks_like_name(header.get(positions.key)?);
    let label = |index: usize| match may_be_data || !looks_like_name(&header[index]) {
        true => format!("column {}", index + 1),
        false => quoted(&header[index]),
    };
    let unread = header
        .iter()
        .enumerate()
        .filter(|(index, name)| !name.is_empty() && positions.all().all(|read| read != *index));
    let mut unread: Vec<_> = unread.map(|(index, _)| label(index)).collect();
    if unread.len() > MOST_LISTED {
        unread.splice(MOST_LISTED.., ["and more".to_owned()]);
    }
    let key = (!unread.is_empty()).then(|| label(positions.key))?;
    let ops = if positions.op.is_none() { ", and every row is taken as a read" } else { "" };
    Some(format!("Columns not read: {}. The key is {key}{ops}.", unread.join(", ")))
}

/// As much of a cell as any name, number or date could need.
fn sampled(cell: &[u8]) -> Vec<u8> {
    const LONGEST: usize = 1000;
    cell[..cell.len().min(LONGEST)].to_vec()
}

pub fn is_value(cell: &[u8]) -> bool {
    Decimal::parse(cell).is_some() || Dates::default().stamp(cell).is_ok()
}

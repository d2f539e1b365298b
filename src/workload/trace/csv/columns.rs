//! Which column holds what, by its usual names or as `columns` says.

use crate::error::{Error, Result};
use crate::time::{Nanos, SECOND};
use crate::workload::trace::config::{ColumnRef, Columns};
use crate::workload::trace::text::quoted;

/// Each role, with its usual names as [`simplified`] spells them.
const ROLES: [(&str, &str); 5] = [
    (
        "key",
        "key keys cachekey keyname keyid id obj object objid objectid objectkey item itemid \
         lbn lba block blockid url uri path endpoint requesturi requesturl",
    ),
    (
        "time",
        "time timestamp ts t date datetime epoch unixtime clocktime realtime requesttimestamp \
         eventtime arrival arrivaltime accesstime",
    ),
    ("op", "op ops operation optype operationtype command cmd method httpmethod verb action rw"),
    (
        "size",
        "size bytes length len objsize objectsize valuesize itemsize valuelength valuebytes \
         contentlength",
    ),
    ("ttl", "ttl timetolive maxage expiresin"),
];

const UNITS: [(&str, Nanos); 4] = [
    ("s sec secs seconds", SECOND),
    ("ms msec millis milliseconds", 1_000_000),
    ("us µs usec micros microseconds", 1_000),
    ("ns nsec nanos nanoseconds", 1),
];

pub type Cells = Vec<Vec<u8>>;

/// The index of each column that is read.
#[derive(Clone, Copy, Debug)]
pub struct Positions {
    pub key: usize,
    pub time: Option<usize>,
    pub op: Option<usize>,
    pub size: Option<usize>,
    pub ttl: Option<usize>,
}

impl Positions {
    /// Finds the columns among `width`, by the names in `header` if there is one.
    pub fn find(columns: &Columns, header: Option<&[Vec<u8>]>, width: usize) -> Result<Self> {
        let mut found = [None; ROLES.len()];
        for (role, given) in listed(columns).into_iter().enumerate() {
            found[role] = match (given, header) {
                (Some(given), _) => Some(find_given(given, header, width)?),
                (None, Some(header)) if *columns == Columns::default() => find_usual(role, header)?,
                (None, _) => None,
            };
            if found[role].is_some() && found[..role].contains(&found[role]) {
                return Err(Error::new("`columns` gives the same column twice"));
            }
        }
        let [key, time, op, size, ttl] = found;
        match key.or((width == 1 && header.is_none()).then_some(0)) {
            Some(key) => Ok(Self { key, time, op, size, ttl }),
            None if *columns != Columns::default() => Err(Error::new("`columns` has no `key`")
                .help("when `columns` is given, only the columns that it lists are read")),
            None => Err(Error::new("cannot tell which column holds the key").help(
                "give its name or number, as in columns = { key = 2, time = 1 }, \
                 and set header = false if the file has no header",
            )),
        }
    }

    pub fn all(self) -> impl Iterator<Item = usize> {
        [Some(self.key), self.time, self.op, self.size, self.ttl].into_iter().flatten()
    }
}

/// How much `cells` look like the header: how many names in `columns` they have, then how many
/// usual names.
pub fn likeness(columns: &Columns, cells: &[Vec<u8>]) -> (usize, usize) {
    let is_named = |given: &&ColumnRef| matches!(given, ColumnRef::Name(name) if !named(name, cells).is_empty());
    let given = listed(columns).into_iter().flatten().filter(is_named).count();
    let names: Vec<String> = cells.iter().map(|cell| simplified(cell)).collect();
    let has_role = |&role: &usize| names.iter().any(|name| is_usual(role, name));
    (given, (0..ROLES.len()).filter(has_role).count())
}

/// Whether a cell is short words and no more, unlike a token, a path or an address. A row of data
/// can be mistaken for the header, so no other cell of a header is shown.
pub fn looks_like_name(cell: &[u8]) -> bool {
    const LONGEST: usize = 30;
    let text = String::from_utf8_lossy(cell);
    let is_plain = |letter: char| letter.is_alphabetic() || " _-.()#".contains(letter);
    cell.len() <= LONGEST
        && text
            .chars()
            .rev()
            .enumerate()
            .all(|(from_end, letter)| is_plain(letter) || from_end == 0 && letter.is_ascii_digit())
}

/// The unit at the end of a name such as `time_ms` or `TTL (seconds)`.
pub fn stated_unit(name: &[u8]) -> Option<Nanos> {
    let text = String::from_utf8_lossy(name).to_lowercase();
    let mut words = text.split(|letter: char| !letter.is_alphanumeric());
    let last_word = words.rfind(|word| !word.is_empty())?;
    let simple = simplified(name);
    let stated = |unit: &str| {
        let follows_role = |stem| (0..ROLES.len()).any(|role| has_word(ROLES[role].1, stem));
        unit == last_word || unit.len() > 1 && simple.strip_suffix(unit).is_some_and(follows_role)
    };
    UNITS.iter().find(|(names, _)| names.split(' ').any(stated)).map(|&(_, unit)| unit)
}

fn listed(columns: &Columns) -> [Option<&ColumnRef>; ROLES.len()] {
    columns.by_role().map(|(_, given)| given)
}

fn find_given(given: &ColumnRef, header: Option<&[Vec<u8>]>, width: usize) -> Result<usize> {
    match (given, header) {
        (&ColumnRef::Number(number), _) if (1..=width).contains(&number) => Ok(number - 1),
        (ColumnRef::Number(number), _) => {
            Err(Error::new(format!("there is no column {number}: they run from 1 to {width}")))
        }
        (ColumnRef::Name(name), None) => {
            Err(Error::new(format!("the column `{name}` is given by name, but there is no header"))
                .help("give its number, from 1"))
        }
        (ColumnRef::Name(name), Some(header)) => match named(name, header)[..] {
            [index] => Ok(index),
            [] => {
                let names = header.iter().filter(|cell| looks_like_name(cell));
                let names: Vec<_> =
                    names.map(|cell| String::from_utf8_lossy(cell).into()).collect();
                Err(Error::new(format!("there is no column `{name}`"))
                    .help("give a name from the header, or a number from 1")
                    .suggest_from_trace(name, &names))
            }
            _ => Err(Error::new(format!("more than one column is named `{name}`"))
                .help("give its number, from 1")),
        },
    }
}

fn find_usual(role: usize, header: &[Vec<u8>]) -> Result<Option<usize>> {
    match indexes(header, |cell| is_usual(role, &simplified(cell)))[..] {
        [] => Ok(None),
        [index] => Ok(Some(index)),
        [first, second, ..] => {
            let (one, other) = (quoted(&header[first]), quoted(&header[second]));
            let last_fitting =
                |role| header.iter().rposition(|cell| is_usual(role, &simplified(cell)));
            let pair =
                |role: usize| Some(format!("{} = {}", ROLES[role].0, last_fitting(role)? + 1));
            let example = (0..ROLES.len()).filter_map(pair).collect::<Vec<_>>().join(", ");
            let help = format!(
                "list every column to read, by name or number, as in columns = {{ {example} }}"
            );
            let (role, numbers) = (ROLES[role].0, format!("{} and {}", first + 1, second + 1));
            Err(Error::new(format!("both the columns {numbers} could be the {role}"))
                .quoting(format!("both {one} and {other} could be the {role}"))
                .help(help))
        }
    }
}

/// The columns with exactly this name, or else those that spell it another way.
fn named(name: &str, header: &[Vec<u8>]) -> Vec<usize> {
    let (exact, simple) =
        (indexes(header, |cell| cell == name.as_bytes()), simplified(name.as_bytes()));
    if !exact.is_empty() || simple.is_empty() {
        return exact;
    }
    indexes(header, |cell| simplified(cell) == simple)
}

fn indexes(header: &[Vec<u8>], test: impl Fn(&[u8]) -> bool) -> Vec<usize> {
    (0..header.len()).filter(|&index| test(&header[index])).collect()
}

fn is_usual(role: usize, name: &str) -> bool {
    let (role, names) = ROLES[role];
    let is_suffix = |suffix: &str| match role {
        "time" | "ttl" => suffix == "utc" || UNITS.iter().any(|(names, _)| has_word(names, suffix)),
        "size" => has_word("b bytes", suffix),
        _ => false,
    };
    names.split(' ').any(|usual| match name.strip_prefix(usual) {
        Some(rest) if usual.len() > 2 => {
            rest.is_empty() || is_suffix(rest.strip_prefix("in").unwrap_or(rest))
        }
        Some(rest) => rest.is_empty() || usual == "ts" && is_suffix(rest),
        None => false,
    })
}

fn has_word(words: &str, word: &str) -> bool {
    words.split(' ').any(|known| known == word)
}

/// The letters and digits of a name, in lower case. Turkish casing turns `i` into `İ` and `I`
/// into `ı`.
fn simplified(name: &[u8]) -> String {
    let name = String::from_utf8_lossy(name).replace(['İ', 'ı'], "i");
    name.chars().filter(|letter| letter.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

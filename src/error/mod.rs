//! The one error type: a cause, where it stands, and what to do about it.

mod excerpt;
mod position;
mod render;
mod slips;

use std::fmt;
use std::ops::Range;
use std::path::{Path, PathBuf};

use crate::wording::printable;
use excerpt::Excerpt;
pub use position::Position;
pub use slips::nearest;

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a scenario, a trace or an output file is unusable. It displays like a compiler's message.
#[derive(Clone, Debug)]
pub struct Error(Box<Details>);

#[derive(Clone, Debug)]
struct Details {
    message: Sentence,
    place: Option<Place>,
    help: Option<Sentence>,
    is_cancelled: bool,
}

#[derive(Clone, Debug)]
enum Place {
    File(PathBuf),
    Line(Position, Option<Excerpt>),
}

#[derive(Clone, Debug)]
struct Sentence {
    plain: String,
    /// The same with a piece of a trace in it, for the terminal alone.
    quoting: Option<String>,
}

impl Sentence {
    fn new(plain: impl Into<String>) -> Self {
        Self { plain: plain.into(), quoting: None }
    }

    fn fullest(&self) -> &str {
        self.quoting.as_ref().unwrap_or(&self.plain)
    }

    fn edit(&mut self, edit: impl Fn(&str) -> String) {
        self.quoting.iter_mut().chain([&mut self.plain]).for_each(|text| *text = edit(text));
    }
}

impl Error {
    pub(crate) fn new(message: impl Into<String>) -> Self {
        Self(Box::new(Details {
            message: Sentence::new(message),
            place: None,
            help: None,
            is_cancelled: false,
        }))
    }

    pub(crate) fn cancelled() -> Self {
        let mut error = Self::new("the run was cancelled");
        error.0.is_cancelled = true;
        error
    }

    pub(crate) fn help(mut self, help: impl Into<String>) -> Self {
        self.0.help = Some(Sentence::new(help));
        self
    }

    /// The message for the terminal, which may quote a trace.
    pub(crate) fn quoting(mut self, message: String) -> Self {
        self.0.message.quoting = Some(message);
        self
    }

    /// As [`Self::suggest`], with candidates from a trace. Files get the help that was given before.
    pub(crate) fn suggest_from_trace(mut self, typed: &str, candidates: &[String]) -> Self {
        let suggestion = Self::new("").suggest(typed, candidates).0.help.map(|help| help.plain);
        self.0.help.iter_mut().for_each(|help| help.quoting = suggestion.clone());
        self
    }

    /// Adds a line to the help, if there is any.
    pub(crate) fn extend_help(mut self, more: &str) -> Self {
        self.0.help.iter_mut().for_each(|help| help.edit(|help| format!("{help}\n{more}")));
        self
    }

    /// Offers the candidate that `typed` is probably a slip for, or else lists a short set.
    pub(crate) fn suggest<S: AsRef<str>>(
        mut self,
        typed: &str,
        candidates: impl IntoIterator<Item = S>,
    ) -> Self {
        const LISTED: usize = 40;
        let candidates: Vec<_> =
            candidates.into_iter().map(|name| printable(name.as_ref())).collect();
        let names: Vec<&str> = candidates.iter().map(String::as_str).collect();
        if (1..=LISTED).contains(&names.len()) {
            self = self.help(format!("expected one of: {}", names.join(", ")));
        }
        self.suggest_near(typed, &names)
    }

    /// Offers the name that `typed` is probably a slip for, if there is one.
    pub(crate) fn suggest_near(self, typed: &str, names: &[&str]) -> Self {
        match nearest(typed, names) {
            Some(name) => self.help(format!("did you mean `{name}`?")),
            None => self,
        }
    }

    /// Starts the message with the name of the setting that it is about.
    pub(crate) fn about(mut self, setting: &dyn fmt::Display) -> Self {
        self.0.message.edit(|message| format!("`{setting}`: {message}"));
        self
    }

    /// Adds to the message, in brackets, such as which row of a sweep it is about.
    pub(crate) fn within(mut self, context: &str) -> Self {
        if !context.is_empty() {
            self.0.message.edit(|message| format!("{message} ({context})"));
        }
        self
    }

    /// Names the file, unless the error already says where it stands.
    pub(crate) fn in_file(mut self, file: &Path) -> Self {
        self.0.place.get_or_insert_with(|| Place::File(file.to_owned()));
        self
    }

    /// Shows line `line` (from 1) of `file`, with the bytes `span` of its `text` underlined.
    pub(crate) fn on_line(
        mut self,
        file: &Path,
        line: u64,
        text: &str,
        span: Range<usize>,
    ) -> Self {
        let text = text.trim_end_matches(['\r', '\n']);
        let start = text.floor_char_boundary(span.start);
        let end = text.ceil_char_boundary(span.end).max(start);
        let position = Position::new(file.to_owned(), line, text, &(start..end));
        let excerpt = Excerpt { text: text.to_owned(), is_from_trace: false };
        self.0.place = Some(Place::Line(position, Some(excerpt)));
        self
    }

    /// Marks the line as a trace's, and hides the bytes of it that `secrets` picks.
    pub(crate) fn masked(mut self, secrets: impl FnOnce(&str) -> Vec<Range<usize>>) -> Self {
        if let Some(Place::Line(_, Some(excerpt))) = &mut self.0.place {
            excerpt.mask(&secrets(&excerpt.text));
        }
        self
    }

    /// The cause alone, without the place or the help. It never quotes a trace.
    pub fn message(&self) -> &str {
        &self.0.message.plain
    }

    /// What to do about it, such as the name that was probably meant. It never quotes a trace.
    pub fn advice(&self) -> Option<&str> {
        self.0.help.as_ref().map(|help| help.plain.as_str())
    }

    /// The file that it is about.
    pub fn file(&self) -> Option<&Path> {
        let (Place::File(file) | Place::Line(Position { file, .. }, _)) = self.0.place.as_ref()?;
        Some(file)
    }

    /// What to underline, if it is about one line.
    pub fn position(&self) -> Option<Position> {
        let Some(Place::Line(position, _)) = &self.0.place else { return None };
        Some(position.clone())
    }

    /// Whether the run ended only because its progress callback asked for that.
    pub fn is_cancelled(&self) -> bool {
        self.0.is_cancelled
    }

    /// The same error without any text from a trace, for a file or a page that others will see.
    #[must_use]
    pub fn shareable(&self) -> Self {
        let mut error = self.clone();
        let Details { message, help, place, .. } = &mut *error.0;
        help.iter_mut().chain([message]).for_each(|sentence| sentence.quoting = None);
        if let Some(Place::Line(_, excerpt)) = place {
            excerpt.take_if(|excerpt| excerpt.is_from_trace);
        }
        error
    }
}

impl std::error::Error for Error {}

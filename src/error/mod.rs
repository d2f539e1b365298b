//! The one error type: a cause, where it stands, and what to do about it.

mod position;
mod slips;

use std::fmt;
use std::ops::Range;
use std::path::{Path, PathBuf};

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};

pub use position::Position;
pub use slips::nearest;

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a scenario, a trace or an output file is unusable. It displays like a compiler's message.
#[derive(Clone, Debug)]
pub struct Error(Box<Details>);

#[derive(Clone, Debug)]
struct Details {
    message: String,
    place: Option<Place>,
    help: Option<String>,
    is_cancelled: bool,
}

#[derive(Clone, Debug)]
struct Place {
    file: PathBuf,
    /// The line's number from 1, its text, and the bytes of it to underline.
    excerpt: Option<(u64, String, Range<usize>)>,
}

impl Error {
    pub(crate) fn new(message: impl Into<String>) -> Self {
        Self(Box::new(Details {
            message: message.into(),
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
        self.0.help = Some(help.into());
        self
    }

    /// Adds a line to the help, if there is any.
    pub(crate) fn extend_help(mut self, more: &str) -> Self {
        self.0.help.iter_mut().for_each(|help| *help += &format!("\n{more}"));
        self
    }

    /// Offers the candidate that `typed` is probably a slip for, or else lists a short set.
    pub(crate) fn suggest<S: AsRef<str>>(
        mut self,
        typed: &str,
        candidates: impl IntoIterator<Item = S>,
    ) -> Self {
        const LISTED: usize = 40;
        let candidates: Vec<S> = candidates.into_iter().collect();
        let names: Vec<&str> = candidates.iter().map(AsRef::as_ref).collect();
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
        self.0.message = format!("`{setting}`: {}", self.0.message);
        self
    }

    /// Adds to the message, in brackets, such as which row of a sweep it is about.
    pub(crate) fn within(mut self, context: &str) -> Self {
        if !context.is_empty() {
            self.0.message = format!("{} ({context})", self.0.message);
        }
        self
    }

    /// Names the file, unless the error already says where it stands.
    pub(crate) fn in_file(mut self, file: &Path) -> Self {
        self.0.place.get_or_insert_with(|| Place { file: file.to_owned(), excerpt: None });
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
        let excerpt = Some((line, text.to_owned(), start..end));
        self.0.place = Some(Place { file: file.to_owned(), excerpt });
        self
    }

    /// The cause alone, without the place or the help.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// What to do about it, such as the name that was probably meant.
    pub fn advice(&self) -> Option<&str> {
        self.0.help.as_deref()
    }

    /// The file that it is about.
    pub fn file(&self) -> Option<&Path> {
        self.0.place.as_ref().map(|place| place.file.as_path())
    }

    /// What to underline, if it is about one line.
    pub fn position(&self) -> Option<Position> {
        let Place { file, excerpt } = self.0.place.as_ref()?;
        excerpt.as_ref().map(|(line, text, bytes)| Position::new(file.clone(), *line, text, bytes))
    }

    /// Whether the run ended only because its progress callback asked for that.
    pub fn is_cancelled(&self) -> bool {
        self.0.is_cancelled
    }

    /// The whole message, with terminal colours if `color` is set.
    pub fn render(&self, color: bool) -> String {
        let mut group = Group::with_title(Level::ERROR.primary_title(self.message()));
        match &self.0.place {
            Some(Place { file, excerpt: Some((line, text, span)) }) => {
                let underline = AnnotationKind::Primary.span(span.clone());
                let snippet =
                    Snippet::source(text).line_start(*line as usize).path(file.to_string_lossy());
                group = group.element(snippet.annotation(underline));
            }
            Some(place) => group = group.element(Origin::path(place.file.to_string_lossy())),
            None => {}
        }
        if let Some(help) = &self.0.help {
            group = group.element(Level::HELP.message(help));
        }
        let renderer = if color { Renderer::styled() } else { Renderer::plain() };
        renderer.render(&[group])
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.render(false))
    }
}

impl std::error::Error for Error {}

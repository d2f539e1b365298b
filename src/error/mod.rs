//! The one error type: a cause, where it stands, and what to do about it.

mod slips;

use std::fmt;
use std::ops::Range;
use std::path::Path;

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};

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
}

#[derive(Clone, Debug)]
struct Place {
    file: String,
    /// From 1.
    line: Option<usize>,
    /// The line's text, and the bytes of it to underline.
    excerpt: Option<(String, Range<usize>)>,
}

impl Error {
    pub(crate) fn new(message: impl Into<String>) -> Self {
        Self(Box::new(Details { message: message.into(), place: None, help: None }))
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
        let file = file.display().to_string();
        self.0.place.get_or_insert(Place { file, line: None, excerpt: None });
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
        self.0.place = Some(Place {
            file: file.display().to_string(),
            line: Some(line as usize),
            excerpt: Some((text.to_owned(), start..end)),
        });
        self
    }

    /// The cause alone, without the place or the help.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// The whole message, with terminal colours if `color` is set.
    pub fn render(&self, color: bool) -> String {
        let mut group = Group::with_title(Level::ERROR.primary_title(self.message()));
        match &self.0.place {
            Some(Place { file, line: Some(line), excerpt: Some((text, span)) }) => {
                let underline = AnnotationKind::Primary.span(span.clone());
                let snippet = Snippet::source(text).line_start(*line).path(file);
                group = group.element(snippet.annotation(underline));
            }
            Some(place) => group = group.element(Origin::path(&place.file)),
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

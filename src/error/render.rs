//! An error as a compiler would show it, with nothing in it that could steer a terminal.

use std::fmt;

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};

use super::{Error, Place, Position};
use crate::wording::printable;

impl Error {
    /// The whole message, with terminal colours if `color` is set. It shows a trace's faulty line
    /// with stored values and query strings masked; [`Self::shareable`] leaves that line out.
    pub fn render(&self, color: bool) -> String {
        let title = printable(self.0.message.fullest());
        let mut group = Group::with_title(Level::ERROR.primary_title(title));
        let path = self.file().map(|file| printable(&file.to_string_lossy())).unwrap_or_default();
        match &self.0.place {
            Some(Place::Line(Position { line, columns, .. }, Some(excerpt))) => {
                let text = printable(&excerpt.text);
                let [start, end] = [columns.start, columns.end].map(|column| {
                    text.char_indices().nth(column - 1).map_or(text.len(), |(at, _)| at)
                });
                let snippet = Snippet::source(text).line_start(*line as usize).path(path);
                group = group.element(snippet.annotation(AnnotationKind::Primary.span(start..end)));
            }
            Some(Place::Line(Position { line, columns, .. }, None)) => {
                let origin = Origin::path(path).line(*line as usize).char_column(columns.start);
                group = group.element(origin);
            }
            Some(Place::File(_)) => group = group.element(Origin::path(path)),
            None => {}
        }
        if let Some(help) = &self.0.help {
            let lines: Vec<_> = help.fullest().split('\n').map(printable).collect();
            group = group.element(Level::HELP.message(lines.join("\n")));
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

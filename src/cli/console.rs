//! Standard output, standard error and the progress bar.

use std::io::{self, ErrorKind, IsTerminal, Write};
use std::sync::{Mutex, OnceLock};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

use crate::error::{Error, Result};
use crate::report::terminal::Style;
use crate::wording::printable;

/// Work shorter than this shows no bar.
const PATIENCE: Duration = Duration::from_millis(500);
const BAR_STEPS: u64 = 1 << 40;
/// Of text that goes to a file or a pipe.
const DEFAULT_WIDTH: usize = 120;

pub struct Console {
    pub quiet: bool,
    bar: ProgressBar,
    started: Instant,
    bar_shown: OnceLock<()>,
    output_error: Mutex<Option<io::Error>>,
}

impl Console {
    pub fn new(quiet: bool) -> Self {
        let style = ProgressStyle::with_template("{wide_bar} {percent:>3}%  {eta} left ")
            .expect("a valid template");
        let bar = ProgressBar::with_draw_target(Some(BAR_STEPS), ProgressDrawTarget::hidden())
            .with_style(style);
        Self {
            quiet,
            bar,
            started: Instant::now(),
            bar_shown: OnceLock::new(),
            output_error: Mutex::default(),
        }
    }

    pub fn style(&self) -> Style {
        style(&console::Term::stdout(), io::stdout().is_terminal())
    }

    pub fn error_style(&self) -> Style {
        style(&console::Term::stderr(), io::stderr().is_terminal())
    }

    /// A reader that has gone away, as `head` does, must not keep the files from being written.
    pub fn print(&self, text: &str) {
        if !self.quiet
            && let Err(error) = self.bar.suspend(|| io::stdout().write_all(text.as_bytes()))
            && error.kind() != ErrorKind::BrokenPipe
        {
            *self.output_error.lock().expect("no holder of the lock panics") = Some(error);
        }
    }

    /// Prints one line that may hold a user's text, such as a file's name.
    pub fn say(&self, line: &str) {
        self.print(&(printable(line) + "\n"));
    }

    pub fn complain(&self, text: &str) {
        // If this fails too, there is nowhere left to say so.
        let _ = self.bar.suspend(|| io::stderr().write_all(text.as_bytes()));
    }

    pub fn note(&self, text: &str) {
        if !self.quiet {
            self.complain(&format!("note: {}\n", printable(text)));
        }
    }

    pub fn error(&self, error: &Error) {
        self.complain(&format!("{}\n\n", error.render(self.error_style().color)));
    }

    /// Another `share` of all the work is done.
    pub fn advance(&self, share: f64) {
        if !self.quiet {
            if self.started.elapsed() > PATIENCE {
                // This draws nothing unless standard error is a terminal.
                self.bar_shown
                    .get_or_init(|| self.bar.set_draw_target(ProgressDrawTarget::stderr()));
            }
            self.bar.inc((share * BAR_STEPS as f64) as u64);
        }
    }

    pub fn end_progress(&self) {
        self.bar.finish_and_clear();
    }

    /// Reports output that was lost, as on a full disk.
    pub fn finish(&self) -> Result<()> {
        match self.output_error.lock().expect("no holder of the lock panics").take() {
            Some(error) => Err(Error::new(format!("cannot write to standard output: {error}"))),
            None => Ok(()),
        }
    }
}

fn style(terminal: &console::Term, is_terminal: bool) -> Style {
    let variable = |name| std::env::var(name).ok().filter(|value| !value.is_empty());
    let window = terminal.size_checked().map(|(_, columns)| usize::from(columns));
    Style {
        width: window.or_else(|| variable("COLUMNS")?.parse().ok()).unwrap_or(DEFAULT_WIDTH),
        color: is_terminal
            && variable("NO_COLOR").is_none()
            && variable("TERM").is_none_or(|term| term != "dumb"),
    }
}

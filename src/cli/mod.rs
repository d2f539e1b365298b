//! The command line. Nothing outside this module knows clap, or prints.

mod args;
mod batch;
mod check;
mod console;
mod inspect;
mod new;
mod outputs;
mod replace;
mod run;
mod status;

use std::process::ExitCode;

use clap::CommandFactory;

use crate::error::{Error, Result};
use args::{Arguments, Command, Selection};
use console::Console;
use status::Status;

/// Runs the `cachelab` command with this process's arguments.
pub fn command_line() -> ExitCode {
    let command = Arguments::read().command;
    let console = Console::new(match &command {
        Command::Run(arguments) => arguments.selection.quiet,
        Command::Check(selection) => selection.quiet,
        _ => false,
    });
    let print = |text: &str| {
        console.print(text);
        Ok(Status::Fine)
    };
    let result = match command {
        Command::Run(arguments) => in_pool(&arguments.selection, || run::run(&arguments, &console)),
        Command::Check(selection) => in_pool(&selection, || check::check(&selection, &console)),
        Command::New { file, template } => new::new(&file, template.as_deref(), &console),
        Command::Inspect(arguments) => inspect::inspect(&arguments, &console),
        Command::Schema => print(&crate::scenario::schema()),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "cachelab", &mut script);
            print(&String::from_utf8_lossy(&script))
        }
    };
    let status =
        result.and_then(|status| console.finish().map(|()| status)).unwrap_or_else(|error| {
            console.error(&error);
            Status::Unusable
        });
    ExitCode::from(status as u8)
}

fn in_pool(selection: &Selection, work: impl FnOnce() -> Result<Status> + Send) -> Result<Status> {
    let pool = rayon::ThreadPoolBuilder::new()
        .num_threads(selection.jobs.map_or(0, usize::from))
        .use_current_thread()
        .build();
    pool.map_err(|error| {
        Error::new(format!("cannot start threads: {error}")).help("lower `--jobs`")
    })?
    .install(work)
}

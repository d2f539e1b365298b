//! The commands and their flags.

use std::path::PathBuf;

use clap::builder::FalseyValueParser;
use clap::{Args, Parser, Subcommand, ValueEnum, ValueHint};

/// Simulates cache designs in virtual time: hit ratio, store load, stale reads and failed requests.
#[derive(Parser)]
#[command(
    name = "cachelab",
    version,
    after_help = "To begin: `cachelab new my.toml`, then `cachelab run my.toml`.\n\n\
        Exit status: 0 all well; 1 an expectation failed or a search found nothing; 2 unusable input or output."
)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    /// Run scenarios, print their tables, and write them to files
    Run(RunArguments),
    /// Validate scenarios, and say how many runs and requests each means; runs nothing
    Check(Selection),
    /// Write a commented starter scenario; never overwrites
    New {
        /// The scenario file to create
        file: PathBuf,
        /// Start from this shipped scenario; an unknown name lists them
        #[arg(long, value_name = "NAME")]
        template: Option<String>,
    },
    /// Print the JSON Schema of scenario files, for editors
    Schema,
    /// Print a completion script for a shell
    Completions { shell: clap_complete::Shell },
}

#[derive(Args)]
pub struct Selection {
    /// Scenario files, or folders to search for them [default: scenarios]
    #[arg(value_name = "PATH", value_hint = ValueHint::AnyPath)]
    pub paths: Vec<PathBuf>,
    /// Override a setting or a var, in sweeps and cases too; it becomes a column
    #[arg(long, value_name = "KEY=VALUE")]
    pub set: Vec<String>,
    /// Print errors and failed expectations only
    #[arg(long, short)]
    pub quiet: bool,
    /// Threads in all [default: every core]
    #[arg(long, short, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    pub jobs: Option<u16>,
}

#[derive(Args)]
pub struct RunArguments {
    #[command(flatten)]
    pub selection: Selection,
    /// The folder for the results
    #[arg(long, value_name = "DIR", default_value = "out", value_hint = ValueHint::DirPath)]
    pub out: PathBuf,
    /// The files to write
    #[arg(
        long,
        value_name = "LIST",
        value_delimiter = ',',
        default_value = "csv,html",
        ignore_case = true
    )]
    pub format: Vec<OutputFormat>,
    #[command(flatten)]
    pub dialect: Dialect,
}

#[derive(Args)]
pub struct Dialect {
    /// Write CSV with ';' between cells and ',' in numbers
    #[arg(long, env = "CACHELAB_DECIMAL_COMMA", value_parser = FalseyValueParser::new())]
    pub decimal_comma: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum OutputFormat {
    Csv,
    Html,
    Xlsx,
}

//! The commands and their flags.

use std::path::PathBuf;

use clap::builder::{FalseyValueParser, PossibleValuesParser};
use clap::{Args, Parser, Subcommand, ValueEnum, ValueHint};

use crate::report::csv::CsvDialect;
use crate::scenario::words;
use crate::wording::printable;
use crate::workload::trace::Format;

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

impl Arguments {
    /// Exits on a fault. clap quotes arguments as they are, so it is made to find the fault again
    /// in printable ones.
    pub fn read() -> Self {
        Self::try_parse().unwrap_or_else(|fault| {
            let printables = std::env::args_os().map(|it| printable(&it.to_string_lossy()));
            Self::try_parse_from(printables).err().unwrap_or(fault).exit()
        })
    }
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
    /// Describe a trace: its rates, keys, sizes and skew, and LRU's hit ratio at every capacity
    Inspect(InspectArguments),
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
pub struct InspectArguments {
    /// The trace file; .gz and .zst are read directly
    #[arg(value_hint = ValueHint::FilePath)]
    pub trace: PathBuf,
    /// Also write the hit ratio at every capacity to this folder, as CSV and as a chart
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath)]
    pub out: Option<PathBuf>,
    /// The trace's format [default: by its extension]
    #[arg(long, value_parser = PossibleValuesParser::new(words::<Format>()), ignore_case = true)]
    pub format: Option<String>,
    /// The CSV columns to read, by name or from 1, such as key=url,time=1; also op, size and ttl
    #[arg(long, value_name = "LIST", value_delimiter = ',')]
    pub columns: Vec<String>,
    /// Whether the CSV has a header [default: true]
    #[arg(long, value_name = "BOOL")]
    pub header: Option<bool>,
    /// The same as --header false
    #[arg(long, conflicts_with = "header")]
    pub no_header: bool,
    /// The unit of numeric times: s, ms, us or ns [default: s]
    #[arg(long, value_name = "UNIT")]
    pub time_unit: Option<String>,
    /// The words of the op column, such as read=view,read=list,write=save,delete=drop
    #[arg(long, value_name = "LIST", value_delimiter = ',')]
    pub ops: Vec<String>,
    /// Reads per second, for a trace without times
    #[arg(long, value_name = "RATE")]
    pub read_rate: Option<String>,
    /// For redis-monitor: a SET this soon after a read that missed is its refill [default: 1s]
    #[arg(long, value_name = "DURATION")]
    pub refill_window: Option<String>,
    #[command(flatten)]
    pub dialect: Dialect,
}

#[derive(Args)]
pub struct Dialect {
    /// Write CSV with ';' between cells and ',' in numbers
    #[arg(long, env = "CACHELAB_DECIMAL_COMMA", hide_env_values = true, value_parser = FalseyValueParser::new())]
    decimal_comma: bool,
}

impl Dialect {
    pub fn csv(&self) -> CsvDialect {
        if self.decimal_comma { CsvDialect::DecimalComma } else { CsvDialect::DecimalPoint }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum OutputFormat {
    Csv,
    Html,
    Xlsx,
}

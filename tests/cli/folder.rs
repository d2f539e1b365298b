//! An empty folder to run the binary in.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use tempfile::TempDir;

pub const PROJECT: &str = env!("CARGO_MANIFEST_DIR");
/// Four lines.
pub const WORKLOAD: &str = "[workload]\nkind = 'zipf'\nkeys = 100\nreads = 2000\n";

pub struct Folder(TempDir);

pub struct Ran {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Folder {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> &Self {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
        self
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_cachelab"));
        command
            .current_dir(self.0.path())
            .args(arguments)
            .env_remove("CACHELAB_DECIMAL_COMMA")
            .env_remove("COLUMNS");
        command
    }

    pub fn cachelab(&self, arguments: &[&str]) -> Ran {
        let output = self.command(arguments).output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Ran {
            status: output.status.code().unwrap(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }

    /// Runs `text` as `a.toml`.
    pub fn run(&self, text: impl AsRef<[u8]>, flags: &[&str]) -> Ran {
        self.write("a.toml", text).cachelab(&[&["run", "a.toml"], flags].concat())
    }

    /// The cells of a column of a CSV file.
    pub fn column(&self, file: &str, name: &str) -> Vec<String> {
        let mut reader = csv::Reader::from_path(self.path(file)).unwrap();
        let index = reader.headers().unwrap().iter().position(|header| header == name);
        let index = index.unwrap_or_else(|| panic!("{file} has no column {name}"));
        reader.records().map(|record| record.unwrap()[index].to_owned()).collect()
    }
}

impl Ran {
    #[track_caller]
    pub fn exits(self, status: i32) -> Self {
        assert_eq!(self.status, status, "{}{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub fn says(self, parts: &[&str]) -> Self {
        let all = format!("{}{}", self.stdout, self.stderr);
        parts.iter().for_each(|part| assert!(all.contains(part), "no `{part}` in:\n{all}"));
        self
    }
}

/// The CSV of a scenario that must run cleanly.
#[track_caller]
pub fn table_of(text: impl AsRef<[u8]>, flags: &[&str]) -> String {
    let folder = Folder::new();
    folder.run(text, flags).exits(0);
    folder.read("out/a.csv")
}

/// Asserts that the scenario is refused with all of `parts`, and that nothing is written.
#[track_caller]
pub fn refused(text: impl AsRef<[u8]>, parts: &[&str]) {
    let folder = Folder::new();
    folder.run(text, &[]).exits(2).says(parts);
    assert!(!folder.path("out").exists());
}

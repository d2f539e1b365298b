//! A child process that does not outlive the test.

use std::io::ErrorKind;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

/// Long enough for a very busy machine. Only a failure waits it out.
pub const PATIENCE: Duration = Duration::from_secs(60);

/// Killed when dropped, and so on a panic too.
pub struct Process {
    name: String,
    child: Child,
}

impl Process {
    pub fn start(command: &mut Command) -> Self {
        let name = Path::new(command.get_program()).display().to_string();
        match command.stdin(Stdio::null()).spawn() {
            Ok(child) => Self { name, child },
            Err(error) if error.kind() == ErrorKind::NotFound => panic!("install {name} first"),
            Err(error) => panic!("cannot start {name}: {error}"),
        }
    }

    /// Polls until `attempt` yields something. Panics if the process ends or takes too long.
    pub fn wait_for<T>(&mut self, what: &str, mut attempt: impl FnMut() -> Option<T>) -> T {
        let start = Instant::now();
        loop {
            if let Some(found) = attempt() {
                return found;
            }
            if let Some(status) = self.child.try_wait().unwrap() {
                panic!("{} ended ({status}) before {what}", self.name);
            }
            assert!(start.elapsed() < PATIENCE, "{}: gave up waiting for {what}", self.name);
            std::thread::sleep(Duration::from_millis(5));
        }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        // Either fails only if the process is gone already.
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

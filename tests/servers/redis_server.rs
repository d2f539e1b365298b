//! A real Redis, and a real `redis-cli MONITOR` to record it.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::process::Command;

use redis::{Client, Connection, FromRedisValue, InfoDict, RedisResult};
use tempfile::TempDir;

use crate::process::{PATIENCE, Process};

const SOCKET: &str = "redis.sock";

/// Empty at the start, with no TCP port and no persistence.
pub struct RedisServer {
    // Fields drop in order, and the server must stop before its folder goes.
    _process: Process,
    folder: TempDir,
}

impl RedisServer {
    pub fn start() -> Self {
        let folder = TempDir::new().unwrap();
        let socket = folder.path().join(SOCKET);
        let mut process = Process::start(
            Command::new("redis-server")
                .current_dir(&folder)
                .args(["--port", "0", "--save", "", "--appendonly", "no"])
                .args(["--logfile", "redis.log", "--unixsocket", SOCKET]),
        );
        process.wait_for("its first answer", || {
            redis::cmd("PING").exec(&mut connect(&socket, 0).ok()?).ok()
        });
        Self { _process: process, folder }
    }

    /// A place for a file that goes when the server does.
    pub fn file(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// One of Redis's own programs, pointed at this server.
    pub fn tool(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.arg("-s").arg(self.file(SOCKET));
        command
    }

    pub fn connect(&self, database: usize) -> Connection {
        connect(&self.file(SOCKET), database).unwrap()
    }

    /// Runs `work`, and returns its result with a log of every command that it sent.
    pub fn monitor<T>(&self, work: impl FnOnce() -> T) -> (T, PathBuf) {
        let log = self.file("monitor.log");
        let output = File::create(&log).unwrap();
        let mut recorder = Process::start(self.tool("redis-cli").arg("MONITOR").stdout(output));
        recorder.wait_for("the start of the log", || ends_with(&log, "OK\n"));
        let result = work();
        redis::cmd("ECHO").arg("the end").exec(&mut self.connect(0)).unwrap();
        recorder.wait_for("the end of the log", || ends_with(&log, "\"ECHO\" \"the end\"\n"));
        (result, log)
    }
}

/// One field of `INFO`.
pub fn info<T: FromRedisValue>(connection: &mut Connection, field: &str) -> T {
    let fields: InfoDict = redis::cmd("INFO").query(connection).unwrap();
    fields.get(field).unwrap_or_else(|| panic!("INFO has no {field}"))
}

fn connect(socket: &Path, database: usize) -> RedisResult<Connection> {
    let address = format!("redis+unix://{}?db={database}", socket.display());
    let connection = Client::open(address)?.get_connection_with_timeout(PATIENCE)?;
    connection.set_read_timeout(Some(PATIENCE))?;
    Ok(connection)
}

fn ends_with(path: &Path, ending: &str) -> Option<()> {
    let (mut file, mut tail) = (File::open(path).unwrap(), String::new());
    file.seek(SeekFrom::End(-(ending.len() as i64))).ok()?;
    file.read_to_string(&mut tail).ok()?;
    (tail == ending).then_some(())
}

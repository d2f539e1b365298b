//! A real nginx that answers every path itself, and logs in two formats.

use std::io::{Read, Write};
use std::os::unix::net::UnixStream;
use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;

use crate::process::{PATIENCE, Process};

/// One process, so that no worker outlives it or runs as another user. Every path that nginx
/// would otherwise take from its build is moved into the folder.
const CONFIGURATION: &str = r#"
daemon off;
master_process off;
pid nginx.pid;
events {}
http {
    client_body_temp_path body;
    fastcgi_temp_path fastcgi;
    proxy_temp_path proxy;
    scgi_temp_path scgi;
    uwsgi_temp_path uwsgi;
    log_format common '$remote_addr - $remote_user [$time_local] "$request" $status $body_bytes_sent';
    access_log common.log common;
    access_log combined.log combined;
    server {
        listen "unix:SOCKET";
        location /missing { return 404; }
        location / { return 200 "a page"; }
    }
}
"#;

pub struct NginxServer {
    // Fields drop in order, and the server must stop before its folder goes.
    process: Process,
    folder: TempDir,
    socket: PathBuf,
    requests: usize,
}

impl NginxServer {
    pub fn start() -> Self {
        let folder = TempDir::new().unwrap();
        let socket = folder.path().join("nginx.sock");
        let configuration = CONFIGURATION.replace("SOCKET", socket.to_str().unwrap());
        std::fs::write(folder.path().join("nginx.conf"), configuration).unwrap();
        // Debian keeps it off a normal user's PATH.
        let program = Some("/usr/sbin/nginx").filter(|path| Path::new(path).exists());
        let mut process = Process::start(
            Command::new(program.unwrap_or("nginx"))
                .args(["-e", "stderr", "-c", "nginx.conf", "-p"])
                .arg(folder.path())
                // For a zone offset in the log, with no need of a zone database.
                .env("TZ", "NST3:30"),
        );
        process.wait_for("its socket", || UnixStream::connect(&socket).ok());
        Self { process, folder, socket, requests: 0 }
    }

    /// Sends one request, and waits until nginx hangs up.
    pub fn send(&mut self, request: &[u8]) {
        let mut stream = UnixStream::connect(&self.socket).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        stream.write_all(request).unwrap();
        // After junk it may reset the connection. `log` notices a request that got nowhere.
        let _ = stream.read_to_end(&mut Vec::new());
        self.requests += 1;
    }

    /// The log in `format`, once it has a line for each request.
    pub fn log(&mut self, format: &str) -> PathBuf {
        let path = self.folder.path().join(format!("{format}.log"));
        self.process.wait_for("a log line for each request", || {
            let lines = std::fs::read(&path).unwrap().iter().filter(|&&it| it == b'\n').count();
            (lines == self.requests).then_some(())
        });
        path
    }
}

//! Checks against real servers, which each test starts on a socket in a temporary folder.
//!
//! They need `redis-server`, `redis-cli` and `nginx`: `cargo test --test servers -- --ignored`.
#![cfg(unix)]

mod access_log;
mod application;
mod monitor_log;
mod nginx_server;
mod process;
mod redis_server;
mod replay;

//! Where requests come from: generators and trace files.

mod request;
pub mod trace;

pub use request::{Contents, Op, Request, Source};

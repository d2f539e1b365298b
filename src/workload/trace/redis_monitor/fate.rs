//! What became of a line of the log.

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fate {
    OtherCommand,
    /// The server would have refused its arguments.
    Invalid,
    /// Such as `SETNX` of a key that is there.
    NoEffect,
    Flush,
    /// It gave a TTL to the value stored just before.
    TtlOfStore,
    /// It changed the TTL of an older value, which no request can express.
    TtlChange,
    Refill,
    Request,
}

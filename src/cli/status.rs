//! The exit status.

/// In order of gravity; the worst one met is the exit status.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    Fine,
    ExpectationFailed,
    Unusable,
}

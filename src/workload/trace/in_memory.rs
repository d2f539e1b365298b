//! A trace that a program hands over as bytes.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::sync::Arc;

/// Two are equal if they share their bytes, so that comparing them never reads a large trace.
#[derive(Clone)]
pub struct InMemory(Arc<dyn AsRef<[u8]> + Send + Sync>);

impl InMemory {
    pub fn new(bytes: impl AsRef<[u8]> + Send + Sync + 'static) -> Self {
        Self(Arc::new(bytes))
    }
}

// The bytes are only ever read, so a panic cannot leave them half changed.
impl UnwindSafe for InMemory {}
impl RefUnwindSafe for InMemory {}

impl AsRef<[u8]> for InMemory {
    fn as_ref(&self) -> &[u8] {
        (*self.0).as_ref()
    }
}

impl PartialEq for InMemory {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Eq for InMemory {}

impl Hash for InMemory {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.as_ref().len().hash(state);
    }
}

impl fmt::Debug for InMemory {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{} bytes", self.as_ref().len())
    }
}

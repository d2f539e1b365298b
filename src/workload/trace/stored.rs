//! The bytes of a trace, in memory or on disk. They are the same each time they are read.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::io::{self, Cursor, Read};
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::path::Path;
use std::sync::Arc;

pub trait Storage: Send + Sync {
    fn length(&self) -> u64;

    /// From the first byte.
    fn read(self: Arc<Self>) -> io::Result<Box<dyn Read + Send>>;

    /// Whether a writer has gone on past the last byte. The answer never changes, and may take a
    /// moment, so it is asked only of an end that is unfinished.
    fn is_growing(&self) -> bool {
        false
    }
}

/// Two are equal if they share their bytes, so that comparing them never reads a large trace.
#[derive(Clone)]
pub struct Stored(pub(super) Arc<dyn Storage>);

impl Stored {
    pub fn in_memory(bytes: impl AsRef<[u8]> + Send + Sync + 'static) -> Self {
        Self(Arc::new(InMemory(Arc::new(bytes))))
    }

    /// The file as it is now.
    pub fn on_disk(path: &Path) -> io::Result<Self> {
        cfg_select! {
            feature = "files" => Ok(Self(Arc::new(super::file::PinnedFile::open(path)?))),
            _ => Err(io::Error::other(format!("{} needs the Cargo feature `files`", path.display()))),
        }
    }
}

// The bytes are only ever read, so a panic cannot leave them half changed.
impl UnwindSafe for Stored {}
impl RefUnwindSafe for Stored {}

impl PartialEq for Stored {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Eq for Stored {}

impl Hash for Stored {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.length().hash(state);
    }
}

impl fmt::Debug for Stored {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{} bytes", self.0.length())
    }
}

#[derive(Clone)]
struct InMemory(Arc<dyn AsRef<[u8]> + Send + Sync>);

impl AsRef<[u8]> for InMemory {
    fn as_ref(&self) -> &[u8] {
        (*self.0).as_ref()
    }
}

impl Storage for InMemory {
    fn length(&self) -> u64 {
        self.as_ref().len() as u64
    }

    fn read(self: Arc<Self>) -> io::Result<Box<dyn Read + Send>> {
        Ok(Box::new(Cursor::new(Self::clone(&self))))
    }
}

//! Lets an idle thread of the pool unpack an archive while this one parses it.
//!
//! The reader never depends on that help: if none has come, it unpacks the next chunk itself.

use std::collections::VecDeque;
use std::io::{self, Cursor, Read};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard};

const CHUNK: usize = 256 << 10;
const CHUNKS_AHEAD: usize = 16;

/// An empty chunk is the end.
type Chunk = io::Result<Vec<u8>>;

pub struct ReadAhead {
    shared: Arc<SharedChunks>,
    current: Cursor<Vec<u8>>,
}

struct SharedChunks {
    /// `None` after the end or an error.
    source: Mutex<Option<Box<dyn Read + Send>>>,
    ready: Mutex<VecDeque<Chunk>>,
    has_helper: AtomicBool,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().expect("no holder of the lock panics")
}

impl SharedChunks {
    /// Returns whether more may follow. Holding the source until the chunk is queued keeps order.
    fn produce(&self, source: &mut Option<Box<dyn Read + Send>>) -> bool {
        let mut bytes = Vec::with_capacity(CHUNK);
        let count = source
            .as_mut()
            .map_or(Ok(0), |source| source.take(CHUNK as u64).read_to_end(&mut bytes));
        source.take_if(|_| !matches!(count, Ok(1..)));
        lock(&self.ready).push_back(count.map(|_| bytes));
        source.is_some()
    }

    fn help(&self) {
        while lock(&self.ready).len() < CHUNKS_AHEAD && self.produce(&mut lock(&self.source)) {}
        self.has_helper.store(false, Ordering::Release);
    }
}

impl ReadAhead {
    pub fn new(source: Box<dyn Read + Send>) -> Self {
        let (ready, has_helper) = Default::default();
        let shared = Arc::new(SharedChunks { source: Mutex::new(Some(source)), ready, has_helper });
        Self { shared, current: Cursor::default() }
    }

    fn next_chunk(&self) -> Chunk {
        let shared = &self.shared;
        loop {
            let mut ready = lock(&shared.ready);
            if let Some(chunk) = ready.pop_front() {
                if ready.len() <= CHUNKS_AHEAD / 2
                    && !shared.has_helper.swap(true, Ordering::AcqRel)
                {
                    let shared = Arc::clone(shared);
                    rayon::spawn(move || shared.help());
                }
                return chunk;
            }
            drop(ready);
            match shared.source.try_lock() {
                Ok(mut source) => _ = shared.produce(&mut source),
                // The helper is in the middle of the chunk that is wanted.
                Err(_) => std::thread::yield_now(),
            }
        }
    }
}

impl Read for ReadAhead {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.current.position() == self.current.get_ref().len() as u64 {
            self.current = Cursor::new(self.next_chunk()?);
        }
        self.current.read(buffer)
    }
}

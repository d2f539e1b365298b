//! A trace's bytes: opened, counted and unpacked.

use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};

use encoding_rs_io::DecodeReaderBytesBuilder;

use super::config::TraceConfig;
use super::extension::Compression;
use super::stored::Stored;
use crate::error::{Error, Result};

/// Whether another thread will unpack the file, if one is idle.
pub fn is_unpacked_aside(path: &Path) -> bool {
    let has_other_threads = cfg_select! {
        feature = "threads" => rayon::current_num_threads() > 1,
        _ => false,
    };
    Compression::of(path).is_some() && has_other_threads
}

type Bytes = Box<dyn Read + Send>;

pub struct Input {
    pub path: PathBuf,
    pub progress: Arc<Progress>,
    bytes: Bytes,
}

impl Input {
    /// Unpacks the bytes as the extension of the trace's path says.
    pub fn open(config: &TraceConfig) -> Result<Self> {
        let stored = config.stored.clone();
        let bytes = stored.0.clone().read().map_err(|cause| unreadable(&config.path, &cause))?;
        let (count, has_failed, is_end_left_out) = Default::default();
        let progress = Arc::new(Progress { stored, count, has_failed, is_end_left_out });
        let bytes = unpacked(&config.path, Counted { bytes, progress: progress.clone() })?;
        let bytes: Bytes = Box::new(Unpacked { bytes, progress: progress.clone() });
        #[cfg(feature = "threads")]
        let bytes = match is_unpacked_aside(&config.path) {
            true => Box::new(super::read_ahead::ReadAhead::new(bytes)),
            false => bytes,
        };
        Ok(Self { path: config.path.clone(), progress, bytes })
    }

    /// Turns text with a byte-order mark into UTF-8, and passes any other bytes through.
    pub fn decoded(self) -> Self {
        let mut decoder = DecodeReaderBytesBuilder::new();
        let bytes = decoder.utf8_passthru(true).strip_bom(true).build(self.bytes);
        Self { bytes: Box::new(bytes), ..self }
    }

    /// Returns how many bytes it read, which is less than all of `buffer` only at the end.
    pub fn fill(&mut self, buffer: &mut [u8]) -> Result<usize> {
        let mut filled = 0;
        while filled < buffer.len() {
            match self.bytes.read(&mut buffer[filled..]) {
                Ok(0) => break,
                Ok(count) => filled += count,
                Err(cause) if cause.kind() == ErrorKind::Interrupted => {}
                Err(cause) if self.progress.has_failed.load(Ordering::Relaxed) => {
                    return Err(unreadable(&self.path, &cause));
                }
                Err(cause) => return Err(damaged(&self.path, &cause)),
            }
        }
        Ok(filled)
    }
}

fn unpacked(path: &Path, bytes: Counted) -> Result<Bytes> {
    match Compression::of(path) {
        None => Ok(Box::new(bytes)),
        Some(Compression::Gzip) => Ok(Box::new(flate2::read::MultiGzDecoder::new(bytes))),
        Some(Compression::Zstd) => cfg_select! {
            feature = "zstd" => {
                Ok(Box::new(zstd::Decoder::new(bytes).map_err(|cause| unreadable(path, &cause))?))
            }
            _ => Err(Error::new("this build of cachelab cannot unpack zstd")
                .help("unpack the trace first, or turn on the Cargo feature `zstd`")),
        },
    }
}

fn unreadable(path: &Path, cause: &io::Error) -> Error {
    Error::new(format!("cannot read the trace: {cause}")).in_file(path)
}

fn damaged(path: &Path, cause: &io::Error) -> Error {
    let error = if cause.kind() == ErrorKind::UnexpectedEof {
        Error::new("the archive is cut off").help("copy or download the file again")
    } else {
        Error::new(format!("cannot unpack the archive: {cause}"))
            .help("the file is damaged, or is not compressed as its extension says")
    };
    error.in_file(path)
}

/// How one pass over the stored bytes has fared.
pub struct Progress {
    stored: Stored,
    count: AtomicU64,
    /// Tells a fault of the file from one of the archive in it.
    has_failed: AtomicBool,
    is_end_left_out: AtomicBool,
}

impl Progress {
    pub fn share(&self) -> f64 {
        self.count.load(Ordering::Relaxed) as f64 / self.stored.0.length().max(1) as f64
    }

    /// Whether to leave out an unfinished line, record or archive at the end, because its writer
    /// was still at work.
    pub fn leaves_out_end(&self) -> bool {
        let is_growing = self.stored.0.is_growing();
        self.is_end_left_out.store(is_growing, Ordering::Relaxed);
        is_growing
    }

    pub fn note(&self) -> Option<String> {
        let note = "The trace was still being written, and its unfinished end was left out.";
        self.is_end_left_out.load(Ordering::Relaxed).then(|| note.to_owned())
    }
}

struct Counted {
    bytes: Bytes,
    progress: Arc<Progress>,
}

impl Read for Counted {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let read = self.bytes.read(buffer);
        match read {
            Ok(count) => _ = self.progress.count.fetch_add(count as u64, Ordering::Relaxed),
            Err(_) => self.progress.has_failed.store(true, Ordering::Relaxed),
        }
        read
    }
}

/// Lets an archive that is still being written end where it has got to.
struct Unpacked {
    bytes: Bytes,
    progress: Arc<Progress>,
}

impl Read for Unpacked {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.bytes.read(buffer).or_else(|cause| match cause.kind() {
            ErrorKind::UnexpectedEof if self.progress.leaves_out_end() => Ok(0),
            _ => Err(cause),
        })
    }
}

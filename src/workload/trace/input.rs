//! A trace's bytes: opened, counted and unpacked.

use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use encoding_rs_io::DecodeReaderBytesBuilder;

use super::config::TraceConfig;
use super::extension::Compression;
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
    pub progress: BytesRead,
    bytes: Bytes,
}

impl Input {
    /// Unpacks the bytes as the extension of the trace's path says.
    pub fn open(config: &TraceConfig) -> Result<Self> {
        let (bytes, length) = stored(config)?;
        let progress = BytesRead { count: Arc::default(), length };
        let bytes = unpacked(&config.path, Counted { bytes, count: Arc::clone(&progress.count) })?;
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
                Err(cause) => return Err(unreadable(&self.path, &cause)),
            }
        }
        Ok(filled)
    }
}

/// The bytes as they are stored, and how many they are.
fn stored(config: &TraceConfig) -> Result<(Bytes, u64)> {
    if let Some(bytes) = &config.in_memory {
        return Ok((Box::new(io::Cursor::new(bytes.clone())), bytes.as_ref().len() as u64));
    }
    cfg_select! {
        feature = "files" => {
            let (file, length) = super::file::open(&config.path)?;
            Ok((Box::new(file), length))
        }
        _ => Err(Error::new("this build of cachelab reads no files")
            .help("hand the trace over in memory, or turn on the Cargo feature `files`")),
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
    let error = if cause.raw_os_error().is_some() || Compression::of(path).is_none() {
        Error::new(format!("cannot read the trace: {cause}"))
    } else if cause.kind() == ErrorKind::UnexpectedEof {
        Error::new("the archive is cut off").help("copy or download the file again")
    } else {
        Error::new(format!("cannot unpack the archive: {cause}"))
            .help("the file is damaged, or is not compressed as its extension says")
    };
    error.in_file(path)
}

/// How much of the file, as it is stored, has been read.
#[derive(Clone)]
pub struct BytesRead {
    count: Arc<AtomicU64>,
    length: u64,
}

impl BytesRead {
    pub fn share(&self) -> f64 {
        self.count.load(Ordering::Relaxed).min(self.length) as f64 / self.length.max(1) as f64
    }
}

struct Counted {
    bytes: Bytes,
    count: Arc<AtomicU64>,
}

impl Read for Counted {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.bytes.read(buffer)?;
        self.count.fetch_add(count as u64, Ordering::Relaxed);
        Ok(count)
    }
}

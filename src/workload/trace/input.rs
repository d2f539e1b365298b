//! A trace's bytes: opened, counted and unpacked.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use encoding_rs_io::DecodeReaderBytesBuilder;

use super::in_memory::InMemory;
use super::read_ahead::ReadAhead;
use crate::error::{Error, Result};

#[derive(Clone, Copy)]
pub enum Compression {
    Gzip,
    Zstd,
}

impl Compression {
    pub fn of(path: &Path) -> Option<Self> {
        let known = [("gz", Self::Gzip), ("zst", Self::Zstd)];
        known.into_iter().find(|(name, _)| has_extension(path, name)).map(|(_, kind)| kind)
    }
}

pub fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|found| found.eq_ignore_ascii_case(extension))
}

/// Whether another thread will unpack the file, if one is idle.
pub fn is_unpacked_aside(path: &Path) -> bool {
    Compression::of(path).is_some() && rayon::current_num_threads() > 1
}

pub struct Input {
    pub path: PathBuf,
    pub progress: Progress,
    bytes: Box<dyn Read + Send>,
}

impl Input {
    pub fn open(path: &Path) -> Result<Self> {
        let failed = |cause| Error::new(format!("cannot open the trace: {cause}")).in_file(path);
        let metadata = fs::metadata(path).map_err(failed)?;
        if !metadata.is_file() {
            // A trace is opened more than once, and a pipe would lose its first lines each time.
            return Err(Error::new("the trace is a folder, a pipe or a device")
                .help("give the path of an ordinary file")
                .in_file(path));
        }
        let mut input = Self::new(path, Box::new(File::open(path).map_err(failed)?))?;
        input.progress.length = metadata.len();
        Ok(input)
    }

    pub fn from_memory(path: &Path, bytes: InMemory) -> Result<Self> {
        let length = bytes.as_ref().len() as u64;
        let mut input = Self::new(path, Box::new(io::Cursor::new(bytes)))?;
        input.progress.length = length;
        Ok(input)
    }

    /// Unpacks `bytes` as the extension of `path` says.
    pub fn new(path: &Path, bytes: Box<dyn Read + Send>) -> Result<Self> {
        let progress = Progress::default();
        let counted = Counted { bytes, count: Arc::clone(&progress.count) };
        let bytes: Box<dyn Read + Send> = match Compression::of(path) {
            None => Box::new(counted),
            Some(Compression::Gzip) => Box::new(flate2::read::MultiGzDecoder::new(counted)),
            Some(Compression::Zstd) => {
                Box::new(zstd::Decoder::new(counted).map_err(|cause| unreadable(path, &cause))?)
            }
        };
        let bytes = if is_unpacked_aside(path) { Box::new(ReadAhead::new(bytes)) } else { bytes };
        Ok(Self { path: path.to_owned(), progress, bytes })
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
#[derive(Clone, Default)]
pub struct Progress {
    count: Arc<AtomicU64>,
    /// 0 where it is unknown.
    length: u64,
}

impl Progress {
    pub fn share(&self) -> f64 {
        self.count.load(Ordering::Relaxed).min(self.length) as f64 / self.length.max(1) as f64
    }
}

struct Counted {
    bytes: Box<dyn Read + Send>,
    count: Arc<AtomicU64>,
}

impl Read for Counted {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.bytes.read(buffer)?;
        self.count.fetch_add(count as u64, Ordering::Relaxed);
        Ok(count)
    }
}

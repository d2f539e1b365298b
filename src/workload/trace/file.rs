//! A trace on disk, held to the bytes that it had when it was opened.
//!
//! A trace is read many times over, and may be a live log. Every pass goes through one handle and
//! stops at one length, so neither growth nor rotation changes what it sees.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, SystemTime};

use super::stored::Storage;

/// A process may have as few as 256 files open. Further traces are opened anew for each pass, which
/// makes rotating them an error.
const MOST_KEPT_OPEN: usize = 128;
static KEPT_OPEN: AtomicUsize = AtomicUsize::new(0);
/// How long a writer may pause in the middle of a line.
const LONGEST_PAUSE: Duration = Duration::from_millis(500);

pub struct PinnedFile {
    path: PathBuf,
    handle: Option<Arc<File>>,
    length: u64,
    modified: SystemTime,
    /// Its first and last bytes, which tell a file that has grown from one that was written anew.
    ends: Vec<u8>,
    is_growing: OnceLock<bool>,
}

impl PinnedFile {
    pub fn open(path: &Path) -> io::Result<Self> {
        // Opening a pipe would wait for its writer.
        if !path.metadata()?.is_file() {
            return Err(io::Error::other("it is not a regular file"));
        }
        let file = File::open(path)?;
        let (length, modified) = length_and_time(&file)?;
        let ends = ends(&file, length)?;
        let one_more = |count| (count < MOST_KEPT_OPEN).then_some(count + 1);
        let has_room = KEPT_OPEN.try_update(Ordering::Relaxed, Ordering::Relaxed, one_more).is_ok();
        let handle = has_room.then(|| Arc::new(file));
        Ok(Self { path: path.into(), handle, length, modified, ends, is_growing: OnceLock::new() })
    }

    fn handle(&self) -> io::Result<Arc<File>> {
        self.handle.clone().map_or_else(|| File::open(&self.path).map(Arc::new), Ok)
    }

    fn check_unchanged(&self, file: &File) -> io::Result<()> {
        let (length, modified) = length_and_time(file)?;
        if (length, modified) == (self.length, self.modified) {
            Ok(())
        } else if length < self.length {
            Err(io::Error::other("it was truncated during the run"))
        } else if ends(file, self.length)? == self.ends && self.grows(file)? {
            Ok(())
        } else {
            Err(io::Error::other("it was overwritten during the run"))
        }
    }

    /// Whether it is longer than it was. One that has only just been written to gets a moment.
    fn grows(&self, file: &File) -> io::Result<bool> {
        let (mut length, modified) = length_and_time(file)?;
        while length == self.length && modified.elapsed().is_ok_and(|age| age < LONGEST_PAUSE) {
            std::thread::sleep(LONGEST_PAUSE / 50);
            length = file.metadata()?.len();
        }
        Ok(length > self.length)
    }
}

impl Drop for PinnedFile {
    fn drop(&mut self) {
        KEPT_OPEN.fetch_sub(self.handle.is_some().into(), Ordering::Relaxed);
    }
}

impl Storage for PinnedFile {
    fn length(&self) -> u64 {
        self.length
    }

    fn read(self: Arc<Self>) -> io::Result<Box<dyn Read + Send>> {
        Ok(Box::new(Pass { file: self.handle()?, pinned: self, offset: 0 }))
    }

    fn is_growing(&self) -> bool {
        let grows = || self.handle().and_then(|file| self.grows(&file)).unwrap_or(false);
        *self.is_growing.get_or_init(grows)
    }
}

struct Pass {
    pinned: Arc<PinnedFile>,
    file: Arc<File>,
    offset: u64,
}

impl Read for Pass {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let wanted = (self.pinned.length - self.offset).min(buffer.len() as u64) as usize;
        let count = read_at(&self.file, &mut buffer[..wanted], self.offset)?;
        self.pinned.check_unchanged(&self.file)?;
        self.offset += count as u64;
        Ok(count)
    }
}

fn length_and_time(file: &File) -> io::Result<(u64, SystemTime)> {
    let metadata = file.metadata()?;
    Ok((metadata.len(), metadata.modified()?))
}

fn ends(file: &File, length: u64) -> io::Result<Vec<u8>> {
    let each = length.min(4096);
    let mut bytes = vec![0; 2 * each as usize];
    let (first, last) = bytes.split_at_mut(each as usize);
    read_at(file, first, 0)?;
    read_at(file, last, length - each)?;
    Ok(bytes)
}

/// Passes on several threads share the handle, so each keeps its own offset.
fn read_at(file: &File, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
    cfg_select! {
        windows => std::os::windows::fs::FileExt::seek_read(file, buffer, offset),
        _ => std::os::unix::fs::FileExt::read_at(file, buffer, offset),
    }
}

#[test]
fn a_folder_is_refused() {
    let refusal = PinnedFile::open(&std::env::temp_dir()).err().unwrap();
    assert!(refusal.to_string().contains("not a regular file"));
}

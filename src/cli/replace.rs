//! Writes a file whole or not at all: beside its place first, then renamed over it.

use std::fs::{self, File};
use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::{Path, PathBuf};

use tempfile::TempPath;

use crate::error::{Error, Result};

/// Replaces the file at `path` with what `write` writes, or leaves it as it was.
pub fn replace_file(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<()> {
    Staged::write(path, write)?.commit()
}

/// A file that is written but not yet in its place. Dropping it removes it.
#[derive(Debug)]
pub struct Staged {
    temporary: TempPath,
    path: PathBuf,
}

impl Staged {
    /// Creates the folder if need be. Whatever would make [`Self::commit`] fail is refused here
    /// already, as far as it can be foreseen.
    pub fn write(
        path: &Path,
        write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<Self> {
        let folder = path.parent().unwrap_or(Path::new(""));
        fs::create_dir_all(folder).map_err(|cause| {
            Error::new(format!("cannot create the folder `{}`: {cause}", folder.display()))
                .help("choose another folder with --out")
        })?;
        let temporary = check_replaceable(path)
            .and_then(|()| write_temporary(folder, write))
            .map_err(|cause| explain(path, &cause))?;
        Ok(Self { temporary, path: path.to_owned() })
    }

    pub fn commit(self) -> Result<()> {
        self.temporary.persist(&self.path).map_err(|failure| explain(&self.path, &failure.error))
    }
}

/// A rename asks only the folder's permission, so it would replace a read-only file unnoticed.
fn check_replaceable(path: &Path) -> io::Result<()> {
    let Ok(old) = fs::metadata(path) else { return Ok(()) };
    if old.is_dir() {
        Err(io::Error::new(ErrorKind::IsADirectory, "a folder has that name"))
    } else if !old.is_file() {
        Err(io::Error::new(ErrorKind::IsADirectory, "it is not an ordinary file"))
    } else if old.permissions().readonly() {
        Err(io::Error::new(ErrorKind::PermissionDenied, "it is read-only"))
    } else {
        // On Windows this fails while a spreadsheet holds the file open.
        File::options().write(true).open(path).map(drop)
    }
}

fn write_temporary(
    folder: &Path,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<TempPath> {
    // Opening it here gives it the permissions of any new file, not those of a private one.
    let (file, temporary) = tempfile::Builder::new()
        .prefix(".cachelab-")
        .suffix(".tmp")
        .make_in(folder, |path| File::create_new(path))?
        .into_parts();
    let mut out = BufWriter::with_capacity(1 << 16, file);
    write(&mut out)?;
    out.flush()?;
    Ok(temporary)
}

fn explain(path: &Path, cause: &io::Error) -> Error {
    let remedy = match cause.kind() {
        ErrorKind::StorageFull | ErrorKind::QuotaExceeded | ErrorKind::FileTooLarge => {
            "make room on the disk"
        }
        ErrorKind::IsADirectory => "move it away",
        ErrorKind::InvalidFilename => "give the scenario a shorter name",
        _ => "make it writable, close it in any spreadsheet that has it open",
    };
    let kept = if path.is_file() { "the earlier file is unchanged; " } else { "" };
    Error::new(format!("cannot write `{}`: {cause}", path.display()))
        .help(format!("{kept}{remedy}, or choose another folder with --out"))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn new_text(out: &mut dyn Write) -> io::Result<()> {
        out.write_all(b"new")
    }

    fn folder_with_old_file() -> (tempfile::TempDir, PathBuf) {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("table.csv");
        fs::write(&path, "old").unwrap();
        (folder, path)
    }

    fn assert_untouched(path: &Path) {
        assert_eq!(fs::read_to_string(path).unwrap(), "old");
        assert_eq!(fs::read_dir(path.parent().unwrap()).unwrap().count(), 1);
    }

    #[test]
    fn creates_the_folder_and_gives_ordinary_permissions() {
        let (folder, ordinary) = folder_with_old_file();
        let path = folder.path().join("a/b/table.csv");
        replace_file(&path, new_text).unwrap();
        assert_eq!(fs::read_to_string(&path).unwrap(), "new");
        let permissions = |path| fs::metadata(path).unwrap().permissions();
        assert_eq!(permissions(&path), permissions(&ordinary));
    }

    #[test]
    fn a_full_disk_leaves_the_old_file_whole() {
        let (_folder, path) = folder_with_old_file();
        let error = replace_file(&path, |out| {
            out.write_all(&[b'x'; 100_000])?;
            Err(ErrorKind::StorageFull.into())
        });
        assert!(error.unwrap_err().to_string().contains("unchanged; make room"));
        assert_untouched(&path);
    }

    #[test]
    fn a_staged_file_replaces_nothing_until_it_is_committed() {
        let (_folder, path) = folder_with_old_file();
        drop(Staged::write(&path, new_text).unwrap());
        assert_untouched(&path);
        Staged::write(&path, new_text).unwrap().commit().unwrap();
        assert_eq!(fs::read_to_string(&path).unwrap(), "new");
    }

    #[test]
    fn what_cannot_be_replaced_is_refused_before_the_commit() {
        let (folder, path) = folder_with_old_file();
        let mut permissions = fs::metadata(&path).unwrap().permissions();
        permissions.set_readonly(true);
        fs::set_permissions(&path, permissions).unwrap();
        let refusal = |path: &Path| Staged::write(path, new_text).unwrap_err().message().to_owned();
        assert!(refusal(&path).ends_with("it is read-only"));
        assert!(refusal(folder.path()).ends_with("a folder has that name"));
        assert!(refusal(&path.join("inner.csv")).starts_with("cannot create the folder"));
        assert_untouched(&path);
    }
}

//! Writes a file whole or not at all: beside its place first, then renamed over it.

use std::fs::{self, File};
use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::{Path, PathBuf};

use tempfile::TempPath;

use crate::error::{Error, Result};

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
        let stage = || {
            let path = behind_links(path)?;
            check_replaceable(&path)?;
            Ok(Self { temporary: write_temporary(&path, write)?, path })
        };
        stage().map_err(|cause| explain(path, &cause))
    }

    pub fn commit(self) -> Result<()> {
        self.temporary.persist(&self.path).map_err(|failure| explain(&self.path, &failure.error))
    }
}

/// Removes the file at `path`. One behind a link is emptied instead, which keeps its place and mode.
pub fn discard(path: &Path) -> io::Result<()> {
    check_replaceable(path)?;
    if path.is_symlink() { fs::write(path, "") } else { fs::remove_file(path) }
}

/// Unlike `canonicalize`, this also follows a link to a file that does not exist yet.
fn behind_links(path: &Path) -> io::Result<PathBuf> {
    const MOST_LINKS: usize = 40;
    let follow = |link: &PathBuf| Some(link.parent()?.join(link.read_link().ok()?));
    let mut chain = std::iter::successors(Some(path.to_owned()), follow).take(MOST_LINKS);
    chain.find(|path| !path.is_symlink()).ok_or_else(|| io::Error::other("its links form a loop"))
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
    target: &Path,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<TempPath> {
    let folder = target.parent().unwrap_or(Path::new(""));
    let (file, temporary) = tempfile::Builder::new()
        .prefix(".cachelab-")
        .suffix(".tmp")
        .make_in(folder, |path| create_like(target, path))?
        .into_parts();
    let mut out = BufWriter::with_capacity(1 << 16, file);
    write(&mut out)?;
    out.flush()?;
    Ok(temporary)
}

/// Creates a file with the owners and the mode of `model`, or else with those of any new file. At
/// no moment is it more open than `model`.
fn create_like(model: &Path, path: &Path) -> io::Result<File> {
    #[cfg(unix)]
    if let Ok(old) = model.metadata() {
        use std::os::unix::fs::{MetadataExt, OpenOptionsExt, PermissionsExt, fchown};
        let file =
            File::options().write(true).create_new(true).mode(old.mode() & 0o600).open(path)?;
        let has_group = fchown(&file, None, Some(old.gid())).is_ok();
        // Only root may give a file away.
        let _ = fchown(&file, Some(old.uid()), None);
        let mode = old.mode() & if has_group { 0o777 } else { 0o707 };
        // Some file systems have no modes, and elsewhere the file stays private.
        let _ = file.set_permissions(fs::Permissions::from_mode(mode));
        return Ok(file);
    }
    File::create_new(path)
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

    fn replace_file(
        path: &Path,
        write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<()> {
        Staged::write(path, write)?.commit()
    }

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

    #[cfg(unix)]
    #[test]
    fn the_mode_is_kept_from_before_the_first_byte() {
        use std::os::unix::fs::PermissionsExt;
        for mode in [0o600, 0o640, 0o666] {
            let (folder, path) = folder_with_old_file();
            fs::set_permissions(&path, fs::Permissions::from_mode(mode)).unwrap();
            let assert_modes = |count| {
                let files =
                    fs::read_dir(&folder).unwrap().map(|it| it.unwrap().metadata().unwrap());
                let modes: Vec<_> = files.map(|file| file.permissions().mode() & 0o777).collect();
                assert_eq!(modes, vec![mode; count]);
            };
            replace_file(&path, |out| {
                assert_modes(2);
                new_text(out)
            })
            .unwrap();
            assert_modes(1);
        }
    }

    #[cfg(unix)]
    #[test]
    fn links_are_written_through_whole_or_not_at_all() {
        let (_folder, path) = folder_with_old_file();
        let links = tempfile::tempdir().unwrap();
        let link = |name: &str, target: &Path| {
            std::os::unix::fs::symlink(target, links.path().join(name)).unwrap();
            links.path().join(name)
        };
        link("near", &path);
        let far = link("far", Path::new("near"));
        replace_file(&far, |_| Err(ErrorKind::StorageFull.into())).unwrap_err();
        assert_untouched(&path);
        for link in [far, link("dangling", Path::new("absent"))] {
            replace_file(&link, new_text).unwrap();
            assert!(link.is_symlink() && fs::read_to_string(link).unwrap() == "new");
        }
        let error = replace_file(&link("loop", Path::new("loop")), new_text).unwrap_err();
        assert!(error.message().contains("form a loop"));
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

//! Writing files without harm to those that are there.

use std::{
    collections::HashSet,
    fs::File,
    io::Write,
    path::{Component, Path, PathBuf},
};

use anyhow::{Context, Result, bail, ensure};
use atomic_write_file::AtomicWriteFile;

/// As many as Linux follows.
const MOST_LINKS: usize = 40;

/// A failure leaves what was there. A link stays a link, and a pipe or a device is written into.
pub fn write_whole(path: &Path, bytes: &[u8]) -> Result<()> {
    ensure_writable(path)?;
    write(path, bytes).with_context(|| format!("cannot write {}", path.display()))
}

fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    let is_stream = path.metadata().is_ok_and(|metadata| !metadata.is_file());
    if is_stream {
        open_stream(path)?.write_all(bytes)?;
        return Ok(());
    }
    let path = real_path(path)?;
    std::fs::create_dir_all(path.parent().unwrap_or(&path))?;
    let mut file = AtomicWriteFile::open(&path)?;
    file.write_all(bytes)?;
    file.commit()?;
    Ok(())
}

/// Replacing a file takes only its folder's permission, so the file's own is checked here.
pub fn ensure_writable(path: &Path) -> Result<()> {
    check_permission(path).with_context(|| format!("cannot write {}", path.display()))
}

fn check_permission(path: &Path) -> Result<()> {
    let path = real_path(path)?;
    let Ok(metadata) = path.metadata() else { return Ok(()) };
    ensure!(!metadata.is_dir(), "it is a folder");
    ensure!(!metadata.permissions().readonly(), "it is read-only");
    if metadata.is_file() {
        // The mode bits do not tell whether this user may write. Opening does, and changes nothing.
        File::options().write(true).open(path)?;
    }
    Ok(())
}

fn open_stream(path: &Path) -> Result<File> {
    // Opening a pipe that nothing reads would wait for ever. Opened this way, it fails.
    // It stays open until the second opening, so that a reader sees no end of file between the two.
    #[cfg(unix)]
    let _held = std::os::unix::fs::OpenOptionsExt::custom_flags(File::options().write(true), libc::O_NONBLOCK)
        .open(path)
        .context("it is not a regular file, and nothing is reading from it")?;
    Ok(File::options().write(true).open(path)?)
}

/// Where a path leads once its links are followed, even if its last parts do not exist yet.
pub fn real_path(path: &Path) -> Result<PathBuf> {
    let mut path = std::path::absolute(path)?;
    for _ in 0..MOST_LINKS {
        let mut real = PathBuf::new();
        for part in path.components() {
            match part {
                Component::ParentDir => {
                    real.pop();
                }
                part => real.push(part),
            }
            real = real.canonicalize().unwrap_or(real);
        }
        // It is still a link only if what it points at is missing.
        let Ok(target) = real.read_link() else { return Ok(real) };
        real.pop();
        path = real.join(target);
    }
    bail!("its links lead in a circle")
}

/// `stem`, `stem-2`, `stem-3` and so on, without end.
fn numbered(stem: &str) -> impl Iterator<Item = String> {
    std::iter::once(stem.to_owned()).chain((2..).map(move |number| format!("{stem}-{number}")))
}

/// `stem` is numbered if a file has that name.
pub fn unused_path(folder: &Path, stem: &str, extension: &str) -> PathBuf {
    let mut paths = numbered(stem).map(|name| folder.join(format!("{name}.{extension}")));
    paths.find(|path| path.symlink_metadata().is_err()).expect("the names never run out")
}

/// Names that differ even where letter case does not count.
#[derive(Default)]
pub struct UniqueNames {
    /// In lower case.
    taken: HashSet<String>,
}

impl UniqueNames {
    /// `stem`, numbered if it is taken.
    pub fn claim(&mut self, stem: &str) -> String {
        let is_free = |name: &String| !self.taken.contains(&name.to_lowercase());
        let name = numbered(stem).find(is_free).expect("the names never run out");
        self.taken.insert(name.to_lowercase());
        name
    }
}

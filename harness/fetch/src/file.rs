//! Files in the cache: their names, their hashes, and writing them whole or not at all.

use std::fs::{self, File};
use std::io;
use std::path::Path;

use ragtrial_core::hash::Hasher;
use ragtrial_core::{Error, Result};
use tempfile::TempDir;

/// Makes the folder of `path`, then calls `write`.
pub fn create<T>(path: &Path, write: impl FnOnce() -> io::Result<T>) -> Result<T> {
    (path.parent().map_or(Ok(()), fs::create_dir_all))
        .and_then(|()| write())
        .map_err(|error| Error::cannot_write(path, error))
}

/// A file or folder that is written under a hidden name, and removed unless it is published.
pub struct Draft<'a> {
    target: &'a Path,
    _folder: TempDir,
    pub path: std::path::PathBuf,
}

impl<'a> Draft<'a> {
    pub fn of(target: &'a Path) -> Result<Self> {
        let beside = target.parent().unwrap_or(target);
        let folder = create(target, || TempDir::with_prefix_in(".incomplete-", beside))?;
        Ok(Self {
            target,
            path: folder.path().join("draft"),
            _folder: folder,
        })
    }

    pub fn publish(self) -> Result<()> {
        create(self.target, || {
            if self.path.is_file() {
                File::options().append(true).open(&self.path)?.sync_all()?;
            }
            match fs::rename(&self.path, self.target) {
                // Another process made the same folder meanwhile.
                Err(_) if self.path.is_dir() && self.target.is_dir() => Ok(()),
                renamed => renamed,
            }
        })
    }
}

/// Whether a name is safe as one part of a path and of a URL.
pub fn is_plain_name(name: &str) -> bool {
    let allowed = |c: char| c.is_ascii_alphanumeric() || "-_.".contains(c);
    !name.is_empty() && !name.starts_with('.') && name.chars().all(allowed)
}

/// Whether a `/`-separated path stays inside the folder that it is joined to, on every system.
pub fn stays_inside(path: &str) -> bool {
    let forbidden = |c: char| c.is_control() || "\\:".contains(c);
    (path.split('/')).all(|part| !matches!(part, "" | "." | "..") && !part.contains(forbidden))
}

pub fn is_hash(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_hexdigit())
}

pub fn is_sha256(text: &str) -> bool {
    text.len() == 64 && is_hash(text)
}

/// A file's SHA-256. A link into the cache's blobs gives it away, so that file is not read.
pub async fn sha256_of(path: &Path) -> Result<String> {
    if let Ok(target) = path.read_link()
        && target
            .parent()
            .is_some_and(|folder| folder.ends_with("blobs"))
        && let Some(name) = target.file_name().and_then(|name| name.to_str())
        && is_sha256(name)
    {
        return Ok(name.to_owned());
    }
    let owned = path.to_owned();
    let hashing = tokio::task::spawn_blocking(move || {
        let mut hasher = Hasher::default();
        let mut file = std::io::BufReader::with_capacity(1 << 18, fs::File::open(owned)?);
        std::io::copy(&mut file, &mut hasher).map(|_| hasher.hex())
    });
    (hashing.await.unwrap_or_else(|error| Err(error.into())))
        .map_err(|error| Error::cannot_read(path, error))
}

//! One repository's folder in the cache that Python's `huggingface_hub` also uses.

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};
use std::time::Duration;

use ragtrial_core::{Error, Result};

use super::Kind;
use crate::file::{create, is_hash};

pub struct Cache {
    folder: PathBuf,
    locks: PathBuf,
}

impl Cache {
    pub fn new(root: &Path, kind: Kind, repository: &str) -> Self {
        let name = format!("{kind}s--{}", repository.replace('/', "--"));
        Self {
            folder: root.join(&name),
            locks: root.join(".locks").join(name),
        }
    }

    /// The commit that a branch or tag was when it was first fetched.
    pub fn commit(&self, revision: &str) -> Option<String> {
        let text = fs::read_to_string(self.folder.join("refs").join(revision)).ok()?;
        is_hash(text.trim()).then(|| text.trim().to_owned())
    }

    pub fn set_commit(&self, revision: &str, commit: &str) -> Result<()> {
        let path = self.folder.join("refs").join(revision);
        let draft = self.locks.join(format!("ref.{}", std::process::id()));
        create(&draft, || fs::write(&draft, commit))?;
        create(&path, || fs::rename(&draft, &path))
    }

    pub fn snapshot(&self, commit: &str, file: &str) -> PathBuf {
        self.folder.join("snapshots").join(commit).join(file)
    }

    /// A file at this path records that the commit has no such file.
    pub fn absence(&self, commit: &str, file: &str) -> PathBuf {
        self.folder.join(".no_exist").join(commit).join(file)
    }

    pub fn blob(&self, etag: &str) -> PathBuf {
        self.folder.join("blobs").join(etag)
    }

    /// Waits until no other process is fetching this blob. Dropping the file lets go.
    pub async fn lock(&self, etag: &str) -> Result<File> {
        let path = self.locks.join(format!("{etag}.lock"));
        let file = create(&path, || File::create(&path))?;
        loop {
            match file.try_lock() {
                Ok(()) => return Ok(file),
                Err(TryLockError::WouldBlock) => {
                    tokio::time::sleep(Duration::from_millis(100)).await
                }
                Err(TryLockError::Error(error)) => return Err(Error::cannot_write(&path, error)),
            }
        }
    }

    pub fn link(&self, etag: &str, file: &str, snapshot: &Path) -> Result<()> {
        create(snapshot, || {
            // A link to a blob that was deleted may be in the way.
            if snapshot.is_symlink() {
                fs::remove_file(snapshot)?;
            }
            #[cfg(unix)]
            {
                let blob = format!("../{}blobs/{etag}", "../".repeat(file.split('/').count()));
                if std::os::unix::fs::symlink(blob, snapshot).is_ok() {
                    return Ok(());
                }
            }
            fs::rename(self.blob(etag), snapshot)
        })
    }
}

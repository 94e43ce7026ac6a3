//! Where the local copies lie, and whether one still equals its object.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::SystemTime;

use ragtrial_core::hash::sha256;
use ragtrial_core::{Error, Result};
use serde::{Deserialize, Serialize};
use tempfile::NamedTempFile;

use crate::address::Address;
use crate::bucket::{Bucket, Object};

/// The address behind each local path that this process has handed out.
static ADDRESSES: Mutex<BTreeMap<String, String>> = Mutex::new(BTreeMap::new());

/// A message with the addresses that the user knows in place of their local copies.
pub fn as_addresses(text: &str) -> String {
    let all = ADDRESSES.lock().unwrap_or_else(PoisonError::into_inner);
    (all.iter().rev()).fold(text.to_owned(), |text, (local, address)| {
        text.replace(local, address)
    })
}

pub fn register(local: &Path, address: &Address) {
    let mut all = ADDRESSES.lock().unwrap_or_else(PoisonError::into_inner);
    all.insert(local.display().to_string(), address.to_string());
}

/// A bucket, and the place for copies of its objects.
pub struct Copies {
    pub bucket: Bucket,
    pub root: PathBuf,
}

/// A copy when it was last downloaded or uploaded.
#[derive(Serialize, Deserialize)]
pub struct Stamp {
    pub version: String,
    pub state: State,
}

/// The size and the time of a file, and of SQLite's write-ahead file beside it.
pub type State = [Option<(u64, SystemTime)>; 2];

pub fn state(file: &Path) -> State {
    [file.to_owned(), write_ahead(file)].map(|path| {
        let about = path.metadata().ok()?;
        Some((about.len(), about.modified().ok()?))
    })
}

pub fn write_ahead(file: &Path) -> PathBuf {
    let mut name = file.as_os_str().to_owned();
    name.push("-wal");
    name.into()
}

impl Copies {
    pub fn open(address: &Address) -> Result<Self> {
        let bucket = Bucket::open(address)?;
        let server = format!("s3/{:.12}", sha256(&bucket.endpoint));
        let root = ragtrial_fetch::Settings::from_environment().asset(&server)?;
        let root = std::path::absolute(&root).map_err(|e| Error::cannot_write(&root, e))?;
        Ok(Self { bucket, root })
    }

    pub fn stamp(&self, file: &Path) -> Option<Stamp> {
        serde_json::from_slice(&fs::read(self.stamp_path(file)).ok()?).ok()
    }

    pub fn set_stamp(&self, file: &Path, stamp: &Stamp) -> Result<()> {
        replace(&self.stamp_path(file), |draft| {
            serde_json::to_writer(draft, stamp).map_err(|cause| Error::cannot_write(file, cause))
        })
    }

    fn stamp_path(&self, file: &Path) -> PathBuf {
        let name = sha256(file.as_os_str().as_encoded_bytes());
        self.root.join("stamps").join(name)
    }

    pub fn is_current(&self, file: &Path, object: &Object) -> bool {
        self.stamp(file).is_some_and(|stamp| {
            !stamp.version.is_empty()
                && stamp.version == object.version
                && stamp.state == state(file)
        })
    }

    /// Downloads an object of `folder` into `local`, unless its copy there is current.
    pub fn refresh(&self, folder: &Address, object: &Object, local: &Path) -> Result<()> {
        let (address, file) = (folder.join(&object.name)?, inside(local, &object.name)?);
        if self.is_current(&file, object) {
            return Ok(());
        }
        remove(&write_ahead(&file))?;
        replace(&file, |draft| self.bucket.download(&address, object, draft))?;
        let (version, state) = (object.version.clone(), state(&file));
        self.set_stamp(&file, &Stamp { version, state })
    }
}

/// A name from a server must not lead out of the copy.
pub fn inside(folder: &Path, name: &str) -> Result<PathBuf> {
    let parts = name.split('/');
    match parts
        .clone()
        .all(|part| Path::new(part).file_name() == Some(part.as_ref()))
    {
        true => Ok(parts.fold(folder.to_owned(), |path, part| path.join(part))),
        false => Err(
            Error::input(format!("{name:?} cannot be the name of a local file"))
                .with_help("rename the object"),
        ),
    }
}

/// The files in a folder and below it, named as objects are. Drafts are left out.
pub fn files(folder: &Path) -> Vec<String> {
    let mut names = Vec::new();
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let name = entry.file_name().to_string_lossy().into_owned();
        match entry.path().is_dir() {
            true => names.extend(
                files(&entry.path())
                    .iter()
                    .map(|inner| format!("{name}/{inner}")),
            ),
            false if name.starts_with(DRAFT) => {}
            false => names.push(name),
        }
    }
    names
}

pub fn remove(file: &Path) -> Result<()> {
    match fs::remove_file(file) {
        Err(cause) if cause.kind() != std::io::ErrorKind::NotFound => {
            Err(Error::cannot_write(file, cause))
        }
        _ => Ok(()),
    }
}

const DRAFT: &str = ".incomplete-";

/// Whole or not at all, since other processes may be reading it.
fn replace(file: &Path, write: impl FnOnce(&mut File) -> Result<()>) -> Result<()> {
    let (folder, fault) = (file.parent().unwrap_or(file), |e| {
        Error::cannot_write(file, e)
    });
    let draft =
        fs::create_dir_all(folder).and_then(|()| NamedTempFile::with_prefix_in(DRAFT, folder));
    let mut draft = draft.map_err(fault)?;
    write(draft.as_file_mut())?;
    draft.persist(file).map(drop).map_err(|e| fault(e.error))
}

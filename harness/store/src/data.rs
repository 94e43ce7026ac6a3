//! Datasets and corpora: one object, or every object below an address.

use std::collections::HashSet;
use std::fs::File;
use std::path::{Path, PathBuf};

use ragtrial_core::{Error, Result};

use crate::address::Address;
use crate::bucket::{Bucket, Object};
use crate::copies::{self, Copies};

/// A local path with what `path` holds now.
pub fn fetch(path: &Path) -> Result<PathBuf> {
    let Some(address) = Address::of(path)? else {
        return Ok(path.to_owned());
    };
    let copies = Copies::open(&address)?;
    let (local, _turn) = (place(&copies, &address)?, turn(&copies)?);
    if let Some(object) = copies.bucket.object(&address)? {
        let folder = address.parent();
        copies.refresh(&folder, &object, &place(&copies, &folder)?)?;
        return Ok(local);
    }
    let objects = copies.bucket.descendants(&address)?;
    if objects.is_empty() {
        return Err(
            Error::cannot_read(path, "there is no such object or folder")
                .with_help("check the bucket and the key, and AWS_ENDPOINT_URL"),
        );
    }
    mirror(&copies, &address, &objects, |_| true).map(|()| local)
}

/// Fetches the objects `STEM.*` that lie beside `path`, to lie beside its copy.
pub fn fetch_beside(path: &Path, stem: &str) -> Result<()> {
    let Some(folder) = Address::of(path)?.map(|address| address.parent()) else {
        return Ok(());
    };
    let copies = Copies::open(&folder)?;
    let _turn = turn(&copies)?;
    let is_wanted = |name: &str| !name.contains('/') && name.split('.').next() == Some(stem);
    let (mut objects, _) = copies.bucket.children(&folder)?;
    objects.retain(|object| is_wanted(&object.name));
    mirror(&copies, &folder, &objects, is_wanted)
}

/// Uploads a file to an address.
pub fn put(file: &Path, to: &Path) -> Result<()> {
    let address = Address::of(to)?.ok_or_else(|| Error::cannot_write(to, "it is no address"))?;
    Bucket::open(&address)?.upload(file, &address).map(drop)
}

/// Of the files that `covers`, the copy of `folder` then has these objects and no other.
fn mirror(
    copies: &Copies,
    folder: &Address,
    objects: &[Object],
    covers: impl Fn(&str) -> bool,
) -> Result<()> {
    let local = place(copies, folder)?;
    let present = HashSet::<&str>::from_iter(objects.iter().map(|object| object.name.as_str()));
    for name in copies::files(&local) {
        if covers(&name) && !present.contains(name.as_str()) {
            copies::remove(&local.join(name))?;
        }
    }
    (objects.iter()).try_for_each(|object| copies.refresh(folder, object, &local))
}

fn place(copies: &Copies, address: &Address) -> Result<PathBuf> {
    let name = format!("data/{}/{}", address.bucket, address.key);
    let local = copies::inside(&copies.root, name.trim_end_matches('/'))?;
    copies::register(&local, address);
    Ok(local)
}

/// Shards on one machine then download a file once.
fn turn(copies: &Copies) -> Result<File> {
    std::fs::create_dir_all(&copies.root)
        .and_then(|()| File::create(copies.root.join("data.lock")))
        .and_then(|turn| turn.lock().map(|()| turn))
        .map_err(|cause| Error::cannot_write(&copies.root, cause))
}

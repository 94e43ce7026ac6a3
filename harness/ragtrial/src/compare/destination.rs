//! Where a comparison is written: never into the folders that it reads.

use std::path::{Component, Path, PathBuf};

use ragtrial_data::folder::MANIFEST;

use super::rejudge;
use crate::Error;
use crate::run::default_folder;

pub fn choose(wanted: Option<&Path>, folders: &[PathBuf; 2]) -> Result<PathBuf, Error> {
    let read = folders.each_ref().map(|folder| real(folder));
    let [base, new] = read
        .each_ref()
        .map(|path| path.file_name().unwrap_or_default().display());
    let out = wanted.map_or_else(
        || default_folder(&format!("{new}-vs-{base}")),
        Path::to_owned,
    );
    let written = real(&out);
    let judged = written.join(rejudge::FOLDER);
    if read
        .iter()
        .any(|read| written.starts_with(read) || read.starts_with(&judged))
    {
        return refuse(&out, "that would change a folder that is being compared");
    }
    Ok(out)
}

/// `local` is `out`, or its copy.
pub fn check_free(out: &Path, local: &Path) -> Result<(), Error> {
    if local.join(MANIFEST).exists() {
        return refuse(out, "it is a run folder");
    }
    if local.is_file() {
        return refuse(out, "it is a file");
    }
    Ok(())
}

fn refuse<T>(out: &Path, cause: &str) -> Result<T, Error> {
    let message = format!("cannot write the comparison to {}: {cause}", out.display());
    Err(Error::input(message).with_help("choose another folder with --out"))
}

/// Follows links and `..`, also in a path whose end does not exist yet.
fn real(path: &Path) -> PathBuf {
    let mut real = PathBuf::new();
    for part in std::path::absolute(path)
        .unwrap_or_else(|_| path.to_owned())
        .components()
    {
        if part == Component::ParentDir {
            real.pop();
        } else {
            real.push(part);
        }
        real = real.canonicalize().unwrap_or(real);
    }
    real
}

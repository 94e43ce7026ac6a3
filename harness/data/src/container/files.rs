//! Tables as files in a folder: their names and hashes.

use std::fs::File;
use std::path::Path;

use ragtrial_core::hash::Hasher;
use ragtrial_core::{Error, Result};

/// The endings under which a folder's tables are looked for.
const EXTENSIONS: [&str; 7] = ["jsonl", "ndjson", "json", "csv", "tsv", "parquet", "xlsx"];

/// The table called `stem` in a folder, in any container.
pub(crate) fn find(folder: &Path, stem: &str) -> Option<std::path::PathBuf> {
    let names = EXTENSIONS
        .iter()
        .flat_map(|extension| ["", ".gz"].map(|gz| format!("{stem}.{extension}{gz}")));
    names
        .map(|name| folder.join(name))
        .find(|path| path.is_file())
}

/// The name under which [`find`] finds this file.
pub(crate) fn stem(name: &str) -> Option<&str> {
    let (stem, extension) = name.trim_end_matches(".gz").rsplit_once('.')?;
    EXTENSIONS.contains(&extension).then_some(stem)
}

/// A file's or folder's own name, also for a path such as `.`.
pub(crate) fn file_name(path: &Path) -> String {
    let name = path.file_name().map(ToOwned::to_owned);
    name.or_else(|| Some(path.canonicalize().ok()?.file_name()?.to_owned()))
        .map_or_else(
            || path.display().to_string(),
            |name| name.display().to_string(),
        )
}

/// The hash of the file as it is stored, so that `sha256sum` confirms it.
pub(crate) fn sha256(path: &Path) -> Result<String> {
    let mut hasher = Hasher::default();
    File::open(path)
        .and_then(|mut file| std::io::copy(&mut file, &mut hasher))
        .map_err(|cause| Error::cannot_read(path, cause))?;
    Ok(hasher.hex())
}

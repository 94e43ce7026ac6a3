//! Fetches a catalogue's file from anywhere but the hub. No token is sent.

use std::path::{Path, PathBuf};

use ragtrial_core::hash::sha256;
use ragtrial_core::{Error, Result};

use crate::catalogue::File;
use crate::file::{Draft, sha256_of};
use crate::transfer::{self, Connection, Fault, progress_bar, retrying};
use crate::{LOCAL_COPY, Settings};

/// The cached file and its SHA-256; `None` if it is not cached while offline. Files from one
/// folder of a server land in one folder.
pub async fn fetch(file: &File, settings: &Settings) -> Result<Option<(PathBuf, String)>> {
    let (folder, name) = file.url.rsplit_once('/').unwrap_or_default();
    let path = settings.asset(&format!("downloads/{}/{name}", &sha256(folder)[..16]))?;
    // A copy that was damaged in the cache is fetched again.
    if path.is_file()
        && let Some(hash) = verified(file, &path).await?
    {
        return Ok(Some((path, hash)));
    }
    if settings.offline {
        return Ok(None);
    }
    let url = match &settings.mirror {
        Some(mirror) => format!("{mirror}/{}", file.url.trim_start_matches("https://")),
        None => file.url.clone(),
    };
    let url = transfer::parse(&url, "RAGTRIAL_MIRROR")?;
    let (draft, bar) = (Draft::of(&path)?, progress_bar(name.to_owned(), None));
    let attempt = || async {
        Connection::new(None)?
            .download(&url, &draft.path, None, &bar)
            .await?;
        let hash = verified(file, &draft.path).await.map_err(Fault::Disk)?;
        hash.ok_or_else(|| Fault::Transfer("its SHA-256 is not the catalogue's".into()))
    };
    let cause = match retrying(attempt).await {
        Ok(hash) => {
            draft.publish()?;
            return Ok(Some((path, hash)));
        }
        Err(Fault::Disk(error)) => return Err(error),
        Err(Fault::Status(code)) => code.to_string(),
        Err(Fault::Transfer(cause)) => cause,
    };
    let message = format!("cannot download {}: {cause}", transfer::public(&url));
    Err(Error::unfinished(message).with_help(format!(
        "run the same command again, or set RAGTRIAL_MIRROR to a mirror; {LOCAL_COPY}"
    )))
}

async fn verified(file: &File, path: &Path) -> Result<Option<String>> {
    let hash = sha256_of(path).await?;
    Ok(file
        .sha256
        .as_ref()
        .is_none_or(|expected| *expected == hash)
        .then_some(hash))
}

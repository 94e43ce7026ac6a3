//! The names of a dataset's files.

use std::fs;
use std::path::PathBuf;

use ragtrial_core::{Error, Result};
use serde::Deserialize;

use super::Repository;
use crate::file::{Draft, create, is_hash};
use crate::transfer::{Connection, Fault, retrying};

#[derive(Deserialize)]
struct Listing {
    sha: String,
    siblings: Vec<Sibling>,
}

#[derive(Deserialize)]
struct Sibling {
    rfilename: String,
}

impl Repository<'_> {
    /// Sorted; `None` if they are not cached while offline. The list is kept, since the files
    /// that happen to be cached could be only some of the shards.
    pub(crate) async fn files(&mut self) -> Result<Option<Vec<String>>> {
        let kept = fs::read(self.listing_path()?).ok();
        let listing = match kept.and_then(|bytes| serde_json::from_slice(&bytes).ok()) {
            Some(listing) => listing,
            None if self.settings.offline => return Ok(None),
            None => self.ask_for_listing().await?,
        };
        let mut files = Vec::from_iter(listing.siblings.into_iter().map(|file| file.rfilename));
        files.sort();
        Ok(Some(files))
    }

    async fn ask_for_listing(&mut self) -> Result<Listing> {
        let parts = ["api", "datasets"].into_iter().chain(self.name.split('/'));
        let url = self.at_hub(parts.chain(["revision", self.version()]))?;
        let ask = || async {
            let bytes = Connection::new(self.settings.token.clone())?
                .read(&url)
                .await?;
            let listing = serde_json::from_slice::<Listing>(&bytes).ok();
            let listing = listing.filter(|listing| is_hash(&listing.sha));
            let garbled = || Fault::Transfer("the reply is not a list of files".into());
            Ok((listing.ok_or_else(garbled)?, bytes))
        };
        let (listing, bytes) = retrying(ask)
            .await
            .map_err(|fault| self.explain(&url, fault))?;
        if self.commit.is_none() {
            self.cache.set_commit(self.revision, &listing.sha)?;
            self.commit = Some(listing.sha.clone());
        }
        let path = self.listing_path()?;
        let draft = Draft::of(&path)?;
        create(&draft.path, || fs::write(&draft.path, bytes))?;
        draft.publish().map(|()| listing)
    }

    fn listing_path(&self) -> Result<PathBuf, Error> {
        self.settings
            .asset(&format!("listings/{}/{}.json", self.name, self.version()))
    }
}

//! Fetches a model's or a dataset's files from the Hugging Face hub.
//!
//! The `hf-hub` crate does not serve: 1.0 brings in the whole xet stack, and 0.5 ignores most of
//! the environment variables that users set.

mod cache;
mod listing;

use std::fmt;
use std::fs;
use std::path::PathBuf;

use ragtrial_core::{Error, Result};
use reqwest::Url;

use crate::Settings;
use crate::file::{create, is_hash, is_plain_name, is_sha256, sha256_of};
use crate::transfer::{self, Connection, Fault, Metadata, progress_bar, retrying};
use cache::Cache;

/// A log shows no progress bar, and should still say what the wait was for.
const ANNOUNCED_FROM_BYTES: u64 = 50_000_000;

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Model,
    Dataset,
}

impl Kind {
    fn alternatives(self) -> &'static str {
        match self {
            Self::Model => {
                "a folder with the model's files can stand in for its name, and \
                 configs/offline.yaml needs no network"
            }
            Self::Dataset => crate::LOCAL_COPY,
        }
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Model => "model",
            Self::Dataset => "dataset",
        })
    }
}

pub struct Repository<'a> {
    kind: Kind,
    name: &'a str,
    revision: &'a str,
    settings: &'a Settings,
    cache: Cache,
    /// Every file comes from one commit, even if the repository is updated meanwhile.
    commit: Option<String>,
}

impl<'a> Repository<'a> {
    /// A model's repository.
    pub fn new(name: &'a str, settings: &'a Settings) -> Result<Self> {
        if name.split('/').count() > 2 || !name.split('/').all(is_plain_name) {
            return Err(Error::input(format!("the model {name:?} is not a folder"))
                .with_help("give a folder that exists, or a Hugging Face name: OWNER/NAME"));
        }
        Self::open(Kind::Model, name, "main", settings)
    }

    pub(crate) fn of_dataset(address: &'a crate::Address, settings: &'a Settings) -> Result<Self> {
        Self::open(
            Kind::Dataset,
            &address.repository,
            &address.revision,
            settings,
        )
    }

    fn open(kind: Kind, name: &'a str, revision: &'a str, settings: &'a Settings) -> Result<Self> {
        let root = settings.cache.as_ref().ok_or_else(|| {
            Error::input(format!("there is no home folder to keep {kind}s in"))
                .with_help("set HF_HOME")
        })?;
        let cache = Cache::new(root, kind, name);
        let commit = match revision.len() == 40 && is_hash(revision) {
            true => Some(revision.to_owned()),
            false => cache.commit(revision),
        };
        Ok(Self {
            kind,
            name,
            revision,
            settings,
            cache,
            commit,
        })
    }

    /// The address of a dataset's file at the commit that it came from.
    pub(crate) fn address(&self, file: &str) -> String {
        format!("hf://datasets/{}@{}/{file}", self.name, self.version())
    }

    fn version(&self) -> &str {
        self.commit.as_deref().unwrap_or(self.revision)
    }

    pub fn cached(&self, file: &str) -> Option<PathBuf> {
        Some(self.cache.snapshot(self.commit.as_ref()?, file)).filter(|path| path.is_file())
    }

    /// The error for a `file` that could not be had, if being offline is why.
    pub fn missing_offline(&self, file: &str) -> Option<Error> {
        self.settings.offline.then(|| {
            let name = self.name;
            Error::unfinished(format!(
                "{file} of {name} is not cached, and HF_HUB_OFFLINE is set"
            ))
            .with_help(format!(
                "unset HF_HUB_OFFLINE; {}",
                self.kind.alternatives()
            ))
        })
    }

    /// The path of a file, downloaded if need be; `None` if it is not cached while offline, or
    /// if a model has no such file.
    pub async fn fetch(&mut self, file: &str) -> Result<Option<PathBuf>> {
        let absence = (self.commit.as_ref()).filter(|_| self.kind == Kind::Model);
        let absence = absence.map(|commit| self.cache.absence(commit, file));
        let cached = self.cached(file);
        if cached.is_some() || self.settings.offline || absence.as_ref().is_some_and(|a| a.exists())
        {
            return Ok(cached);
        }
        let url = self.url(file)?;
        let connection = Connection::new(self.settings.token.clone());
        let connection = connection.map_err(|fault| self.explain(&url, fault))?;
        let metadata = match (retrying(|| connection.describe(&url)).await, absence) {
            (Ok(metadata), _) => metadata,
            (Err(Fault::Status(reqwest::StatusCode::NOT_FOUND)), Some(absence)) => {
                // This only saves asking again, so a read-only cache is no failure.
                let _ = create(&absence, || fs::write(&absence, []));
                return Ok(None);
            }
            (Err(fault), _) => return Err(self.explain(&url, fault)),
        };
        let _lock = self.cache.lock(&metadata.etag).await?;
        if self.commit.is_none() {
            self.cache.set_commit(self.revision, &metadata.commit)?;
        }
        let commit = self.commit.get_or_insert_with(|| metadata.commit.clone());
        let snapshot = self.cache.snapshot(commit, file);
        if !snapshot.is_file() {
            if !self.cache.blob(&metadata.etag).is_file() {
                self.download(&connection, file, &metadata).await?;
            }
            self.cache.link(&metadata.etag, file, &snapshot)?;
        }
        Ok(Some(snapshot))
    }

    async fn download(&self, connection: &Connection, file: &str, about: &Metadata) -> Result<()> {
        let url = self.url(file)?;
        let blob = self.cache.blob(&about.etag);
        let partial = blob.with_extension("incomplete");
        create(&partial, || Ok(()))?;
        if let Some(size) = about.size.filter(|size| *size >= ANNOUNCED_FROM_BYTES) {
            ragtrial_models::progress::say(format!(
                "downloading {} ({} MB) into the Hugging Face cache; later runs use that copy",
                self.name,
                size / 1_000_000
            ));
        }
        let bar = progress_bar(format!("{} {file}", self.name), about.size);
        let attempt = || async {
            connection
                .download(&url, &partial, about.size, &bar)
                .await?;
            // Only large files are named by their SHA-256.
            if is_sha256(&about.etag)
                && sha256_of(&partial).await.map_err(Fault::Disk)? != about.etag
            {
                create(&partial, || fs::remove_file(&partial)).map_err(Fault::Disk)?;
                return Err(Fault::Transfer(
                    "its SHA-256 is not the published one".into(),
                ));
            }
            Ok(())
        };
        retrying(attempt)
            .await
            .map_err(|fault| self.explain(&url, fault))?;
        create(&blob, || {
            fs::OpenOptions::new()
                .append(true)
                .open(&partial)?
                .sync_all()?;
            fs::rename(&partial, &blob)
        })
    }

    fn url(&self, file: &str) -> Result<Url> {
        let section = (self.kind == Kind::Dataset).then_some("datasets");
        let parts = section.into_iter().chain(self.name.split('/'));
        self.at_hub(
            parts
                .chain(["resolve", self.version()])
                .chain(file.split('/')),
        )
    }

    fn at_hub<'p>(&self, parts: impl IntoIterator<Item = &'p str>) -> Result<Url> {
        let mut url = transfer::parse(&self.settings.endpoint, "HF_ENDPOINT")?;
        if let Ok(mut path) = url.path_segments_mut() {
            path.pop_if_empty().extend(parts);
        }
        Ok(url)
    }

    fn explain(&self, url: &Url, fault: Fault) -> Error {
        let (kind, place) = (self.kind, transfer::public(url));
        let alternatives = kind.alternatives();
        let message = |cause| format!("cannot download {} from {place}: {cause}", self.name);
        let cause = match fault {
            Fault::Disk(error) => return error,
            Fault::Status(code) if matches!(code.as_u16(), 401 | 403 | 404) => {
                let what = match kind {
                    Kind::Model => "model",
                    Kind::Dataset => "dataset, revision or file",
                };
                let cause = format!("there is no such {what}, or it is private ({code})");
                return Error::input(message(cause)).with_help(format!(
                    "check the name, and set HF_TOKEN for a private or gated {kind}; {alternatives}"
                ));
            }
            Fault::Status(code) => code.to_string(),
            Fault::Transfer(cause) => cause,
        };
        Error::unfinished(message(cause)).with_help(format!(
            "run the same command again to resume, or set HF_ENDPOINT to a mirror; {alternatives}"
        ))
    }
}

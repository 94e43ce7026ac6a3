//! Fetches a model's files from the Hugging Face hub.
//!
//! The `hf-hub` crate does not serve: 1.0 brings in the whole xet stack, and 0.5 ignores most of
//! the environment variables that users set.

mod cache;

use std::fs;
use std::path::{Path, PathBuf};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use ragtrial_core::hash::Hasher;
use ragtrial_core::{Error, Result};
use reqwest::Url;

use crate::Settings;
use crate::transfer::{Connection, Fault, Metadata, retrying};
use cache::{Cache, create};

const ALTERNATIVES: &str = "a folder with the model's files can stand in for its name, and \
    configs/offline.yaml needs no network";

pub struct Repository<'a> {
    name: &'a str,
    settings: &'a Settings,
    cache: Cache,
    /// Every file comes from one commit, even if the model is updated meanwhile.
    commit: Option<String>,
}

impl<'a> Repository<'a> {
    pub fn new(name: &'a str, settings: &'a Settings) -> Result<Self> {
        if name.split('/').count() > 2 || !name.split('/').all(is_plain_name) {
            return Err(Error::input(format!("the model {name:?} is not a folder"))
                .with_help("give a folder that exists, or a Hugging Face name: OWNER/NAME"));
        }
        let root = settings.cache.as_ref().ok_or_else(|| {
            Error::input("there is no home folder to keep models in").with_help("set HF_HOME")
        })?;
        let cache = Cache::new(root, name);
        Ok(Self {
            name,
            settings,
            commit: cache.commit(),
            cache,
        })
    }

    pub fn cached(&self, file: &str) -> Option<PathBuf> {
        Some(self.cache.snapshot(self.commit.as_ref()?, file)).filter(|path| path.is_file())
    }

    /// The error for a model whose `file` could not be had, if being offline is why.
    pub fn missing_offline(&self, file: &str) -> Option<Error> {
        self.settings.offline.then(|| {
            let name = self.name;
            Error::unfinished(format!(
                "{file} of {name} is not cached, and HF_HUB_OFFLINE is set"
            ))
            .with_help(format!("unset HF_HUB_OFFLINE; {ALTERNATIVES}"))
        })
    }

    /// The path of a file, downloaded if need be; `None` if the model has no such file.
    pub async fn fetch(&mut self, file: &str) -> Result<Option<PathBuf>> {
        let absence = (self.commit.as_ref()).map(|commit| self.cache.absence(commit, file));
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
            self.cache.set_commit(&metadata.commit)?;
        }
        let commit = self.commit.get_or_insert_with(|| metadata.commit.clone());
        let snapshot = self.cache.snapshot(commit, file);
        if !snapshot.is_file() {
            if !self.cache.blob(&metadata.etag).is_file() {
                self.download(&connection, file, &metadata).await?;
            }
            self.cache.link(&metadata.etag, &snapshot)?;
        }
        Ok(Some(snapshot))
    }

    async fn download(&self, connection: &Connection, file: &str, about: &Metadata) -> Result<()> {
        let url = self.url(file)?;
        let blob = self.cache.blob(&about.etag);
        let partial = blob.with_extension("incomplete");
        create(&partial, || Ok(()))?;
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
        let revision = self.commit.as_deref().unwrap_or("main");
        let url = format!(
            "{}/{}/resolve/{revision}/{file}",
            self.settings.endpoint, self.name
        );
        (Url::parse(&url).ok())
            .filter(|url| matches!(url.scheme(), "http" | "https"))
            .ok_or_else(|| {
                Error::input("HF_ENDPOINT is not an http or https URL")
                    .with_help("write it in full, as in https://huggingface.co")
            })
    }

    fn explain(&self, url: &Url, fault: Fault) -> Error {
        let place = format!("{}{}", url.origin().ascii_serialization(), url.path());
        let message = |cause| format!("cannot download {} from {place}: {cause}", self.name);
        let cause = match fault {
            Fault::Disk(error) => return error,
            Fault::Status(code) if matches!(code.as_u16(), 401 | 403 | 404) => {
                let cause = format!("there is no such model, or it is private ({code})");
                return Error::input(message(cause)).with_help(format!(
                    "check the name, and set HF_TOKEN for a private or gated model; {ALTERNATIVES}"
                ));
            }
            Fault::Status(code) => code.to_string(),
            Fault::Transfer(cause) => cause,
        };
        Error::unfinished(message(cause)).with_help(format!(
            "run the same command again to resume, or set HF_ENDPOINT to a mirror; {ALTERNATIVES}"
        ))
    }
}

fn progress_bar(label: String, size: Option<u64>) -> ProgressBar {
    let template = "{msg} {wide_bar} {bytes}/{total_bytes} {bytes_per_sec} {eta}";
    let style = ProgressStyle::with_template(template).expect("the template is valid");
    let bar = ragtrial_models::progress::bars().add(ProgressBar::no_length());
    if let Some(size) = size {
        bar.set_length(size);
    }
    (bar.with_style(style).with_message(label)).with_finish(ProgressFinish::AndClear)
}

/// Whether a name is safe as one part of a path and of a URL.
pub fn is_plain_name(name: &str) -> bool {
    let allowed = |c: char| c.is_ascii_alphanumeric() || "-_.".contains(c);
    !name.is_empty() && !name.starts_with('.') && name.chars().all(allowed)
}

pub(crate) fn is_hash(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_hexdigit())
}

fn is_sha256(text: &str) -> bool {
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

//! Where a model's files come from: a folder, or the hub.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use ragtrial_core::hash::Hasher;
use ragtrial_core::{Error, Result};
use ragtrial_fetch::{Repository, Settings, is_plain_name, sha256_of};
use serde::Deserialize;
use serde_json::Value;

use crate::arch;
use crate::checkpoint::TORCH;

const WEIGHTS: &str = "model.safetensors";
const INDEX: &str = "model.safetensors.index.json";

pub struct Source<'a> {
    pub name: &'a str,
    /// Of a folder, its last part.
    pub short_name: String,
    /// `None` when the name is a folder.
    repository: Option<Repository<'a>>,
    /// Covers every file that was handed out.
    pub fingerprint: Hasher,
}

impl<'a> Source<'a> {
    pub fn open(name: &'a str, settings: &'a Settings) -> Result<Self> {
        let folder = Path::new(name);
        let (repository, short_name) = if folder.is_dir() {
            (None, last_component(folder)?)
        } else {
            (Some(Repository::new(name, settings)?), name.to_owned())
        };
        Ok(Self {
            name,
            short_name,
            repository,
            fingerprint: Hasher::default(),
        })
    }

    /// The name by which a well-known model is recognised. A snapshot in the hub's cache is called
    /// after its commit, and the folder two above it after the model.
    pub fn title(&self) -> &str {
        let above = Path::new(self.name).ancestors().nth(2);
        let cached = above.and_then(|path| path.file_name()?.to_str()?.strip_prefix("models--"));
        cached.unwrap_or(&self.short_name)
    }

    /// The error for a file that is not at hand, if being offline may be why.
    pub fn missing_offline(&self, file: &str) -> Option<Error> {
        (self.repository.as_ref()).and_then(|hub| hub.missing_offline(file))
    }

    pub async fn required_json(&mut self, file: &str) -> Result<Value> {
        json(&self.required(file).await?)
    }

    fn at_hand(&self, file: &str) -> Option<PathBuf> {
        match &self.repository {
            Some(repository) => repository.cached(file),
            None => Some(Path::new(self.name).join(file)).filter(|path| path.is_file()),
        }
    }

    pub async fn optional(&mut self, file: &str) -> Result<Option<PathBuf>> {
        let path = match &mut self.repository {
            Some(repository) => repository.fetch(file).await?,
            None => self.at_hand(file),
        };
        if let Some(path) = &path {
            self.fingerprint.field(file);
            self.fingerprint.field(sha256_of(path).await?);
        }
        Ok(path)
    }

    pub async fn optional_json(&mut self, file: &str) -> Result<Value> {
        (self.optional(file).await?).map_or(Ok(Value::Null), |path| json(&path))
    }

    pub async fn required(&mut self, file: &str) -> Result<PathBuf> {
        self.optional(file).await?.ok_or_else(|| self.missing(file))
    }

    fn missing(&self, file: &str) -> Error {
        self.missing_offline(file).unwrap_or_else(|| {
            Error::input(format!("the model {} has no {file}", self.name))
                .with_help(arch::SUPPORTED)
        })
    }

    pub async fn weights(&mut self) -> Result<Vec<PathBuf>> {
        let sharded = self.at_hand(WEIGHTS).is_none() && self.at_hand(INDEX).is_some();
        if !sharded && let Some(path) = self.optional(WEIGHTS).await? {
            return Ok(vec![path]);
        }
        let Some(path) = self.optional(INDEX).await? else {
            let path = self.optional(TORCH).await?;
            return Ok(vec![path.ok_or_else(|| self.missing(WEIGHTS))?]);
        };
        let shards = BTreeMap::<String, String>::deserialize(&json(&path)?["weight_map"])
            .map_err(|error| Error::cannot_read(&path, format!("weight_map: {error}")))?;
        let mut paths = Vec::new();
        for shard in shards.into_values().collect::<BTreeSet<_>>() {
            if !is_plain_name(&shard) {
                return Err(Error::cannot_read(
                    &path,
                    format!("{shard:?} is not a file name"),
                ));
            }
            paths.push(self.required(&shard).await?);
        }
        Ok(paths)
    }
}

fn last_component(folder: &Path) -> Result<String> {
    let full = (folder.canonicalize()).map_err(|error| Error::cannot_read(folder, error))?;
    let name = folder.file_name().or(full.file_name()).unwrap_or_default();
    Ok(name.to_string_lossy().into_owned())
}

pub fn text(path: &Path) -> Result<String> {
    let text = std::fs::read_to_string(path).map_err(|error| Error::cannot_read(path, error))?;
    Ok(text.trim_start_matches('\u{feff}').to_owned())
}

fn json(path: &Path) -> Result<Value> {
    serde_json::from_str(&text(path)?).map_err(|error| Error::cannot_read(path, error))
}

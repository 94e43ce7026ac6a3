//! Finds a model's files, in a folder or on the hub, and what they say about it.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use ragtrial_core::hash::Hasher;
use ragtrial_core::manifest::ModelFacts;
use ragtrial_core::{Error, Result};
use ragtrial_fetch::{Repository, Settings, is_plain_name, sha256_of};
use ragtrial_models::{ModelInfo, Task};
use serde::Deserialize;
use serde_json::Value;

use crate::arch::{self, Architecture};
use crate::template::ChatTemplate;

const WEIGHTS: &str = "model.safetensors";
const INDEX: &str = "model.safetensors.index.json";

pub struct Files {
    pub info: ModelInfo,
    pub architecture: Box<dyn Architecture>,
    pub template: Option<ChatTemplate>,
    /// The tokens that end a reply.
    pub stops: Vec<u32>,
    pub tokenizer: PathBuf,
    pub weights: Vec<PathBuf>,
}

impl Files {
    /// Everything that could rule a model out is read before its weights are fetched.
    pub async fn find(name: &str, settings: &Settings) -> Result<Self> {
        let folder = Path::new(name);
        let (repository, short_name) = if folder.is_dir() {
            (None, last_component(folder)?)
        } else {
            (Some(Repository::new(name, settings)?), name.to_owned())
        };
        let mut source = Source {
            name,
            repository,
            fingerprint: Hasher::default(),
        };
        let unsupported = |file: &str, cause| {
            Error::input(cause)
                .at(format!("{name}, {file}"))
                .with_help(arch::SUPPORTED)
        };
        let config = json(&source.required("config.json").await?)?;
        let architecture =
            arch::read(&config).map_err(|cause| unsupported("config.json", cause))?;
        let mut stops = Vec::new();
        if architecture.task() == Task::Generate {
            let generation = source.optional_json("generation_config.json").await?;
            stops = [&config, &generation]
                .into_iter()
                .flat_map(end_tokens)
                .collect();
        }
        let mut template = None;
        if architecture.continues_prompt() {
            let settings = source.optional_json("tokenizer_config.json").await?;
            let text = match source.optional("chat_template.jinja").await? {
                Some(path) => Some(text(&path)?),
                None => None,
            };
            template = ChatTemplate::new(text, &settings)
                .map_err(|cause| unsupported("chat template", cause))?;
        }
        let tokenizer = source.required("tokenizer.json").await?;
        let weights = source.weights().await?;
        let info = ModelInfo {
            facts: ModelFacts {
                name: format!("local/{short_name}"),
                endpoint: None,
                sha256: Some(source.fingerprint.hex()),
            },
            task: architecture.task(),
            local: true,
            parameters: Some(
                weights
                    .iter()
                    .map(|path| parameters(path))
                    .sum::<Result<_>>()?,
            ),
            window: Some(architecture.window()),
        };
        Ok(Self {
            info,
            architecture,
            template,
            stops,
            tokenizer,
            weights,
        })
    }
}

struct Source<'a> {
    name: &'a str,
    /// `None` when the name is a folder.
    repository: Option<Repository<'a>>,
    /// Covers every file that was handed out.
    fingerprint: Hasher,
}

impl Source<'_> {
    fn at_hand(&self, file: &str) -> Option<PathBuf> {
        match &self.repository {
            Some(repository) => repository.cached(file),
            None => Some(Path::new(self.name).join(file)).filter(|path| path.is_file()),
        }
    }

    async fn optional(&mut self, file: &str) -> Result<Option<PathBuf>> {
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

    async fn optional_json(&mut self, file: &str) -> Result<Value> {
        (self.optional(file).await?).map_or(Ok(Value::Null), |path| json(&path))
    }

    async fn required(&mut self, file: &str) -> Result<PathBuf> {
        self.optional(file).await?.ok_or_else(|| self.missing(file))
    }

    fn missing(&self, file: &str) -> Error {
        let offline = (self.repository.as_ref()).and_then(|hub| hub.missing_offline(file));
        offline.unwrap_or_else(|| {
            Error::input(format!("the model {} has no {file}", self.name))
                .with_help(arch::SUPPORTED)
        })
    }

    async fn weights(&mut self) -> Result<Vec<PathBuf>> {
        let sharded = self.at_hand(WEIGHTS).is_none() && self.at_hand(INDEX).is_some();
        if !sharded && let Some(path) = self.optional(WEIGHTS).await? {
            return Ok(vec![path]);
        }
        let path = self
            .optional(INDEX)
            .await?
            .ok_or_else(|| self.missing(WEIGHTS))?;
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

fn text(path: &Path) -> Result<String> {
    let text = std::fs::read_to_string(path).map_err(|error| Error::cannot_read(path, error))?;
    Ok(text.trim_start_matches('\u{feff}').to_owned())
}

fn json(path: &Path) -> Result<Value> {
    serde_json::from_str(&text(path)?).map_err(|error| Error::cannot_read(path, error))
}

/// `eos_token_id` is one id or a list of them.
fn end_tokens(config: &Value) -> impl Iterator<Item = u32> {
    let ids = &config["eos_token_id"];
    let ids = ids
        .as_array()
        .map_or(std::slice::from_ref(ids), Vec::as_slice);
    ids.iter().filter_map(|id| id.as_u64()?.try_into().ok())
}

/// Counts the values in a safetensors file from its header.
fn parameters(path: &Path) -> Result<u64> {
    #[derive(Deserialize)]
    struct Entry {
        shape: Option<Vec<u64>>,
    }
    const LARGEST_HEADER: u64 = 100_000_000;

    let header = || -> std::io::Result<BTreeMap<String, Entry>> {
        let (mut file, mut length) = (File::open(path)?, [0; 8]);
        file.read_exact(&mut length)?;
        let header = file.take(u64::from_le_bytes(length).min(LARGEST_HEADER));
        Ok(serde_json::from_reader(std::io::BufReader::new(header))?)
    };
    let header = header().map_err(|error| {
        Error::cannot_read(path, format!("it is not a safetensors file ({error})"))
            .with_help("fetch it again; in a git clone, run `git lfs pull`")
    })?;
    let shapes = header.into_values().filter_map(|entry| entry.shape);
    let sizes = shapes.map(|shape| shape.into_iter().fold(1, u64::saturating_mul));
    Ok(sizes.fold(0, u64::saturating_add))
}

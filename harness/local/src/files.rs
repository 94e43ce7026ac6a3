//! A model's files, and what they say about it.

use std::path::{Path, PathBuf};

use ragtrial_core::manifest::ModelFacts;
use ragtrial_core::spec::ModelSpec;
use ragtrial_core::{Error, Result};
use ragtrial_fetch::Settings;
use ragtrial_models::{ModelInfo, Task};
use serde_json::{Value, json};

use crate::arch::{self, Architecture};
use crate::checker::{Checker, Hhem, PairTemplate};
use crate::checkpoint::parameters;
use crate::embedder::Embedder;
use crate::layer::Arithmetic;
use crate::source::{Source, text};
use crate::template::ChatTemplate;
use crate::tokenizer::TokenizerFiles;

pub struct Files {
    pub info: ModelInfo,
    pub architecture: Box<dyn Architecture>,
    /// The most tokens of input.
    pub window: usize,
    pub template: Option<ChatTemplate>,
    pub pair_template: Option<PairTemplate>,
    pub embedder: Option<Embedder>,
    /// The tokens that end a reply.
    pub stops: Vec<u32>,
    pub tokenizer: TokenizerFiles,
    pub weights: Vec<PathBuf>,
    pub arithmetic: Arithmetic,
}

impl Files {
    /// Everything that could rule a model out is read before its weights are fetched.
    pub async fn find(spec: &ModelSpec, settings: &Settings) -> Result<Self> {
        let name = spec.model.as_str();
        let mut source = Source::open(name, settings)?;
        let unsupported = |file: &str, cause| {
            Error::input(cause)
                .at(format!("{name}, {file}"))
                .with_help(arch::SUPPORTED)
        };
        let mut config = source.required_json("config.json").await?;
        let mut tokenizer = None;
        if let Some(hhem) = Hhem::find(&config, &mut source).await? {
            let inside = Path::new(name).join(&hhem.foundation);
            let inside = inside.to_str().filter(|_| inside.is_dir());
            let mut foundation = Source::open(inside.unwrap_or(&hhem.foundation), settings)?;
            config = hhem.config(&config, foundation.required_json("config.json").await?);
            tokenizer = Some(foundation.required("tokenizer.json").await?);
            source.fingerprint.field(foundation.fingerprint.hex());
        }
        let written = config.clone();
        let checker = Checker::complete(&mut config, spec, source.title())?;
        let architecture =
            arch::read(&config).map_err(|cause| unsupported("config.json", cause))?;
        Checker::check(&config, spec, name, architecture.task())?;
        let embedder = match architecture.task() {
            Task::Embed => Some(Embedder::find(&mut source).await?),
            _ => None,
        };
        // The same files answer otherwise when the spec or their name says how to read them.
        if config != written || checker.template.is_some() {
            let template = checker.template.as_ref().map(PairTemplate::text);
            (source.fingerprint).field(json!([config["id2label"], template]).to_string());
        }
        let limits = [checker.window, embedder.as_ref().and_then(|e| e.window)];
        let window = (limits.into_iter().flatten()).fold(architecture.window(), usize::min);
        let arithmetic = Arithmetic::choose(spec.processing(), architecture.task())?;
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
        let tokenizer = match tokenizer {
            Some(path) => TokenizerFiles::Whole(path),
            None => {
                let model_type = config["model_type"].as_str().unwrap_or("");
                TokenizerFiles::find(&mut source, model_type).await?
            }
        };
        let weights = source.weights().await?;
        let info = ModelInfo {
            facts: ModelFacts {
                name: format!("local/{}", source.short_name),
                endpoint: None,
                sha256: Some(source.fingerprint.hex()),
                precision: Some(arithmetic.name().to_owned()),
            },
            task: architecture.task(),
            local: true,
            parameters: Some(
                weights
                    .iter()
                    .map(|path| parameters(path))
                    .sum::<Result<_>>()?,
            ),
            window: Some(window),
        };
        Ok(Self {
            info,
            architecture,
            window,
            template,
            pair_template: checker.template,
            embedder,
            stops,
            tokenizer,
            weights,
            arithmetic,
        })
    }
}

/// `eos_token_id` is one id or a list of them.
fn end_tokens(config: &Value) -> impl Iterator<Item = u32> {
    let ids = &config["eos_token_id"];
    let ids = ids
        .as_array()
        .map_or(std::slice::from_ref(ids), Vec::as_slice);
    ids.iter().filter_map(|id| id.as_u64()?.try_into().ok())
}

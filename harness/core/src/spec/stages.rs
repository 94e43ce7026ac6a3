//! `retriever:` and `generator:` in a spec.

use std::path::PathBuf;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{CommunitiesSpec, FilterSpec, HybridWeights, RankFusion};

/// Finds passages for each question. A kind alone is short for `{kind: ...}`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
pub struct RetrieverSpec {
    pub kind: RetrieverKind,
    /// For `dense` and `hybrid`, the embedding model: a name from `models`, or `PROVIDER/MODEL`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub model: Option<String>,
    /// For `hybrid`, how its parts are joined. Left out, by `weights`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fusion: Option<RankFusion>,
    /// For `hybrid`. Left out, vector 0.6, keyword 0.3 and graph 0.1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub weights: Option<HybridWeights>,
    /// For `communities`. A model alone is short for `{model: ...}`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub communities: Option<CommunitiesSpec>,
    /// A language model that turns the question into the query.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rewrite: Option<String>,
    /// A file of terms. The other names of those in the question are added to the query.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub glossary: Option<PathBuf>,
    /// Searches only the passages of a tenant, a version or a span of dates.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub filter: Option<FilterSpec>,
    /// Orders the best passages again before `top_k` are kept.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rerank: Option<RerankSpec>,
    /// How many passages are retrieved and handed to the generator.
    #[schemars(range(min = 1))]
    pub top_k: usize,
    /// The passages to search. Left out, the dataset's corpus, or each example's own contexts.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub corpus: Option<PathBuf>,
    /// Searches only this many of the corpus's passages: the gold ones, and others by the seed.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(range(min = 1))]
    pub corpus_size: Option<usize>,
    /// Left out, a folder's documents are cut by `recursive`, and other passages are not cut.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub chunker: Option<super::ChunkerSpec>,
    /// Counts and lists the corpus's files that cannot be read, instead of stopping.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub skip_bad_files: bool,
    /// BM25's term-frequency saturation.
    #[schemars(range(min = 0, max = 100))]
    pub k1: f64,
    /// BM25's length normalisation.
    #[schemars(range(min = 0, max = 1))]
    pub b: f64,
    /// Leaves out the passage whose id is the example's own, for a corpus that holds the questions.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub drop_self_matches: bool,
}

impl Default for RetrieverSpec {
    fn default() -> Self {
        Self {
            kind: RetrieverKind::Bm25,
            model: None,
            fusion: None,
            weights: None,
            communities: None,
            rewrite: None,
            glossary: None,
            filter: None,
            rerank: None,
            top_k: 5,
            corpus: None,
            corpus_size: None,
            chunker: None,
            skip_bad_files: false,
            k1: 0.9,
            b: 0.4,
            drop_self_matches: false,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum RetrieverKind {
    Bm25,
    Dense,
    Graph,
    Communities,
    Hybrid,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct RerankSpec {
    /// A name from `models`, or `PROVIDER/MODEL`.
    pub model: String,
    /// How many passages the search hands to the model.
    #[serde(default = "default_candidates")]
    #[schemars(range(min = 1))]
    pub candidates: usize,
}

fn default_candidates() -> usize {
    50
}

/// Answers each question from its passages. A model alone is short for `{model: ...}`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct GeneratorSpec {
    /// A name from `models`, `openai/NAME`, `local/OWNER/NAME` or `extractive`.
    pub model: String,
    /// 0 always takes the likeliest token.
    #[serde(default)]
    #[schemars(range(min = 0, max = 2))]
    pub temperature: f64,
    /// The longest answer, in tokens.
    #[serde(default = "default_max_tokens")]
    #[schemars(range(min = 1))]
    pub max_tokens: u32,
    /// Scores an answer that was cut off at `max_tokens`, instead of counting it as failed.
    #[serde(default)]
    pub keep_truncated: bool,
    /// `ask` the model to cite, or `attach` citations afterwards by word overlap. `auto` attaches
    /// them for local models under a billion parameters.
    #[serde(default)]
    pub citations: Citations,
}

impl GeneratorSpec {
    pub const EXTRACTIVE: &str = "extractive";

    /// A model with the default settings.
    pub fn new(model: &str) -> Self {
        Self {
            model: model.to_owned(),
            temperature: 0.0,
            max_tokens: default_max_tokens(),
            keep_truncated: false,
            citations: Citations::Auto,
        }
    }
}

fn default_max_tokens() -> u32 {
    512
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Citations {
    #[default]
    Auto,
    Ask,
    Attach,
}

//! The spec of one arm. The runner expands a spec file's lists and short forms into these.
//!
//! Doc comments here are also the descriptions in the JSON Schema that editors show.

mod chunker;
mod dataset;
mod detectors;
mod diagnosis;
mod measures;
mod mitigation;
mod model;
mod money;
mod policy;
mod probe;
mod prompts;
mod retrieval;
mod stages;
mod system;
mod traces;

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use chunker::*;
pub use dataset::*;
pub use detectors::*;
pub use diagnosis::*;
pub use measures::*;
pub use mitigation::*;
pub use model::*;
pub use money::*;
pub use policy::*;
pub use probe::*;
pub use prompts::*;
pub use retrieval::*;
pub use stages::*;
pub use system::*;
pub use traces::*;

/// A ragtrial experiment. A list on a key that takes one value makes arms.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Spec {
    /// Names the report and the default run folder. Left out, it is the spec file's name.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// The language of the report and the summary. Left out, it is English.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub language: Option<crate::Language>,
    pub dataset: DatasetSpec,
    /// Left out, the dataset's contexts are used as they are.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub retriever: Option<RetrieverSpec>,
    /// Names for models and endpoints, to use as the generator or as judges.
    #[serde(default, skip_serializing_if = "IndexMap::is_empty")]
    pub models: IndexMap<String, ModelSpec>,
    /// Left out, the dataset's answers are scored.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub generator: Option<GeneratorSpec>,
    /// Repairs each trial on its way: `corrective`, `self-reflective`, `forward-looking` or `none`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub mitigation: Option<MitigationSpec>,
    /// Declines before generating when the evidence looks weak: a threshold, or `sweep`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub refusal: Option<RefusalSpec>,
    /// Acts on each answer: `by-risk`, `cite`, `annotate`, `correct`, `reject` or `none`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub after_answer: Option<AfterAnswerSpec>,
    /// Changes the passages: `noise`, `remove`, `conflict`, `first`, `middle`, `last` or `none`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub probe: Option<ProbeSpec>,
    /// Your own system, in place of the retriever, the generator or both.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub system: Option<SystemSpec>,
    /// `sentences`, or a language model that breaks them into atomic claims.
    #[serde(default = "default_claims")]
    pub claims: String,
    /// Names for panels: lists of judges that vote as one. Use the name in `judges`.
    #[serde(default, skip_serializing_if = "IndexMap::is_empty")]
    pub panels: IndexMap<String, Vec<String>>,
    /// `verifier`, `self`, `nli`, `lexical`, a panel or any model.
    #[serde(default = "default_judges")]
    pub judges: Vec<String>,
    /// What gives each answer a risk, beside the judges: a kind such as `selfcheck`, a judge's
    /// name, or a map with `kind` and its settings.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub detectors: Vec<DetectorSpec>,
    /// Finds the stage at which each bad answer went wrong: `attribute` or `confirm`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub diagnosis: Option<DiagnosisSpec>,
    /// For data with agents' traces: what judges their steps, and who replays them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub traces: Option<TracesSpec>,
    /// Left out, all that the data allows.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub metrics: Option<Vec<String>>,
    /// The settings of metrics such as `toxicity` and `json_schema`, and your own rubrics.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub measures: Option<MeasuresSpec>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub prompts: Option<PromptsSpec>,
    /// How many times each example is tried.
    #[serde(default = "default_runs")]
    #[schemars(range(min = 1, max = 1000))]
    pub runs: u32,
    /// Decides the sample of examples and every random draw.
    #[serde(default = "default_seed")]
    pub seed: u64,
    /// The most trials under way at once. Scores do not depend on it.
    #[serde(default = "default_concurrency")]
    #[schemars(range(min = 1, max = 4096))]
    pub concurrency: usize,
    /// When a larger share of an arm's trials fails, the command exits with status 3.
    #[serde(default = "default_max_failure_rate")]
    #[schemars(range(min = 0, max = 1))]
    pub max_failure_rate: f64,
    /// A hard limit on what the run folder spends, over all arms and invocations.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub budget: Option<BudgetSpec>,
    /// Rules such as `faithfulness>=0.8`. When a mean breaks one, the command exits with status 1.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub gates: Vec<String>,
    /// The run folder that `max_drop` compares with.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub baseline: Option<std::path::PathBuf>,
    /// By how much each metric may be worse than the baseline's, such as `{f1: 0.02}`.
    #[serde(default, skip_serializing_if = "IndexMap::is_empty")]
    pub max_drop: IndexMap<String, f64>,
}

/// The value of `claims` that needs no model.
pub const SENTENCES: &str = "sentences";

fn default_claims() -> String {
    SENTENCES.to_owned()
}

impl Spec {
    /// The judge of a detector that names none.
    pub fn first_judge(&self) -> String {
        let first = self.judges.first().cloned();
        first.unwrap_or_else(|| default_judges().remove(0))
    }
}

fn default_judges() -> Vec<String> {
    vec!["verifier".to_owned()]
}

fn default_runs() -> u32 {
    1
}

fn default_seed() -> u64 {
    1
}

fn default_concurrency() -> usize {
    16
}

fn default_max_failure_rate() -> f64 {
    0.1
}

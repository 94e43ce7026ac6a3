//! `manifest.json`: what a run folder's numbers rest on.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::spec::SystemRole;
use crate::{AnswerScoring, Language, Metric, Shard};

/// The version of the run folder's layout and tables.
pub const FORMAT_VERSION: u32 = 1;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Manifest {
    pub format_version: u32,
    pub tool_version: String,
    pub name: String,
    /// False while a run is under way, and after one that stopped early.
    pub finished: bool,
    /// The language of the report, unless another is asked for.
    #[serde(default)]
    pub language: Language,
    /// `None` when the folder holds every example.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub shard: Option<ShardFacts>,
    pub arms: Vec<ArmFacts>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ShardFacts {
    #[serde(flatten)]
    pub shard: Shard,
    /// For each arm, what its system's replies held, which decided how they were scored.
    pub replies: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ArmFacts {
    pub name: String,
    pub runs: u32,
    pub seed: u64,
    pub dataset: DatasetFacts,
    /// `None` when the dataset's contexts were used as they are.
    pub retriever: Option<RetrieverFacts>,
    /// `None` when the dataset's answers were scored, or only retrieval.
    pub generator: Option<GeneratorFacts>,
    /// Its members are the models and the judge that help it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub mitigation: Option<JudgeFacts>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub refusal: Option<JudgeFacts>,
    /// Its members are the judge, the detector and the model that act.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub after_answer: Option<JudgeFacts>,
    /// The user's own system. What it stands in for is `None` above.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub system: Option<SystemFacts>,
    /// The model that made atomic claims. `None` when the claims are sentences.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub extractor: Option<JudgeFacts>,
    pub judges: Vec<JudgeFacts>,
    /// What is ranked beside the judges: the spec's detectors, and the parts of its fusions.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub detectors: Vec<JudgeFacts>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub diagnosis: Option<DiagnosisFacts>,
    /// How each metric that has a method or settings of its own was measured, by its name.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub measures: Vec<JudgeFacts>,
    pub metrics: Vec<Metric>,
    /// The metrics that the data does not allow, and why.
    pub unavailable: Vec<Unavailable>,
    /// What AUROC is measured against.
    pub labels: Option<LabelSource>,
    /// Whatever else a reader of the numbers must know, in plain sentences.
    pub notes: Vec<String>,
}

impl ArmFacts {
    /// The judges, and then the detectors if they have this metric.
    pub fn scorers(&self, metric: Metric) -> impl Iterator<Item = &JudgeFacts> + Clone {
        let detectors = self.detectors.iter();
        (self.judges.iter()).chain(detectors.filter(move |_| metric.is_of_detectors()))
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct DatasetFacts {
    /// The file's or folder's name, without the directories above it.
    pub name: String,
    pub format: String,
    pub split: Option<String>,
    /// How many examples were selected, and of how many in the split.
    pub examples: u64,
    pub examples_available: u64,
    /// The SHA-256 of each file that was read, by name.
    pub files: IndexMap<String, String>,
    pub answer_scoring: AnswerScoring,
    /// Which column was taken for which role, where the format leaves a choice.
    #[serde(default, skip_serializing_if = "IndexMap::is_empty")]
    pub columns: IndexMap<String, String>,
    /// How many rows could not be read and were left out.
    #[serde(default)]
    pub skipped_rows: u64,
    /// The SHA-256 of each download that the data came from, by address.
    #[serde(default, skip_serializing_if = "IndexMap::is_empty")]
    pub downloads: IndexMap<String, String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct RetrieverFacts {
    /// The method and its settings, such as `bm25 (k1 0.9, b 0.4)`.
    pub method: String,
    /// What was searched, such as `corpus.jsonl, 5183 passages`.
    pub source: String,
    pub source_sha256: Option<String>,
    pub top_k: Option<usize>,
    /// Those that embed, rerank, rewrite and summarise.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub models: Vec<ModelFacts>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub prompts: Vec<PromptFacts>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct GeneratorFacts {
    /// As written in the spec.
    pub name: String,
    /// `None` for a generator that needs no model.
    pub model: Option<ModelFacts>,
    pub temperature: Option<f64>,
    pub prompt: Option<PromptFacts>,
    /// The model was not asked to cite; ragtrial attached citations by word overlap.
    pub citations_attached: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct DiagnosisFacts {
    /// Rises when a release changes the causes that it gives.
    pub version: u32,
    /// Whose verdicts say that an answer is unfaithful or cites badly.
    pub judge: Option<String>,
    /// Whether trials were answered again from other passages.
    pub replays: bool,
    pub other_retriever: Option<RetrieverFacts>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SystemFacts {
    /// The method and URL, with variables by name, or the command.
    pub address: String,
    pub version: Option<String>,
    pub role: SystemRole,
    /// The most passages in one reply, where it retrieves.
    pub most_passages: Option<usize>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct JudgeFacts {
    /// As written in the spec.
    pub name: String,
    /// How it decides, in a few words.
    pub method: String,
    /// Rises when a release changes the verdicts that the method gives.
    pub version: u32,
    pub models: Vec<ModelFacts>,
    pub prompt: Option<PromptFacts>,
    /// It runs the arm's own generator model.
    pub is_self: bool,
    /// A panel's members, a fusion's parts or a cascade's tiers.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub members: Vec<JudgeFacts>,
    /// A detector's `kind` and settings, without the names of files and models. Empty for a judge.
    #[serde(default, skip_serializing_if = "Map::is_empty")]
    pub settings: Map<String, Value>,
    /// The name and the SHA-256 of each file that a detector reads.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub files: Vec<(String, String)>,
}

impl JudgeFacts {
    /// `None` for a judge.
    pub fn kind(&self) -> Option<&str> {
        self.settings.get("kind")?.as_str()
    }

    /// Whether it understands nothing of an answer, and is there to be beaten.
    pub fn is_floor(&self) -> bool {
        matches!(self.kind(), Some("length" | "novel-words" | "flag-all"))
    }

    /// The first way in which the two could score one answer differently: what it is, and each
    /// one's value.
    pub fn difference(&self, other: &Self) -> Option<(&'static str, String, String)> {
        let mut both = self.traits(other).into_iter().zip(other.traits(self));
        match both.find(|(ours, theirs)| ours != theirs) {
            Some(((what, ours), (_, theirs))) => Some((what, ours, theirs)),
            None => (self.members.iter().zip(&other.members)).find_map(|(a, b)| a.difference(b)),
        }
    }

    /// Of the settings, only those that `other` does not share.
    fn traits(&self, other: &Self) -> [(&'static str, String); 6] {
        let models = self.models.iter().map(|model| {
            // A run that records no precision was in f32.
            let precision = model.precision.as_deref().filter(|&name| name != "f32");
            match (&model.sha256, precision) {
                (Some(hash), Some(precision)) => {
                    format!("{} ({hash:.12}, {precision})", model.name)
                }
                (Some(hash), None) => format!("{} ({hash:.12})", model.name),
                (None, _) => model.name.clone(),
            }
        });
        let members = self.members.iter().flat_map(|member| &member.prompt);
        let mut prompts: Vec<_> = (self.prompt.iter().chain(members))
            .map(|prompt| format!("{:.12}", prompt.sha256))
            .collect();
        prompts.dedup();
        let settings = (self.settings.iter())
            .filter(|(key, value)| other.settings.get(*key) != Some(value))
            .map(|(key, value)| format!("{key}: {value}"));
        let files = self.files.iter().map(|(_, hash)| format!("{hash:.12}"));
        [
            ("model", Vec::from_iter(models).join(" + ")),
            ("prompt", prompts.join(" + ")),
            ("method", self.method.clone()),
            ("version", self.version.to_string()),
            ("setting", Vec::from_iter(settings).join(", ")),
            ("file", Vec::from_iter(files).join(" + ")),
        ]
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ModelFacts {
    /// `provider/model`.
    pub name: String,
    /// The base URL of a remote model, without credentials.
    pub endpoint: Option<String>,
    /// A hash of a local model's files, or of a remote one's `extra_body`.
    pub sha256: Option<String>,
    /// How a local model multiplied: `int8`, `f32`, or on a GPU such as `f32 (cuda)`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub precision: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct PromptFacts {
    pub name: String,
    pub sha256: String,
    /// The template itself.
    pub text: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Unavailable {
    pub metrics: Vec<String>,
    pub reason: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum LabelSource {
    /// The dataset's own labels of its own answers.
    Dataset,
    /// An answer counts as hallucinated when it is wrong against the gold answers.
    Gold,
}

//! `detectors:` in a spec.

mod cascade;
mod column;
mod factual;
mod floors;
mod fusion;
mod knowledge_base;
mod logic;
mod selfcheck;
mod semantic_entropy;
mod token_uncertainty;

use std::borrow::Cow;
use std::path::PathBuf;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Deserializer, Serialize, de};
use serde_json::{Value, json};

pub use cascade::*;
pub use column::*;
pub use factual::*;
pub use floors::*;
pub use fusion::*;
pub use knowledge_base::*;
pub use logic::*;
pub use selfcheck::*;
pub use semantic_entropy::*;
pub use token_uncertainty::*;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum DetectorKind {
    /// A floor: the longer the answer, the higher its risk.
    Length(NoSettings),
    /// A floor: the answer's words that are in neither the contexts nor the question.
    NovelWords(NovelWordsSpec),
    /// A floor: every answer has a risk of 1.
    FlagAll(NoSettings),
    /// The share of the claims that a judge does not support.
    Claims(FactualSpec),
    /// A judge's verdicts, averaged: supported 1, unsupported 0.5, contradicted 0.
    Factual(FactualSpec),
    /// Whether other answers to the same question bear out each sentence.
    Selfcheck(SelfcheckSpec),
    /// How many different things the answers to the same question mean.
    SemanticEntropy(SemanticEntropySpec),
    /// How unsure the generator was of its own tokens.
    TokenUncertainty(TokenUncertaintySpec),
    /// Claims against your own triples.
    KnowledgeBase(KnowledgeBaseSpec),
    /// Dates, sums, bounds and sentences that cannot all be true, and your own rules.
    Logic(LogicSpec),
    /// Scores that were computed elsewhere, from a column of the dataset.
    Column(ColumnSpec),
    /// Several detectors' risks as one.
    Fusion(FusionSpec),
    /// Detectors in turn, until one is sure.
    Cascade(CascadeSpec),
}

/// What a detector's settings name outside themselves.
#[derive(Default)]
pub struct Uses<'a> {
    /// They are relative to the spec, and their hashes go in the manifest.
    pub files: Vec<&'a mut PathBuf>,
    /// They are checked with the spec, and a budget covers them.
    pub models: Vec<&'a mut String>,
    pub judges: Vec<&'a mut String>,
}

impl DetectorKind {
    /// Leaves out what a fusion's parts and a cascade's tiers use.
    pub fn uses(&mut self) -> Uses<'_> {
        let mut uses = Uses::default();
        match self {
            Self::Length(_) | Self::NovelWords(_) | Self::FlagAll(_) | Self::Column(_) => {}
            Self::Claims(factual) | Self::Factual(factual) => {
                uses.judges.extend(&mut factual.judge)
            }
            Self::Selfcheck(SelfcheckSpec { model, checker, .. })
            | Self::SemanticEntropy(SemanticEntropySpec { model, checker, .. }) => {
                uses.models.extend(model.iter_mut().chain(checker));
            }
            Self::TokenUncertainty(_) => {}
            Self::KnowledgeBase(base) => uses.files.push(&mut base.path),
            Self::Logic(logic) => {
                uses.files.extend(&mut logic.rules_file);
                uses.judges.extend(&mut logic.judge);
            }
            Self::Fusion(fusion) => uses.files.extend(&mut fusion.calibration),
            Self::Cascade(cascade) => uses.files.extend(&mut cascade.calibration),
        }
        uses
    }

    pub fn names() -> Vec<String> {
        let schema = schemars::schema_for!(Self).to_value();
        let kinds = schema["oneOf"].as_array().into_iter().flatten();
        let names = kinds.filter_map(|kind| kind["properties"]["kind"]["const"].as_str());
        names.map(str::to_owned).collect()
    }

    /// The kind of this name, with its default settings.
    pub fn bare(name: &str) -> Result<Self, serde_json::Error> {
        serde_json::from_value(json!({"kind": name}))
    }

    /// What a detector is called unless it has a `name`.
    pub fn default_name(&self) -> String {
        match self {
            Self::Column(column) => column.column.clone(),
            _ => json!(self)["kind"].as_str().unwrap_or_default().to_owned(),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
pub enum DetectorSpec {
    /// Another entry of `detectors`, a judge, or a kind with its default settings.
    Name(String),
    Settings {
        #[serde(skip_serializing_if = "Option::is_none")]
        name: Option<String>,
        #[serde(flatten)]
        kind: Box<DetectorKind>,
    },
}

impl DetectorSpec {
    /// Stands for a detector in the schema, which cannot hold itself as a cascade does.
    pub const REFERENCE: &str = "#/definitions/detector";

    pub fn name(&self) -> String {
        match self {
            Self::Name(name) => name.clone(),
            Self::Settings { name, kind } => name.clone().unwrap_or_else(|| kind.default_name()),
        }
    }

    /// Visits it, and then each detector that is written inside it.
    pub fn visit(&mut self, visitor: &mut impl FnMut(&mut Self)) {
        visitor(self);
        if let Self::Settings { kind, .. } = self
            && let DetectorKind::Cascade(cascade) = &mut **kind
        {
            for tier in &mut cascade.tiers {
                tier.detector.visit(visitor);
            }
        }
    }
}

/// By hand, since an untagged enum would not say which setting is wrong.
impl<'de> Deserialize<'de> for DetectorSpec {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut keys = match Value::deserialize(deserializer)? {
            Value::String(name) => return Ok(Self::Name(name)),
            Value::Object(keys) => keys,
            _ => return Err(de::Error::custom("a detector is a name or a map of keys")),
        };
        let name = keys.shift_remove("name").unwrap_or_default();
        Ok(Self::Settings {
            name: serde_json::from_value(name).map_err(de::Error::custom)?,
            kind: serde_json::from_value(keys.into()).map_err(de::Error::custom)?,
        })
    }
}

impl JsonSchema for DetectorSpec {
    fn schema_name() -> Cow<'static, str> {
        "detector".into()
    }

    fn inline_schema() -> bool {
        true
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({"allOf": [{"$ref": Self::REFERENCE}]})
    }
}

//! The metrics' names and properties. Their formulas are in the `metrics` and `report` crates.

use std::fmt;
use std::str::FromStr;

use crate::{Error, OwnName, suggest};

/// Ordered as tables and reports list them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Metric {
    ExactMatch,
    F1,
    ClaimPrecision,
    ClaimRecall,
    ClaimF1,
    AnswerRate,
    Faithfulness,
    HallucinationRate,
    CitationPrecision,
    CitationRecall,
    RefusalPrecision,
    RefusalRecall,
    RefusalF1,
    OverRefusal,
    RecallAt(usize),
    PrecisionAt(usize),
    NdcgAt(usize),
    PositionScoreAt(usize),
    Mrr,
    Map,
    ContextPrecision,
    ContextRecall,
    TermAccuracy,
    StaleEvidence,
    DuplicateEvidence,
    OtherTenantEvidence,
    AnswerRelevancy,
    Coherence,
    JsonSchema,
    Rubric(OwnName),
    /// A user's Python function.
    Function(OwnName),
    Toxicity,
    PersonalData,
    TrajectoryErrorRate,
    ToolUseFaults,
    StaleStateFaults,
    UnverifiedClaimFaults,
    UnrecordedCalls,
    WrongStepAccuracy,
    WrongAgentAccuracy,
    Risk,
    Auroc,
}

/// Which way is better.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    Higher,
    Lower,
    /// It describes the answers or the judge, and is not a quality of the system under test.
    Neither,
}

const NAMED: [(&str, Metric); 15] = [
    ("exact_match", Metric::ExactMatch),
    ("f1", Metric::F1),
    ("answer_rate", Metric::AnswerRate),
    ("faithfulness", Metric::Faithfulness),
    ("hallucination_rate", Metric::HallucinationRate),
    ("citation_precision", Metric::CitationPrecision),
    ("citation_recall", Metric::CitationRecall),
    ("refusal_precision", Metric::RefusalPrecision),
    ("refusal_recall", Metric::RefusalRecall),
    ("refusal_f1", Metric::RefusalF1),
    ("over_refusal", Metric::OverRefusal),
    ("mrr", Metric::Mrr),
    ("map", Metric::Map),
    ("risk", Metric::Risk),
    ("auroc", Metric::Auroc),
];

/// No run gets these unless `metrics` names them.
const ON_REQUEST: [(&str, Metric); 14] = [
    ("claim_precision", Metric::ClaimPrecision),
    ("claim_recall", Metric::ClaimRecall),
    ("claim_f1", Metric::ClaimF1),
    ("context_precision", Metric::ContextPrecision),
    ("context_recall", Metric::ContextRecall),
    ("term_accuracy", Metric::TermAccuracy),
    ("stale_evidence", Metric::StaleEvidence),
    ("duplicate_evidence", Metric::DuplicateEvidence),
    ("other_tenant_evidence", Metric::OtherTenantEvidence),
    ("answer_relevancy", Metric::AnswerRelevancy),
    ("coherence", Metric::Coherence),
    ("json_schema", Metric::JsonSchema),
    ("toxicity", Metric::Toxicity),
    ("personal_data", Metric::PersonalData),
];

/// Only data with traces gets these without asking.
const OF_TRACES: [(&str, Metric); 7] = [
    ("trajectory_error_rate", Metric::TrajectoryErrorRate),
    ("tool_use_faults", Metric::ToolUseFaults),
    ("stale_state_faults", Metric::StaleStateFaults),
    ("unverified_claim_faults", Metric::UnverifiedClaimFaults),
    ("unrecorded_calls", Metric::UnrecordedCalls),
    ("wrong_step_accuracy", Metric::WrongStepAccuracy),
    ("wrong_agent_accuracy", Metric::WrongAgentAccuracy),
];

const RUBRIC: &str = "rubric:";
const FUNCTION: &str = "python:";

fn all_named() -> impl Iterator<Item = (&'static str, Metric)> {
    NAMED.into_iter().chain(ON_REQUEST).chain(OF_TRACES)
}

impl Metric {
    /// Every metric that takes no cut-off, and that a run gets without asking.
    pub fn plain() -> impl Iterator<Item = Self> {
        NAMED.into_iter().map(|(_, metric)| metric)
    }

    /// Every other metric that has a fixed name.
    pub fn on_request() -> impl Iterator<Item = Self> {
        ON_REQUEST.into_iter().map(|(_, metric)| metric)
    }

    pub fn of_traces() -> impl Iterator<Item = Self> {
        OF_TRACES.into_iter().map(|(_, metric)| metric)
    }

    pub fn is_of_traces(self) -> bool {
        Self::of_traces().any(|metric| metric == self)
    }

    pub fn is_on_request(self) -> bool {
        matches!(
            self,
            Self::Rubric(_) | Self::Function(_) | Self::PositionScoreAt(_)
        ) || Self::on_request().any(|metric| metric == self)
    }

    /// The metrics that a name in `metrics:` stands for: one, or a family.
    pub fn family(name: &str) -> Result<Vec<Self>, Error> {
        use Metric::*;
        Ok(match name {
            "claim_correctness" => vec![ClaimPrecision, ClaimRecall, ClaimF1],
            "citation" => vec![CitationPrecision, CitationRecall],
            "refusal" => vec![RefusalPrecision, RefusalRecall, RefusalF1, OverRefusal],
            _ => vec![name.parse()?],
        })
    }

    pub fn needs_judge(self) -> bool {
        self.is_grounding() || self.reads_references()
    }

    /// A judge holds the references' claims against the answer or the passages.
    pub fn reads_references(self) -> bool {
        self.is_claim_correctness() || matches!(self, Self::ContextPrecision | Self::ContextRecall)
    }

    pub fn is_claim_correctness(self) -> bool {
        matches!(
            self,
            Self::ClaimPrecision | Self::ClaimRecall | Self::ClaimF1
        )
    }

    /// It describes the passages, and needs neither an answer nor relevant ids.
    pub fn is_of_passages(self) -> bool {
        use Metric::*;
        matches!(self, ContextPrecision | ContextRecall | TermAccuracy)
            || matches!(
                self,
                StaleEvidence | DuplicateEvidence | OtherTenantEvidence
            )
    }

    /// A judge holds the answer's claims against the passages.
    pub fn is_grounding(self) -> bool {
        use Metric::*;
        matches!(self, Faithfulness | HallucinationRate | Risk | Auroc) || self.is_citation()
    }

    /// Detectors have these too, not only judges.
    pub fn is_of_detectors(self) -> bool {
        matches!(self, Self::Risk | Self::Auroc)
    }

    pub fn is_citation(self) -> bool {
        matches!(self, Self::CitationPrecision | Self::CitationRecall)
    }

    pub fn is_retrieval(self) -> bool {
        self.cutoff().is_some() || matches!(self, Self::Mrr | Self::Map)
    }

    /// False for metrics that exist only over a whole run, and have no row in the scores table.
    pub fn is_per_trial(self) -> bool {
        !matches!(self, Self::Auroc | Self::RefusalPrecision | Self::RefusalF1)
    }

    pub fn cutoff(self) -> Option<usize> {
        match self {
            Self::RecallAt(k) | Self::PrecisionAt(k) | Self::NdcgAt(k) => Some(k),
            Self::PositionScoreAt(k) => Some(k),
            _ => None,
        }
    }

    pub fn direction(self) -> Direction {
        match self {
            Self::HallucinationRate | Self::OverRefusal | Self::Risk => Direction::Lower,
            Self::StaleEvidence | Self::DuplicateEvidence => Direction::Lower,
            Self::OtherTenantEvidence | Self::Toxicity | Self::PersonalData => Direction::Lower,
            Self::AnswerRate | Self::Auroc => Direction::Neither,
            Self::WrongStepAccuracy | Self::WrongAgentAccuracy => Direction::Neither,
            Self::UnrecordedCalls => Direction::Neither,
            _ if self.is_of_traces() => Direction::Lower,
            _ => Direction::Higher,
        }
    }
}

impl fmt::Display for Metric {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::RecallAt(k) => write!(f, "recall@{k}"),
            Self::PrecisionAt(k) => write!(f, "precision@{k}"),
            Self::NdcgAt(k) => write!(f, "ndcg@{k}"),
            Self::PositionScoreAt(k) => write!(f, "position_score@{k}"),
            Self::Rubric(name) => write!(f, "{RUBRIC}{}", name.as_str()),
            Self::Function(name) => write!(f, "{FUNCTION}{}", name.as_str()),
            _ => f.write_str(all_named().find(|(_, m)| m == self).ok_or(fmt::Error)?.0),
        }
    }
}

impl FromStr for Metric {
    type Err = Error;

    fn from_str(written: &str) -> Result<Self, Error> {
        let name = written.to_ascii_lowercase();
        if let Some((_, metric)) = all_named().find(|(known, _)| *known == name) {
            return Ok(metric);
        }
        if name.starts_with(RUBRIC) {
            return OwnName::new(&written[RUBRIC.len()..]).map(Self::Rubric);
        }
        if name.starts_with(FUNCTION) {
            return OwnName::new(&written[FUNCTION.len()..]).map(Self::Function);
        }
        let (stem, cutoff) = name.split_once('@').unwrap_or((&name, ""));
        let cutoff = cutoff.parse().ok().filter(|&k: &usize| k > 0);
        match (stem, cutoff) {
            ("recall", Some(k)) => Ok(Self::RecallAt(k)),
            ("precision", Some(k)) => Ok(Self::PrecisionAt(k)),
            ("ndcg", Some(k)) => Ok(Self::NdcgAt(k)),
            ("position_score", Some(k)) => Ok(Self::PositionScoreAt(k)),
            _ => Err(unknown(written, cutoff.unwrap_or(5))),
        }
    }
}

fn unknown(name: &str, k: usize) -> Error {
    let ranked =
        ["recall", "precision", "ndcg", "position_score"].map(|stem| format!("{stem}@{k}"));
    let known = all_named()
        .map(|(name, _)| -> &str { name })
        .chain(ranked.iter().map(String::as_str));
    let known: Vec<_> = known
        .chain(["claim_correctness", "rubric:NAME", "citation", "refusal"])
        .collect();
    let synonyms = [
        ("em", "exact_match"),
        ("groundedness", "faithfulness"),
        ("auc", "auroc"),
        ("pii", "personal_data"),
        ("relevancy", "answer_relevancy"),
        ("answer_correctness", "claim_correctness"),
        ("factual_correctness", "claim_correctness"),
    ];
    suggest::unknown("metric", name, &known, &synonyms)
}

impl serde::Serialize for Metric {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> serde::Deserialize<'de> for Metric {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?
            .parse()
            .map_err(serde::de::Error::custom)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_name_reads_back_as_its_metric() {
        let ranked = [
            Metric::RecallAt(5),
            Metric::PrecisionAt(1),
            Metric::NdcgAt(10),
            Metric::PositionScoreAt(3),
            Metric::Rubric(OwnName::new("Tone-语气").unwrap()),
            Metric::Function(OwnName::new("is_short").unwrap()),
        ];
        for metric in Metric::plain().chain(Metric::on_request()).chain(ranked) {
            assert_eq!(metric.to_string().parse(), Ok(metric));
        }
    }

    #[test]
    fn a_wrong_name_gets_the_nearest_one() {
        let help = |name: &str| {
            name.parse::<Metric>()
                .unwrap_err()
                .help()
                .unwrap()
                .to_owned()
        };
        assert_eq!(help("faithfullness"), "did you mean `faithfulness`?");
        assert_eq!(help("recal@10"), "did you mean `recall@10`?");
        assert_eq!(help("recall@0"), "did you mean `recall@5`?");
        assert_eq!(help("EM"), "did you mean `exact_match`?");
    }
}

//! Which metrics are read together, and in what order.

use std::collections::BTreeMap;

use ragtrial_core::Metric;

use crate::analysis::{Analysis, Series};
use crate::messages::Messages;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Group {
    /// With the answer rate, since refusing everything must not look good.
    Faithfulness,
    /// With the citation metrics, since a well-cited answer can still be wrong.
    Correctness,
    Refusals,
    Retrieval,
    Evidence,
    Quality,
    Safety,
    Traces,
    Detection,
}

impl Group {
    pub fn of(metric: Metric) -> Self {
        use Metric::*;
        match metric {
            AnswerRate | Faithfulness | HallucinationRate => Self::Faithfulness,
            ExactMatch | F1 | CitationPrecision | CitationRecall => Self::Correctness,
            RefusalPrecision | RefusalRecall | RefusalF1 | OverRefusal => Self::Refusals,
            RecallAt(_) | PrecisionAt(_) | NdcgAt(_) | Mrr | Map => Self::Retrieval,
            ClaimPrecision | ClaimRecall | ClaimF1 => Self::Correctness,
            PositionScoreAt(_) | ContextPrecision | ContextRecall | TermAccuracy => Self::Retrieval,
            StaleEvidence | DuplicateEvidence | OtherTenantEvidence => Self::Evidence,
            AnswerRelevancy | Coherence | JsonSchema | Rubric(_) | Function(_) => Self::Quality,
            Toxicity | PersonalData => Self::Safety,
            TrajectoryErrorRate | ToolUseFaults | StaleStateFaults => Self::Traces,
            UnverifiedClaimFaults | UnrecordedCalls => Self::Traces,
            WrongStepAccuracy | WrongAgentAccuracy => Self::Traces,
            Risk | Auroc => Self::Detection,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Faithfulness => "faithfulness",
            Self::Correctness => "correctness",
            Self::Refusals => "refusals",
            Self::Retrieval => "retrieval",
            Self::Evidence => "evidence",
            Self::Quality => "quality",
            Self::Safety => "safety",
            Self::Traces => "traces",
            Self::Detection => "detection",
        }
    }
}

/// Series with their arms' indexes. A judge's arms are next to each other.
type ByMetric<'a> = BTreeMap<Metric, Vec<(usize, &'a Series)>>;

pub struct Grouped<'a> {
    pub group: Group,
    pub metrics: ByMetric<'a>,
}

impl Grouped<'_> {
    pub fn title(&self, words: &Messages) -> String {
        let cited = self.metrics.keys().filter(|m| m.is_citation()).count();
        match self.group {
            _ if cited == self.metrics.len() => words.get("group.citations"),
            _ if cited > 0 => words.get("group.correctness_and_citations"),
            _ if self.metrics.keys().eq([&Metric::AnswerRate]) => words.get("group.answers"),
            group => words.get(&format!("group.{}", group.name())),
        }
    }
}

pub fn grouped(analysis: &Analysis) -> Vec<Grouped<'_>> {
    let mut groups: BTreeMap<Group, ByMetric> = BTreeMap::new();
    for (index, arm) in analysis.arms.iter().enumerate() {
        for series in &arm.series {
            let metrics = groups.entry(Group::of(series.metric)).or_default();
            let rows = metrics.entry(series.metric).or_default();
            let same_judge = rows.iter().rposition(|r| r.1.row.judge == series.row.judge);
            rows.insert(same_judge.map_or(rows.len(), |at| at + 1), (index, series));
        }
    }
    let groups = groups.into_iter();
    groups
        .map(|(group, metrics)| Grouped { group, metrics })
        .collect()
}

//! The metrics' names and properties. Their formulas are in the `metrics` and `report` crates.

use std::fmt;
use std::str::FromStr;

use crate::{Error, suggest};

/// Ordered as tables and reports list them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Metric {
    ExactMatch,
    F1,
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
    Mrr,
    Map,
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

impl Metric {
    /// Every metric that takes no cut-off.
    pub fn plain() -> impl Iterator<Item = Self> {
        NAMED.into_iter().map(|(_, metric)| metric)
    }

    /// The metrics that a name in `metrics:` stands for: one, or a family.
    pub fn family(name: &str) -> Result<Vec<Self>, Error> {
        use Metric::*;
        Ok(match name {
            "citation" => vec![CitationPrecision, CitationRecall],
            "refusal" => vec![RefusalPrecision, RefusalRecall, RefusalF1, OverRefusal],
            _ => vec![name.parse()?],
        })
    }

    pub fn needs_judge(self) -> bool {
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
            _ => None,
        }
    }

    pub fn direction(self) -> Direction {
        match self {
            Self::HallucinationRate | Self::OverRefusal | Self::Risk => Direction::Lower,
            Self::AnswerRate | Self::Auroc => Direction::Neither,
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
            _ => f.write_str(NAMED.iter().find(|(_, m)| m == self).ok_or(fmt::Error)?.0),
        }
    }
}

impl FromStr for Metric {
    type Err = Error;

    fn from_str(written: &str) -> Result<Self, Error> {
        let name = written.to_ascii_lowercase();
        if let Some((_, metric)) = NAMED.iter().find(|(known, _)| *known == name) {
            return Ok(*metric);
        }
        let (stem, cutoff) = name.split_once('@').unwrap_or((&name, ""));
        let cutoff = cutoff.parse().ok().filter(|&k: &usize| k > 0);
        match (stem, cutoff) {
            ("recall", Some(k)) => Ok(Self::RecallAt(k)),
            ("precision", Some(k)) => Ok(Self::PrecisionAt(k)),
            ("ndcg", Some(k)) => Ok(Self::NdcgAt(k)),
            _ => Err(unknown(written, cutoff.unwrap_or(5))),
        }
    }
}

fn unknown(name: &str, k: usize) -> Error {
    let ranked = ["recall", "precision", "ndcg"].map(|stem| format!("{stem}@{k}"));
    let known = NAMED
        .iter()
        .map(|(name, _)| *name)
        .chain(ranked.iter().map(String::as_str));
    let known: Vec<_> = known.chain(["citation", "refusal"]).collect();
    let synonyms = [
        ("em", "exact_match"),
        ("groundedness", "faithfulness"),
        ("auc", "auroc"),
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
        ];
        for metric in Metric::plain().chain(ranked) {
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

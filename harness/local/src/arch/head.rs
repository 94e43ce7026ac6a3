//! What sits on top of an encoder, and what its outputs mean.

use std::collections::BTreeMap;

use ragtrial_models::{PairScores, Task};
use serde::Deserialize;
use serde_json::Value;

use crate::distribution::Distribution;

/// Read from `architectures` in `config.json`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(try_from = "Vec<String>")]
pub enum Head {
    /// Each token's last hidden state.
    Bare,
    /// One score for each label.
    #[default]
    Sequence,
    /// One score for each token and label.
    Tokens,
}

impl TryFrom<Vec<String>> for Head {
    type Error = String;

    fn try_from(classes: Vec<String>) -> Result<Self, String> {
        let Some(class) = classes.first() else {
            return Ok(Self::default());
        };
        match class.split_once("For").map(|(_, head)| head) {
            None | Some("MaskedLM" | "PreTraining") => Ok(Self::Bare),
            Some("SequenceClassification") => Ok(Self::Sequence),
            Some("TokenClassification") => Ok(Self::Tokens),
            Some(_) => Err(format!("{class} is not supported")),
        }
    }
}

impl Head {
    /// A single score that has no name is taken for relevance, never for support.
    pub fn task(self, labels: Labels) -> Task {
        match self {
            Self::Bare => Task::Embed,
            Self::Sequence if labels.count == 1 && !labels.are_known() => Task::Rerank,
            Self::Sequence => Task::Classify,
            Self::Tokens => Task::Tag,
        }
    }
}

const SUPPORTED: [&str; 14] = [
    "entailment",
    "entailed",
    "entails",
    "entail",
    "supported",
    "supports",
    "support",
    "consistent",
    "factuallyconsistent",
    "factual",
    "faithful",
    "grounded",
    "attributable",
    "correct",
];
const UNSUPPORTED: [&str; 6] = [
    "hallucinated",
    "hallucination",
    "unsupported",
    "inconsistent",
    "unfaithful",
    "ungrounded",
];

#[derive(Clone, Copy, PartialEq)]
enum Meaning {
    Supported,
    Contradicted,
    Unsupported,
    Other,
}

impl Meaning {
    fn of(name: &str) -> Self {
        let name = name.to_lowercase();
        // Token classifiers may tell the beginning of a span from its inside.
        let unmarked = ["b-", "i-"].iter().find_map(|mark| name.strip_prefix(mark));
        let word = (unmarked.unwrap_or(&name)).replace(|c: char| !c.is_alphanumeric(), "");
        let negated = ["not", "non", "no"]
            .iter()
            .find_map(|no| word.strip_prefix(no));
        match negated {
            Some(word) if SUPPORTED.contains(&word) => Self::Unsupported,
            Some(word) if UNSUPPORTED.contains(&word) => Self::Supported,
            _ if SUPPORTED.contains(&word.as_str()) => Self::Supported,
            _ if UNSUPPORTED.contains(&word.as_str()) => Self::Unsupported,
            _ if word.starts_with("contradict") || word.starts_with("refute") => Self::Contradicted,
            _ => Self::Other,
        }
    }
}

/// Which outputs of a classifier mean what. Models differ, so only their names are trusted.
/// A single output is the second of two, of which the first is 0.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(try_from = "BTreeMap<String, Value>")]
pub struct Labels {
    pub count: usize,
    supported: Option<usize>,
    contradicted: Option<usize>,
}

impl Default for Labels {
    /// transformers leaves two unnamed labels out of `config.json`.
    fn default() -> Self {
        Self::named(&["", ""])
    }
}

impl TryFrom<BTreeMap<String, Value>> for Labels {
    type Error = String;

    /// Some training scripts write numbers for names.
    fn try_from(by_index: BTreeMap<String, Value>) -> Result<Self, String> {
        let name = |index: usize| Some(by_index.get(&index.to_string())?.as_str().unwrap_or(""));
        let names = (0..by_index.len()).map(name);
        match names.collect::<Option<Vec<_>>>() {
            Some(names) if !names.is_empty() => Ok(Self::named(&names)),
            _ => Err("id2label does not count from 0".into()),
        }
    }
}

impl Labels {
    pub fn named(names: &[impl AsRef<str>]) -> Self {
        let mut meanings: Vec<_> = names
            .iter()
            .map(|name| Meaning::of(name.as_ref()))
            .collect();
        if names.len() == 1 {
            meanings.insert(0, Meaning::Other);
        }
        let only = |wanted: Meaning| {
            let mut found = (0..meanings.len()).filter(|&index| meanings[index] == wanted);
            found.next().filter(|_| found.next().is_none())
        };
        // Beside "hallucinated", the one other label means the opposite, whatever its name.
        let by_contrast =
            meanings.contains(&Meaning::Unsupported) && !meanings.contains(&Meaning::Supported);
        Self {
            count: names.len(),
            supported: only(if by_contrast {
                Meaning::Other
            } else {
                Meaning::Supported
            }),
            contradicted: only(Meaning::Contradicted),
        }
    }

    pub fn are_known(self) -> bool {
        self.supported.is_some()
    }

    pub fn scores(self, logits: &[f32]) -> Result<PairScores, &'static str> {
        let supported = self
            .supported
            .ok_or("its labels do not say which is support")?;
        let two = [0.0, logits[0]];
        let verdict = Distribution::new(if self.count == 1 { &two } else { logits })?;
        let logprob = verdict.logprobs();
        Ok(PairScores {
            entailment: logprob(supported).exp(),
            contradiction: self.contradicted.map_or(0.0, |label| logprob(label).exp()),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_label_of_support_is_found_by_its_name_in_any_order() {
        for (names, supported) in [
            (&["CONTRADICTION", "NEUTRAL", "ENTAILMENT"][..], 2),
            (&["entailment", "not_entailment"], 0),
            (&["hallucinated", "consistent"], 1),
            (&["Not Supported", "Supported"], 1),
            (&["no_hallucination", "hallucination"], 0),
            (&["SUPPORTS", "REFUTES", "NOT ENOUGH INFO"], 0),
            (&["B-Hallucination", "I-Hallucination", "O"], 2),
        ] {
            assert_eq!(Labels::named(names).supported, Some(supported), "{names:?}");
        }
    }

    #[test]
    fn labels_that_do_not_say_which_is_support_are_not_guessed() {
        for names in [
            &["LABEL_0", "LABEL_1"][..],
            &["LABEL_0"],
            &["negative", "neutral", "positive"],
            &["supported", "entailment"],
            &["hallucinated", "a", "b"],
        ] {
            assert!(!Labels::named(names).are_known(), "{names:?}");
        }
    }

    #[test]
    fn a_single_output_is_the_log_odds_of_its_label() {
        let support = |name| {
            Labels::named(&[name])
                .scores(&[3f32.ln()])
                .unwrap()
                .entailment
        };
        assert!((support("consistent") - 0.75).abs() < 1e-6);
        assert!((support("hallucinated") - 0.25).abs() < 1e-6);
    }
}

//! What a checker's `config.json` leaves out: what its outputs mean, and how it reads a pair.
//!
//! The spec is believed first, then the config, then what the well-known checkers document.

use std::ops::Range;

use ragtrial_core::spec::ModelSpec;
use ragtrial_core::{Error, Result};
use ragtrial_models::{Pair, Task};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::arch::Labels;
use crate::source::{Source, text};

/// The tokens with which MiniCheck's T5 begins a no and a yes.
const MINICHECK_TOKENS: [u32; 2] = [3, 209];
const LETTUCEDETECT_WINDOW: usize = 4096;
const HHEM_SETTINGS: &str = "configuration_hhem_v2.py";

#[derive(Default)]
pub struct Checker {
    /// `None` when the two texts go in as the tokenizer's pair.
    pub template: Option<PairTemplate>,
    /// The length that it was trained on, where that is less than its architecture takes.
    pub window: Option<usize>,
}

impl Checker {
    /// Writes what is known of the model into `config`, for its architecture to read.
    pub fn complete(config: &mut Value, spec: &ModelSpec, name: &str) -> Result<Self> {
        let mut checker = Self::default();
        if !config.is_object() {
            return Ok(checker);
        }
        let lower = name.to_lowercase();
        let model_type = config["model_type"].as_str().unwrap_or("").to_owned();
        let mut template = config["pair_template"].as_str().map(String::from);
        let mut documented = None;
        if lower.contains("minicheck") {
            documented = Some(["unsupported", "supported"]);
            template = match model_type.as_str() {
                "t5" => Some("predict: {premise}</s>{hypothesis}".into()),
                "roberta" => Some("{premise}</s>{hypothesis}".into()),
                "deberta-v2" => Some("{premise}[SEP]{hypothesis}".into()),
                _ => template,
            };
            if model_type == "t5" {
                config["label_tokens"] = json!(MINICHECK_TOKENS);
            }
        } else if lower.contains("factcg") {
            documented = Some(["unsupported", "supported"]);
            if spec.template.is_none() {
                return Err(Error::input(format!(
                    "{name} reads a pair inside a prompt, which its files do not hold"
                ))
                .with_help(
                    "under `models`, set its `template` to INSTRUCTION_TEMPLATE from \
                     factcg/utils.py in github.com/derenlei/FactCG",
                ));
            }
        } else if lower.contains("lettuce") {
            documented = Some(["supported", "hallucinated"]);
            checker.window = Some(LETTUCEDETECT_WINDOW);
        } else if config["first_token"] == true {
            documented = Some(["hallucinated", "consistent"]);
        }

        let own = labels(config);
        let names: Vec<&str> = match (&spec.labels, documented) {
            (Some(given), _) if given.len() != own.count => {
                return Err(Error::input(format!(
                    "`labels` has {} names, and {name} has {} outputs",
                    given.len(),
                    own.count
                ))
                .with_help("name each output, in order"));
            }
            (Some(given), _) => given.iter().map(String::as_str).collect(),
            (None, Some(names)) if !own.are_known() && own.count == 2 => names.into(),
            _ => Vec::new(),
        };
        if !names.is_empty() {
            let by_index = (0..)
                .zip(names)
                .map(|(index, name)| (format!("{index}"), name));
            config["id2label"] = by_index.collect();
        }
        let template = spec.template.as_ref().or(template.as_ref());
        checker.template = template.map(|text| PairTemplate::new(text)).transpose()?;
        Ok(checker)
    }

    /// Refuses labels that would have to be guessed, and keys that would have no effect.
    pub fn check(config: &Value, spec: &ModelSpec, name: &str, task: Task) -> Result<()> {
        let judges = matches!(task, Task::Classify | Task::Tag);
        let needs_labels = judges || (task == Task::Rerank && spec.labels.is_some());
        if needs_labels && !labels(config).are_known() {
            let names = config["id2label"].as_object().into_iter().flatten();
            let names: Vec<_> = names
                .map(|(_, name)| name.to_string().replace('"', ""))
                .collect();
            let names = match names.is_empty() {
                true => "LABEL_0, LABEL_1".to_owned(),
                false => names.join(", "),
            };
            return Err(Error::input(format!(
                "the labels of {name} ({names}) do not say which one means supported"
            ))
            .with_help(
                "name them in order under `models`, such as `labels: [unsupported, supported]` \
                 or `labels: [contradicted, neutral, supported]`; its model card should say",
            ));
        }
        let idle = if spec.labels.is_some() && !judges {
            "`labels` applies only to a classifier"
        } else if spec.template.is_some() && task != Task::Classify {
            "`template` applies only to a classifier of pairs"
        } else {
            return Ok(());
        };
        Err(Error::input(format!("{idle}, which {name} is not")).with_help("remove it"))
    }
}

fn labels(config: &Value) -> Labels {
    Labels::deserialize(&config["id2label"]).unwrap_or_default()
}

/// HHEM is a T5 encoder that gives its verdict at the first token. Its repository names a
/// foundation model, which has its sizes and its tokenizer.
pub struct Hhem {
    pub foundation: String,
    prompt: String,
}

impl Hhem {
    /// The two settings may be only in its Python file, which is read as text.
    pub async fn find(config: &Value, source: &mut Source<'_>) -> Result<Option<Self>> {
        if !(config["model_type"].as_str()).is_some_and(|kind| kind.starts_with("HHEMv2")) {
            return Ok(None);
        }
        let code = match source.optional(HHEM_SETTINGS).await? {
            Some(path) => text(&path)?,
            None => String::new(),
        };
        let setting = |key: &str| {
            let assigned = |line: &str| {
                let value = line.trim().strip_prefix(key)?.strip_prefix(" = ")?;
                serde_json::from_str(value).ok()
            };
            let given = config[key].as_str().map(String::from);
            (given.or_else(|| code.lines().find_map(assigned))).ok_or_else(|| {
                let cause = format!("neither config.json nor {HHEM_SETTINGS} gives its {key}");
                Error::input(cause).at(source.name)
            })
        };
        Ok(Some(Self {
            foundation: setting("foundation")?,
            prompt: setting("prompt")?,
        }))
    }

    pub fn config(&self, own: &Value, mut foundation: Value) -> Value {
        if let Some(settings) = foundation.as_object_mut() {
            settings.insert("architectures".into(), json!(["T5ForTokenClassification"]));
            settings.insert("first_token".into(), true.into());
            settings.insert("pair_template".into(), self.prompt.as_str().into());
            settings.extend(
                own.get("id2label")
                    .map(|own| ("id2label".into(), own.clone())),
            );
        }
        foundation
    }
}

/// One text with a place for the premise and one for the hypothesis.
pub struct PairTemplate {
    text: String,
    /// For the premise, then the hypothesis.
    places: [Range<usize>; 2],
}

impl PairTemplate {
    /// The places may have the names that checkers' own code gives them.
    fn new(text: &str) -> Result<Self> {
        let place = |names: [&'static str; 3]| {
            let mut found = names.into_iter().flat_map(|name| text.match_indices(name));
            let (start, name) = found.next().filter(|_| found.next().is_none())?;
            Some(start..start + name.len())
        };
        let premise = place(["{premise}", "{text1}", "{text_a}"]);
        let hypothesis = place(["{hypothesis}", "{text2}", "{text_b}"]);
        let places = premise.zip(hypothesis).ok_or_else(|| {
            Error::input("a `template` must hold {premise} and {hypothesis}, once each")
        })?;
        Ok(Self {
            text: text.to_owned(),
            places: places.into(),
        })
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// The text, and where the pair's two parts lie in it.
    pub fn fill(&self, pair: &Pair) -> (String, [Range<usize>; 2]) {
        let mut parts = [
            (&self.places[0], &pair.premise),
            (&self.places[1], &pair.hypothesis),
        ];
        parts.sort_by_key(|(place, _)| place.start);
        let (mut text, mut copied) = (String::new(), 0);
        let spans = parts.map(|(place, part)| {
            text += &self.text[copied..place.start];
            text += part;
            copied = place.end;
            text.len() - part.len()..text.len()
        });
        (text + &self.text[copied..], spans)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_place_name_in_a_users_text_stays_text() {
        let pair = Pair {
            premise: "桥".into(),
            hypothesis: "{premise}".into(),
        };
        let filled = PairTemplate::new("{text2} <- {text1}!")
            .unwrap()
            .fill(&pair);
        assert_eq!(filled, ("{premise} <- 桥!".into(), [0..9, 13..16]));
    }

    #[test]
    fn a_template_needs_each_place_once() {
        for text in ["{premise}", "{premise}{text1}{hypothesis}"] {
            assert!(PairTemplate::new(text).is_err());
        }
    }
}

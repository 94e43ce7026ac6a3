//! How a model's token states become one vector, as its sentence-transformers files say.

use ragtrial_core::{Error, Result};
use ragtrial_fetch::is_plain_name;
use serde::Deserialize;
use serde_json::Value;

use crate::source::Source;

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Pooling {
    #[serde(alias = "cls_token")]
    Cls,
    #[serde(alias = "mean_tokens")]
    Mean,
    #[serde(alias = "max_tokens")]
    Max,
}

impl Pooling {
    pub fn apply(self, states: &[f32], width: usize) -> Vec<f32> {
        let column = |index| states.iter().skip(index).step_by(width).copied();
        let tokens = (states.len() / width) as f32;
        let pool = |index| match self {
            Self::Cls => states[index],
            Self::Mean => column(index).sum::<f32>() / tokens,
            Self::Max => column(index).fold(f32::NEG_INFINITY, f32::max),
        };
        (0..width).map(pool).collect()
    }

    /// Older files have one switch for each mode.
    fn read(settings: &Value) -> Option<Self> {
        if let Some(mode) = settings.get("pooling_mode") {
            return Self::deserialize(mode).ok();
        }
        let switched_on = settings.as_object()?.iter().filter(|(_, on)| **on == true);
        let mut modes = switched_on.filter_map(|(key, _)| key.strip_prefix("pooling_mode_"));
        let mode = modes.next().filter(|_| modes.next().is_none())?;
        Self::deserialize(Value::from(mode)).ok()
    }
}

pub struct Embedder {
    pooling: Pooling,
    normalise: bool,
    lower_case: bool,
    query_prefix: String,
    passage_prefix: String,
    /// For texts that are compared with each other.
    text_prefix: String,
    /// The most tokens that the model's makers let it read, where they say.
    pub window: Option<usize>,
}

impl Embedder {
    /// Without such files, the mean of the tokens, as in sentence-transformers.
    pub async fn find(source: &mut Source<'_>) -> Result<Self> {
        let name = source.name;
        let unsupported = |file: &str, what: &str| {
            Error::input(format!("{what} is not supported"))
                .at(format!("{name}, {file}"))
                .with_help("serve the model with `tei`, and name that provider")
        };
        let modules = source.optional_json("modules.json").await?;
        if let Some(offline) = source.missing_offline("modules.json")
            && modules.is_null()
        {
            return Err(offline);
        }
        let settings = source.optional_json("sentence_bert_config.json").await?;
        let tokenizer = source.optional_json("tokenizer_config.json").await?;
        let prompts = (source.optional_json("config_sentence_transformers.json")).await?;
        let [query_prefix, passage_prefix, text_prefix] = prefixes(&prompts, source.title());
        source.fingerprint.field(&query_prefix);
        let limits = [&settings["max_seq_length"], &tokenizer["model_max_length"]];
        let mut embedder = Self {
            pooling: Pooling::Mean,
            normalise: false,
            lower_case: settings["do_lower_case"] == true,
            window: (limits.into_iter()).find_map(|limit| limit.as_u64()?.try_into().ok()),
            query_prefix,
            passage_prefix,
            text_prefix,
        };
        for module in modules.as_array().into_iter().flatten() {
            let [class, folder] = ["type", "path"].map(|key| module[key].as_str().unwrap_or(""));
            match class.rsplit('.').next() {
                Some("Transformer") if folder.is_empty() => {}
                Some("Normalize") => embedder.normalise = true,
                Some("Pooling") if is_plain_name(folder) => {
                    let file = format!("{folder}/config.json");
                    let settings = source.required_json(&file).await?;
                    embedder.pooling = Pooling::read(&settings)
                        .ok_or_else(|| unsupported(&file, "pooling other than cls, mean or max"))?;
                    if settings["include_prompt"] == false {
                        return Err(unsupported(&file, "include_prompt: false"));
                    }
                }
                _ => return Err(unsupported("modules.json", &format!("the module {class}"))),
            }
        }
        Ok(embedder)
    }

    pub fn query(&self, text: &str) -> String {
        self.prepare(&self.query_prefix, text)
    }

    pub fn passage(&self, text: &str) -> String {
        self.prepare(&self.passage_prefix, text)
    }

    pub fn text(&self, text: &str) -> String {
        self.prepare(&self.text_prefix, text)
    }

    fn prepare(&self, prefix: &str, text: &str) -> String {
        let text = format!("{prefix}{text}");
        match self.lower_case {
            true => text.trim().to_lowercase(),
            false => text.trim().to_owned(),
        }
    }

    pub fn vector(&self, states: &[f32], tokens: usize) -> Vec<f32> {
        let mut vector = self.pooling.apply(states, states.len() / tokens);
        if self.normalise {
            let length = vector.iter().map(|x| x * x).sum::<f32>().sqrt().max(1e-12);
            vector.iter_mut().for_each(|x| *x /= length);
        }
        vector
    }
}

/// For queries, passages and other texts. E5 models have theirs only in the model card.
fn prefixes(settings: &Value, name: &str) -> [String; 3] {
    let prompt = |key: &str| Some(settings["prompts"][key].as_str()?).filter(|p| !p.is_empty());
    let usual = settings["default_prompt_name"].as_str().and_then(prompt);
    let passage = ["document", "passage", "corpus"]
        .into_iter()
        .find_map(prompt);
    let name = name.to_lowercase();
    let has = |word| name.split(['/', '-', '_']).any(|part| part == word);
    match [prompt("query").or(usual), passage.or(usual), usual] {
        [None, None, _] if has("e5") && !has("instruct") => {
            ["query: ", "passage: ", "query: "].map(String::from)
        }
        given => given.map(|prefix| prefix.unwrap_or_default().to_owned()),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn prefixes_come_from_the_files_and_for_e5_from_the_name() {
        let own = json!({"prompts": {"query": "q: ", "document": ""}});
        assert_eq!(prefixes(&own, "intfloat/e5-small-v2"), ["q: ", "", ""]);
        for name in ["intfloat/e5-small-v2", "multilingual-e5-base"] {
            assert_eq!(
                prefixes(&Value::Null, name),
                ["query: ", "passage: ", "query: "]
            );
        }
        for name in ["acme/base5", "intfloat/multilingual-e5-large-instruct"] {
            assert_eq!(prefixes(&Value::Null, name), ["", "", ""]);
        }
    }

    #[test]
    fn two_pooling_modes_at_once_are_not_read_as_one() {
        let modes = |cls| json!({"pooling_mode_cls_token": cls, "pooling_mode_mean_tokens": true});
        assert_eq!(Pooling::read(&modes(false)), Some(Pooling::Mean));
        assert_eq!(Pooling::read(&modes(true)), None);
    }
}

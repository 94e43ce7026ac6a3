//! A model's tokenizer: its `tokenizer.json`, or the plain lists that older models have instead.

use std::path::PathBuf;

use ragtrial_core::{Error, Result};
use serde_json::{Map, Value, json};
use tokenizers::Tokenizer;

use crate::source::{Source, text};

const WHOLE: &str = "tokenizer.json";
/// Start, separator, unknown, padding and mask.
const BERT_MARKS: [&str; 5] = ["[CLS]", "[SEP]", "[UNK]", "[PAD]", "[MASK]"];
const ROBERTA_MARKS: [&str; 5] = ["<s>", "</s>", "<unk>", "<pad>", "<mask>"];

pub enum TokenizerFiles {
    Whole(PathBuf),
    /// BERT's `vocab.txt`, and `tokenizer_config.json`.
    WordPieces(PathBuf, Value),
    /// The `vocab.json` and `merges.txt` of RoBERTa or the first DeBERTa, and the same settings.
    BytePairs(PathBuf, PathBuf, Value),
}

impl TokenizerFiles {
    pub async fn find(source: &mut Source<'_>, model_type: &str) -> Result<Self> {
        if let Some(path) = source.optional(WHOLE).await? {
            return Ok(Self::Whole(path));
        }
        let (list, classes) = match model_type {
            "bert" | "distilbert" => ("vocab.txt", ["BertTokenizer", "DistilBertTokenizer"]),
            "roberta" | "deberta" => ("vocab.json", ["RobertaTokenizer", "DebertaTokenizer"]),
            _ => return Err(missing(source)),
        };
        let settings = source.optional_json("tokenizer_config.json").await?;
        let class = settings["tokenizer_class"].as_str();
        let is_usual = class.is_none_or(|class| classes.contains(&class.trim_end_matches("Fast")));
        match source.optional(list).await?.filter(|_| is_usual) {
            None => Err(missing(source)),
            Some(words) if list == "vocab.txt" => Ok(Self::WordPieces(words, settings)),
            Some(words) => {
                let merges = source.required("merges.txt").await?;
                Ok(Self::BytePairs(words, merges, settings))
            }
        }
    }

    pub fn load(&self) -> Result<Tokenizer> {
        let (path, tokenizer) = match self {
            Self::Whole(path) => (path, Tokenizer::from_file(path)),
            Self::WordPieces(path, settings) => (path, word_pieces(&text(path)?, settings)),
            Self::BytePairs(path, merges, settings) => {
                (path, byte_pairs(&text(path)?, &text(merges)?, settings))
            }
        };
        let unreadable = |error| Error::cannot_read(path, error);
        let mut tokenizer = tokenizer.map_err(unreadable)?;
        (tokenizer.with_padding(None).with_truncation(None)).map_err(unreadable)?;
        Ok(tokenizer)
    }
}

fn missing(source: &Source) -> Error {
    source.missing_offline(WHOLE).unwrap_or_else(|| {
        Error::input(format!("the model {} has no {WHOLE}", source.name)).with_help(
            "load the model and its tokenizer in transformers, and give the folder that their \
             `save_pretrained` writes",
        )
    })
}

fn word_pieces(list: &str, settings: &Value) -> tokenizers::Result<Tokenizer> {
    let ids = (list.lines().enumerate()).map(|(id, word)| (word.to_owned(), Value::from(id)));
    let parts = json!({
        "normalizer": {
            "type": "BertNormalizer",
            "clean_text": true,
            "handle_chinese_chars": settings["tokenize_chinese_chars"] != false,
            "strip_accents": settings["strip_accents"],
            "lowercase": settings["do_lower_case"] != false,
        },
        "pre_tokenizer": {"type": "BertPreTokenizer"},
        "model": {
            "type": "WordPiece",
            "unk_token": "[UNK]",
            "continuing_subword_prefix": "##",
            "max_input_chars_per_word": 100,
        },
    });
    assemble(parts, ids.collect())
}

fn byte_pairs(ids: &str, merges: &str, settings: &Value) -> tokenizers::Result<Tokenizer> {
    let merges = merges.lines().filter(|line| !line.starts_with("#version"));
    let parts = json!({
        "pre_tokenizer": {
            "type": "ByteLevel",
            "add_prefix_space": settings["add_prefix_space"] == true,
            "trim_offsets": false,
        },
        "model": {"type": "BPE", "merges": Vec::from_iter(merges.filter(|line| !line.is_empty()))},
    });
    assemble(parts, serde_json::from_str(ids)?)
}

/// Adds the vocabulary, and the special tokens that frame a text or a pair.
fn assemble(mut parts: Value, ids: Map<String, Value>) -> tokenizers::Result<Tokenizer> {
    let (marks, framing) = match ids.contains_key(BERT_MARKS[0]) {
        true => (BERT_MARKS, "BertProcessing"),
        false => (ROBERTA_MARKS, "RobertaProcessing"),
    };
    let id = |mark: &str| ids.get(mark).ok_or_else(|| format!("it lacks {mark}"));
    let [start, separator, ..] = marks;
    parts["post_processor"] = json!({
        "type": framing, "cls": [start, id(start)?], "sep": [separator, id(separator)?],
    });
    if marks == ROBERTA_MARKS {
        parts["post_processor"]["trim_offsets"] = false.into();
        parts["post_processor"]["add_prefix_space"] = false.into();
    }
    let special = |mark: &str| {
        Some(json!({
            "id": ids.get(mark)?, "content": mark, "special": true, "normalized": false,
            "single_word": false, "lstrip": false, "rstrip": false,
        }))
    };
    parts["added_tokens"] = marks.into_iter().filter_map(special).collect();
    parts["model"]["vocab"] = ids.into();
    parts.to_string().parse()
}

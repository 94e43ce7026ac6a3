//! Text to tokens and back.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use ragtrial_models::{Message, Pair};
use tokenizers::{Encoding, Result, Tokenizer};

use crate::checker::PairTemplate;
use crate::template::ChatTemplate;
use crate::tokenizer::TokenizerFiles;

/// The share of a text that may be unknown to the model. A prompt's limit is lower because its
/// instructions, which the model can read, dilute the user's text, which it cannot.
const UNKNOWN_IN_PROMPT: f64 = 0.2;
const UNKNOWN_IN_TEXT: f64 = 0.5;

pub struct Vocabulary {
    tokenizer: Tokenizer,
    special: BTreeMap<u32, String>,
    unknown: Option<u32>,
}

#[derive(Default)]
pub struct Tokens {
    pub ids: Vec<u32>,
    pub segments: Vec<u32>,
    /// For each token that the tokenizer did not add: which text it is from, and its bytes there.
    pub places: Vec<Option<(usize, Range<usize>)>>,
}

impl Tokens {
    /// Drops tokens from the end of the longer text until `window` are left. True if it did.
    pub fn cut_to(&mut self, window: usize) -> bool {
        let excess = self.ids.len().saturating_sub(window);
        let mut lengths = [0; 2];
        let parts = || self.places.iter().map(|place| Some(place.as_ref()?.0));
        parts().flatten().for_each(|part| lengths[part] += 1usize);
        for _ in 0..excess {
            let longer = usize::from(lengths[1] >= lengths[0]);
            lengths[longer] = lengths[longer].saturating_sub(1);
        }
        let mut kept = Self::default();
        for (index, part) in parts().enumerate() {
            if let Some(part) = part {
                let Some(left) = lengths[part].checked_sub(1) else {
                    continue;
                };
                lengths[part] = left;
            }
            kept.ids.push(self.ids[index]);
            kept.segments.push(self.segments[index]);
            kept.places.push(self.places[index].clone());
        }
        *self = kept;
        excess > 0
    }
}

impl Vocabulary {
    pub fn load(files: &TokenizerFiles) -> ragtrial_core::Result<Self> {
        let tokenizer = files.load()?;
        let special: BTreeMap<_, _> = (tokenizer.get_added_tokens_decoder().into_iter())
            .filter(|(_, token)| token.special)
            .map(|(id, token)| (id, token.content))
            .collect();
        let unknown = (special.iter())
            .find(|(_, token)| matches!(token.as_str(), "<unk>" | "[UNK]"))
            .map(|(&id, _)| id);
        Ok(Self {
            tokenizer,
            special,
            unknown,
        })
    }

    pub fn prompt(
        &self,
        messages: &[Message],
        template: Option<&ChatTemplate>,
    ) -> Result<Vec<u32>> {
        let (text, quoted) = match template {
            Some(template) => self.render(messages, template)?,
            None => {
                let texts: Vec<_> = messages.iter().map(|m| m.content.as_str()).collect();
                (texts.join("\n\n"), Vec::new())
            }
        };
        let encoding = self.tokenizer.encode(text.as_str(), template.is_none())?;
        self.check_readable(&encoding, 0, &text, 0..text.len(), UNKNOWN_IN_PROMPT)?;
        let tokens = self.spell_out(&encoding, |(start, end)| {
            template.is_none() || quoted.iter().any(|&place| start < place && place < end)
        })?;
        if tokens.ids.is_empty() {
            return Err("the prompt is empty".into());
        }
        Ok(tokens.ids)
    }

    pub fn pair(&self, pair: &Pair) -> Result<Tokens> {
        let texts = (pair.premise.as_str(), pair.hypothesis.as_str());
        let encoding = self.tokenizer.encode(texts, true)?;
        self.check_readable(&encoding, 0, texts.0, 0..texts.0.len(), UNKNOWN_IN_TEXT)?;
        self.check_readable(&encoding, 1, texts.1, 0..texts.1.len(), UNKNOWN_IN_TEXT)?;
        self.spell_out(&encoding, |_| true)
    }

    /// The template's own special tokens stay special.
    pub fn filled(&self, template: &PairTemplate, pair: &Pair) -> Result<Tokens> {
        let (text, parts) = template.fill(pair);
        let encoding = self.tokenizer.encode(text.as_str(), true)?;
        for part in &parts {
            self.check_readable(&encoding, 0, &text, part.clone(), UNKNOWN_IN_TEXT)?;
        }
        self.spell_out(&encoding, |(start, end)| {
            let token = text.get(start..end).unwrap_or_default();
            let start = end - token.trim_start().len();
            parts.iter().any(|part| part.contains(&start))
        })
    }

    /// A query alone, or with a passage to be ranked for it.
    pub fn query(&self, query: &str, passage: Option<&str>) -> Result<Tokens> {
        let encoding = match passage {
            Some(passage) => self.tokenizer.encode((query, passage), true)?,
            None => self.tokenizer.encode(query, true)?,
        };
        self.check_readable(&encoding, 0, query, 0..query.len(), UNKNOWN_IN_TEXT)?;
        self.spell_out(&encoding, |_| true)
    }

    /// A passage that the model cannot read is no failure: it only matches nothing.
    pub fn passage(&self, text: &str) -> Result<Tokens> {
        self.spell_out(&self.tokenizer.encode(text, true)?, |_| true)
    }

    /// The rendered chat, and a byte offset inside each special token that a message quotes.
    /// The offsets are found by sending a marker through the template.
    fn render(
        &self,
        messages: &[Message],
        template: &ChatTemplate,
    ) -> Result<(String, Vec<usize>)> {
        let marker = ('\u{f0000}'..='\u{ffffd}')
            .find(|&marker| messages.iter().all(|m| !m.content.contains(marker)))
            .ok_or("the text is full of private-use characters")?;
        let mut messages = messages.to_vec();
        for Message { content, .. } in &mut messages {
            let inside: BTreeSet<usize> = (self.special.values())
                .flat_map(|token| content.match_indices(token.as_str()))
                .map(|(start, token)| start + token.ceil_char_boundary(1))
                .collect();
            (inside.into_iter().rev()).for_each(|place| content.insert(place, marker));
        }
        let (mut text, mut quoted) = (String::new(), Vec::new());
        for part in template.render(&messages)?.split(marker) {
            text.push_str(part);
            quoted.push(text.len());
        }
        Ok((text, quoted))
    }

    /// Replaces special tokens that came from a user's text with their characters. The
    /// tokenizer's own switch is not enough: SentencePiece vocabularies match them anyway.
    fn spell_out(
        &self,
        encoding: &Encoding,
        is_quoted: impl Fn((usize, usize)) -> bool,
    ) -> Result<Tokens> {
        let mut tokens = Tokens::default();
        let parts = encoding.get_sequence_ids();
        for (index, &id) in encoding.get_ids().iter().enumerate() {
            let from_text = encoding.get_special_tokens_mask()[index] == 0
                && Some(id) != self.unknown
                && is_quoted(encoding.get_offsets()[index]);
            match self.special.get(&id).filter(|_| from_text) {
                None => tokens.ids.push(id),
                Some(token) => {
                    for character in token.chars().map(String::from) {
                        match self.tokenizer.token_to_id(&character).or(self.unknown) {
                            Some(id) => tokens.ids.push(id),
                            None => tokens.ids.extend(self.plain(&character)?),
                        }
                    }
                }
            }
            (tokens.segments).resize(tokens.ids.len(), encoding.get_type_ids()[index]);
            let (start, end) = encoding.get_offsets()[index];
            let part = parts[index].filter(|_| encoding.get_special_tokens_mask()[index] == 0);
            (tokens.places).resize(tokens.ids.len(), part.map(|part| (part, start..end)));
        }
        Ok(tokens)
    }

    /// Measures in bytes of letters, since a run of unknown characters is only one token, and a
    /// Chinese character says about as much as three Latin ones.
    fn check_readable(
        &self,
        encoding: &Encoding,
        part: usize,
        text: &str,
        within: Range<usize>,
        limit: f64,
    ) -> Result<()> {
        let letters = |text: &str| -> usize {
            let letters = text.chars().filter(|c| c.is_alphanumeric());
            letters.map(char::len_utf8).sum()
        };
        let spans = encoding
            .get_offsets()
            .iter()
            .zip(encoding.get_sequence_ids());
        let unknown: usize = (encoding.get_ids().iter().zip(spans))
            .filter(|&(&id, (_, sequence))| Some(id) == self.unknown && sequence == Some(part))
            .filter_map(|(_, (&(start, end), _))| {
                text.get(start.max(within.start)..end.min(within.end))
            })
            .filter(|span| !self.special.values().any(|token| token == span))
            .map(letters)
            .sum();
        let share = unknown as f64 / letters(&text[within]).max(1) as f64;
        if share <= limit {
            return Ok(());
        }
        let percent = 100.0 * share.min(1.0);
        Err(format!(
            "its vocabulary lacks {percent:.0}% of the text's letters; use a multilingual model, \
             such as Qwen/Qwen2.5-0.5B-Instruct to generate, \
             MoritzLaurer/mDeBERTa-v3-base-mnli-xnli to judge or \
             sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2 to embed"
        )
        .into())
    }

    fn plain(&self, text: &str) -> Result<Vec<u32>> {
        Ok(self.tokenizer.encode(text, false)?.get_ids().to_vec())
    }

    /// The tokens with which a reply can begin to spell `option`, in any case. Spellings that are
    /// one whole token are preferred: the "Y" of "Y", "ES" begins many other words too.
    pub fn openings(&self, option: &str) -> Result<BTreeSet<u32>> {
        let lower = option.to_lowercase();
        let (initial, rest) = lower.split_at(lower.ceil_char_boundary(1));
        let capitalised = initial.to_uppercase() + rest;
        let (mut whole, mut partial) = (BTreeSet::new(), BTreeSet::new());
        for case in [option, &lower, &capitalised, &option.to_uppercase()] {
            for spelling in [case.to_owned(), format!(" {case}")] {
                let ids = self.plain(&spelling)?;
                if let Some(&first) = ids.first()
                    && !self.text(&[first])?.trim().is_empty()
                {
                    if ids.len() == 1 {
                        &mut whole
                    } else {
                        &mut partial
                    }
                    .insert(first);
                }
            }
        }
        Ok(if whole.is_empty() { partial } else { whole })
    }

    pub fn text(&self, ids: &[u32]) -> Result<String> {
        self.tokenizer.decode(ids, true)
    }

    /// What `id` adds to the text of the tokens `before` it. A character that takes several
    /// tokens belongs to the last, so that the pieces of a reply join to its text.
    pub fn piece(&self, before: &[u32], id: u32) -> Result<String> {
        const LOOK_BACK: usize = 8;
        let before = &before[before.len().saturating_sub(LOOK_BACK)..];
        let (old, new) = (self.text(before)?, self.text(&[before, &[id]].concat())?);
        let [old, new] = [&old, &new].map(|text| text.trim_end_matches('\u{fffd}'));
        match new.strip_prefix(old) {
            Some(piece) => Ok(piece.to_owned()),
            None => self.text(&[id]),
        }
    }
}

//! Asks an entailment model, or a language model, whether a sample bears out a statement.

use std::collections::HashMap;

use futures::future::join_all;
use ragtrial_core::text;
use ragtrial_models::{
    CallError, Caller, Chat, Choice, Completion, Message, Model, Pair, PairScores, Prompt,
};
use serde_json::json;

use super::Reading;
use crate::Case;
use crate::case::Content;
use crate::premises::{cover, join, windows};

/// Estimated tokens of matching sentences: two or three of them.
const MATCHING: usize = 80;
/// The window to read a sample in, then smaller ones while the model finds it too long.
const WINDOWS: [usize; 3] = [usize::MAX, 350, 0];
/// A dry run knows a question of yes or no by this limit.
const REPLY_TOKENS: u32 = 16;
const ENTAILED: PairScores = PairScores {
    entailment: 1.0,
    contradiction: 0.0,
};

/// Serves one answer, and scores no pair twice.
pub struct Checker<'a> {
    pub model: &'a Model,
    /// `None` for an entailment model.
    prompt: Option<&'a Prompt>,
    scored: HashMap<Pair, Option<PairScores>>,
}

/// How much of a sample is read for a statement.
#[derive(Clone, Copy, PartialEq)]
pub enum Evidence {
    /// The sentences that share its words, or all of them if none does.
    Matching,
    Whole,
}

impl<'a> Checker<'a> {
    pub fn new(model: &'a Model, prompt: Option<&'a Prompt>) -> Self {
        Self {
            model,
            prompt,
            scored: HashMap::new(),
        }
    }

    /// The scores of each statement; `None` where a language model said neither yes nor no.
    pub async fn check(
        &mut self,
        sample: &Reading,
        statements: &[String],
        evidence: Evidence,
        caller: &Caller,
    ) -> Result<Vec<Option<PairScores>>, CallError> {
        let hits = sample.as_hits();
        let case = Case::new("", &hits);
        let mut outcome = Ok(Vec::new());
        for window in WINDOWS {
            let (mut pairs, mut counts) = (Vec::new(), Vec::new());
            for statement in statements {
                let premises = premises(&case, statement, evidence, window);
                counts.push(premises.len());
                pairs.extend(premises.into_iter().map(|premise| Pair {
                    premise,
                    hypothesis: statement.clone(),
                }));
            }
            outcome = self.score(pairs, caller).await.map(|scores| {
                let mut scores = scores.into_iter();
                let of_statement = |count| decisive(scores.by_ref().take(count).flatten());
                counts.into_iter().map(of_statement).collect()
            });
            if !matches!(outcome, Err(CallError::TooLong(_))) {
                break;
            }
        }
        outcome
    }

    /// A premise that is its hypothesis word for word needs no model.
    pub async fn score(
        &mut self,
        pairs: Vec<Pair>,
        caller: &Caller,
    ) -> Result<Vec<Option<PairScores>>, CallError> {
        let mut fresh: Vec<Pair> = Vec::new();
        for pair in &pairs {
            if pair.premise == pair.hypothesis {
                self.scored.insert(pair.clone(), Some(ENTAILED));
            } else if !self.scored.contains_key(pair) && !fresh.contains(pair) {
                fresh.push(pair.clone());
            }
        }
        let scores = self.ask_all(fresh.clone(), caller).await?;
        self.scored.extend(fresh.into_iter().zip(scores));
        Ok(pairs.iter().map(|pair| self.scored[pair]).collect())
    }

    async fn ask_all(
        &self,
        pairs: Vec<Pair>,
        caller: &Caller,
    ) -> Result<Vec<Option<PairScores>>, CallError> {
        let Some(prompt) = self.prompt else {
            let scores = self.model.classify(pairs, caller).await?;
            return Ok(scores.into_iter().map(Some).collect());
        };
        let replies = join_all(pairs.into_iter().map(|pair| self.ask(prompt, pair, caller))).await;
        let scores = |entailment| PairScores {
            entailment,
            contradiction: 0.0,
        };
        let replies = replies.into_iter();
        replies.map(|yes| Ok(yes?.map(scores))).collect()
    }

    /// The probability of yes.
    async fn ask(
        &self,
        prompt: &Prompt,
        pair: Pair,
        caller: &Caller,
    ) -> Result<Option<f64>, CallError> {
        let [sample, sentence] = [pair.premise, pair.hypothesis].map(|t| json!(t).to_string());
        let question = prompt.render(json!({"sample": sample, "sentence": sentence}))?;
        let messages = vec![Message::user(question)];
        if self.model.info().local {
            let options = vec!["yes".to_owned(), "no".to_owned()];
            let choice = Choice { messages, options };
            return Ok(self.model.choose(choice, caller).await?.first().copied());
        }
        let chat = Chat {
            messages,
            max_tokens: REPLY_TOKENS,
            ..Chat::default()
        };
        let read = |reply: &Completion| Ok(says_yes(&reply.text).map(f64::from));
        self.model.chat_until(chat, caller, read).await
    }
}

fn premises(case: &Case, statement: &str, evidence: Evidence, window: usize) -> Vec<String> {
    let sentences = case.sentences(&Vec::from_iter(0..case.hits.len()));
    let size = |group: &[usize]| -> usize {
        let texts = group.iter().map(|&at| case.text(sentences[at]));
        texts.map(text::estimate_tokens).sum()
    };
    let mut texts = sentences.iter().map(|sentence| case.text(sentence));
    if evidence == Evidence::Matching && texts.any(|text| text == statement) {
        return vec![statement.to_owned()];
    }
    let is_short = size(&Vec::from_iter(0..sentences.len())) <= MATCHING;
    let mut groups = Vec::new();
    if evidence == Evidence::Matching && !is_short {
        let fits = |group: &[usize]| size(group) <= MATCHING.min(window);
        let (matching, _) = cover(&sentences, &Content::of(statement), &fits);
        groups.extend((!matching.is_empty()).then_some(matching));
    }
    if groups.is_empty() {
        groups = windows(sentences.len(), &|group: &[usize]| size(group) <= window);
    }
    let text = |group: Vec<usize>| join(case, group.into_iter().map(|at| sentences[at])).text;
    groups.into_iter().map(text).collect()
}

/// Of a sample's windows, one that entails the statement, or else the least neutral.
fn decisive(windows: impl Iterator<Item = PairScores>) -> Option<PairScores> {
    let weight = |scores: &PairScores| match scores.entailment > 0.5 {
        true => 1.0 + scores.entailment,
        false => scores.entailment + scores.contradiction,
    };
    windows.max_by(|a, b| weight(a).total_cmp(&weight(b)))
}

pub fn says_yes(reply: &str) -> Option<bool> {
    let reply = reply.to_lowercase();
    let mut words = reply.split(|c: char| !c.is_alphabetic());
    match words.find(|word| !word.is_empty())? {
        "yes" | "是" | "是的" | "支持" => Some(true),
        "no" | "否" | "不" | "不是" | "不支持" => Some(false),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::case::hits;

    #[test]
    fn only_a_plain_yes_or_no_is_a_verdict() {
        let replies = ["**Yes**, it does", "no.", "否。", "Not sure", "是否", ""];
        let expected = [Some(true), Some(false), Some(false), None, None, None];
        assert_eq!(replies.map(says_yes), expected);
    }

    #[test]
    fn the_matching_sentence_is_found_at_the_end_of_a_long_sample() {
        let long = "The river floods in spring. ".repeat(200) + "The bridge opened in 1990.";
        let hits = hits(&[&long]);
        let (case, claim) = (Case::new("", &hits), "The bridge opened in 1987.");
        let read = premises(&case, claim, Evidence::Matching, usize::MAX);
        assert_eq!(read, ["The bridge opened in 1990."]);
    }

    #[test]
    fn a_sentence_that_a_sample_repeats_is_its_own_premise() {
        let hits = hits(&["大桥很长。大桥于1987年通车。"]);
        let (case, claim) = (Case::new("", &hits), "大桥于1987年通车。");
        let read = premises(&case, claim, Evidence::Matching, usize::MAX);
        assert_eq!(read, [claim]);
    }

    #[test]
    fn without_a_shared_word_every_sentence_is_read() {
        let sentences = Vec::from_iter((0..90).map(|n| format!("Pier {n} is closed today.")));
        let hits = hits(&[&sentences.join(" ")]);
        let read = premises(
            &Case::new("", &hits),
            "Boats sail.",
            Evidence::Matching,
            350,
        );
        assert!(read.len() > 1);
        assert!(sentences.iter().all(|s| read.iter().any(|w| w.contains(s))));
    }
}

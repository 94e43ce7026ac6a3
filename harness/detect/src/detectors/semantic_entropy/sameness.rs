//! Whether two answers to a question mean the same.

use std::collections::HashMap;

use ragtrial_models::{CallError, Caller, Pair, PairScores};

use crate::detectors::sampling::{Checker, Evidence, Reading, cosine, embed};

pub struct Sameness<'a> {
    pub question: &'a str,
    pub checker: Checker<'a>,
    /// The cosine from which embeddings are the same; `None` to go by entailment.
    pub similarity: Option<f64>,
    pub vectors: HashMap<String, Vec<f32>>,
}

impl Sameness<'_> {
    /// The first of `others` that means what `one` does. A refusal means what nothing else does.
    pub async fn find(
        &mut self,
        one: &Reading,
        others: &[&Reading],
        caller: &Caller,
    ) -> Result<Option<usize>, CallError> {
        if one.refused {
            return Ok(None);
        }
        if let Some(at) = others.iter().position(|other| other.text == one.text) {
            return Ok(Some(at));
        }
        for (at, other) in others.iter().enumerate() {
            if !other.refused && self.are_same(one, other, caller).await? {
                return Ok(Some(at));
            }
        }
        Ok(None)
    }

    async fn are_same(
        &mut self,
        a: &Reading,
        b: &Reading,
        caller: &Caller,
    ) -> Result<bool, CallError> {
        let Some(similarity) = self.similarity else {
            return Ok(self.entails(a, b, caller).await? && self.entails(b, a, caller).await?);
        };
        for text in [&a.text, &b.text] {
            if !self.vectors.contains_key(text) {
                let vector = embed(self.checker.model, std::slice::from_ref(text), caller).await?;
                self.vectors.insert(text.clone(), vector.concat());
            }
        }
        Ok(cosine(&self.vectors[&a.text], &self.vectors[&b.text]) >= similarity)
    }

    /// Where the two do not fit the model together, each statement of `b` must follow from `a`.
    async fn entails(
        &mut self,
        a: &Reading,
        b: &Reading,
        caller: &Caller,
    ) -> Result<bool, CallError> {
        let asked = |answer: &Reading| format!("{} {}", self.question, answer.text);
        let pair = Pair {
            premise: asked(a).trim().to_owned(),
            hypothesis: asked(b).trim().to_owned(),
        };
        let checker = &mut self.checker;
        let scores = match checker.score(vec![pair], caller).await {
            Err(CallError::TooLong(_)) => {
                (checker.check(a, &b.pieces(), Evidence::Whole, caller)).await?
            }
            outcome => outcome?,
        };
        let scores: Option<Vec<PairScores>> = scores.into_iter().collect();
        let unclear = || CallError::Failed("the checker said neither yes nor no".to_owned());
        Ok(scores.ok_or_else(unclear)?.iter().all(is_entailment))
    }
}

/// Whether entailment is the likeliest label.
fn is_entailment(scores: &PairScores) -> bool {
    let neutral = 1.0 - scores.entailment - scores.contradiction;
    scores.entailment > scores.contradiction.max(neutral)
}

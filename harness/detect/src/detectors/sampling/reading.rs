//! A sample, or the answer itself, made ready to compare.

use ragtrial_core::{Hit, Passage, text};

use super::mean;
use crate::Case;
use crate::detectors::{Sample, Subject};

pub struct Reading {
    /// Its place among the samples, from 1; 0 for the answer.
    pub number: usize,
    /// Without citation marks.
    pub text: String,
    /// Its claims, each joined with the question where it cannot stand alone. Never empty.
    pub statements: Vec<String>,
    pub refused: bool,
    /// The mean over its tokens.
    pub logprob: Option<f64>,
}

impl Reading {
    pub fn of_answer(subject: &Subject) -> Self {
        Self::new(0, subject.answer, subject)
    }

    pub fn of_sample(number: usize, sample: &Sample, subject: &Subject) -> Self {
        let logprobs = sample.tokens.iter().map(|token| token.bounded_logprob());
        Self {
            logprob: (!sample.tokens.is_empty()).then(|| mean(logprobs)),
            ..Self::new(number, &sample.text, subject)
        }
    }

    fn new(number: usize, written: &str, subject: &Subject) -> Self {
        let hits = subject.case.map_or(&[][..], |case| case.hits);
        let ids: Vec<&str> = hits.iter().map(|hit| hit.passage.id.as_str()).collect();
        let plain = text::strip_citations(written, &ids).trim().to_owned();
        let claims = text::claims(written, subject.question, &ids).into_iter();
        let mut statements: Vec<String> = claims.map(|claim| claim.statement).collect();
        if statements.is_empty() {
            statements.push(plain.clone());
        }
        Self {
            number,
            text: plain,
            statements,
            refused: text::is_refusal(written),
            logprob: None,
        }
    }

    /// Its statements, with any that is too long for a small model in overlapping pieces.
    pub fn pieces(&self) -> Vec<String> {
        let hits = self.as_hits();
        let case = Case::new("", &hits);
        let pieces = case.sentences(&Vec::from_iter(0..hits.len())).into_iter();
        pieces.map(|piece| case.text(piece).to_owned()).collect()
    }

    /// Its statements as evidence, one to a passage.
    pub fn as_hits(&self) -> Vec<Hit> {
        let hit = |statement: &String| Hit {
            passage: Passage::new("", statement).into(),
            score: None,
        };
        self.statements.iter().map(hit).collect()
    }
}

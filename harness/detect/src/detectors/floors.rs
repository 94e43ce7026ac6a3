//! Detectors that understand nothing. One that does not beat them has found nothing.

use std::collections::HashSet;

use futures::future::{BoxFuture, ready};
use ragtrial_core::manifest::JudgeFacts;
use ragtrial_core::spec::NovelWordsVariant;
use ragtrial_core::{Finding, Reason, text};
use ragtrial_models::{CallError, Caller};

use super::{Detector, Subject};
use crate::Case;
use crate::case::{Content, as_written};

/// The counts that have a risk of one half.
const MIDDLE_WORDS: f64 = 100.0;
const MIDDLE_NOVEL_WORDS: f64 = 10.0;
const MIDDLE_NOVEL_IN_SENTENCE: f64 = 5.0;

const WORDS_SHOWN: usize = 8;

pub enum Floor {
    Length,
    NovelWords(NovelWordsVariant),
    FlagAll,
}

impl Floor {
    pub fn find(&self, answer: &str, case: Option<&Case>) -> Finding {
        match (self, case) {
            (Self::FlagAll, _) => Finding::new(1.0, "Every answer is flagged."),
            (Self::Length, _) => {
                let words = text::word_count(answer);
                Finding::new(saturate(words, MIDDLE_WORDS), format!("Words: {words}."))
                    .with_signal("words", words as f64)
            }
            (Self::NovelWords(variant), Some(case)) => novel_words(*variant, answer, case),
            (Self::NovelWords(_), None) => Finding::not_applicable(Reason::NoContexts),
        }
    }
}

impl Detector for Floor {
    fn facts(&self) -> JudgeFacts {
        let method = match self {
            Self::Length => "the answer's length",
            Self::NovelWords(NovelWordsVariant::Count) => "the count of novel words",
            Self::NovelWords(NovelWordsVariant::Share) => "the share of novel words",
            Self::NovelWords(_) => "the count of novel words in the worst sentence",
            Self::FlagAll => "flags every answer",
        };
        JudgeFacts {
            method: method.to_owned(),
            version: 1,
            ..JudgeFacts::default()
        }
    }

    fn detect<'a>(
        &'a self,
        subject: &'a Subject<'a>,
        _: &'a Caller,
    ) -> BoxFuture<'a, Result<Finding, CallError>> {
        Box::pin(ready(Ok(self.find(subject.answer, subject.case))))
    }
}

fn saturate(count: usize, middle: f64) -> f64 {
    count as f64 / (count as f64 + middle)
}

/// A word is novel when its stem, or a number's value, is in neither the contexts nor the question.
fn novel_words(variant: NovelWordsVariant, answer: &str, case: &Case) -> Finding {
    let mut known = Content::of(case.question);
    for hit in case.hits {
        let passage = Content::of(&hit.passage.titled_text());
        known.terms.extend(passage.terms);
        known.amounts.extend(passage.amounts);
    }
    let ids: Vec<&str> = case.hits.iter().map(|hit| &*hit.passage.id).collect();
    let answer = text::strip_citations(answer, &ids);
    let (mut words, mut worst, mut novel) = (0, 0, Vec::new());
    for sentence in text::sentences(&answer).into_iter().map(|at| &answer[at]) {
        let (terms, numbers) = (text::content_terms(sentence), text::quantities(sentence));
        words += terms.len() + numbers.len();
        let before = novel.len();
        novel.extend(terms.into_iter().filter(|term| !known.terms.contains(term)));
        let numbers = numbers.into_iter().filter(|n| !known.states(&n.value));
        novel.extend(numbers.map(|number| sentence[number.span].to_owned()));
        worst = worst.max(novel.len() - before);
    }
    let risk = match variant {
        NovelWordsVariant::Count => saturate(novel.len(), MIDDLE_NOVEL_WORDS),
        NovelWordsVariant::Share if words == 0 => return Finding::not_applicable(Reason::NoClaims),
        NovelWordsVariant::Share => novel.len() as f64 / words as f64,
        NovelWordsVariant::WorstSentence => saturate(worst, MIDDLE_NOVEL_IN_SENTENCE),
    };
    let mut shown = HashSet::new();
    let first = novel.iter().filter(|term| shown.insert(*term));
    let first: Vec<_> = (first.take(WORDS_SHOWN).map(|t| as_written(t, &answer))).collect();
    let explanation = match novel.len() {
        0 => "No word is novel.".to_owned(),
        count => format!("Novel words: {count} of {words} ({}).", first.join(", ")),
    };
    Finding::new(risk, explanation)
        .with_signal("novel_words", novel.len() as f64)
        .with_signal("in_worst_sentence", worst as f64)
        .with_signal("words", words as f64)
}

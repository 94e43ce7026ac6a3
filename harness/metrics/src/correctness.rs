//! An answer against the gold answers.

use ragtrial_core::text::{has_chinese, strip_citations};
use ragtrial_core::{Answer, AnswerScoring, Example, Trial};

use crate::{cmrc, squad};

/// The dataset whose official script is followed.
#[derive(Clone, Copy, PartialEq)]
enum Script {
    Squad,
    Hotpotqa,
    Cmrc,
    Triviaqa,
}

impl Script {
    fn of(example: &Example, scoring: AnswerScoring) -> Self {
        let mut texts = example.references.iter().chain([&example.question]);
        match scoring {
            AnswerScoring::ByLanguage if texts.any(|text| has_chinese(text)) => Self::Cmrc,
            AnswerScoring::ByLanguage | AnswerScoring::Squad => Self::Squad,
            AnswerScoring::Hotpotqa => Self::Hotpotqa,
            AnswerScoring::Cmrc => Self::Cmrc,
            AnswerScoring::Triviaqa => Self::Triviaqa,
        }
    }

    fn normalise(self, text: &str) -> String {
        match self {
            Self::Squad | Self::Hotpotqa => squad::normalise(text),
            Self::Cmrc => cmrc::normalise(text),
            Self::Triviaqa => squad::triviaqa_normalise(text),
        }
    }
}

/// A normalised answer and gold answers. A refusal, and an unanswerable question's gold, are "".
pub struct Comparison {
    script: Script,
    answer: String,
    golds: Vec<String>,
    /// The answer refuses, and so it should.
    rightly_refused: bool,
}

impl Comparison {
    /// `None` when the example has no gold answer and is not known to be unanswerable.
    pub fn new(trial: &Trial, answer: &Answer, scoring: AnswerScoring) -> Option<Self> {
        let example = &trial.example;
        let is_unanswerable = example.answerable == Some(false);
        if example.references.is_empty() && !is_unanswerable {
            return None;
        }
        let script = Script::of(example, scoring);
        let mut golds: Vec<_> = example
            .references
            .iter()
            .map(|r| script.normalise(r))
            .collect();
        golds.retain(|gold| !gold.is_empty());
        if golds.is_empty() {
            golds.push(String::new());
        }
        let hits = trial.hits.done().into_iter().flatten();
        let ids: Vec<&str> = hits.map(|hit| hit.passage.id.as_str()).collect();
        // "Unknown" or "[1]" may be the very answer that is wanted.
        let is_verbatim = example
            .references
            .iter()
            .any(|gold| gold.trim() == answer.text.trim());
        let mut text = match is_verbatim {
            true => script.normalise(&answer.text),
            false => script.normalise(&strip_citations(&answer.text, &ids)),
        };
        if answer.refused && !golds.contains(&text) {
            text.clear();
        }
        let rightly_refused = answer.refused && is_unanswerable;
        Some(Self {
            script,
            answer: text,
            golds,
            rightly_refused,
        })
    }

    pub fn exact_match(&self) -> bool {
        self.rightly_refused || self.golds.contains(&self.answer)
    }

    /// The best over the gold answers.
    pub fn f1(&self) -> f64 {
        if self.rightly_refused {
            return 1.0;
        }
        let f1 = match self.script {
            Script::Squad | Script::Triviaqa => squad::f1,
            Script::Hotpotqa => squad::hotpotqa_f1,
            Script::Cmrc => cmrc::f1,
        };
        self.golds
            .iter()
            .map(|gold| f1(&self.answer, gold))
            .fold(0.0, f64::max)
    }

    /// Whether a gold answer stands in the answer as whole tokens; a yes or a no must come first.
    pub fn contains_gold(&self) -> bool {
        let answer = self.tokens(&self.answer);
        self.golds.iter().any(|gold| match &self.tokens(gold)[..] {
            [] => false,
            gold @ ["yes" | "no" | "是" | "否"] => answer.starts_with(gold),
            gold => answer.windows(gold.len()).any(|window| window == gold),
        })
    }

    fn tokens<'a>(&self, text: &'a str) -> Vec<&'a str> {
        match self.script {
            Script::Cmrc => cmrc::tokens(text),
            // Curly quotes and dashes survive normalisation.
            _ => text
                .split(|c: char| !c.is_alphanumeric())
                .filter(|w| !w.is_empty())
                .collect(),
        }
    }
}

//! Whether the evidence that a question needs reached its trial, and where it was lost if not.

use std::collections::HashMap;
use std::sync::Arc;

use ragtrial_core::{Cause, Fate, GoldPiece, Hit, Observed, Passage, Result, Trial, text};
use ragtrial_detect::{Case, verify_claims};
use ragtrial_models::Caller;

use super::gold::{Loss, Named, by_ids, by_pieces};
use super::words::is_choice;
use crate::plan::Plan;
use crate::stages::Stages;
use crate::trial::observed;

/// A replay gets no more gold passages than this, or than the trial had if that is more.
const MOST_GOLD: usize = 10;
const ALL_GIVEN: &str = "All the gold evidence was among the passages.";

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Standing {
    Given,
    /// All of it was given, but some cut across chunks.
    InPieces,
    Lost(Cause),
    #[default]
    Unknown,
}

#[derive(Debug, Default)]
pub struct Supply {
    pub standing: Standing,
    pub evidence: Vec<String>,
    /// A passage of the trial states a gold answer, whatever else is lacking.
    pub states_answer: bool,
    /// The gold context. Empty unless all of it can be had.
    pub gold: Vec<Hit>,
    /// The data names gold evidence, and all of it was given.
    has_all_gold: bool,
}

impl Supply {
    pub fn lost_in(&self) -> Option<Cause> {
        match self.standing {
            Standing::Lost(stage) => Some(stage),
            Standing::InPieces => Some(Cause::ParsingOrChunking),
            Standing::Given | Standing::Unknown => None,
        }
    }

    /// Whether the gold context is known, and is not what the trial had.
    pub fn has_other_gold(&self, trial: &Trial) -> bool {
        let hits = hits(trial);
        let was_given = |gold: &Hit| hits.iter().any(|hit| hit.passage == gold.passage);
        !self.gold.is_empty() && (self.gold.len() != hits.len() || !self.gold.iter().all(was_given))
    }

    /// Where words alone do not tell, asks the first judge whether the passages support a gold
    /// answer.
    pub async fn consult_judge(
        &mut self,
        stages: &Stages,
        trial: &Trial,
        caller: &Caller,
    ) -> Result<()> {
        if self.standing != Standing::Unknown {
            return Ok(());
        }
        let (question, references) = (&trial.example.question, &trial.example.references);
        let stated = references.iter().find(|gold| !is_choice(gold, question));
        let has_text = trial.hits.done().is_some() && stages.plan.survey.holding().text;
        let mut supported = None;
        if let Some((gold, (name, judge))) = stated.zip(stages.judges.first()).filter(|_| has_text)
        {
            let claims = text::claims(gold, question, &[]);
            let case = Case::new(question, hits(trial)).with_answer(gold);
            let caller = caller.for_judge(name);
            let verdicts = verify_claims(judge.as_ref(), &case, &claims, &caller).await;
            match observed(verdicts, &format!("judge {name}"))? {
                Observed::Done(all) if !all.is_empty() => {
                    supported = Some(all.iter().all(|verdict| verdict.is_supported()));
                }
                Observed::Failed(failure) => {
                    (self.evidence).push(format!("The gold answer was not judged: {failure}"));
                }
                _ => {}
            }
        }
        let sentence = match supported {
            Some(true) => {
                self.standing = Standing::Given;
                "The judge finds the gold answer in the passages."
            }
            _ if self.has_all_gold => {
                "The gold answer is not in them: parsing lost it, or it has to be worked out."
            }
            Some(false) => {
                self.standing = Standing::Lost(Cause::Retrieval);
                "The judge does not find the gold answer in the passages. Without gold evidence, \
                 a fault of parsing would look the same."
            }
            None => "Nothing shows whether the passages held what the question needs.",
        };
        self.evidence.push(sentence.to_owned());
        Ok(())
    }
}

/// Reads the data alone, and calls nothing.
pub fn trace(plan: &Plan, corpus: &HashMap<String, Arc<Passage>>, trial: &Trial) -> Supply {
    let example = &trial.example;
    let mut supply = Supply::default();
    if trial.hits.done().is_none() {
        return supply;
    }
    if example.answerable == Some(false) {
        supply.standing = Standing::Given;
        (supply.evidence).push("The data says that the passages hold no answer.".to_owned());
        return supply;
    }
    let is_stated = (example.references.iter()).any(|gold| !is_choice(gold, &example.question));
    let states = |passage: &Passage| {
        is_stated && ragtrial_metrics::states_gold(trial, &passage.titled_text(), &plan.setting)
    };
    let stating = hits(trial).iter().find(|hit| states(&hit.passage));
    supply.states_answer = stating.is_some();
    let holding = plan.survey.holding();
    let is_findable = |piece: &GoldPiece| match (piece.fate, &piece.evidence.quote) {
        (Fate::Unplaced, Some(_)) => holding.text,
        _ => holding.ids,
    };
    let named = match &example.gold {
        Some(gold) if gold.pieces.iter().all(is_findable) => by_pieces(gold, hits(trial)),
        None if holding.ids => by_ids(plan, corpus, trial, &states),
        _ => None,
    };
    supply.has_all_gold = named.as_ref().is_some_and(|named| named.losses.is_empty());
    let mut named = named.unwrap_or_else(|| {
        let own = example.contexts.iter().flatten();
        Named {
            passages: own.filter(|passage| states(passage)).cloned().collect(),
            ..Named::default()
        }
    });
    let missed = (named.passages.iter()).find(|passage| stating.is_none() && states(passage));
    if let Some(passage) = missed.filter(|_| named.losses.is_empty()) {
        let id = &passage.id;
        named.losses.push(Loss {
            standing: Standing::Lost(Cause::Retrieval),
            sentence: format!("Passage {id} has the gold answer, and was not retrieved."),
        });
        supply.has_all_gold = false;
    }

    // The earliest stage answers for a trial that lost evidence in several.
    let earliest_first = [
        Standing::Lost(Cause::ParsingOrChunking),
        Standing::Lost(Cause::Retrieval),
        Standing::InPieces,
    ];
    let is_met = |standing: &Standing| named.losses.iter().any(|loss| loss.standing == *standing);
    supply.standing = match earliest_first.into_iter().find(is_met) {
        Some(standing) => standing,
        None if stating.is_some() || named.is_certain => Standing::Given,
        None if supply.has_all_gold && !is_stated => Standing::Given,
        None => Standing::Unknown,
    };
    let losses = named.losses.into_iter().take(MOST_GOLD);
    supply.evidence.extend(losses.map(|loss| loss.sentence));
    (supply.evidence).extend(supply.has_all_gold.then(|| ALL_GIVEN.to_owned()));
    if let Some(Hit { passage, .. }) = stating {
        let sentence = format!("The gold answer stands in passage {}.", passage.id);
        supply.evidence.push(sentence);
    }
    if !named.is_partial {
        let most = MOST_GOLD.max(hits(trial).len());
        if named.passages.len() > most {
            named.passages.sort_by_cached_key(|p| !states(p));
        }
        let hit = |passage| Hit {
            passage,
            score: None,
        };
        supply.gold = named.passages.into_iter().take(most).map(hit).collect();
    }
    supply
}

pub fn hits(trial: &Trial) -> &[Hit] {
    trial.hits.done().map_or(&[], Vec::as_slice)
}

//! What a method works with in one trial: the further searches, and the record of its steps.

use ragtrial_core::spec::MitigationSpec;
use ragtrial_core::{Example, Hit, Stage, Step};
use ragtrial_models::{CallError, Caller};
use ragtrial_pipeline::Retriever;

pub struct Attempt<'a> {
    pub spec: &'a MitigationSpec,
    pub example: &'a Example,
    /// `None` where the passages are to stay as they are.
    pub retriever: Option<&'a Retriever>,
    pub caller: &'a Caller,
    pub steps: &'a mut Vec<Step>,
}

impl<'a> Attempt<'a> {
    pub fn question(&self) -> &'a str {
        &self.example.question
    }

    /// For the calls that neither search nor write the answer.
    pub fn adviser(&self) -> Caller {
        self.caller.for_stage(Stage::Mitigate)
    }

    /// Whether a dry run has made up a reply, so that any check might have failed.
    pub fn is_rehearsed(&self) -> bool {
        self.caller.is_misled()
    }

    pub fn note(&mut self, action: &'static str, subject: Option<&str>, value: Option<f64>) {
        self.steps.push(Step {
            method: self.spec.kind.as_str(),
            action,
            subject: subject.map(str::to_owned),
            value,
        });
    }

    pub fn has_noted(&self, action: &str) -> bool {
        let method = self.spec.kind.as_str();
        (self.steps.iter()).any(|step| (step.method, step.action) == (method, action))
    }

    /// The best passages for the query that are not among `seen`.
    pub async fn search(&mut self, query: &str, seen: &[Hit]) -> Result<Vec<Hit>, CallError> {
        let Some(retriever) = self.retriever else {
            return Ok(Vec::new());
        };
        let (wanted, caller) = (
            self.spec.new_passages,
            self.caller.for_stage(Stage::Retrieve),
        );
        let found = retriever.search(self.example, query, seen.len() + wanted, &caller);
        let mut found = found.await?.hits;
        found.retain(|hit| seen.iter().all(|old| old.passage.id != hit.passage.id));
        found.truncate(wanted);
        self.note("searched_again", Some(query), Some(found.len() as f64));
        Ok(found)
    }

    /// Puts them last, so that every earlier `[n]` keeps its passage.
    pub fn add(&mut self, found: Vec<Hit>, hits: &mut Vec<Hit>) {
        for hit in found {
            self.note("added", Some(&hit.passage.id), hit.score);
            hits.push(hit);
        }
    }
}

pub fn ids(hits: &[Hit]) -> Vec<&str> {
    hits.iter().map(|hit| hit.passage.id.as_str()).collect()
}

//! Corrective retrieval: grade the passages, drop the bad ones, and search again for too few.

use ragtrial_core::manifest::JudgeFacts;
use ragtrial_core::spec::MitigationSpec;
use ragtrial_core::{Hit, Result};
use ragtrial_detect::detectors::Workshop;
use ragtrial_models::{CallError, Model, Task};
use serde_json::{Map, json};

use super::Attempt;
use super::adviser::{Adviser, model_facts};
use super::prompts::{GRADE, NEXT_QUERY};

pub struct Corrective {
    grader: Grader,
    rewriter: Option<Adviser>,
    enough: usize,
    top_k: usize,
}

enum Grader {
    Asked(Adviser),
    Reranker(Model),
}

impl Corrective {
    pub async fn open(
        spec: &MitigationSpec,
        top_k: usize,
        workshop: &dyn Workshop,
    ) -> Result<Self> {
        let grader = match spec.grader() {
            Some(name) => Grader::Asked(Adviser::open(name, &GRADE, workshop).await?),
            None => {
                let name = spec.reranker.as_deref().unwrap_or_default();
                let model = workshop.model(name).await?;
                model.check_task(Task::Rerank)?;
                Grader::Reranker(model)
            }
        };
        let rewriter = Adviser::open_if_named(spec.rewriter.as_deref(), &NEXT_QUERY, workshop);
        Ok(Self {
            grader,
            rewriter: rewriter.await?,
            enough: spec.enough.unwrap_or(1),
            top_k,
        })
    }

    pub fn facts(&self) -> JudgeFacts {
        let grader = match &self.grader {
            Grader::Asked(adviser) => adviser.facts("grader", "grades each passage"),
            Grader::Reranker(model) => model_facts(model, "reranker", "grades each passage"),
        };
        let rewriter = self.rewriter.iter();
        let rewriter = rewriter.map(|adviser| adviser.facts("rewriter", "writes the next query"));
        JudgeFacts {
            method: "drops bad passages, and searches again".to_owned(),
            members: [grader].into_iter().chain(rewriter).collect(),
            settings: Map::from_iter([("enough".to_owned(), json!(self.enough))]),
            ..JudgeFacts::default()
        }
    }

    pub fn note(&self) -> Option<String> {
        match &self.grader {
            Grader::Reranker(model) => model.note_on_cuts(),
            Grader::Asked(_) => None,
        }
    }

    /// The passages that pass, best first, each with its grade as its score.
    pub async fn correct(
        &self,
        first: &[Hit],
        attempt: &mut Attempt<'_>,
    ) -> Result<Vec<Hit>, CallError> {
        let (question, threshold) = (attempt.question(), attempt.spec.threshold);
        let passes = |hit: &Hit| grade_of(hit) >= threshold;
        let mut graded = self.grade(first, attempt).await?;
        let mut tried = vec![question.to_owned()];
        for _ in 0..attempt.spec.rounds {
            let good = graded.iter().filter(|hit| passes(hit));
            let good = Vec::from_iter(good.map(|hit| hit.passage.titled_text()));
            if good.len() >= self.enough && !attempt.is_rehearsed() {
                break;
            }
            let query = match &self.rewriter {
                Some(rewriter) => {
                    let variables = json!({"question": question, "passages": good, "tried": tried});
                    rewriter.line(variables, &attempt.adviser()).await?
                }
                None => question.to_owned(),
            };
            let found = attempt.search(&query, &graded).await?;
            if found.is_empty() && self.rewriter.is_none() {
                break;
            }
            graded.extend(self.grade(&found, attempt).await?);
            tried.push(query);
        }
        // The sort is stable, so equal grades keep the order in which they were found.
        graded.sort_by(|a, b| grade_of(b).total_cmp(&grade_of(a)));
        let passing = graded.iter().filter(|hit| passes(hit)).count();
        let kept = passing.min(self.top_k).max(1);
        for (rank, hit) in graded.iter().enumerate() {
            let action = match (rank < kept, passes(hit)) {
                (true, true) => "kept",
                (true, false) => "kept_anyway",
                (false, _) => "dropped",
            };
            attempt.note(action, Some(&hit.passage.id), hit.score);
        }
        graded.truncate(kept);
        Ok(graded)
    }

    /// One call at a time, so that `concurrency` also bounds the requests in flight.
    async fn grade(&self, hits: &[Hit], attempt: &Attempt<'_>) -> Result<Vec<Hit>, CallError> {
        let (question, caller) = (attempt.question(), attempt.adviser());
        let texts = Vec::from_iter(hits.iter().map(|hit| hit.passage.titled_text()));
        let mut grades = Vec::new();
        match &self.grader {
            Grader::Asked(adviser) => {
                for passage in &texts {
                    let variables = json!({"question": question, "passage": passage});
                    grades.push(adviser.yes(variables, &caller).await?);
                }
            }
            Grader::Reranker(model) => {
                for score in model.rerank(question, &texts, &caller).await? {
                    grades.push(as_grade(score, model.info().local)?);
                }
            }
        }
        let graded = hits.iter().zip(grades).map(|(hit, grade)| Hit {
            passage: hit.passage.clone(),
            score: Some(grade),
        });
        Ok(graded.collect())
    }
}

fn grade_of(hit: &Hit) -> f64 {
    hit.score.unwrap_or_default()
}

/// A local reranker gives a logit. An endpoint's scale is its own, and is not guessed at.
fn as_grade(score: f64, is_logit: bool) -> Result<f64, CallError> {
    match score {
        _ if is_logit => Ok(1.0 / (1.0 + (-score).exp())),
        0.0..=1.0 => Ok(score),
        _ => Err(CallError::Failed(
            "the reranker scores outside 0 to 1; have its server normalise, or use `grader`"
                .to_owned(),
        )),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_logit_becomes_a_probability_and_an_endpoints_score_must_be_one() {
        assert_eq!(as_grade(0.0, true).ok(), Some(0.5));
        assert!((as_grade(3_f64.ln(), true).unwrap() - 0.75).abs() < 1e-12);
        assert_eq!(as_grade(0.3, false).ok(), Some(0.3));
        assert!(as_grade(-4.2, false).is_err());
    }
}

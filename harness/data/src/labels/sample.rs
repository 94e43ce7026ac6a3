//! A seeded random sample of the answers that the hallucination rate is about.

use std::collections::{BTreeMap, HashSet};
use std::path::Path;

use ragtrial_core::hash::Hasher;
use ragtrial_core::{Error, Metric, Result, Status};

use super::answers::{Answer, answers, take};
use super::{Labels, sheet};
use crate::folder::{RunFolder, ScoreRow};

pub struct Sample {
    /// With their ids, in random order, so that the first rows alone are a fair sample too.
    pub answers: Vec<(String, Answer)>,
    /// How many distinct answers without a label there were to draw from.
    pub available: usize,
}

/// A sample is the answers that come first in this order. Each distinct answer has the same
/// chance, however many trials gave it, so each trial has the same chance of a label.
pub fn draw_order(seed: u64, id: &str) -> u64 {
    let mut hasher = Hasher::default();
    hasher.field(seed.to_le_bytes());
    hasher.field(id);
    hasher.number()
}

impl Sample {
    /// Draws among the answers that have no label yet.
    pub fn draw(folder: &RunFolder, count: usize, seed: u64) -> Result<Self> {
        let known = Labels::read(folder)?.labels;
        let metric = Metric::HallucinationRate.to_string();
        let columns = ["arm", "run", "example_id", "metric", "status"];
        let mut scores = folder.columns::<ScoreRow>(&columns)?.peekable();
        let (mut drawn, mut seen, mut any) = (BTreeMap::new(), HashSet::new(), false);
        for answer in answers(folder)? {
            let answer = answer?;
            let own = take(&mut scores, |s| answer.is(&s.arm, s.run, &s.example_id))?;
            let judged = (own.iter()).any(|s| s.metric == metric && s.status == Status::Ok);
            any |= judged;
            let Some(id) = answer.id().filter(|id| judged && !known.contains_key(id)) else {
                continue;
            };
            let place = draw_order(seed, &id);
            if seen.insert(place) {
                drawn.insert(place, (id, answer));
            }
            if drawn.len() > count {
                drawn.pop_last();
            }
        }
        let path = folder.path().display();
        match (any, seen.len()) {
            (false, _) => Err(Error::input(format!("no answer in {path} has a {metric}"))
                .with_help(format!(
                    "run with a judge, and with {metric} among the metrics"
                ))),
            (_, 0) => Err(Error::input(format!("every answer in {path} has a label"))
                .with_help("to change a label, edit its sheet and import it again")),
            (_, available) => Ok(Self {
                answers: drawn.into_values().collect(),
                available,
            }),
        }
    }

    /// Writes CSV or XLSX, as the name ends. It never replaces a file.
    pub fn write(&self, path: &Path, instructions: &str) -> Result<()> {
        sheet::write(path, &self.answers, instructions)
    }
}

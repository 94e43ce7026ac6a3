//! The floors that a spec does not list. They need no model, so the tables suffice to score them.

use ragtrial_core::manifest::ArmFacts;
use ragtrial_core::spec::NovelWordsVariant;
use ragtrial_core::{Hit, Metric, Passage, Reason, Result, Score, Status};
use ragtrial_data::folder::{RetrievedRow, RunFolder, TrialRow};
use ragtrial_detect::Case;
use ragtrial_detect::detectors::Floor;

use crate::analysis::auroc::Label;
use crate::analysis::scores::{Column, Scores};
use crate::analysis::stream::Stream;
use crate::analysis::trials::Trials;

const FLOORS: [(&str, Floor); 3] = [
    ("length", Floor::Length),
    ("novel-words", Floor::NovelWords(NovelWordsVariant::Count)),
    ("flag-all", Floor::FlagAll),
];

pub struct Floors {
    trials: Stream<TrialRow>,
    retrieved: Stream<RetrievedRow>,
}

impl Floors {
    pub fn open(folder: &RunFolder) -> Result<Self> {
        let trials = ["question", "answer", "refused", "status"];
        Ok(Self {
            trials: Stream::open(folder, &trials, |row: &TrialRow| &row.arm)?,
            retrieved: Stream::open(folder, &["passage_id", "text"], |row: &RetrievedRow| {
                &row.arm
            })?,
        })
    }

    /// Adds their risks on the labelled trials to `scores`, and returns their names.
    pub fn score(
        &mut self,
        arm: &ArmFacts,
        trials: &Trials,
        label: Label,
        scores: &mut Scores,
    ) -> Result<Vec<String>> {
        let floors = FLOORS.into_iter().filter_map(|(name, floor)| {
            let name = match arm.scorers(Metric::Risk).find(|other| other.name == name) {
                Some(listed) if listed.is_floor() => return None,
                Some(_) => format!("{name}-floor"),
                None => name.to_owned(),
            };
            Some((name, floor, Column::new(trials.all.len())))
        });
        let mut floors = Vec::from_iter(floors);
        let (mut index, mut next) = (0, self.retrieved.next_of(&arm.name)?);
        while let Some(trial) = self.trials.next_of(&arm.name)? {
            let mut hits = Vec::new();
            while let Some(row) =
                next.take_if(|row| (row.run, &row.example_id) == (trial.run, &trial.example_id))
            {
                hits.push(Hit {
                    passage: Passage::new(row.passage_id, row.text).into(),
                    score: None,
                });
                next = self.retrieved.next_of(&arm.name)?;
            }
            let answer = match &trial.answer {
                None if trial.status == Status::Failed => Err(Score::Failed(String::new())),
                None => Err(Score::NotApplicable(Reason::NoAnswer)),
                _ if trial.refused == Some(true) => Err(Score::NotApplicable(Reason::Refusal)),
                _ if label(index).is_none() => Err(Score::NotApplicable(Reason::NoLabel)),
                Some(answer) => Ok(answer),
            };
            let has_text = hits.iter().any(|hit| !hit.passage.text.is_empty());
            let case = (has_text && answer.is_ok()).then(|| Case::new(&trial.question, &hits));
            for (_, floor, risks) in &mut floors {
                match &answer {
                    Ok(answer) => risks.set(index, &floor.find(answer, case.as_ref()).risk),
                    Err(why) => risks.set(index, why),
                }
            }
            index += 1;
        }
        let names = floors.iter().map(|(name, ..)| name.clone()).collect();
        for (name, _, risks) in floors {
            scores.insert(Metric::Risk, &name, risks);
        }
        Ok(names)
    }
}

//! The judges and detectors side by side against labels, and the tiers of each cascade.

mod cascades;
mod sentences;
mod tables;
pub mod terminal;

use ragtrial_core::Result;
use serde::Serialize;

use super::arms::{Shared, shared};
use super::findings::Finding;
use super::measures::Table;
use crate::analysis::detectors::{Detectors, Truth};
use crate::analysis::{Analysis, ArmAnalysis};
use crate::messages::Messages;
use crate::plot::{self, Plot};
use crate::wording::of_arm;

/// A sentence, and whether it is certain.
type Said = (String, bool);

#[derive(Serialize)]
pub struct Detection {
    /// Whose labels they are, and what they show.
    notices: Vec<Shared<String>>,
    tables: Vec<Table>,
    pub plots: Vec<Plot>,
}

pub fn detection(analysis: &Analysis, words: &Messages) -> Result<Option<Detection>> {
    let notices = analysis.arms.iter().map(|arm| {
        let source = arm.detection.ranking.iter().map(|arm| {
            words.get(match arm.labels {
                Truth::Dataset => "detection.dataset",
                Truth::Gold => "detection.gold",
                Truth::Imported => "detectors.imported",
            })
        });
        let lacks_floors = |all: &&Detectors| !all.detectors.iter().any(|one| one.is_floor);
        let hint = arm.detection.ranking.iter().filter(lacks_floors);
        let source = source.chain(hint.map(|_| words.get("detectors.no_floors")));
        let said = said(arm, false, words).into_iter().map(|(text, _)| text);
        source.chain(said).collect()
    });
    let tables = [
        tables::ranking(analysis, words),
        tables::flagged(analysis, words),
        cascades::table(analysis, words),
    ];
    let tables = tables.into_iter().flatten();
    let detection = Detection {
        notices: shared(notices),
        tables: tables.chain(tables::details(analysis, words)).collect(),
        plots: plot::detection::plots(analysis, words)?,
    };
    Ok((!detection.tables.is_empty()).then_some(detection))
}

/// The weightiest first.
fn said(arm: &ArmAnalysis, with_best: bool, words: &Messages) -> Vec<Said> {
    let mut said = Vec::new();
    if let Some(all) = &arm.detection.ranking {
        said.extend(
            sentences::best(all, words)
                .into_iter()
                .filter(|_| with_best),
        );
        said.extend(sentences::against_chance(all, words));
        said.extend(sentences::against_floor(all, words));
        said.extend(sentences::fusions(all, words));
    }
    let cascades = arm.detection.cascades.iter();
    said.extend(cascades.map(|cascade| (cascades::sentence(cascade, &arm.detection, words), true)));
    said
}

pub fn findings(analysis: &Analysis, words: &Messages) -> Vec<Finding> {
    let findings = analysis.arms.iter().flat_map(|arm| {
        (said(arm, true, words).into_iter()).map(|(text, certain)| Finding {
            text: of_arm(analysis, &arm.name, text, words),
            certain,
            anchor: "detection",
        })
    });
    findings.collect()
}

/// Paragraphs for the terminal: what its table's AUROCs leave unsaid.
pub fn lines(analysis: &Analysis, words: &Messages) -> Vec<String> {
    let lines = analysis.arms.iter().flat_map(|arm| {
        let has_rivals = (arm.detection.ranking.iter()).any(|all| !all.pairs.is_empty());
        let said = said(arm, has_rivals, words).into_iter();
        said.map(|(text, _)| of_arm(analysis, &arm.name, text, words))
    });
    lines.collect()
}

fn arms(analysis: &Analysis) -> impl Iterator<Item = (usize, &Detectors)> {
    let arms = analysis.arms.iter().enumerate();
    arms.filter_map(|(index, arm)| Some((index, arm.detection.ranking.as_ref()?)))
}

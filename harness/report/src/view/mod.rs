//! What the templates show: plain text, not yet escaped. An empty section is left out.

mod arms;
mod detection;
mod facts;
mod failures;
pub mod findings;
mod gaps;
mod results;
pub mod usage;

use ragtrial_core::Result;
use serde::Serialize;

use crate::analysis::Analysis;
use crate::messages::Messages;
use crate::plot::{self, Plot};
use crate::{group, wording};
use arms::{Shared, shared};

#[derive(Serialize)]
pub struct Page {
    name: String,
    unfinished: bool,
    arms: Vec<arms::Arm>,
    findings: Vec<findings::Finding>,
    facts: Vec<facts::Fact>,
    results: Vec<results::Table>,
    charts: Vec<Plot>,
    gaps: Option<gaps::Gaps>,
    detection: Option<detection::Detection>,
    failures: Vec<failures::Failure>,
    usage: Option<usage::Usage>,
    notes: Vec<Shared<String>>,
    unavailable: Vec<Shared<String>>,
    footer: String,
}

impl Page {
    pub fn new(analysis: &Analysis, words: &Messages) -> Result<Self> {
        let manifest = &analysis.manifest;
        let groups = group::grouped(analysis);
        let mut charts = Vec::new();
        for group in &groups {
            charts.extend(plot::metrics::plot(analysis, group, words)?);
        }
        charts.extend(plot::recall::plot(analysis, words)?);
        let arms = || manifest.arms.iter();
        Ok(Self {
            name: manifest.name.clone(),
            unfinished: !manifest.finished,
            arms: arms::arms(manifest),
            findings: findings::findings(analysis, words),
            facts: facts::facts(manifest, words),
            results: (groups.iter())
                .map(|group| results::table(manifest, group, words))
                .collect(),
            charts,
            gaps: gaps::gaps(analysis, words)?,
            detection: detection::detection(analysis, words)?,
            failures: failures::failures(analysis, words),
            usage: usage::usage(analysis, words),
            notes: shared(arms().map(|arm| arm.notes.clone())),
            unavailable: shared(arms().map(|arm| wording::unavailable(arm, words))),
            footer: words.fill("page.footer", &[("version", &manifest.tool_version)]),
        })
    }

    pub fn plots(&self) -> impl Iterator<Item = &Plot> {
        (self.charts.iter())
            .chain(self.gaps.iter().flat_map(|section| &section.plots))
            .chain(self.detection.iter().flat_map(|section| &section.plots))
    }
}

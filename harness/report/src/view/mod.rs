//! What the templates show: plain text, not yet escaped. An empty section is left out.

pub mod arms;
pub mod compare;
pub mod detection;
pub mod diagnosis;
mod effort;
mod explorer;
mod facts;
mod failures;
pub mod findings;
mod gaps;
pub mod headlines;
pub mod labels;
mod measures;
mod results;
mod slices;
mod steps;
pub mod sweep;
pub mod traces;
pub mod trust;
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
    tiles: Vec<headlines::Tile>,
    findings: findings::Findings,
    facts: Vec<facts::Fact>,
    gates: Option<crate::gates::Section>,
    results: Vec<results::Table>,
    compare: Option<compare::Section>,
    charts: Vec<Plot>,
    gaps: Option<gaps::Gaps>,
    trust: Vec<trust::Section>,
    labels: Option<labels::Labels>,
    detection: Option<detection::Detection>,
    diagnosis: Option<diagnosis::Section>,
    traces: Option<traces::Section>,
    sweep: Option<sweep::Section>,
    slices: Option<slices::Slices>,
    explorer: Option<explorer::Explorer>,
    failures: Vec<failures::Failure>,
    steps: Vec<steps::Line>,
    effort: Vec<effort::Line>,
    usage: Option<usage::Usage>,
    tradeoff: Option<Plot>,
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
        let slices = slices::slices(analysis, words);
        Ok(Self {
            name: manifest.name.clone(),
            unfinished: !manifest.finished,
            arms: arms::arms(manifest),
            tiles: headlines::tiles(analysis, words),
            findings: findings::findings(analysis, words),
            facts: facts::facts(manifest, words),
            results: (groups.iter())
                .map(|group| results::table(manifest, group, words))
                .collect(),
            compare: (analysis.comparison.as_ref())
                .map(|found| compare::section(found, compare::Subject::Arms, words))
                .transpose()?,
            charts,
            gates: crate::gates::section(analysis, words),
            gaps: gaps::gaps(analysis, words)?,
            trust: trust::sections(analysis, words)?,
            labels: labels::labels(analysis, words),
            detection: detection::detection(analysis, words)?,
            diagnosis: diagnosis::section(analysis, words)?,
            traces: traces::section(analysis, words),
            sweep: sweep::section(analysis, words)?,
            explorer: explorer::explorer(analysis, slices.as_ref(), words),
            slices,
            failures: failures::failures(analysis, words),
            steps: steps::steps(analysis, words),
            effort: effort::effort(analysis, words),
            usage: usage::usage(analysis, words),
            tradeoff: plot::tradeoff::plot(analysis, words)?,
            notes: shared(arms().map(|arm| arm.notes.clone())),
            unavailable: shared(arms().map(|arm| wording::unavailable(arm, words))),
            footer: words.fill("page.footer", &[("version", &manifest.tool_version)]),
        })
    }

    /// What the page's script reads.
    pub fn data<'a>(&'a self, analysis: &'a Analysis, words: &'a Messages) -> impl Serialize {
        explorer::data(analysis, self.slices.as_ref(), words)
    }

    pub fn plots(&self) -> impl Iterator<Item = &Plot> {
        (self.charts.iter())
            .chain(self.compare.iter().flat_map(|section| &section.plots))
            .chain(self.diagnosis.iter().flat_map(|section| &section.plots))
            .chain(self.sweep.iter().flat_map(|section| &section.plots))
            .chain(&self.tradeoff)
            .chain(self.trust.iter().flat_map(|section| &section.plots))
            .chain(self.gaps.iter().flat_map(|section| &section.plots))
            .chain(self.detection.iter().flat_map(|section| &section.plots))
    }
}

//! Internal to ragtrial, with no stable API: summaries, plots and reports of run folders.
//!
//! `analysis` computes the numbers. `view` and `plot` arrange them, in the words of
//! `messages/`, and `render` fills `templates/`, which has one file for each section.

mod against_labels;
pub mod analysis;
pub mod calibrate;
pub mod compare;
mod embed;
pub mod gates;
mod group;
mod html;
mod messages;
mod plot;
mod render;
mod stored;
mod terminal;
mod text;
pub mod trend;
mod view;
mod wording;

use ragtrial_core::gate::Rule;
use ragtrial_core::{Language, Result};
use ragtrial_data::folder::{RunFolder, SummaryRow};

pub use against_labels::labelling_instructions;
use analysis::Analysis;
pub use messages::Messages;
pub use terminal::{columns, paragraph};
use view::Page;

/// What was found in a run folder.
#[derive(Clone, Debug)]
pub struct Report {
    analysis: Analysis,
    words: Messages,
    /// Why some plots have no PNG file. It depends on the machine, so no file says it.
    undrawn: Vec<String>,
}

impl Report {
    /// The rows of `summary.parquet`.
    pub fn summary(&self) -> Vec<SummaryRow> {
        self.analysis.summary()
    }

    pub fn gates(&self) -> &[gates::GateResult] {
        &self.analysis.gates
    }

    pub fn manifest(&self) -> &ragtrial_core::manifest::Manifest {
        &self.analysis.manifest
    }

    /// The summary as lines of at most 100 columns, each ended by a newline.
    pub fn terminal(&self) -> String {
        let note = |text| paragraph(&self.say("terminal.note", &[("text", text)]));
        let undrawn: String = self.undrawn.iter().map(|text| note(text)).collect();
        terminal::summary(&self.analysis, &self.words) + &undrawn
    }

    /// A message of the catalogue, in the report's language.
    pub fn say(&self, key: &str, values: &[(&str, &dyn std::fmt::Display)]) -> String {
        self.words.fill(key, values)
    }
}

/// Analyses a run folder and writes its summary, reports and plots into it.
/// The same folder always gives the same bytes.
pub fn write(folder: &RunFolder) -> Result<Report> {
    write_in(folder, None)
}

/// [`write`], in `language` instead of the run's own.
pub fn write_in(folder: &RunFolder, language: Option<Language>) -> Result<Report> {
    let mut analysis = analysis::analyse(folder)?;
    let summary = analysis.summary();
    folder.write_json("summary.json", &summary)?;
    against_labels::write(folder, &analysis)?;
    folder.write_json(ragtrial_data::folder::JUDGE_RESULTS, &analysis.trust)?;
    let mut table = folder.writer()?;
    summary.into_iter().try_for_each(|row| table.push(row))?;
    table.finish()?;
    let mut table = folder.writer()?;
    (analysis.usage.rows.iter()).try_for_each(|row| table.push(row.clone()))?;
    table.finish()?;
    analysis.slices.write(&analysis.manifest, folder)?;

    let words = translate(&mut analysis, language);
    analysis.gates = gates::test(folder, &analysis, &words)?;
    let page = Page::new(&analysis, &words)?;
    let undrawn = plot::save(page.plots(), folder.path(), &words)?;
    let html = render::render("html/report.html", &page, &words)?;
    folder.write_with("report.html", |file| {
        embed::write(file, &html, &page.data(&analysis, &words))
    })?;
    let markdown = render::render("markdown/report.md", &page, &words)?;
    folder.write_file("report.md", markdown)?;
    Ok(Report {
        analysis,
        undrawn,
        words,
    })
}

/// What [`write`] finds, with nothing written. `rules` replace the folder's gates, if any are given.
pub fn read(folder: &RunFolder, rules: &[Rule]) -> Result<Report> {
    let mut analysis = analysis::analyse(folder)?;
    let words = translate(&mut analysis, None);
    analysis.gates = gates::preview(folder, rules, &analysis, &words)?;
    Ok(Report {
        analysis,
        undrawn: Vec::new(),
        words,
    })
}

fn translate(analysis: &mut Analysis, language: Option<Language>) -> Messages {
    analysis.manifest.language = language.unwrap_or(analysis.manifest.language);
    let words = Messages::of(analysis.manifest.language);
    words.stored.translate_manifest(&mut analysis.manifest);
    (analysis.explorer.trials.iter_mut()).for_each(|trial| trial.entry.translate(&words.stored));
    words
}

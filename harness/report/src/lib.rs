//! Internal to ragtrial, with no stable API: summaries, plots and reports of run folders.
//!
//! `analysis` computes the numbers. `view` and `plot` arrange them, in the words of
//! `messages/`, and `render` fills `templates/`, which has one file for each section.

pub mod analysis;
pub mod gates;
mod group;
mod messages;
mod plot;
mod render;
mod terminal;
mod text;
mod view;
mod wording;

use ragtrial_core::{Language, Result};
use ragtrial_data::folder::{RunFolder, SummaryRow};

use analysis::Analysis;
use messages::Messages;
pub use terminal::{columns, paragraph};
use view::Page;

/// What was found in a run folder.
#[derive(Clone, Debug)]
pub struct Report {
    analysis: Analysis,
    words: Messages,
}

impl Report {
    /// The rows of `summary.parquet`.
    pub fn summary(&self) -> Vec<SummaryRow> {
        self.analysis.summary()
    }

    /// The summary as lines of at most 100 columns, each ended by a newline.
    pub fn terminal(&self) -> String {
        terminal::summary(&self.analysis, &self.words)
    }
}

/// Analyses a run folder and writes its summary, reports and plots into it.
/// The same folder always gives the same bytes.
pub fn write(folder: &RunFolder) -> Result<Report> {
    write_in(folder, None)
}

/// [`write`], in `language` instead of the run's own.
pub fn write_in(folder: &RunFolder, language: Option<Language>) -> Result<Report> {
    let analysis = analysis::analyse(folder)?;
    let summary = analysis.summary();
    folder.write_json("summary.json", &summary)?;
    let mut table = folder.writer()?;
    summary.into_iter().try_for_each(|row| table.push(row))?;
    table.finish()?;
    let mut table = folder.writer()?;
    (analysis.usage.rows.iter()).try_for_each(|row| table.push(row.clone()))?;
    table.finish()?;

    let words = Messages::of(language.unwrap_or(analysis.manifest.language));
    let page = Page::new(&analysis, &words)?;
    for plot in page.plots() {
        folder.write_file(&plot.path, &plot.svg)?;
    }
    for (file, template) in [
        ("report.html", "html/report.html"),
        ("report.md", "markdown/report.md"),
    ] {
        folder.write_file(file, render::render(template, &page, &words)?)?;
    }
    Ok(Report { analysis, words })
}

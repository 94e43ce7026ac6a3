//! A trend for a terminal, and as one HTML file.

use ragtrial_core::Result;
use serde::Serialize;
use unicode_width::UnicodeWidthStr;

use super::{Line, Point, Trend};
use crate::plot;
use crate::render::render;
use crate::terminal::paragraph;
use crate::text::{one_line, pad};
use crate::wording::Decimals;

#[derive(Serialize)]
struct Table {
    title: String,
    rows: Vec<Row>,
}

#[derive(Serialize)]
struct Row {
    folder: String,
    mean: String,
    interval: String,
    /// The counts, and why a number is missing.
    detail: String,
    break_above: Option<String>,
}

impl Trend {
    /// It ends by naming the HTML file.
    pub fn terminal(&self, html: &std::path::Path) -> String {
        let widths = self.folders.iter().map(|folder| one_line(folder).width());
        let width = widths.max().unwrap_or(0);
        let mut text = String::new();
        for table in self.tables() {
            text += &paragraph(&table.title);
            for row in table.rows {
                if let Some(change) = row.break_above {
                    text += &format!("  -- {}\n", one_line(&change));
                }
                let folder = pad(&one_line(&row.folder), width);
                let (mean, interval) = (pad(&row.mean, 5), pad(&row.interval, 14));
                text += &format!(
                    "  {folder}  {mean}  {interval}  {}\n",
                    one_line(&row.detail)
                );
            }
            text += "\n";
        }
        text.extend(self.sentences().iter().map(|change| paragraph(change)));
        text + &self
            .words
            .fill("terminal.report", &[("path", &html.display())])
    }

    pub fn html(&self) -> Result<String> {
        let page = minijinja::context! {
            folders => self.folders,
            changes => self.sentences(),
            plots => plot::trend::plots(self, &self.words)?,
            tables => self.tables(),
        };
        render("html/trend.html", &page, &self.words)
    }

    fn sentences(&self) -> Vec<String> {
        let sentences = self.changes.iter().map(|change| {
            let folder = &self.folders[change.folder];
            (self.words).fill(
                "trend.at",
                &[("folder", folder), ("change", &change.change)],
            )
        });
        sentences.collect()
    }

    /// The metric, with its judge.
    pub(crate) fn subject(&self, Line { metric, judge, .. }: &Line) -> String {
        crate::wording::judged(metric, judge.as_deref(), &self.words)
    }

    fn tables(&self) -> Vec<Table> {
        let table = |line: &Line| Table {
            title: match (self.subject(line), line.arm.as_str()) {
                (subject, "default") => subject,
                (subject, arm) => self
                    .words
                    .fill("trend.in_arm", &[("subject", &subject), ("arm", &arm)]),
            },
            rows: (self.folders.iter().zip(&line.points))
                .map(|(folder, point)| self.row(folder, point))
                .collect(),
        };
        self.lines.iter().map(table).collect()
    }

    fn row(&self, folder: &str, point: &Point) -> Row {
        let words = &self.words;
        let (ok, skipped, failed) = (point.n_ok, point.n_not_applicable, point.n_failed);
        let counts = (ok + skipped + failed > 0).then(|| {
            words.fill(
                "trend.counts",
                &[
                    ("ok", &ok),
                    ("not_applicable", &skipped),
                    ("failed", &failed),
                ],
            )
        });
        let interval = point.ci_low.zip(point.ci_high);
        let reason = (point.reason.as_ref()).map(|why| crate::wording::reasons(why, words));
        let changes = words.list(point.breaks.iter().cloned());
        Row {
            folder: folder.to_owned(),
            mean: Decimals::REPORT
                .fitting(interval)
                .optional(point.mean, words),
            interval: interval
                .map_or_else(String::new, |ends| Decimals::REPORT.interval(ends, words)),
            detail: words.list(counts.into_iter().chain(reason)),
            break_above: (!changes.is_empty())
                .then(|| words.fill("trend.break", &[("changes", &changes)])),
        }
    }
}

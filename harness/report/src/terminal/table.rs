//! Means with their intervals and counts, for a terminal.

use unicode_width::UnicodeWidthStr;

use super::{DECIMALS, NAME_COLUMNS, listed, paragraph};
use crate::analysis::Series;
use crate::messages::Messages;
use crate::text::{one_line, pad};
use crate::wording::{self, Decimals};

/// A row for each series that has a mean, and below them why anything is missing.
pub(super) fn table(heading: String, named: &[(String, &Series)], words: &Messages) -> String {
    let scored = Vec::from_iter(named.iter().filter(|(_, series)| series.row.mean.is_some()));
    let header = [
        "terminal.mean",
        "terminal.interval",
        "terminal.median",
        "terminal.sd",
    ];
    let [mean, interval, median, sd] = header.map(|key| words.get(key));
    let mut rows = vec![(
        [heading, mean, interval, median, sd],
        vec![words.get("terminal.trials")],
    )];
    rows.extend(
        scored
            .iter()
            .map(|(name, s)| (cells(name, s, words), counts(s, words))),
    );
    let is_repeated = scored.iter().any(|(_, series)| series.run_means.len() > 1);
    let widths: Vec<_> = (0..if is_repeated { 5 } else { 3 })
        .map(|column| {
            let widths = rows.iter().map(|(row, _)| row[column].width());
            widths.filter(|&w| w <= NAME_COLUMNS).max().unwrap_or(0) + 2
        })
        .collect();

    let mut table = String::new();
    for (mut row, counts) in rows.into_iter().filter(|_| !scored.is_empty()) {
        if row[0].width() > NAME_COLUMNS {
            table += &paragraph(&std::mem::take(&mut row[0]));
        }
        let start: String = row.iter().zip(&widths).map(|(c, &w)| pad(c, w)).collect();
        table += &listed(&start, counts, widths.iter().sum(), words);
    }
    table + &missing(named, scored.len(), words)
}

/// Each reason once, with the rows that it holds for. Those without a mean bring their counts.
fn missing(named: &[(String, &Series)], scored: usize, words: &Messages) -> String {
    let mut reasons: Vec<(_, Vec<String>)> = Vec::new();
    for (name, series) in named {
        let Some(reason) = &series.row.reason else {
            continue;
        };
        let row = &series.row;
        let counts = row.mean.is_none().then(|| {
            let (ok, skipped, failed) = (&row.n_ok, &row.n_not_applicable, &row.n_failed);
            words.fill(
                "trend.counts",
                &[("ok", ok), ("not_applicable", skipped), ("failed", failed)],
            )
        });
        let why = (wording::reasons(reason, words), counts);
        match reasons.iter_mut().find(|(known, _)| *known == why) {
            Some((_, names)) => names.push(name.clone()),
            None => reasons.push((why, vec![name.clone()])),
        }
    }
    let lines = reasons.into_iter().map(|((reason, counts), names)| {
        let key = match counts {
            Some(_) => "terminal.no_mean",
            None if names.len() == scored => "terminal.no_interval_at_all",
            None => "terminal.no_ends",
        };
        let (metrics, counts) = (words.list(names), counts.unwrap_or_default());
        paragraph(&words.fill(
            key,
            &[
                ("metrics", &metrics),
                ("reason", &reason),
                ("counts", &counts),
            ],
        ))
    });
    lines.collect()
}

fn cells(name: &str, series: &Series, words: &Messages) -> [String; 5] {
    let row = &series.row;
    let interval = row.ci_low.zip(row.ci_high);
    let decimals = DECIMALS.fitting(interval);
    [
        one_line(name),
        decimals.optional(row.mean, words),
        interval.map_or_else(String::new, |ends| decimals.interval(ends, words)),
        decimals.optional(row.median, words),
        // Runs often differ by less than 0.005, which must not read as no spread.
        Decimals::REPORT.fitting(interval).optional(row.sd, words),
    ]
}

fn counts(series: &Series, words: &Messages) -> Vec<String> {
    let row = &series.row;
    let mut counts = vec![words.fill("terminal.scored", &[("n", &row.n_ok)])];
    counts.extend(wording::not_applicable(series, words));
    if row.n_failed > 0 {
        counts.push(words.fill("terminal.failed", &[("n", &row.n_failed)]));
    }
    counts
}

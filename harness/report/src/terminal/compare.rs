//! A comparison for a terminal.

use unicode_width::UnicodeWidthStr;

use super::{COLUMNS, NAME_COLUMNS, first_of, hanging, listed, paragraph};
use crate::analysis::Analysis;
use crate::compare::{ArmPair, Comparison, Difference, wording};
use crate::messages::Messages;
use crate::text::{one_line, pad, wrap};
use crate::view::compare::{self as view, Subject};
use crate::wording::Decimals;

/// How many lost and how many gained examples are shown.
const MOST_FLIPS: usize = 3;

/// The arms of one run, a line for each metric or, in brief, the findings. The report has the rest.
pub(super) fn arms(analysis: &Analysis, is_brief: bool, words: &Messages) -> String {
    if is_brief {
        let findings = view::findings(analysis, words).into_iter();
        return first_of(findings.map(|finding| finding.text).collect(), words);
    }
    let pairs = analysis
        .comparison
        .iter()
        .flat_map(|comparison| &comparison.arms);
    let pairs: Vec<_> = pairs.map(|arms| pair(arms, Subject::Arms, words)).collect();
    pairs.join("\n")
}

pub fn folders(comparison: &Comparison, names: [&str; 2], words: &Messages) -> String {
    let mut blocks = Vec::new();
    for arms in &comparison.arms {
        blocks.extend([
            pair(arms, Subject::Folders(names), words),
            flips(arms, words),
        ]);
    }
    blocks.push(
        view::lone_arms(comparison, words)
            .iter()
            .map(|text| paragraph(text))
            .collect(),
    );
    if comparison.tests > 0 {
        blocks.push(paragraph(&view::method(comparison, words)));
    }
    blocks.retain(|block| !block.is_empty());
    blocks.join("\n")
}

fn pair(pair: &ArmPair, subject: Subject, words: &Messages) -> String {
    let warnings = pair.warnings.iter().map(|warning| {
        words.fill(
            "compare.terminal.warning",
            &[("text", &wording::warning(warning, words))],
        )
    });
    let notes = view::pair_notes(pair, words).into_iter().chain(warnings);
    paragraph(&view::pair_title(pair, subject, words))
        + &table(pair, matches!(subject, Subject::Folders(_)), words)
        + &notes.map(|text| paragraph(&text)).collect::<String>()
}

fn table(pair: &ArmPair, detailed: bool, words: &Messages) -> String {
    let header = [
        "metric",
        "means",
        "difference",
        "interval",
        "p_holm",
        "verdict",
    ];
    let mut rows = vec![(
        header.map(|key| words.get(&format!("compare.terminal.{key}"))),
        None,
    )];
    rows.extend(view::compared(pair).map(|d| (cells(d, words), Some(d).filter(|_| detailed))));
    if rows.len() == 1 {
        return String::new();
    }
    let widths = [0, 1, 2, 3, 4].map(|column| {
        let widths = rows.iter().map(|(row, _)| row[column].width());
        widths
            .filter(|&width| width <= NAME_COLUMNS)
            .max()
            .unwrap_or(0)
            + 2
    });
    let mut table = String::new();
    for (mut row, difference) in rows {
        if row[0].width() > NAME_COLUMNS {
            table += &paragraph(&std::mem::take(&mut row[0]));
        }
        let start: String = row
            .iter()
            .zip(widths)
            .map(|(cell, width)| pad(cell, width))
            .collect();
        table += &hanging(&start, &row[5], widths.iter().sum());
        if let Some(difference) = difference {
            table += &listed("    ", details(difference, words), 4, words);
        }
    }
    table
}

fn cells(d: &Difference, words: &Messages) -> [String; 6] {
    let [base, new] =
        [d.base, d.new].map(|mean| Decimals(2).fitting(d.interval()).optional(mean, words));
    [
        one_line(&wording::name(d, words)),
        format!("{base} → {new}"),
        d.difference
            .map(|by| Decimals::REPORT.fitting(d.interval()).signed(by))
            .unwrap_or_default(),
        d.interval()
            .map(|ends| Decimals::REPORT.interval(ends, words))
            .unwrap_or_default(),
        wording::p(d.p_holm, words),
        wording::verdict(d.verdict, words),
    ]
}

fn details(d: &Difference, words: &Messages) -> Vec<String> {
    let moved = |(up, down)| {
        words.fill(
            "compare.terminal.moved",
            &[("gained", &up), ("lost", &down)],
        )
    };
    let detectable = |change| {
        words.fill(
            "compare.terminal.detectable",
            &[("change", &Decimals::REPORT.plain(change))],
        )
    };
    let details = [
        Some(words.count("compare.terminal.questions", d.n_questions)),
        d.gained.zip(d.lost).map(moved),
        d.p.map(|_| words.fill("compare.terminal.p", &[("p", &wording::p(d.p, words))])),
        Some(
            d.detectable
                .map_or_else(|| words.get("compare.terminal.blind"), detectable),
        ),
        d.more_questions
            .map(|n| words.fill("compare.terminal.more", &[("n", &n)])),
    ];
    details.into_iter().flatten().collect()
}

fn flips(pair: &ArmPair, words: &Messages) -> String {
    let Some(flips) = view::flips::first(MOST_FLIPS, pair, words) else {
        return String::new();
    };
    let mut text = paragraph(
        &[flips.title, flips.left_out.unwrap_or_default()].join(&words.get("findings.space")),
    );
    for flip in flips.rows {
        text += &hanging(
            "  ",
            &format!("{} {}: {}", flip.direction, flip.id, flip.moves),
            4,
        );
        let answer = |side, answer: &str| {
            words.fill(
                "compare.flips.answer",
                &[("side", &words.get(side)), ("answer", &answer)],
            )
        };
        let answers = [
            ("compare.column.base", &flip.base),
            ("compare.column.new", &flip.new),
        ];
        let answers = answers.map(|(side, text)| answer(side, text));
        let lines = [flip.question].into_iter().chain(flip.gold).chain(answers);
        for line in lines.filter(|line| !line.is_empty()) {
            let lines = wrap(&line, COLUMNS - 6);
            text += &format!(
                "    {}{}\n",
                lines[0],
                if lines.len() > 1 { " …" } else { "" }
            );
        }
    }
    text
}

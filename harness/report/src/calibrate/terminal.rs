//! What `ragtrial calibrate` prints.

use std::path::Path;

use super::{Figures, Fit};
use crate::messages::Messages;
use crate::terminal::{columns, paragraph};

pub fn summary(fit: &Fit, file: &Path, words: &Messages) -> String {
    let labels = words.get(&format!("calibrate.labels.{}", fit.labels));
    let lead = words.fill(
        "calibrate.lead",
        &[
            ("answers", &fit.n_answers),
            ("hallucinated", &fit.n_hallucinated),
            ("sources", &fit.n_sources),
            ("labels", &labels),
        ],
    );
    let heads = [
        "part", "weight", "auroc", "accuracy", "brier", "ece", "decides", "wrongly",
    ];
    let head = heads.map(|head| words.get(&format!("calibrate.head.{head}")));
    let fusion = row(&words.get("calibrate.fusion"), None, &fit.fusion);
    let mut rows = vec![head.into(), fusion];
    rows.extend((fit.parts.iter()).map(|part| row(&part.name, Some(part.weight), &part.alone)));

    let [medium, high, critical] = fit.levels.map(|level| format!("{level:.3}"));
    let mut lines = Vec::from_iter(gain(fit, words));
    lines.push(words.fill(
        "calibrate.levels",
        &[
            ("medium", &medium),
            ("high", &high),
            ("critical", &critical),
        ],
    ));
    if fit.fusion.auroc_interval.is_none_or(|(low, _)| low <= 0.5) {
        lines.push(words.get("calibrate.chance"));
    }
    if !fit.unused.is_empty() {
        let names = words.list(fit.unused.iter().cloned());
        lines.push(words.fill("calibrate.unused", &[("names", &names)]));
    }
    if fit.n_failed + fit.n_not_applicable > 0 {
        lines.push(words.fill(
            "calibrate.left_out",
            &[
                ("failed", &fit.n_failed),
                ("unscored", &fit.n_not_applicable),
            ],
        ));
    }
    lines.push(words.fill("calibrate.saved", &[("file", &file.display())]));
    let lines: String = lines.iter().map(|line| paragraph(line)).collect();
    let file = serde_json::json!(file.to_string_lossy());
    let usage = format!("  detectors: [{{kind: fusion, calibration: {file}}}]");
    format!("{}\n{}\n{lines}{usage}", paragraph(&lead), columns(&rows))
}

fn row(name: &str, weight: Option<f64>, figures: &Figures) -> Vec<String> {
    let number = |value: Option<f64>| value.map_or("-".to_owned(), |value| format!("{value:.3}"));
    let share = |value: Option<f64>| value.map_or("-".into(), |v| format!("{:.0}%", 100.0 * v));
    let interval = (figures.auroc_interval).map(|(low, high)| format!(" [{low:.3}, {high:.3}]"));
    vec![
        name.to_owned(),
        number(weight),
        number(figures.auroc) + &interval.unwrap_or_default(),
        number(figures.balanced_accuracy),
        number(figures.brier),
        number(figures.ece),
        share(figures.decided),
        share(figures.decided_wrongly),
    ]
}

fn gain(fit: &Fit, words: &Messages) -> Option<String> {
    let difference = fit.gain.difference.filter(|_| fit.parts.len() > 1)?;
    let key = match fit.gain.interval {
        Some((low, _)) if low > 0.0 => "calibrate.gain.better",
        Some((_, high)) if high < 0.0 => "calibrate.gain.worse",
        _ => "calibrate.gain.unclear",
    };
    let interval = (fit.gain.interval).map(|(low, high)| format!(" [{low:+.3}, {high:+.3}]"));
    let gain = format!("{difference:+.3}{}", interval.unwrap_or_default());
    Some(words.fill(key, &[("part", &fit.gain.best_part), ("gain", &gain)]))
}

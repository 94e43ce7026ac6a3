//! What the ranking shows, in plain words.

use super::Said;
use crate::analysis::detectors::{Detector, Detectors, Pair, Truth};
use crate::messages::Messages;
use crate::view::measures::inline;

const CHANCE: f64 = 0.5;
/// An interval that holds chance and reaches this high does not show that the detector is poor.
const COULD_BE_USEFUL: f64 = 0.65;

fn contenders(arm: &Detectors) -> impl Iterator<Item = &Detector> {
    (arm.ranked().into_iter()).filter(|detector| !detector.is_floor)
}

/// The detectors that are not shown to beat chance. Those that stand alike share a sentence.
pub fn against_chance(arm: &Detectors, words: &Messages) -> Vec<Said> {
    let standing = |detector: &Detector| match detector.auroc.interval? {
        (low, _) if low > CHANCE => None,
        (_, ..CHANCE) => Some("worse_than_chance"),
        (_, ..COULD_BE_USEFUL) => Some("chance"),
        _ => Some("perhaps_chance"),
    };
    let said = |(key, certain)| {
        let alike = Vec::from_iter(contenders(arm).filter(|d| standing(d) == Some(key)));
        let text = match alike[..] {
            [] => return None,
            [one] => sentence(&format!("detectors.{key}"), arm, one, words),
            _ => {
                let names = words.list(alike.iter().map(|detector| detector.judge.clone()));
                words.fill(
                    &format!("detectors.several.{key}"),
                    &[("judges", &names), ("target", &target(arm, words))],
                )
            }
        };
        Some((text, certain))
    };
    let keys = [
        ("worse_than_chance", true),
        ("chance", true),
        ("perhaps_chance", false),
    ];
    keys.into_iter().filter_map(said).collect()
}

/// Which detectors beat the best floor, and which were tested and do not.
pub fn against_floor(arm: &Detectors, words: &Messages) -> Option<Said> {
    let tested = || (arm.against_floor.iter()).filter(|pair| pair.p_holm.is_some());
    let floor = &tested().next()?.second;
    let floor = arm.detectors.iter().find(|d| d.judge == *floor)?;
    let mut text = sentence("detectors.best_floor", arm, floor, words);
    for (key, wins) in [("above_floor", true), ("not_above_floor", false)] {
        let pairs = tested().filter(|pair| (pair.first_wins() == Some(true)) == wins);
        let names = Vec::from_iter(pairs.map(|pair| pair.first.clone()));
        if !names.is_empty() {
            let key = format!("detectors.{key}");
            text += &words.fill(&key, &[("judges", &words.list(names))]);
        }
    }
    Some((text, true))
}

pub fn fusions(arm: &Detectors, words: &Messages) -> Vec<Said> {
    let said = |pair: &Pair| {
        let key = match pair.first_wins() {
            Some(true) => "detectors.fusion.better",
            Some(false) => "detectors.fusion.worse",
            None => "detectors.fusion.level",
        };
        let difference = inline(pair.difference, words);
        let text = words.fill(
            key,
            &[
                ("name", &pair.first),
                ("part", &pair.second),
                ("difference", &difference),
            ],
        );
        (text, pair.first_wins().is_some())
    };
    arm.against_part.iter().map(said).collect()
}

/// The detector with the highest AUROC, if it beats chance, and how it stands to the others.
pub fn best(arm: &Detectors, words: &Messages) -> Vec<Said> {
    let useful = |d: &&Detector| d.auroc.interval.is_some_and(|(low, _)| low > CHANCE);
    let Some(best) = contenders(arm).find(useful) else {
        return Vec::new();
    };
    let wins = |other: &str| {
        arm.pairs.iter().any(|pair| match pair.first_wins() {
            Some(true) => pair.first == best.judge && pair.second == other,
            Some(false) => pair.second == best.judge && pair.first == other,
            None => false,
        })
    };
    let others = contenders(arm).filter(|d| d.judge != best.judge && d.auroc.value.is_some());
    let (beaten, level): (Vec<_>, Vec<_>) = others.map(|d| d.judge.clone()).partition(|j| wins(j));
    let versus = |key, others: Vec<String>| {
        let any = !others.is_empty();
        any.then(|| {
            words.fill(
                key,
                &[("judge", &best.judge), ("others", &words.list(others))],
            )
        })
    };
    let text = sentence("detectors.useful", arm, best, words)
        + &versus("detectors.beats", beaten).unwrap_or_default();
    let level = versus("detectors.not_apart", level).map(|text| (text, false));
    [(text, true)].into_iter().chain(level).collect()
}

fn target(arm: &Detectors, words: &Messages) -> String {
    words.get(match arm.labels {
        Truth::Gold => "detectors.wrong",
        Truth::Dataset | Truth::Imported => "detectors.hallucinated",
    })
}

fn sentence(key: &str, arm: &Detectors, detector: &Detector, words: &Messages) -> String {
    let auroc = inline(detector.auroc, words);
    words.fill(
        key,
        &[
            ("judge", &detector.judge),
            ("target", &target(arm, words)),
            ("auroc", &auroc),
        ],
    )
}

//! Each cascade's tiers, and what it saves at what loss.

use ragtrial_core::{Dollars, Finding};

use super::tables::costs;
use crate::analysis::Analysis;
use crate::analysis::detectors::{Cascade, Cost, Detection, Tier};
use crate::messages::Messages;
use crate::view::measures::{Cell, Row, Table, inline};
use crate::wording::Decimals;

fn name(tier: &Tier, words: &Messages) -> String {
    match tier.name == Finding::NEEDS_REVIEW {
        true => words.get("explorer.needs_review"),
        false => tier.name.clone(),
    }
}

pub fn table(analysis: &Analysis, words: &Messages) -> Option<Table> {
    let mut rows = Vec::new();
    for (arm, all) in analysis.arms.iter().enumerate() {
        for cascade in &all.detection.cascades {
            rows.extend(cascade.tiers.iter().map(|tier| {
                let decided = [Cell::of(tier.share, words), Cell::plain(tier.n.to_string())];
                let names = [
                    ("name", &cascade.name as _),
                    ("tier", &name(tier, words) as _),
                ];
                Row {
                    name: words.fill("detectors.tiers.of", &names),
                    arm,
                    cells: decided.into_iter().chain(costs(tier.cost, words)).collect(),
                }
            }));
        }
    }
    let columns = ["tier", "share", "n", "cost", "latency"];
    Table::new("detectors.tiers", &columns, rows, words)
}

pub fn sentence(cascade: &Cascade, arm: &Detection, words: &Messages) -> String {
    let shares = cascade.tiers.iter().map(|tier| {
        let share = match tier.share.value {
            Some(share) => format!("{}%", Decimals(1).plain(100.0 * share)),
            None => words.get("format.missing"),
        };
        format!("{} {share}", name(tier, words))
    });
    let mut text = words.fill(
        "detectors.cascade.shares",
        &[("name", &cascade.name), ("shares", &words.list(shares))],
    );
    // The answers that need review come last.
    let [_, .., Tier { name: strong, .. }, _] = &cascade.tiers[..] else {
        return text;
    };
    if !cascade.last_tier_ran_alone {
        return text + &words.fill("detectors.cascade.not_alone", &[("strong", strong)]);
    }
    let alone = cascade.cost_of_last_tier_alone;
    text += &saving(cascade.cost, alone, strong, words).unwrap_or_default();
    let mut losses = arm.ranking.iter().flat_map(|all| &all.against_last_tier);
    if let Some(pair) = losses.find(|pair| pair.first == cascade.name) {
        let difference = inline(pair.difference, words);
        let key = match pair.first_wins() {
            Some(true) => "detectors.cascade.gain",
            Some(false) => "detectors.cascade.loss",
            None => "detectors.cascade.level",
        };
        text += &words.fill(key, &[("strong", strong), ("difference", &difference)]);
    }
    text
}

/// In money where the strong tier costs any, or else in the time of model calls.
fn saving(
    own: Option<Cost>,
    alone: Option<Cost>,
    strong: &str,
    words: &Messages,
) -> Option<String> {
    let both = |amount: fn(Cost) -> Option<f64>| {
        let alone = alone.and_then(amount).filter(|&alone| alone > 0.0)?;
        Some([own.map_or(Some(0.0), amount)?, alone])
    };
    let money = both(|cost| cost.usd_per_answer)
        .map(|usd| ("money", usd.map(|usd| Dollars(1000.0 * usd).to_string())));
    let time =
        both(|cost| cost.ms_per_answer).map(|ms| ("time", ms.map(|ms| Decimals(0).plain(ms))));
    if own.is_none() && alone.is_none() {
        return Some(words.get("detectors.cascade.free"));
    }
    let (key, [own, alone]) = money.or(time)?;
    Some(words.fill(
        &format!("detectors.cascade.{key}"),
        &[("own", &own), ("alone", &alone), ("strong", &strong)],
    ))
}

//! What the explorer holds and leaves out, and the data of the page's script.

use std::collections::BTreeMap;

use serde::Serialize;

use super::slices::{self, Slices};
use crate::analysis::{Analysis, explorer};
use crate::messages::Messages;

#[derive(Serialize)]
pub struct Explorer {
    holds: String,
    left_out: Option<String>,
    /// Why columns have no slices, where there is no section on slices to say it.
    notes: Vec<String>,
}

#[derive(Serialize)]
pub struct Data<'a> {
    words: BTreeMap<&'a str, &'a str>,
    arms: Vec<&'a str>,
    slices: Option<&'a slices::Data>,
    #[serde(flatten)]
    explorer: &'a explorer::Explorer,
}

pub fn explorer(
    analysis: &Analysis,
    slices: Option<&Slices>,
    words: &Messages,
) -> Option<Explorer> {
    let explorer = &analysis.explorer;
    if explorer.trials.is_empty() {
        return None;
    }
    let (kept, rest) = (explorer.trials.len(), explorer.left_out());
    let random = explorer.trials.iter().filter(|trial| trial.random).count();
    let holds = match rest.trials {
        0 => words.count("explorer.holds_all", kept as u64),
        _ => words.fill(
            "explorer.holds_some",
            &[
                ("n", &kept),
                ("all", &explorer.all.trials),
                ("random", &random),
            ],
        ),
    };
    let left_out = (rest.trials > 0).then(|| {
        words.fill(
            "explorer.left_out",
            &[
                ("n", &rest.trials),
                ("failed", &rest.failed),
                ("unfaithful", &rest.unfaithful),
            ],
        )
    });
    Some(Explorer {
        holds,
        left_out,
        notes: slices.map_or_else(|| slices::left_out(analysis, words), |_| Vec::new()),
    })
}

pub fn data<'a>(
    analysis: &'a Analysis,
    slices: Option<&'a Slices>,
    words: &'a Messages,
) -> Data<'a> {
    Data {
        words: words
            .under(&["explorer", "causes", "slices", "steps", "column", "format"])
            .collect(),
        arms: analysis.arms.iter().map(|arm| arm.name.as_str()).collect(),
        slices: slices.map(|slices| &slices.data),
        explorer: &analysis.explorer,
    }
}

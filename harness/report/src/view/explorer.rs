//! What the explorer holds and leaves out, and the data of the page's script.

use std::collections::BTreeMap;

use ragtrial_core::{Error, Result};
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
    /// JSON that is safe inside a script element.
    data: String,
}

#[derive(Serialize)]
struct Data<'a> {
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
) -> Result<Option<Explorer>> {
    let explorer = &analysis.explorer;
    if explorer.trials.is_empty() {
        return Ok(None);
    }
    let data = Data {
        words: words
            .under(&["explorer", "slices", "column", "format"])
            .collect(),
        arms: analysis.arms.iter().map(|arm| arm.name.as_str()).collect(),
        slices: slices.map(|slices| &slices.data),
        explorer,
    };
    let json = serde_json::to_string(&data)
        .map_err(|cause| Error::unfinished(format!("cannot render the explorer: {cause}")))?;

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
    Ok(Some(Explorer {
        holds,
        left_out,
        notes: slices.map_or_else(|| slices::left_out(analysis, words), |_| Vec::new()),
        data: inert(&json),
    }))
}

/// Without `<`, no text can end the element or open a comment in it.
fn inert(json: &str) -> String {
    (json.replace('<', r"\u003c"))
        .replace('\u{2028}', r"\u2028")
        .replace('\u{2029}', r"\u2029")
}

#[cfg(test)]
mod tests {
    #[test]
    fn embedded_text_has_no_markup_and_reads_back_the_same() {
        let text = "</script><!-- \\<\u{2028}\u{2029}";
        let json = super::inert(&serde_json::to_string(text).unwrap());
        assert!(!json.contains(['<', '\u{2028}', '\u{2029}']));
        assert_eq!(serde_json::from_str::<String>(&json).unwrap(), text);
    }
}

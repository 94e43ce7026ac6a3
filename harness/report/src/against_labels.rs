//! The results against labels at full precision, for programs to read.

use ragtrial_core::{Language, Result};
use ragtrial_data::folder::{DETECTOR_RESULTS, LABEL_RESULTS, RunFolder};
use serde::Serialize;

use crate::analysis::Analysis;
use crate::analysis::detectors::Detection;
use crate::analysis::labels::LabelCounts;
use crate::messages::Messages;

const VERSION: u32 = 1;

#[derive(Serialize)]
struct Results<T> {
    format_version: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    labels: Option<LabelCounts>,
    arms: Vec<T>,
}

#[derive(Serialize)]
struct Detected<'a> {
    arm: &'a str,
    #[serde(flatten)]
    found: &'a Detection,
}

pub fn write(folder: &RunFolder, analysis: &Analysis) -> Result<()> {
    let arms = || analysis.arms.iter();
    let corrections = arms().filter_map(|arm| arm.correction.as_ref()).collect();
    replace(folder, LABEL_RESULTS, Some(analysis.labels), corrections)?;
    let detected = arms().map(|arm| Detected {
        arm: &arm.name,
        found: &arm.detection,
    });
    let detected = detected.filter(|d| d.found.ranking.is_some() || !d.found.flagged.is_empty());
    replace(folder, DETECTOR_RESULTS, None, detected.collect())
}

/// A file with nothing to say is removed, so that an earlier one is not taken for today's.
fn replace<T: Serialize>(
    folder: &RunFolder,
    name: &str,
    labels: Option<LabelCounts>,
    arms: Vec<T>,
) -> Result<()> {
    if arms.is_empty() {
        return folder.remove_file(name);
    }
    let results = Results {
        format_version: VERSION,
        labels,
        arms,
    };
    folder.write_json(name, &results)
}

/// What the labelling sheet asks of its reader.
pub fn labelling_instructions(language: Language) -> String {
    Messages::of(language).get("labels.instructions")
}

//! The first screen: what was found, and what is too uncertain to say.

use serde::Serialize;

use crate::analysis::Analysis;
use crate::messages::Messages;

#[derive(Clone, Debug, Serialize)]
pub struct Finding {
    /// One or two plain sentences.
    pub text: String,
    /// False for what is too uncertain to say.
    pub certain: bool,
    /// The id of the section that shows it.
    pub anchor: &'static str,
}

type Source = fn(&Analysis, &Messages) -> Vec<Finding>;

/// In the order shown. Each gives its weightiest finding first, as only a few are shown.
const SOURCES: &[Source] = &[
    // One line for each section that has findings: gates, then differences, then the rest.
];

pub fn findings(analysis: &Analysis, words: &Messages) -> Vec<Finding> {
    (SOURCES.iter())
        .flat_map(|source| source(analysis, words))
        .collect()
}

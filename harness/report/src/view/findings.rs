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
    crate::gates::findings,
    super::compare::findings,
    super::headlines::failures,
    super::headlines::finding::<0>,
    super::headlines::finding::<1>,
    super::headlines::small_sample,
    super::diagnosis::findings,
    super::traces::findings,
    super::labels::findings,
    super::trust::findings,
    super::headlines::finding::<2>,
    super::detection::findings,
    super::slices::findings,
    super::headlines::finding::<3>,
];

/// How many findings are in view, and how many of those places are kept for doubts.
const SHOWN: usize = 8;
const DOUBTS: usize = 3;

#[derive(Default, Serialize)]
pub struct Findings {
    found: Vec<Finding>,
    unsure: Vec<Finding>,
    /// The rest, which the page folds.
    more: Vec<Finding>,
    more_title: String,
}

pub fn findings(analysis: &Analysis, words: &Messages) -> Findings {
    let mut findings = arrange(SOURCES.iter().map(|source| source(analysis, words)));
    findings.more_title = words.count("findings.more", findings.more.len() as u64);
    findings
}

/// Every source's first finding gets a place before any source's second.
fn arrange(sources: impl Iterator<Item = Vec<Finding>>) -> Findings {
    let all = Vec::from_iter(sources.flat_map(|found| found.into_iter().enumerate()));
    let mut order = Vec::from_iter(0..all.len());
    order.sort_by_key(|&index| all[index].0);
    let (mut found, mut unsure): (Vec<_>, Vec<_>) = order.iter().partition(|&&i| all[i].1.certain);
    found.truncate(SHOWN - unsure.len().min(DOUBTS));
    unsure.truncate(SHOWN - found.len());
    let mut findings = Findings::default();
    for (index, (_, finding)) in all.into_iter().enumerate() {
        match (found.contains(&index), unsure.contains(&index)) {
            (true, _) => findings.found.push(finding),
            (_, true) => findings.unsure.push(finding),
            _ => findings.more.push(finding),
        }
    }
    findings
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_source_with_many_findings_crowds_out_no_other_and_none_is_lost() {
        let source = |texts: &str, certain| {
            Vec::from_iter(texts.chars().map(|text| Finding {
                text: text.into(),
                certain,
                anchor: "results",
            }))
        };
        let sources = [
            source("abcdefghi", true),
            source("k", true),
            source("xy", false),
        ];
        let shown = arrange(sources.into_iter());
        let texts = [shown.found, shown.unsure, shown.more]
            .map(|list| String::from_iter(list.into_iter().map(|finding| finding.text)));
        assert_eq!(texts, ["abcdek", "xy", "fghi"]);
    }
}

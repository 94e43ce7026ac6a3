//! Chooses what a small model reads to check a claim.
//!
//! Such models judge short premises best and cannot take long ones. So they read first the few
//! sentences, from any passages, that together share the claim's words, and then the best-matching
//! sentences with their neighbours. When words do not show where the evidence is, they read all of
//! it, in overlapping windows.

use std::cmp::Reverse;

use ragtrial_core::text;

use crate::case::{Case, Check, Content, Sentence};

const MOST_JOINED: usize = 4;
const NEIGHBOURHOODS: usize = 2;
/// Below this share of the claim's words, the evidence may be a paraphrase or a translation.
const WORDS_LOCATE_EVIDENCE: f64 = 0.3;

#[derive(Clone, Debug, PartialEq)]
pub struct Premise {
    pub text: String,
    pub passages: Vec<usize>,
}

/// The premises to try, likeliest first. Each has at most `budget` tokens, or is one sentence.
pub fn choose(case: &Case, check: &Check, budget: usize) -> Vec<Premise> {
    let sentences = case.sentences(&check.passages);
    let wanted = Content::of(&check.claim.statement);
    let sizes: Vec<_> = sentences
        .iter()
        .map(|s| text::estimate_tokens(case.text(s)))
        .collect();
    let fits = |group: &[usize]| group.iter().map(|&at| sizes[at]).sum::<usize>() <= budget;

    let (joined, missing) = cover(&sentences, &wanted, &fits);
    let mut groups = vec![joined];
    if (wanted.len() - missing) as f64 <= WORDS_LOCATE_EVIDENCE * wanted.len() as f64 {
        groups.extend(windows(sentences.len(), &fits));
    } else {
        groups.extend(neighbourhoods(&sentences, &wanted, &fits));
    }
    let mut premises = Vec::new();
    for group in groups.iter().filter(|group| !group.is_empty()) {
        let premise = join(case, group.iter().map(|&at| sentences[at]));
        if !premises.contains(&premise) {
            premises.push(premise);
        }
    }
    premises
}

/// Sentences that together hold most of what is wanted, and how much they leave out.
pub fn cover(
    sentences: &[&Sentence],
    wanted: &Content,
    fits: &impl Fn(&[usize]) -> bool,
) -> (Vec<usize>, usize) {
    let mut missing = wanted.clone();
    let mut chosen = Vec::new();
    while chosen.len() < MOST_JOINED {
        let gain = |&at: &usize| {
            let content = &sentences[at].content;
            (
                missing.shared_with(content),
                wanted.shared_with(content),
                Reverse(at),
            )
        };
        let best = (0..sentences.len())
            .max_by_key(gain)
            .filter(|at| gain(at).0 > 0);
        let Some(best) = best else { break };
        chosen.push(best);
        if chosen.len() > 1 && !fits(&chosen) {
            chosen.pop();
            break;
        }
        missing.remove(&sentences[best].content);
    }
    chosen.sort_unstable();
    (chosen, missing.len())
}

/// The best-matching sentences, each with its neighbours, which often hold what a pronoun means.
fn neighbourhoods(
    sentences: &[&Sentence],
    wanted: &Content,
    fits: &impl Fn(&[usize]) -> bool,
) -> Vec<Vec<usize>> {
    let mut ranked: Vec<usize> = (0..sentences.len()).collect();
    ranked.sort_by_cached_key(|&at| Reverse(wanted.shared_with(&sentences[at].content)));
    let mut groups: Vec<Vec<usize>> = Vec::new();
    for centre in ranked {
        if groups.len() == NEIGHBOURHOODS || wanted.shared_with(&sentences[centre].content) == 0 {
            break;
        }
        if groups.iter().any(|group| group.contains(&centre)) {
            continue;
        }
        let mut group = vec![centre];
        for next in [centre.wrapping_sub(1), centre + 1] {
            if sentences
                .get(next)
                .is_some_and(|s| s.passage == sentences[centre].passage)
            {
                group.push(next);
                if !fits(&group) {
                    group.pop();
                }
            }
        }
        group.sort_unstable();
        groups.push(group);
    }
    groups
}

/// Every sentence, in windows that overlap by one.
pub fn windows(count: usize, fits: &impl Fn(&[usize]) -> bool) -> Vec<Vec<usize>> {
    let mut windows: Vec<Vec<usize>> = Vec::new();
    for at in 0..count {
        if let Some(last) = windows.last_mut() {
            last.push(at);
            if fits(last) {
                continue;
            }
            last.pop();
        }
        let overlap = at > 0 && fits(&[at - 1, at]);
        windows.push(if overlap { vec![at - 1, at] } else { vec![at] });
    }
    windows
}

/// Sentences as running text, each passage's title before its first.
pub fn join<'a>(case: &Case, sentences: impl IntoIterator<Item = &'a Sentence>) -> Premise {
    let mut parts = Vec::new();
    let mut passages = Vec::new();
    for sentence in sentences {
        let opens = passages.last() != Some(&sentence.passage);
        match &case.hits[sentence.passage].passage.title {
            Some(title) if opens => parts.push(format!("{title}: {}", case.text(sentence))),
            _ => parts.push(case.text(sentence).to_owned()),
        }
        if opens {
            passages.push(sentence.passage);
        }
    }
    Premise {
        text: parts.join(" "),
        passages,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::case::hits;

    fn premises(answer: &str, passages: &[&str]) -> Vec<Premise> {
        let hits = hits(passages);
        let claim = &text::claims(answer, "", &[])[0];
        choose(
            &Case::new("", &hits),
            &Check {
                claim,
                passages: (0..hits.len()).collect(),
            },
            60,
        )
    }

    #[test]
    fn a_claim_that_needs_two_passages_gets_them_together() {
        let passages = [
            "The Tern is a ferry. Fog is rare.",
            "Lunch is at noon.",
            "The Tern holds 90 cars.",
        ];
        let first = &premises("The ferry Tern holds 90 cars.", &passages)[0];
        assert_eq!(first.text, "The Tern is a ferry. The Tern holds 90 cars.");
        assert_eq!(first.passages, [0, 2]);
    }

    #[test]
    fn evidence_at_the_end_of_a_long_passage_is_found() {
        let long = "The river floods in spring. ".repeat(500) + "The bridge opened in 1987.";
        let first = &premises("The bridge opened in 1987.", &[&long])[0];
        assert_eq!(first.text, "The bridge opened in 1987.");
    }

    #[test]
    fn without_shared_words_all_of_the_evidence_is_read() {
        let sentences: Vec<_> = (0..40)
            .map(|n| format!("Pier {n} is closed today."))
            .collect();
        let premises = premises("大桥已经通车。", &[&sentences.join(" ")]);
        assert!(premises.len() > 1);
        assert!(
            sentences
                .iter()
                .all(|s| premises.iter().any(|premise| premise.text.contains(s)))
        );
    }
}

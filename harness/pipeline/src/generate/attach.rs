//! Citations for the answers of a model that is too small to write its own.

use ragtrial_core::{Hit, text};

use super::share_found;

/// The question only decides between passages that match the claim about equally.
const QUESTION_WEIGHT: f64 = 0.25;

/// Cites, after each uncited claim, the passage that shares most of its words.
pub fn attach_citations(answer: &str, question: &str, hits: &[Hit]) -> String {
    let ids: Vec<&str> = hits.iter().map(|hit| hit.passage.id.as_str()).collect();
    let passages: Vec<_> = hits
        .iter()
        .map(|hit| text::terms(&hit.passage.titled_text()))
        .collect();
    let asked = text::terms(question);
    let mut cited: Vec<char> = answer.chars().collect();
    for claim in text::claims(answer, question, &ids).iter().rev() {
        let claimed = text::terms(&claim.text);
        let fit = |found: &Vec<String>| {
            share_found(&claimed, found) + QUESTION_WEIGHT * share_found(&asked, found)
        };
        let ranked = (1..)
            .zip(passages.iter().map(fit))
            .filter(|(_, fit)| *fit > 0.0);
        let best = ranked.min_by(|a: &(usize, f64), b| b.1.total_cmp(&a.1));
        if let Some((rank, _)) = best.filter(|_| claim.citations.is_empty()) {
            cited.splice(claim.span.end..claim.span.end, format!(" [{rank}]").chars());
        }
    }
    cited.into_iter().collect()
}

#[cfg(test)]
mod tests {
    use super::super::hits;
    use super::*;

    #[test]
    fn each_claim_cites_the_passage_that_holds_it() {
        let hits = hits(&["The bridge opened in 1987.", "The ferry holds 90 cars."]);
        let answer = "The ferry holds 90 cars. The bridge opened in 1987.";
        let cited = "The ferry holds 90 cars. [2] The bridge opened in 1987. [1]";
        assert_eq!(attach_citations(answer, "Tell me more.", &hits), cited);
    }

    #[test]
    fn the_question_decides_between_passages_that_hold_a_short_answer() {
        let hits = hits(&[
            "The bridge opened in 1987.",
            "The ferry was launched in 1987.",
        ]);
        assert_eq!(
            attach_citations("1987", "When was the ferry launched?", &hits),
            "1987 [2]"
        );
    }

    #[test]
    fn a_refusal_gets_no_citation() {
        let hits = hits(&["The bridge opened in 1987."]);
        assert_eq!(
            attach_citations("unanswerable", "Who built the bridge?", &hits),
            "unanswerable"
        );
    }
}

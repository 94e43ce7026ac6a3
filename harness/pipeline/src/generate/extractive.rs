//! A generator without a model: it quotes the sentence that best matches the question.

use ragtrial_core::{Hit, text};

use super::share_found;

/// Below this share of the question's terms, no sentence is taken to answer it. Chinese terms are
/// character pairs, and those that straddle two words rarely recur, so fewer match.
const ENOUGH_ENGLISH: f64 = 0.5;
const ENOUGH_CHINESE: f64 = 0.35;

pub fn answer(question: &str, hits: &[Hit]) -> String {
    let wanted = text::content_terms(question);
    let mut best: Option<(f64, &str, usize)> = None;
    for (rank, hit) in (1..).zip(hits) {
        let title = hit.passage.title.as_deref().unwrap_or_default();
        for span in text::sentences(&hit.passage.text) {
            let sentence = &hit.passage.text[span];
            let share = share_found(
                &wanted,
                &text::content_terms(&format!("{title} {sentence}")),
            );
            if best.is_none_or(|(most, ..)| share > most) {
                best = Some((share, sentence, rank));
            }
        }
    }
    let enough = if text::has_chinese(question) {
        ENOUGH_CHINESE
    } else {
        ENOUGH_ENGLISH
    };
    match best {
        Some((share, sentence, rank)) if share >= enough => {
            // The passage's own footnote marks would read as our citations.
            format!("{} [{rank}]", text::strip_citations(sentence, &[]))
        }
        _ => text::refusal_for(question).to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::super::hits;
    use super::*;

    #[test]
    fn it_quotes_and_cites_the_best_sentence() {
        let hits = hits(&[
            "The canteen opens at noon.",
            "Fog is rare. The ferry holds 90 cars.",
        ]);
        assert_eq!(
            answer("How many cars does the ferry hold?", &hits),
            "The ferry holds 90 cars. [2]"
        );
    }

    #[test]
    fn it_refuses_in_the_language_of_the_question() {
        let hits = hits(&["The canteen opens at noon."]);
        assert_eq!(answer("Who built the lighthouse?", &hits), text::REFUSAL_EN);
        assert_eq!(answer("灯塔是谁建造的？", &hits), text::REFUSAL_ZH);
        assert_eq!(answer("Who built the lighthouse?", &[]), text::REFUSAL_EN);
    }
}

//! Forward-looking retrieval: where the generator is unsure of a token, search with that sentence
//! and write on from its start.

use std::ops::Range;

use ragtrial_core::manifest::JudgeFacts;
use ragtrial_core::{Hit, Result, text};
use ragtrial_detect::detectors::{Workshop, places, whole_words};
use ragtrial_models::{CallError, Prompt};
use ragtrial_pipeline::{Asking, Generator, Written};
use serde_json::json;

use super::Attempt;
use super::attempt::ids;
use super::prompts::CONTINUE;

const NO_LOGPROBS: &str = "the generator gave no log-probabilities, which `forward-looking` needs";

pub struct Forward {
    prompt: Prompt,
}

/// The first sentence with an unsure token.
#[derive(Debug, PartialEq)]
struct Doubt {
    /// How many sentences, bytes and tokens come before it.
    sentences: usize,
    bytes: usize,
    tokens: usize,
    /// The sentence without its unsure words and its citations.
    sure_words: String,
    /// Its least likely word, and that token's probability.
    word: String,
    probability: f64,
}

impl Forward {
    pub fn open(workshop: &dyn Workshop) -> Result<Self> {
        let prompt = workshop.prompts().get(&CONTINUE)?;
        Ok(Self { prompt })
    }

    pub fn facts(&self) -> JudgeFacts {
        JudgeFacts {
            method: "searches again at unsure tokens, and writes on".to_owned(),
            prompt: Some(self.prompt.facts()),
            ..JudgeFacts::default()
        }
    }

    pub async fn write(
        &self,
        generator: &Generator,
        mut asking: Asking,
        hits: &mut Vec<Hit>,
        attempt: &mut Attempt<'_>,
    ) -> Result<Written, CallError> {
        let (question, caller) = (attempt.question(), attempt.caller);
        asking.logprobs = asking.logprobs.max(Some(1));
        let first = generator.write(question, Some(hits), asking, caller).await;
        let (mut draft, mut settled) = (with_tokens(first?)?, 0);
        for round in 0.. {
            let doubt = match attempt.is_rehearsed() {
                true => doubt(&draft, 0, f64::INFINITY, &ids(hits)),
                false => doubt(&draft, settled, attempt.spec.threshold, &ids(hits)),
            };
            let Some(doubt) = doubt else { break };
            attempt.note("doubted", Some(&doubt.word), Some(doubt.probability));
            if round == attempt.spec.rounds {
                attempt.note("gave_up", None, None);
                break;
            }
            let query = format!("{question} {}", doubt.sure_words);
            let found = attempt.search(query.trim_end(), hits).await?;
            settled = doubt.sentences + 1;
            if found.is_empty() {
                continue;
            }
            let kept = &draft.text[..doubt.bytes];
            if would_change_citations(kept, hits, &found) {
                attempt.note("gave_up", None, None);
                break;
            }
            attempt.add(found, hits);
            attempt.note("revised", Some(&draft.text), None);
            let beginning = text::strip_citations(kept.trim_end(), &ids(hits));
            let note = (!kept.is_empty()).then(|| json!({"beginning": beginning}));
            let note = note.map(|all| self.prompt.render(all)).transpose()?;
            let rest = generator.write_noting(question, hits, note.as_deref(), asking, caller);
            let mut rest = with_tokens(rest.await?)?;
            // A model that starts over has written the whole answer.
            if !text::strip_citations(&rest.text, &ids(hits)).starts_with(&beginning) {
                rest.text.insert_str(0, kept);
                rest.tokens.splice(..0, draft.tokens.drain(..doubt.tokens));
            }
            draft = rest;
        }
        Ok(draft)
    }
}

fn with_tokens(written: Written) -> Result<Written, CallError> {
    match written.tokens.is_empty() {
        true => Err(CallError::Failed(NO_LOGPROBS.to_owned())),
        false => Ok(written),
    }
}

/// A mark that points to no passage must not come to cite one that its writer never saw.
fn would_change_citations(kept: &str, hits: &[Hit], found: &[Hit]) -> bool {
    let (before, after) = (ids(hits), [ids(hits), ids(found)].concat());
    text::citation_marks(kept, &before) != text::citation_marks(kept, &after)
}

/// Passes over the first `settled` sentences. Punctuation and citation marks are never unsure.
fn doubt(draft: &Written, settled: usize, threshold: f64, ids: &[&str]) -> Option<Doubt> {
    let answer = draft.text.as_str();
    let letters = Vec::from_iter(answer.chars());
    let points = |bytes: &Range<usize>| {
        let start = answer[..bytes.start].chars().count();
        start..start + answer[bytes.clone()].chars().count()
    };
    let marks = text::citation_marks(answer, ids);
    let marks = Vec::from_iter(marks.iter().map(|mark| points(&mark.span)));
    let is_mark = |at: usize| marks.iter().any(|mark| mark.contains(&at));
    let is_word = |at: usize| letters[at].is_alphanumeric() && !is_mark(at);
    let places = places(answer, draft.tokens.iter().map(|t| t.token.as_str()));

    let mut sentences = text::sentences(answer)
        .into_iter()
        .enumerate()
        .skip(settled);
    sentences.find_map(|(number, bytes)| {
        let sentence = points(&bytes);
        let unsure = draft
            .tokens
            .iter()
            .zip(&places)
            .filter_map(|(token, place)| {
                let (place, probability) = (place.clone()?, token.bounded_logprob().exp());
                let counts = sentence.contains(&place.start) && place.clone().any(is_word);
                (counts && probability < threshold)
                    .then(|| (whole_words(&letters, place), probability))
            });
        let unsure = Vec::from_iter(unsure);
        let (word, probability) = unsure.iter().min_by(|a, b| a.1.total_cmp(&b.1))?;
        let is_hidden = |at: usize| is_mark(at) || unsure.iter().any(|(w, _)| w.contains(&at));
        let sure = (sentence.clone()).map(|at| if is_hidden(at) { ' ' } else { letters[at] });
        let sure = String::from_iter(sure);
        let sure = (sure.split_whitespace()).filter(|word| word.contains(char::is_alphanumeric));
        let is_here = |place: &Option<Range<usize>>| {
            (place.as_ref()).is_some_and(|place| place.start >= sentence.start)
        };
        Some(Doubt {
            sentences: number,
            bytes: bytes.start,
            tokens: places.iter().position(is_here)?,
            sure_words: Vec::from_iter(sure).join(" "),
            word: letters[word.clone()].iter().collect(),
            probability: *probability,
        })
    })
}

#[cfg(test)]
mod tests {
    use ragtrial_models::TokenLogprob;

    use super::*;

    fn draft(tokens: &[(&str, f64)]) -> Written {
        let token = |&(token, probability): &(&str, f64)| TokenLogprob {
            token: token.to_owned(),
            logprob: probability.ln(),
            top: Vec::new(),
        };
        Written {
            text: tokens.iter().map(|token| token.0).collect(),
            tokens: tokens.iter().map(token).collect(),
            ..Written::default()
        }
    }

    #[test]
    fn the_query_leaves_out_the_whole_unsure_word_and_a_citation_is_never_unsure() {
        let draft = draft(&[
            ("It is long. [", 1.0),
            ("1", 0.1),
            ("]", 1.0),
            (" It opened in 19", 1.0),
            ("87", 0.25),
            (".", 0.1),
            (" [2]", 1.0),
        ]);
        let found = doubt(&draft, 0, 0.5, &["a", "b"]).unwrap();
        assert_eq!((found.sentences, found.bytes, found.tokens), (1, 16, 3));
        assert_eq!((&*found.sure_words, &*found.word), ("It opened in", "1987"));
        assert_eq!(doubt(&draft, 2, 0.5, &["a", "b"]), None);
        assert_eq!(doubt(&draft, 0, 0.2, &["a", "b"]), None);
    }

    #[test]
    fn a_chinese_answer_is_cut_between_its_sentences() {
        let draft = draft(&[
            ("桥很长。", 1.0),
            ("它由", 1.0),
            ("李春", 0.25),
            ("建造。", 1.0),
        ]);
        let found = doubt(&draft, 0, 0.5, &[]).unwrap();
        assert_eq!(&draft.text[..found.bytes], "桥很长。");
        assert_eq!((&*found.sure_words, &*found.word), ("它由 建造。", "李春"));
    }
}

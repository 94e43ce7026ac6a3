//! Where in an answer its labelled parts lie.

use ragtrial_core::{LabelledSpan, Result};

use super::layout::not_as_published;

/// A hallucinated span whose offsets the dataset gives.
pub(super) fn given(answer: &str, start: usize, end: usize) -> Result<LabelledSpan> {
    let length = answer.chars().count();
    if start > end || end > length {
        return Err(not_as_published(format!(
            "the span {start} to {end} is not within the answer's {length} characters"
        )));
    }
    Ok(LabelledSpan {
        start,
        end,
        hallucinated: true,
    })
}

/// Finds sentences that follow each other, however they are spaced. `None` if one is not there.
pub(super) fn located<'a>(
    answer: &str,
    sentences: impl IntoIterator<Item = (&'a str, bool)>,
) -> Option<Vec<LabelledSpan>> {
    let visible = answer
        .chars()
        .enumerate()
        .filter(|(_, c)| !c.is_whitespace());
    let (offsets, text): (Vec<usize>, String) = visible.unzip();
    let (mut rest, mut passed) = (text.as_str(), 0);
    let spans = sentences.into_iter().map(|(sentence, hallucinated)| {
        let sentence: String = sentence.split_whitespace().collect();
        let last = sentence.chars().count().checked_sub(1)?;
        let (before, after) = rest.split_once(&sentence)?;
        let first = passed + before.chars().count();
        (rest, passed) = (after, first + last + 1);
        Some(LabelledSpan {
            start: offsets[first],
            end: offsets[first + last] + 1,
            hallucinated,
        })
    });
    spans.collect()
}

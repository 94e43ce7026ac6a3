//! The reasoning that some models write before their answer.

const OPEN: &str = "<think>";
const CLOSE: &str = "</think>";

/// What follows a leading `<think>` block; `None` when the block is never closed.
///
/// Some chat templates write the opening tag themselves, so a closing tag that ends a line is
/// enough. A tag that an answer only mentions is text.
pub fn after_reasoning(text: &str) -> Option<&str> {
    let opens = text.trim_start().starts_with(OPEN);
    let Some((before, after)) = text.split_once(CLOSE) else {
        return (!opens).then_some(text);
    };
    let only_closes = !before.contains(OPEN) && after.starts_with(['\n', '\r']);
    Some(if opens || only_closes {
        after.trim_start()
    } else {
        text
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_reasoning_that_leads_the_answer_is_set_aside() {
        for text in ["\n<think>1990?</think>1987", "1990?\n</think>\n\n1987"] {
            assert_eq!(after_reasoning(text), Some("1987"));
        }
        for text in ["Close it with </think>.", "Write <think>a</think>\nfirst."] {
            assert_eq!(after_reasoning(text), Some(text));
        }
        assert_eq!(after_reasoning("<think>1990? Or"), None);
    }
}

//! Whether the system refuses when it should, and only then.

use ragtrial_core::{Reason, Score};

/// Whether an unanswerable question was refused.
pub fn recall(refused: bool, answerable: Option<bool>) -> Score {
    match answerable {
        Some(false) => Score::flag(refused),
        Some(true) => Score::NotApplicable(Reason::Answerable),
        None => Score::NotApplicable(Reason::AnswerabilityUnknown),
    }
}

/// Whether an answerable question was refused.
pub fn over_refusal(refused: bool, answerable: Option<bool>) -> Score {
    match answerable {
        Some(true) => Score::flag(refused),
        Some(false) => Score::NotApplicable(Reason::Unanswerable),
        None => Score::NotApplicable(Reason::AnswerabilityUnknown),
    }
}

//! ALCE's citation metrics, on the whole answer.

use ragtrial_core::{CitationCheck, Reason, Score};

/// The share of the claims that their own citations support.
pub fn recall(checks: &[CitationCheck]) -> Score {
    let supported = checks.iter().filter(|check| check.supported).count();
    Score::ratio(supported, checks.len(), Reason::NoClaims)
}

/// The share of the counted citations that help to support their claim; 0 when none is counted.
pub fn precision(checks: &[CitationCheck]) -> Score {
    let counted: usize = checks.iter().map(|check| check.helpful.len()).sum();
    let supported = checks.iter().filter(|check| check.supported);
    let helpful = supported
        .flat_map(|check| &check.helpful)
        .filter(|&&helps| helps)
        .count();
    match checks {
        [] => Score::NotApplicable(Reason::NoClaims),
        _ => Score::Ok(helpful as f64 / counted.max(1) as f64),
    }
}

//! Whether the passages support an answer's claims.
//!
//! An answer without claims has none of these scores: saying nothing is not being faithful.

use ragtrial_core::{Reason, Score, Verdict};

/// The share of the claims that are supported.
pub fn faithfulness(verdicts: &[Verdict]) -> Score {
    let supported = verdicts
        .iter()
        .filter(|verdict| verdict.is_supported())
        .count();
    Score::ratio(supported, verdicts.len(), Reason::NoClaims)
}

/// Whether any claim is not supported.
pub fn hallucination(verdicts: &[Verdict]) -> Score {
    match verdicts {
        [] => Score::NotApplicable(Reason::NoClaims),
        _ => Score::flag(!verdicts.iter().all(Verdict::is_supported)),
    }
}

/// The judge's own risk for the answer, or else one minus the support of the weakest claim.
pub fn risk(verdicts: &[Verdict], own: Option<f64>) -> Score {
    let supports = verdicts.iter().map(|verdict| verdict.support);
    if let Some(support) = supports
        .clone()
        .find(|support| !(0.0..=1.0).contains(support))
    {
        return Score::Failed(format!(
            "the judge gave a support of {support}, outside 0 to 1"
        ));
    }
    let lowest = supports.reduce(f64::min);
    lowest.map_or(Score::NotApplicable(Reason::NoClaims), |lowest| {
        Score::Ok(own.unwrap_or(1.0 - lowest))
    })
}

//! An answer, and its passages, against the claims of the references.
//!
//! Several references are alternatives, so the one that scores best counts.

use ragtrial_core::{Checked, ClaimMatch, Reason, Score};

use crate::Explained;

/// The share that is supported, with the claims that are not.
pub fn supported(claims: &[Checked]) -> Explained {
    let unsupported = claims.iter().filter(|checked| !checked.supported);
    let unsupported: Vec<&str> = unsupported.map(|checked| &*checked.claim).collect();
    let score = Score::ratio(
        claims.len() - unsupported.len(),
        claims.len(),
        Reason::NoClaims,
    );
    Explained::listing(score, "not supported", &unsupported)
}

fn share(claims: &[Checked]) -> f64 {
    let count = claims.iter().filter(|checked| checked.supported).count();
    count as f64 / claims.len().max(1) as f64
}

/// The harmonic mean of precision and recall; 0 where either is, and without claims.
pub fn f1(found: &ClaimMatch) -> f64 {
    let (precision, recall) = (share(&found.answer), share(&found.reference));
    match precision + recall {
        0.0 => 0.0,
        sum => 2.0 * precision * recall / sum,
    }
}

/// The reference with the highest F1, so that precision and recall describe the same one.
pub fn best(matches: &[ClaimMatch]) -> Option<&ClaimMatch> {
    let rank = |found: &ClaimMatch| (f1(found), share(&found.answer) + share(&found.reference));
    (matches.iter()).reduce(|best, next| if rank(next) > rank(best) { next } else { best })
}

/// The share of a reference's claims that the passages support.
pub fn context_recall(references: &[Vec<Checked>]) -> Explained {
    let best = references
        .iter()
        .max_by(|a, b| share(a).total_cmp(&share(b)));
    supported(best.map_or(&[][..], Vec::as_slice))
}

/// Precision at each useful passage's rank, averaged over those passages; 0 without any.
pub fn context_precision(useful: &[bool]) -> Explained {
    let ranks: Vec<u32> = (1..)
        .zip(useful)
        .filter_map(|(rank, &is)| is.then_some(rank))
        .collect();
    let sum = (1_u32..).zip(&ranks).fold(0.0, |sum, (found, &rank)| {
        sum + f64::from(found) / f64::from(rank)
    });
    let score = Score::Ok(sum / ranks.len().max(1) as f64);
    Explained::listing(score, "useful ranks", &ranks)
}

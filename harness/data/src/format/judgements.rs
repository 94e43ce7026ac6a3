//! Relevance judgements, gathered a line at a time.

use indexmap::IndexMap;
use ragtrial_core::{Error, Relevance, Result};

use crate::container::Place;

/// Each query's first line in the qrels, and its grades.
pub(super) type Judgements = IndexMap<String, (Place, Relevance)>;

/// A pair may be repeated, but only with the same grade.
pub(super) fn judge(
    judged: &mut Judgements,
    place: Place,
    (query, passage, grade): (String, String, i32),
) -> Result<()> {
    let (_, grades) = judged
        .entry(query)
        .or_insert_with(|| (place.clone(), Relevance::default()));
    match grades.0.insert(passage, grade) {
        Some(earlier) if earlier != grade => {
            let message = format!("this pair has the grade {grade} here and {earlier} above");
            Err(Error::input(message)
                .at(place)
                .with_help("remove one of the lines"))
        }
        _ => Ok(()),
    }
}

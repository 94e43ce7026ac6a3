//! What `ragtrial_core::text` promises. Expected values are worked by hand.

mod citations;
mod claims;
mod properties;
mod quantities;
mod refusals;
mod sentences;
mod statements;
mod words;

use std::fmt::Debug;

/// Fails with every row whose outcome differs, and not only the first.
#[track_caller]
fn check<I: Debug + Copy, E: Debug, A: Debug + PartialEq<E>>(
    rows: impl IntoIterator<Item = (I, E)>,
    outcome: impl Fn(I) -> A,
) {
    let mut wrong = String::new();
    for (input, expected) in rows {
        let actual = outcome(input);
        if actual != expected {
            wrong += &format!("\n{input:?} gave {actual:?}, not {expected:?}");
        }
    }
    assert!(wrong.is_empty(), "{wrong}");
}

/// A row whose expected value is a list, so that rows of any length share a type.
fn row<'a, T: Clone>(input: &'a str, expected: &[T]) -> (&'a str, Vec<T>) {
    (input, expected.to_vec())
}

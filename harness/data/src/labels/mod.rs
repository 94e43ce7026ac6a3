//! People's labels: a sample of answers goes out as a sheet, comes back, and is kept in the folder.
//!
//! A label belongs to a question, its passages and an answer, word for word, and so to every trial
//! that has them, whatever its arm, run or example id.

mod answers;
mod import;
mod sample;
mod sheet;
mod store;

pub use answers::{Answer, answers};
pub use import::{Imported, import};
pub use sample::{Sample, draw_order};
pub use store::{Label, Labels};

/// Starts every id: it is the sheet's version, and keeps Excel from reading the id as a number.
const ID_PREFIX: &str = "v1-";
const ID_DIGITS: usize = 20;

/// The columns that are read back.
const ID: &str = "id";
const ANSWER: &str = "answer";
const HALLUCINATED: &str = "hallucinated";
const NOTES: &str = "notes";

//! What models observe for the metrics that are asked for by name.

mod grader;
mod references;
mod relevancy;

pub use grader::{Graded, Grader};
pub use references::{Statements, check_against, useful_passages};
pub use relevancy::Relevancy;

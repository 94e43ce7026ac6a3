//! Internal to ragtrial, with no stable API: judges, and every verdict that a metric needs.

mod case;
mod citations;
pub mod detectors;
mod extractor;
mod judges;
pub mod measures;
mod premises;
mod prompts;
mod review;

pub use case::Case;
pub use citations::check_citations;
pub use extractor::Extractor;
pub use judges::{Judge, JudgeKind, Panel, build, function_facts, scripts_read_by, verify_claims};
pub use prompts::PROMPTS;
pub use review::{Review, Reviewer};

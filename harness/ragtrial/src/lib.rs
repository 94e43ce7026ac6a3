//! A RAG evaluation harness whose numbers have error bars, failure counts and a record that
//! replays. This crate is the `ragtrial` command and its only public library interface.
//!
//! ```no_run
//! let outcome = ragtrial::Run::new("configs/offline.yaml").set("runs=3").execute()?;
//! for row in outcome.summary() {
//!     println!("{}: {:?}", row.metric, row.mean);
//! }
//! # Ok::<(), ragtrial::Error>(())
//! ```

mod command;
mod compare;
mod dry_run;
#[doc(hidden)]
pub mod embed;
mod gates;
mod interrupt;
mod local;
mod merge;
mod outcome;
mod report;
mod run;
mod timings;

pub use compare::{Compare, Comparison};
pub use dry_run::{DryRun, PlannedCalls};
pub use gates::Gates;
pub use interrupt::Interrupt;
pub use merge::Merge;
pub use outcome::{Outcome, Summary};
pub use ragtrial_core::{Error, ErrorKind, Language, Shard};
pub use ragtrial_report::gates::GateResult;
pub use report::Report;
pub use run::Run;

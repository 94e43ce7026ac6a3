//! Internal to ragtrial, with no stable API: spec, plan, trials, run folder.

mod execute;
mod experiment;
mod plan;
mod rows;
mod stages;
mod trial;

pub use execute::{Ending, Options, run};
pub use experiment::{Arm, Experiment};

//! Internal to ragtrial, with no stable API: spec, plan, trials, run folder.

mod execute;
mod experiment;
mod intake;
mod plan;
mod rows;
mod stages;
mod starter;
mod survey;
mod trial;

pub use execute::{Ending, Options, run};
pub use experiment::{Arm, Experiment, editor_schema};
pub use plan::open_dataset;
pub use starter::starter_spec;

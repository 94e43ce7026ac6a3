//! Internal to ragtrial, with no stable API: spec, plan, trials, run folder.

mod budget;
mod dry_run;
mod execute;
mod experiment;
mod intake;
mod live;
mod load;
mod measurers;
mod mitigation;
mod plan;
mod policies;
mod probe;
mod prompts;
mod resources;
mod rows;
mod sampler;
mod shards;
mod stages;
mod starter;
mod survey;
mod synth;
mod traces;
mod trial;
mod workshop;

pub use dry_run::{Prospect, dry_run};
pub use execute::{Ending, Examples, Options, run};
pub use experiment::{Arm, Experiment, editor_schema, ranked_names};
pub use live::{Choice, Live, Reference};
pub use load::{Level, Load, load};
pub use plan::open_dataset;
pub use prompts::{built_in_prompt, built_in_prompts};
pub use resources::{ArmResources, Latency, Resources};
pub use shards::{Shards, without_free_keys};
pub use starter::starter_spec;
pub use synth::{QuestionKind, Synthesis, synth};

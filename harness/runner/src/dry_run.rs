//! Takes every trial through the real stages, behind a door that calls nothing.

use std::sync::Arc;

use ragtrial_core::spec::BudgetSpec;
use ragtrial_core::{Error, Example, Result};
use ragtrial_models::{Door, Forecast, Rehearsal, assumed_answer, assumed_passages};
use tokio::runtime::Runtime;

use crate::plan::{self, Plan};
use crate::stages::Stages;
use crate::{Experiment, Options, budget, intake, trial};

/// What a run would do.
pub struct Prospect {
    pub trials: u64,
    /// How many trials failed on the way, so that their later calls are not counted, and why the
    /// first did.
    pub failures: Option<(u64, String)>,
    pub forecasts: Vec<Forecast>,
    pub budget: Option<BudgetSpec>,
    /// Some arm has a mitigation, whose every round is counted.
    pub mitigates: bool,
}

/// Reads the call logs of `options`, and writes to neither folder.
pub fn dry_run(experiment: &Experiment, options: Options) -> Result<Prospect> {
    let plans = plan::plan(experiment)?;
    intake::announce(&plans);
    let trials = plans.iter().map(Plan::trials).sum();
    let runtime = Runtime::new().map_err(|e| Error::unfinished(format!("cannot start: {e}")))?;
    let rehearsal = Arc::new(Rehearsal::default());
    let mut failures = None;
    runtime.block_on(async {
        let door = Door::rehearse(&options.out, options.door, rehearsal.clone())?;
        budget::impose(experiment, &plans, &door).await?;
        for plan in plans {
            rehearse_arm(plan, &door, &rehearsal, &mut failures).await?;
        }
        Ok::<_, Error>(())
    })?;
    Ok(Prospect {
        trials,
        failures,
        forecasts: rehearsal.forecasts(),
        budget: budget::of(experiment)?,
        mitigates: (experiment.arms.iter()).any(|arm| arm.spec.mitigation().is_some()),
    })
}

async fn rehearse_arm(
    mut plan: Plan,
    door: &Door,
    rehearsal: &Rehearsal,
    failures: &mut Option<(u64, String)>,
) -> Result<()> {
    // A system that is not asked gives no reply, which must not be taken for a broken one.
    plan.spec.max_failure_rate = 1.0;
    let role = plan.spec.system_role();
    let mut stages = Stages::open(plan, door).await?;
    stages.rehearsed_system = stages.system.clone();
    let without_system = match role {
        Some(role) => {
            let mut plan = stages.plan.clone();
            plan.spec.system = None;
            let mut later = Stages::open(plan, door).await?;
            later.rehearsed_system = stages.system.clone();
            Some((role, later))
        }
        None => None,
    };
    let retriever = stages.plan.retriever();
    for example in stages.plan.examples()? {
        let example = Arc::new(example?);
        for run in 1..=stages.plan.spec.runs {
            rehearsal.next_trial();
            let mut tried =
                trial::observe(&stages, retriever.as_ref(), example.clone(), run).await?;
            // The later stages are given what the system might have replied, as if it were data.
            if let Some((key, (role, stages))) =
                rehearsal.unasked_system().zip(without_system.as_ref())
            {
                let mut assumed = Example::clone(&example);
                if role.retrieves() {
                    assumed.contexts = Some(assumed_passages(&key));
                }
                if role.generates() {
                    assumed.answer = Some(assumed_answer(&key));
                }
                tried = trial::observe(stages, retriever.as_ref(), Arc::new(assumed), run).await?;
            }
            if let Some(cause) = tried.failure() {
                failures.get_or_insert_with(|| (0, cause.to_owned())).0 += 1;
            }
        }
    }
    Ok(())
}

//! Puts an experiment's `budget` on the door, before anything is called.

use ragtrial_core::hash::sha256;
use ragtrial_core::spec::BudgetSpec;
use ragtrial_core::{Error, Result};
use ragtrial_models::Door;

use crate::experiment::{Experiment, JudgeName, generator_model, retriever_models};
use crate::plan::Plan;

pub async fn impose(experiment: &Experiment, plans: &[Plan], door: &Door) -> Result<()> {
    let Some(budget) = of(experiment)? else {
        return Ok(());
    };
    let mut models = Vec::new();
    for plan in plans {
        let voters = plan.judges.iter().flat_map(|(_, judge)| judge.voters());
        let judges = voters.filter_map(|judge| match judge {
            JudgeName::Model(spec) => Some((**spec).clone()),
            _ => None,
        });
        let judges = judges.chain(plan.detector_models()?);
        let judges = judges.chain(crate::experiment::mitigation_models(&plan.spec)?);
        let judges = judges.chain(crate::experiment::policy::models(&plan.spec)?);
        let searching = retriever_models(&plan.spec)?.into_iter().flatten();
        let other = plan.other.iter().map(|other| retriever_models(&other.spec));
        let other = other.collect::<Result<Vec<_>>>()?;
        let searching = searching.chain(other.into_iter().flatten().flatten());
        for spec in searching.chain(generator_model(&plan.spec)?).chain(judges) {
            if !spec.is_local() && !spec.is_function() {
                models.push(door.model(&spec).await?);
            }
        }
    }
    door.limit(budget, sha256(&experiment.resolved), &models)
}

pub fn of(experiment: &Experiment) -> Result<Option<BudgetSpec>> {
    let budget = experiment.arms[0].spec.budget;
    if experiment.arms.iter().any(|arm| arm.spec.budget != budget) {
        return Err(
            Error::input("`budget` is for the whole experiment, so it cannot be a list")
                .with_help("give one value"),
        );
    }
    if budget == Some(BudgetSpec::default()) {
        return Err(Error::input("`budget` sets no limit")
            .with_help("give a number of dollars, or any of `usd`, `tokens` and `calls`"));
    }
    Ok(budget)
}

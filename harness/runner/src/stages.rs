//! An arm's system, generator and judges, connected to their models.

use std::sync::Arc;

use ragtrial_core::Result;
use ragtrial_core::manifest::{ArmFacts, JudgeFacts, SystemFacts};
use ragtrial_detect::{Judge, JudgeKind};
use ragtrial_models::{Door, Model};
use ragtrial_pipeline::{Generator, System};

use crate::experiment::{JudgeName, generator_model};
use crate::plan::Plan;
use crate::survey::Survey;

pub struct Stages {
    pub plan: Plan,
    pub system: Option<Arc<System>>,
    pub generator: Option<Generator>,
    pub judges: Vec<(String, Box<dyn Judge>)>,
}

impl Stages {
    /// Finds or downloads each model, and calls none. A system is asked every question first, since
    /// its replies decide which metrics and judges the arm needs.
    pub async fn open(mut plan: Plan, door: &Door) -> Result<Self> {
        let system = match plan.spec.system.as_ref().zip(plan.spec.system_role()) {
            Some((spec, role)) => Some(Arc::new(System::open(spec, role, door)?)),
            None => None,
        };
        if let Some(system) = &system {
            let survey = Survey::take(&plan, system).await?;
            plan = plan.knowing(survey)?;
        }
        let writer = match generator_model(&plan.spec)? {
            Some(spec) => Some(door.model(&spec).await?),
            None => None,
        };
        let generator = match (&plan.spec.generator, writer.clone()) {
            (Some(spec), Some(model)) => Some(Generator::with_model(spec, model)?),
            (Some(_), None) => Some(Generator::extractive()),
            (None, _) => None,
        };
        let mut judges = Vec::new();
        for (name, judge) in &plan.judges {
            if let Some(kind) = judge_kind(judge, &plan, writer.as_ref(), door).await? {
                judges.push((name.clone(), ragtrial_detect::build(kind, door).await?));
            }
        }
        Ok(Self {
            plan,
            system,
            generator,
            judges,
        })
    }

    pub fn facts(&self) -> ArmFacts {
        let mut facts = self.plan.facts.clone();
        facts.system = self.system.as_ref().map(|system| SystemFacts {
            most_passages: self.plan.survey.most_passages(&self.plan.spec),
            ..system.facts().clone()
        });
        facts.generator = self.generator.as_ref().map(Generator::facts);
        let writer = facts
            .generator
            .as_ref()
            .and_then(|generator| generator.model.as_ref());
        for (name, judge) in &self.judges {
            let judge_facts = judge.facts();
            let is_self = writer.is_some_and(|writer| judge_facts.models.contains(writer));
            facts.judges.push(JudgeFacts {
                name: name.clone(),
                is_self,
                ..judge_facts
            });
            facts.notes.extend(judge.notes());
        }
        facts
    }
}

async fn judge_kind(
    judge: &JudgeName,
    plan: &Plan,
    writer: Option<&Model>,
    door: &Door,
) -> Result<Option<JudgeKind>> {
    Ok(match judge {
        JudgeName::Own => writer.cloned().map(JudgeKind::Model),
        JudgeName::Lexical => Some(JudgeKind::Lexical),
        JudgeName::Nli => {
            let (latin, multilingual) = plan.scripts();
            Some(JudgeKind::Nli {
                latin,
                multilingual,
            })
        }
        JudgeName::Model(spec) => Some(JudgeKind::Model(door.model(spec).await?)),
    })
}

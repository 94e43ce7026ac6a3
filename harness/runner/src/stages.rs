//! An arm's generator and judges, connected to their models.

use ragtrial_core::Result;
use ragtrial_core::manifest::{ArmFacts, JudgeFacts};
use ragtrial_detect::{Judge, JudgeKind};
use ragtrial_models::{Door, Model};
use ragtrial_pipeline::Generator;

use crate::experiment::{JudgeName, generator_model};
use crate::plan::Plan;

pub struct Stages {
    pub plan: Plan,
    pub generator: Option<Generator>,
    pub judges: Vec<(String, Box<dyn Judge>)>,
}

impl Stages {
    /// Finds or downloads each model, and calls none.
    pub async fn open(plan: Plan, door: &Door) -> Result<Self> {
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
            generator,
            judges,
        })
    }

    pub fn facts(&self) -> ArmFacts {
        let mut facts = self.plan.facts.clone();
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

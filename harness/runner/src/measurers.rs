//! The models of the metrics that are asked for by name.

use ragtrial_core::manifest::JudgeFacts;
use ragtrial_core::spec::DetectorKind;
use ragtrial_core::{Metric, Result};
use ragtrial_detect::detectors::{Entry, Suite, Workshop};
use ragtrial_detect::function_facts;
use ragtrial_detect::measures::{Grader, Relevancy};
use ragtrial_models::{Door, Model};

use crate::plan::Plan;

#[derive(Default)]
pub struct Measurers {
    pub relevancy: Option<Relevancy>,
    /// The `logic` detector alone.
    pub logic: Option<Suite>,
    pub graders: Vec<(Metric, Grader)>,
    pub functions: Vec<(Metric, Model)>,
}

impl Measurers {
    pub async fn open(plan: &Plan, workshop: &dyn Workshop, door: &Door) -> Result<Self> {
        let mut opened = Self::default();
        for &metric in plan.facts.metrics.iter().filter(|m| m.is_on_request()) {
            if let Metric::Function(_) = metric {
                opened
                    .functions
                    .push((metric, door.function(&metric.to_string())?));
            }
            let added = opened.add(metric, plan, workshop).await;
            added.map_err(|error| error.at(format!("metric {metric}")))?;
        }
        Ok(opened)
    }

    async fn add(&mut self, metric: Metric, plan: &Plan, workshop: &dyn Workshop) -> Result<()> {
        let (measures, prompts) = (
            plan.spec.measures.clone().unwrap_or_default(),
            &plan.prompts,
        );
        match (
            metric,
            &measures.answer_relevancy,
            measures.toxicity_model(),
        ) {
            (Metric::AnswerRelevancy, Some(spec), _) => {
                let asker = match &spec.model {
                    Some(name) => Some(workshop.model(name).await?),
                    None => None,
                };
                let embedder = workshop.model(&spec.embedder).await?;
                self.relevancy = Some(Relevancy::new(embedder, asker, prompts)?);
            }
            (Metric::Toxicity, _, Some(name)) => {
                let grader = Grader::of_toxicity(workshop.model(name).await?, prompts)?;
                self.graders.push((metric, grader));
            }
            (Metric::Rubric(name), ..) => {
                let rubric = &measures.rubrics[name.as_str()];
                let grader = Grader::new(rubric, workshop.model(&rubric.model).await?, prompts)?;
                self.graders.push((metric, grader));
            }
            (Metric::Coherence, ..) => {
                let settings = measures.coherence.clone().unwrap_or_default();
                let entry = Entry {
                    name: metric.to_string(),
                    kind: Some(DetectorKind::Logic(settings)),
                    members: Vec::new(),
                };
                self.logic = Some(Suite::open(&[entry], workshop).await?);
            }
            _ => {}
        }
        Ok(())
    }

    pub fn facts(&self) -> Vec<JudgeFacts> {
        let relevancy = (self.relevancy.iter()).map(|r| (Metric::AnswerRelevancy, r.facts()));
        let graders = self.graders.iter().map(|(metric, g)| (*metric, g.facts()));
        let functions = (self.functions.iter()).map(|(metric, f)| (*metric, function_facts(f)));
        let named = relevancy
            .chain(graders)
            .chain(functions)
            .map(|(metric, facts)| JudgeFacts {
                name: metric.to_string(),
                ..facts
            });
        named
            .chain(self.logic.iter().flat_map(Suite::facts))
            .collect()
    }

    pub fn notes(&self) -> Vec<String> {
        self.logic.iter().flat_map(Suite::notes).collect()
    }
}

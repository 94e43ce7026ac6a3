//! Opens the models and judges that a spec names. It knows no dataset and no run folder.

use std::collections::HashMap;
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use futures::future::BoxFuture;
use ragtrial_core::spec::{Rule, Spec};
use ragtrial_core::{Error, Knowledge, Result};
use ragtrial_detect::detectors::Workshop;
use ragtrial_detect::{Judge, JudgeKind, Panel};
use ragtrial_models::{Door, Model, Prompts};

use crate::experiment::{JudgeName, detector_model, judge_name};

pub struct SpecWorkshop<'a> {
    spec: &'a Spec,
    door: &'a Door,
    prompts: &'a Prompts,
    scripts: (bool, bool),
    writer: Option<Model>,
    opened: Mutex<Opened>,
}

#[derive(Default)]
pub struct Opened {
    judges: HashMap<String, Arc<dyn Judge>>,
    /// The models that judges and detectors were given by name.
    pub models: Vec<Model>,
    /// The most alternatives to each of the answer's tokens that a detector asked for.
    pub logprobs: Option<u8>,
}

impl<'a> SpecWorkshop<'a> {
    /// `writer` is the generator's model, which `self` stands for.
    pub fn new(
        spec: &'a Spec,
        door: &'a Door,
        prompts: &'a Prompts,
        scripts: (bool, bool),
        writer: Option<Model>,
    ) -> Self {
        Self {
            spec,
            door,
            prompts,
            scripts,
            writer,
            opened: Mutex::default(),
        }
    }

    pub fn finish(self) -> Opened {
        std::mem::take(&mut self.opened())
    }

    fn opened(&self) -> MutexGuard<'_, Opened> {
        self.opened.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn own_model(&self) -> Result<Model> {
        self.writer.clone().ok_or_else(|| {
            Error::input("`self` is the generator's model, and there is none")
                .with_help("name a model as `generator`, or in place of `self`")
        })
    }

    fn open_judge<'b>(&'b self, judge: &'b JudgeName) -> BoxFuture<'b, Result<Box<dyn Judge>>> {
        Box::pin(async move {
            let (latin, multilingual) = self.scripts;
            let kind = match judge {
                JudgeName::Own => JudgeKind::Model(self.own_model()?),
                JudgeName::Lexical => JudgeKind::Lexical,
                JudgeName::Verifier => JudgeKind::Verifier {
                    latin,
                    multilingual,
                },
                JudgeName::Nli => JudgeKind::Nli {
                    latin,
                    multilingual,
                },
                JudgeName::Model(spec) => JudgeKind::Model(self.door.model(spec).await?),
                JudgeName::Panel(names) => {
                    let mut members = Vec::new();
                    for (name, member) in names {
                        members.push((name.clone(), self.open_judge(member).await?));
                    }
                    return Ok(Box::new(Panel(members)) as _);
                }
            };
            if let JudgeKind::Model(model) = &kind {
                self.opened().models.push(model.clone());
            }
            ragtrial_detect::build(kind, self.door, self.prompts).await
        })
    }
}

impl Workshop for SpecWorkshop<'_> {
    fn model<'a>(&'a self, name: &'a str) -> BoxFuture<'a, Result<Model>> {
        Box::pin(async move {
            let model = match detector_model(self.spec, name)? {
                Some(spec) => self.door.model(&spec).await?,
                None => self.own_model()?,
            };
            self.opened().models.push(model.clone());
            Ok(model)
        })
    }

    fn judge<'a>(&'a self, name: &'a str) -> BoxFuture<'a, Result<Arc<dyn Judge>>> {
        Box::pin(async move {
            if let Some(judge) = self.opened().judges.get(name) {
                return Ok(judge.clone());
            }
            let judge = self.open_judge(&judge_name(self.spec, name)?).await?;
            let judge = Arc::<dyn Judge>::from(judge);
            self.opened().judges.insert(name.to_owned(), judge.clone());
            Ok(judge)
        })
    }

    fn prompts(&self) -> &Prompts {
        self.prompts
    }

    fn knowledge(&self, path: &Path) -> Result<Knowledge> {
        ragtrial_data::read_knowledge(path)
    }

    fn rules(&self, path: &Path) -> Result<Vec<Rule>> {
        ragtrial_data::read_rules(path)
    }

    fn writer(&self) -> Option<Model> {
        self.writer.clone()
    }

    fn ask_for_logprobs(&self, alternatives: u8) {
        let logprobs = &mut self.opened().logprobs;
        *logprobs = (*logprobs).max(Some(alternatives));
    }

    fn scripts(&self) -> (bool, bool) {
        self.scripts
    }
}

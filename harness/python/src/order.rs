//! What Python can ask for, and the results as JSON.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use ragtrial::embed::{self, Embedding};
use ragtrial::{Compare, Error, Gates, Interrupt, Merge, Outcome, Run};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::task::{Line, Offered};

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Order {
    Describe(RunOrder),
    Run(RunOrder),
    Shard {
        run: RunOrder,
        shard: String,
    },
    Shards {
        out: PathBuf,
        shards: PathBuf,
    },
    Merge {
        shards: Vec<PathBuf>,
        out: PathBuf,
        require: Vec<String>,
    },
    Compare(CompareOrder),
    Load {
        folder: PathBuf,
        require: Vec<String>,
    },
    Keep {
        file: PathBuf,
        out: PathBuf,
        name: String,
    },
}

#[derive(Deserialize)]
pub struct RunOrder {
    start: Start,
    settings: Vec<String>,
    out: Option<PathBuf>,
    cache: Option<PathBuf>,
    replay: Option<PathBuf>,
    require: Vec<String>,
    /// Each function's fingerprint, by its name.
    functions: BTreeMap<String, String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Start {
    Spec(PathBuf),
    Data(PathBuf),
    Document(String, Value),
}

#[derive(Deserialize)]
pub struct CompareOrder {
    base: PathBuf,
    new: PathBuf,
    out: Option<PathBuf>,
    shared: bool,
    gate: bool,
    max_drop: Vec<String>,
}

impl Order {
    pub fn execute(self, line: Arc<Line>, interrupt: Interrupt) -> Result<Value, Error> {
        match self {
            Self::Describe(order) => Ok(json!(embed::describe(&order.run(&line, false))?)),
            Self::Run(order) => order
                .run(&line, false)
                .interrupt(interrupt)
                .execute()
                .map(result),
            Self::Shard { run, shard } => {
                let run = run
                    .run(&line, true)
                    .shard(shard.parse()?)
                    .interrupt(interrupt);
                embed::execute_shard(run).map(|()| Value::Null)
            }
            Self::Shards { out, shards } => Ok(json!(embed::shards_in(&out, &shards)?)),
            Self::Merge {
                shards,
                out,
                require,
            } => Merge::new(shards)
                .out(out)
                .gates(gates(require))
                .execute()
                .map(result),
            Self::Compare(order) => order.execute(interrupt),
            Self::Load { folder, require } => embed::read(&folder, &require).map(result),
            Self::Keep { file, out, name } => Ok(json!(embed::keep(&file, &out, &name)?)),
        }
    }
}

impl RunOrder {
    fn run(self, line: &Arc<Line>, has_job: bool) -> Run {
        let run = match self.start {
            Start::Spec(path) => Run::new(path),
            Start::Data(path) => Run::score(path),
            Start::Document(name, document) => embed::run_of(name, document),
        };
        let run = self.settings.into_iter().fold(run, Run::set);
        let run = self.out.into_iter().fold(run, Run::out);
        let run = self.cache.into_iter().fold(run, Run::cache);
        let run = self.replay.into_iter().fold(run, Run::replay);
        let embedding = Embedding {
            functions: Some(Arc::new(Offered(self.functions, Arc::clone(line)))),
            job: has_job.then(|| Arc::clone(line) as _),
        };
        embed::embedded(run.gates(gates(self.require)), embedding)
    }
}

impl CompareOrder {
    fn execute(self, interrupt: Interrupt) -> Result<Value, Error> {
        let compare = Compare::new(self.base, self.new)
            .shared(self.shared)
            .gate(self.gate);
        let compare = self.out.into_iter().fold(compare, Compare::out);
        let compare = self.max_drop.into_iter().fold(compare, Compare::max_drop);
        let comparison = compare.interrupt(interrupt).execute()?;
        Ok(json!({
            "out": comparison.out(),
            "text": comparison.to_string(),
            "gates": comparison.gates(),
            "differences": embed::differences(&comparison),
            "trouble": comparison.refusal().map(error),
        }))
    }
}

fn gates(rules: Vec<String>) -> Gates {
    rules.into_iter().fold(Gates::default(), Gates::require)
}

fn result(outcome: Outcome) -> Value {
    json!({
        "out": outcome.out(),
        "files": embed::files_of(&outcome).canonicalize().ok(),
        "text": outcome.to_string(),
        "summary": outcome.summary(),
        "gates": outcome.gates(),
        "trouble": outcome.trouble().map(error),
    })
}

pub fn error(error: &Error) -> Value {
    json!({
        "is_input": error.kind() == ragtrial::ErrorKind::Input,
        "message": embed::as_addresses(&error.to_string()),
        "help": error.help().map(embed::as_addresses),
    })
}

//! Scores pairs and times it, for `scripts/against_pytorch.py`: `pairs MODEL int8|f32|cuda|metal`.
//!
//! Each line of input is a JSON list of `[premise, hypothesis]`, and gets one line of output. The
//! first also loads the model.

use std::error::Error;
use std::time::Instant;

use futures::future::try_join_all;
use ragtrial_core::spec::Processing;
use ragtrial_local::Candle;
use ragtrial_models::{Backend, LocalModels, Pair, Reply, Request};
use serde_json::{from_value, json};

/// As in the command.
#[cfg(target_os = "linux")]
#[global_allocator]
static ALLOCATOR: tikv_jemallocator::Jemalloc = tikv_jemallocator::Jemalloc;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

async fn entailment(model: &dyn Backend, (premise, hypothesis): (String, String)) -> Result<f64> {
    let request = Request::Classify(vec![Pair {
        premise,
        hypothesis,
    }]);
    match model
        .call(&request)
        .await
        .map_err(|error| format!("{error:?}"))?
        .reply
    {
        Reply::Pairs(scores) => Ok(scores[0].entailment),
        other => Err(format!("{other:?}").into()),
    }
}

#[tokio::main]
async fn main() -> Result<()> {
    let [_, name, way] = &std::env::args().collect::<Vec<_>>()[..] else {
        return Err("usage: pairs MODEL int8|f32|cuda|metal".into());
    };
    let mut processing = Processing::default();
    match from_value(json!(way)) {
        Ok(device) => processing.device = device,
        Err(_) => processing.precision = from_value(json!(way))?,
    }
    let model = Candle::new().open_with(name, processing).await?;
    for line in std::io::stdin().lines() {
        let pairs: Vec<(String, String)> = serde_json::from_str(&line?)?;
        let start = Instant::now();
        let scores = try_join_all(pairs.into_iter().map(|pair| entailment(&*model, pair))).await?;
        println!(
            "{}",
            json!({"seconds": start.elapsed().as_secs_f64(), "entailment": scores})
        );
    }
    Ok(())
}

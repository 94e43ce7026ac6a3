//! Polls a batch until it ends, and downloads its results.

use std::collections::HashMap;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use reqwest::Url;
use serde_json::Value;

use super::api::{Api, Outcome, State};
use super::line::{Line, Trouble};
use crate::progress;

const FIRST_PAUSE: Duration = Duration::from_millis(200);
const LONGEST_PAUSE: Duration = Duration::from_secs(60);
/// Where no bar is drawn, as in CI, a line is printed this often.
const BETWEEN_LINES: Duration = Duration::from_secs(60);
/// A file that is damaged so many times is damaged at its source, and its good lines are taken.
const DOWNLOADS_OF_A_DAMAGED_FILE: u32 = 3;

#[derive(Default)]
pub(super) struct Ending {
    /// By `custom_id`.
    pub outcomes: HashMap<String, Outcome>,
    pub cancelled: bool,
}

/// The inner error is the provider's reason for failing the whole batch.
pub(super) async fn watch(
    api: &dyn Api,
    line: &Line<'_>,
    id: &str,
    calls: usize,
) -> Result<Result<Ending, String>, Trouble> {
    let bar = bar(id, calls);
    let (mut pause, mut last_line) = (FIRST_PAUSE, Instant::now());
    let (results, cancelled) = loop {
        match api.poll(line, id).await? {
            State::Failed(cause) => return Ok(Err(cause)),
            State::Ended { results, cancelled } => break (results, cancelled),
            State::Pending { done } => bar.set_position(done),
        }
        if bar.is_hidden() && last_line.elapsed() >= BETWEEN_LINES {
            progress::say(format!("batch {id}: {}/{calls} calls", bar.position()));
            last_line = Instant::now();
        }
        line.halt.sleep(pause).await?;
        pause = pause.mul_f64(1.5).min(LONGEST_PAUSE);
    };
    let mut outcomes = HashMap::new();
    // Replies come before errors, and the first line for a call counts.
    for url in &results {
        for (key, outcome) in download(api, line, url).await? {
            outcomes.entry(key).or_insert(outcome);
        }
    }
    Ok(Ok(Ending {
        outcomes,
        cancelled,
    }))
}

async fn download(
    api: &dyn Api,
    line: &Line<'_>,
    url: &Url,
) -> Result<Vec<(String, Outcome)>, Trouble> {
    let downloads = AtomicU32::new(1);
    let tolerated = DOWNLOADS_OF_A_DAMAGED_FILE.min(line.endpoint.retries().saturating_add(1));
    let read_line = |text: &str| {
        let result: Value = serde_json::from_str(text).ok()?;
        Some((
            result["custom_id"].as_str()?.to_owned(),
            api.result(&result),
        ))
    };
    let read = |text: &str| {
        let lines = || text.lines().filter(|line| !line.trim().is_empty());
        let good: Vec<_> = lines().filter_map(read_line).collect();
        let is_whole = good.len() == lines().count();
        match is_whole || !good.is_empty() && downloads.fetch_add(1, Relaxed) >= tolerated {
            true => Ok(good),
            false => Err(Trouble::passing("the results are not JSON Lines")),
        }
    };
    line.get(url, read).await
}

fn bar(id: &str, calls: usize) -> ProgressBar {
    let template = "{bar:30} {pos}/{len} calls of batch {msg}, {elapsed} gone";
    let style = ProgressStyle::with_template(template).unwrap_or(ProgressStyle::default_bar());
    let bar = ProgressBar::new(calls as u64).with_style(style);
    let bar = bar.with_message(id.to_owned());
    progress::bars().add(bar.with_finish(ProgressFinish::AndClear))
}

//! Measures in-process models: `cargo run --release -p ragtrial-local --example speed -- MODEL...`

use std::time::Instant;

use futures::future::join_all;
use ragtrial_local::Candle;
use ragtrial_models::{Backend, Chat, LocalModels, Message, Pair, Request, Task};

const REQUESTS: usize = 4;

/// Texts differ by `number`, so that no prompt is served from memory.
fn request(task: Task, number: usize, sentences: usize, max_tokens: u32) -> Request {
    let text = format!(
        "{number}. {}",
        "The river floods in spring. ".repeat(sentences)
    );
    match task {
        Task::Classify => Request::Classify(vec![Pair {
            premise: text,
            hypothesis: "The river floods.".into(),
        }]),
        Task::Generate => Request::Chat(Chat {
            messages: vec![Message::user(text + "Write a long story.")],
            max_tokens,
            ..Chat::default()
        }),
        other => panic!("this measures models that classify or generate, not {other:?}"),
    }
}

/// This process's processor time in seconds, on Linux. Other programs barely affect it.
fn processor_time() -> Option<f64> {
    let stat = std::fs::read_to_string("/proc/self/stat").ok()?;
    let ticks = stat.rsplit(')').next()?.split_whitespace().skip(11).take(2);
    ticks
        .map(|ticks| Some(ticks.parse::<f64>().ok()? / 100.0))
        .sum()
}

async fn measure(label: &str, model: &dyn Backend, requests: Vec<Request>) {
    let (start, used) = (Instant::now(), processor_time());
    let (mut read, mut written) = (0, 0);
    for response in join_all(requests.iter().map(|request| model.call(request))).await {
        let usage = response.expect("the call succeeds").usage;
        read += usage.input_tokens.unwrap_or(0);
        written += usage.output_tokens.unwrap_or(0);
    }
    let (count, wall) = (requests.len(), start.elapsed().as_secs_f64());
    let used = processor_time().zip(used);
    let used = used.map_or("?".into(), |(now, then)| format!("{:.2}", now - then));
    println!(
        "  {label}: {count} requests, {read} tokens in, {written} out, {wall:.2} s, {used} CPU s"
    );
}

#[tokio::main]
async fn main() -> ragtrial_core::Result<()> {
    for name in std::env::args().skip(1) {
        let model = Candle::new().open(&name).await?;
        let task = model.info().task;
        let requests = |sentences, max_tokens| {
            let request = |number| request(task, number, sentences, max_tokens);
            (0..REQUESTS).map(request).collect()
        };
        println!("{name}");
        measure("load", &*model, vec![request(task, 0, 0, 1)]).await;
        measure("long input", &*model, requests(44, 1)).await;
        measure("short input", &*model, requests(4, 1)).await;
        if task == Task::Generate {
            // The prompts were just read, so this is decoding alone.
            measure("decoding", &*model, requests(4, 24)).await;
        }
    }
    Ok(())
}

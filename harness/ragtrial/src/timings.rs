//! What a run took of the machine, and how a system bore a load, as tables for a terminal.

use ragtrial_core::text::printable;
use ragtrial_models::Footprint;
use ragtrial_report::{Messages, columns, paragraph};
use ragtrial_runner::{Latency, Load, Resources};

pub fn resources(resources: &Resources, words: &Messages) -> String {
    let mut text = String::new();
    let mut rows = vec![heads(
        &["arm", "passages", "searches", "median", "p95", "max"],
        words,
    )];
    for arm in resources.arms.iter().filter(|arm| arm.search.is_some()) {
        let searches = arm.search.map(|search| search.count);
        let counts = [arm.passages, searches].map(|n| n.map_or("-".into(), |n| n.to_string()));
        rows.push([&[arm.arm.clone()][..], &counts, &latency(arm.search)].concat());
    }
    if rows.len() > 1 {
        text += &format!(
            "{}{}\n",
            paragraph(&words.get("load.search")),
            columns(&rows)
        );
    }
    let taken = |footprint: Option<Footprint>, otherwise: &str| match footprint {
        Some(_) => {
            let [cpu, memory] = cpu_and_memory(footprint);
            words.fill("load.taken", &[("cpu", &cpu), ("memory", &memory)])
        }
        None if resources.ragtrial.is_none() => words.get("load.linux_only"),
        None => words.get(otherwise),
    };
    let wall = format!("{:.2}", resources.wall_seconds);
    let own = taken(resources.ragtrial, "load.linux_only");
    text += &paragraph(&words.fill("load.own", &[("wall", &wall), ("taken", &own)]));
    for arm in resources.arms.iter().filter(|arm| arm.has_command) {
        let taken = taken(arm.command, "load.not_running");
        text += &paragraph(&words.fill("load.command", &[("arm", &arm.arm), ("taken", &taken)]));
    }
    text
}

pub fn load(load: &Load, words: &Messages) -> String {
    let mut names = vec![
        "concurrency",
        "answered",
        "failed",
        "rate",
        "median",
        "p95",
        "max",
    ];
    names.extend(load.processes.iter().flat_map(|_| ["cpu", "memory"]));
    let mut rows = vec![heads(&names, words)];
    for level in &load.levels {
        let counts = [level.concurrency, level.answered, level.failed];
        let mut row = counts.map(|count| count.to_string()).to_vec();
        row.push(format!("{:.2}", level.answers_per_second));
        row.extend(latency(level.latency));
        row.extend((load.processes.iter()).flat_map(|_| cpu_and_memory(level.command)));
        rows.push(row);
    }
    let lead = words.fill("load.lead", &[("arm", &load.arm), ("system", &load.system)]);
    let mut text = paragraph(&lead) + &columns(&rows);
    let queues = |most: &usize| load.levels.iter().any(|level| level.concurrency > *most);
    if let Some(most) = load.processes.filter(queues) {
        text += &paragraph(&words.fill("load.queue", &[("n", &most)]));
    }
    if let Some(cause) = load.levels.iter().find_map(|l| l.first_failure.as_ref()) {
        text += &paragraph(&words.fill("load.first_failure", &[("cause", &printable(cause))]));
    }
    text + "\n"
}

fn heads(names: &[&str], words: &Messages) -> Vec<String> {
    let head = |name: &&str| words.get(&format!("load.head.{name}"));
    names.iter().map(head).collect()
}

fn latency(latency: Option<Latency>) -> [String; 3] {
    match latency {
        Some(of) => [of.median_ms, of.p95_ms, of.max_ms].map(|ms| format!("{ms:.2}")),
        None => ["-"; 3].map(str::to_owned),
    }
}

fn cpu_and_memory(footprint: Option<Footprint>) -> [String; 2] {
    match footprint {
        Some(of) => [
            format!("{:.2}", of.cpu_seconds),
            format!("{:.0}", of.peak_memory_bytes as f64 / 1e6),
        ],
        None => ["-"; 2].map(str::to_owned),
    }
}

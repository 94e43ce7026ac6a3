//! A run against an endpoint that fails in every way, while its process is killed again and again.

use std::collections::{BTreeMap, HashMap};
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::process::Stdio;
use std::sync::{Arc, Mutex};
use std::thread::{sleep, spawn};
use std::time::Duration;

use ragtrial_core::hash::Hasher;
use ragtrial_data::folder::{ClaimRow, ScoreRow, SummaryRow, TrialRow};
use serde_json::json;

use crate::fixture::{Call, Endpoint, Reply, bridges};

const SEED: u64 = 1;
const EXAMPLES: usize = 300;
const KILLS: u64 = 20;
const CONCURRENCY: usize = 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Fate {
    RateLimited,
    ServerError,
    Dropped,
    BrokenJson,
    /// A whole reply, and so an answered call, with nothing in it that can be used.
    Useless,
    Answered,
}

struct Seen {
    /// The test gives each process a key of its own.
    process: String,
    example: usize,
    body: String,
    fate: Fate,
}

type Requests = Arc<Mutex<Vec<Seen>>>;

/// The running process's key, and the number of requests after which it gets no reply. However
/// late a kill comes, the run is then still under way, and no request of a dead process is counted.
static LIVE: Mutex<(String, u64)> = Mutex::new((String::new(), 0));

fn draw(label: &str, count: u64, below: u64) -> u64 {
    let mut hasher = Hasher::default();
    hasher.field(format!("{SEED} {count} {label}"));
    hasher.number() % below
}

fn start(requests: Requests) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}/v1", listener.local_addr().unwrap());
    spawn(move || {
        for stream in listener.incoming().flatten() {
            let requests = requests.clone();
            spawn(move || serve(stream, &requests));
        }
    });
    url
}

fn serve(mut stream: TcpStream, requests: &Requests) -> Option<()> {
    let mut reader = BufReader::new(&stream);
    let head = (&mut reader)
        .lines()
        .map_while(Result::ok)
        .take_while(|line| !line.is_empty());
    let head: HashMap<String, String> = head
        .filter_map(|line| {
            line.split_once(": ")
                .map(|(n, v)| (n.to_lowercase(), v.to_owned()))
        })
        .collect();
    let mut body = vec![0; head.get("content-length")?.parse().ok()?];
    reader.read_exact(&mut body).ok()?;
    let body = String::from_utf8(body).unwrap();
    let call = Call {
        body: serde_json::from_str(&body).unwrap(),
        headers: Default::default(),
    };

    let mut seen = requests.lock().unwrap();
    let (key, last) = LIVE.lock().unwrap().clone();
    if head["authorization"] != format!("Bearer {key}") || seen.len() as u64 >= last {
        drop(seen);
        return reader.read_to_end(&mut Vec::new()).ok().map(drop);
    }
    let repeats = seen.iter().filter(|earlier| earlier.body == body).count();
    let fate = match draw(&body, repeats as u64, 100) {
        0..20 => Fate::RateLimited,
        20..25 => Fate::ServerError,
        25..30 => Fate::Dropped,
        30..33 => Fate::BrokenJson,
        33..40 => Fate::Useless,
        _ => Fate::Answered,
    };
    let latency = Duration::from_millis(draw(&body, 0, 17));
    let (process, example) = (head["authorization"].clone(), bridges::number(&call));
    seen.push(Seen {
        process,
        example,
        body,
        fate,
    });
    drop(seen);
    sleep(latency);

    let says = |text: &str| {
        json!({"choices": [{"message": {"content": text}, "finish_reason": "stop"}]}).to_string()
    };
    let complains = |text| json!({"error": {"message": text}}).to_string();
    let (status, body) = match fate {
        Fate::RateLimited => (429, complains("Rate limit reached")),
        Fate::ServerError => (500, complains("The server had an error")),
        Fate::Dropped => return None,
        Fate::BrokenJson => (200, r#"{"choices": [{"mess"#.to_owned()),
        Fate::Useless if call.material().is_some() => (200, says(r#"{"claim_1": {"verd"#)),
        Fate::Useless => (200, says("")),
        Fate::Answered => (200, says(&bridges::reply(&call))),
    };
    let headers = format!(
        "content-length: {}\r\nretry-after-ms: 2\r\nconnection: close",
        body.len()
    );
    stream
        .write_all(format!("HTTP/1.1 {status} -\r\n{headers}\r\n\r\n{body}").as_bytes())
        .ok()
}

/// How many answered calls of each process were sent again. Each must have been in flight when its
/// process died: a trial makes one call at a time, so none of that trial may have followed it.
fn repeated(requests: &[Seen]) -> BTreeMap<&str, usize> {
    let mut repeated = BTreeMap::new();
    for (index, paid) in requests.iter().enumerate() {
        let mut later = requests[index + 1..]
            .iter()
            .filter(|r| r.example == paid.example);
        if paid.fate >= Fate::Useless && later.clone().any(|r| r.body == paid.body) {
            assert!(
                later.all(|r| r.process != paid.process),
                "paid twice: {}",
                paid.body
            );
            *repeated.entry(&*paid.process).or_default() += 1;
        }
    }
    repeated
}

#[test]
fn faults_and_kills_change_no_score_and_repeat_only_calls_in_flight() {
    let calm = Endpoint::start(|call| Reply::text(&bridges::reply(call)));
    let keys = format!("generator: mock\njudges: [self]\nconcurrency: {CONCURRENCY}");
    let sandbox = bridges::experiment(EXAMPLES, &(calm.models() + &keys));
    sandbox.run("spec.yaml", "clean", &[]).succeeds();
    assert_eq!(sandbox.mean("clean", "faithfulness", Some("self")), 0.75);

    let requests = Requests::default();
    let url = start(requests.clone());
    let model =
        format!("{{provider: openai, model: m, base_url: '{url}', api_key_env: KEY, retries: 2}}");
    sandbox.write(
        "spec.yaml",
        format!("dataset: data.jsonl\nmodels: {{mock: {model}}}\n{keys}"),
    );
    let launch = |key: String, last: u64| {
        *LIVE.lock().unwrap() = (key.clone(), last);
        let mut command = sandbox.command(&["run", "spec.yaml", "--out", "out"]);
        command
            .env("KEY", key)
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .unwrap()
    };
    let count = || requests.lock().unwrap().len() as u64;
    for kill in 0..KILLS {
        let moment = count() + 1 + draw("requests", kill, 60);
        let mut process = launch(format!("killed-process-{kill}"), moment + 8);
        while count() < moment {
            assert_eq!(
                process.try_wait().unwrap(),
                None,
                "it ended before kill {kill}"
            );
            sleep(Duration::from_millis(1));
        }
        sleep(Duration::from_micros(draw("delay", kill, 8000)));
        process.kill().unwrap();
        assert!(!process.wait().unwrap().success());
    }
    let is_whole = |again: &u32| {
        let status = launch(format!("spared-process-{again}"), u64::MAX)
            .wait()
            .unwrap();
        assert!(matches!(status.code(), Some(0 | 3)), "{status}");
        status.success()
            && sandbox
                .rows::<SummaryRow>("out")
                .iter()
                .all(|row| row.n_failed == 0)
    };
    let invocations = (1..=12).find(is_whole).expect("trials still fail");

    assert_eq!(sandbox.rows::<TrialRow>("out"), sandbox.rows("clean"));
    assert_eq!(sandbox.rows::<ClaimRow>("out"), sandbox.rows("clean"));
    assert_eq!(sandbox.rows::<ScoreRow>("out"), sandbox.rows("clean"));
    assert_eq!(sandbox.rows::<SummaryRow>("out"), sandbox.rows("clean"));
    let requests = requests.lock().unwrap();
    let repeated = repeated(&requests);
    for (process, &calls) in &repeated {
        assert!(
            process.contains("killed") && calls <= CONCURRENCY,
            "{process}: {calls}"
        );
    }
    let mut fates = BTreeMap::<Fate, usize>::new();
    requests
        .iter()
        .for_each(|seen| *fates.entry(seen.fate).or_default() += 1);
    assert_eq!(fates.len(), 6);
    println!(
        "{} calls in a clean run; {} requests: {fates:?}; {KILLS} kills, then {invocations} \
         invocations; {} answered calls repeated, at most {} for one kill",
        calm.take_calls().len(),
        requests.len(),
        repeated.values().sum::<usize>(),
        repeated.values().max().unwrap_or(&0),
    );
}

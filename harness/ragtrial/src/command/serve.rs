//! `ragtrial serve`.

use std::net::{SocketAddr, ToSocketAddrs};
use std::num::NonZeroU32;
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::Args;
use ragtrial_models::progress::say;
use ragtrial_models::{DoorOptions, Environment};
use ragtrial_runner::{Choice, Experiment};
use ragtrial_serve::{Keys, Options, Server};
use serde_json::json;

use super::{output, signals};
use crate::Error;

const RATE_WITH_KEYS: u32 = 1000;
const LONGEST: Duration = Duration::from_secs(100 * 365 * 24 * 3600);

#[derive(Args)]
pub struct Flags {
    /// A spec, of which the judges and detectors count [default: the judge `verifier`]
    spec: Option<PathBuf>,
    /// The judge or detector whose risk counts [default: the spec's last fusion or cascade, or
    /// else its first]
    #[arg(long, visible_alias = "judge", value_name = "NAME")]
    detector: Option<String>,
    /// Which arm of the spec to serve
    #[arg(long, value_name = "NAME")]
    arm: Option<String>,
    /// The file of `ragtrial calibrate` to measure drift from [default: the detector's own]
    #[arg(long, value_name = "FILE")]
    calibration: Option<PathBuf>,
    /// Set a key of the spec, such as concurrency=4
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
    /// An answer with a lower risk is acceptable
    #[arg(long, value_name = "RISK", default_value_t = 0.3, value_parser = share)]
    acceptable_below: f64,
    /// The share of clear answers that is queued for review all the same
    #[arg(long, value_name = "SHARE", default_value_t = 0.0, value_parser = share)]
    spot_check: f64,
    /// HOST:PORT, or a port. Any address but loopback needs keys
    #[arg(long, value_name = "ADDRESS", default_value = "127.0.0.1:8000", value_parser = address)]
    listen: SocketAddr,
    /// A file with TENANT=KEY on each line [default: the pairs in RAGTRIAL_KEYS]
    #[arg(long, value_name = "FILE")]
    keys: Option<PathBuf>,
    /// The audit log: a SQLite file or a postgres:// URL [default: RAGTRIAL_DATABASE, or
    /// ragtrial-audit.sqlite]
    #[arg(long, value_name = "FILE|URL")]
    database: Option<String>,
    /// Delete older requests and their labels, such as 90d [default: keep all]
    #[arg(long, value_name = "TIME", value_parser = some_time)]
    retention: Option<Duration>,
    /// Cache in this Redis [default: RAGTRIAL_REDIS, or in the process]
    #[arg(long, value_name = "URL")]
    redis: Option<String>,
    /// How long a result is cached; 0 for not at all
    #[arg(long, value_name = "TIME", default_value = "1h", value_parser = time)]
    cache_ttl: Duration,
    /// The largest request
    #[arg(long, value_name = "BYTES", default_value_t = 1 << 20)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..))]
    max_body: u32,
    /// Requests a second for each tenant; 0 for no limit [default: 1000 with keys, or else 0]
    #[arg(long, value_name = "N")]
    rate: Option<u32>,
    /// How many answers may wait for the detector; more are refused
    #[arg(long, value_name = "N", default_value_t = 256)]
    queue: usize,
    /// An answer that would wait longer is refused
    #[arg(long, value_name = "TIME", default_value = "10s", value_parser = some_time)]
    max_wait: Duration,
    /// The limit for checking one answer, and for a client to send a body or a stream's next piece
    #[arg(long, value_name = "TIME", default_value = "60s", value_parser = some_time)]
    timeout: Duration,
}

fn share(text: &str) -> Result<f64, &'static str> {
    let share = text
        .parse()
        .ok()
        .filter(|share| (0.0..=1.0).contains(share));
    share.ok_or("it must be a number from 0 to 1")
}

fn time(text: &str) -> Result<Duration, &'static str> {
    let time = humantime::parse_duration(text)
        .ok()
        .filter(|time| *time <= LONGEST);
    time.ok_or("write a time with its unit, such as 500ms, 30s, 1h or 90d, of under 100 years")
}

fn some_time(text: &str) -> Result<Duration, &'static str> {
    Some(time(text)?)
        .filter(|time| !time.is_zero())
        .ok_or("it must be above 0")
}

fn address(text: &str) -> Result<SocketAddr, &'static str> {
    if let Ok(port) = text.parse() {
        return Ok(SocketAddr::from(([127, 0, 0, 1], port)));
    }
    // Of a name's addresses, the one of IPv4 is the likelier to work.
    let found = text
        .to_socket_addrs()
        .ok()
        .and_then(|all| all.min_by_key(SocketAddr::is_ipv6));
    found.ok_or("write HOST:PORT, such as 127.0.0.1:8000")
}

impl Flags {
    fn options(&self, environment: &Environment) -> Result<Options, Error> {
        let keys = match (&self.keys, environment.get("RAGTRIAL_KEYS")?) {
            (Some(file), _) => Some(Keys::read(file)?),
            (None, Some(pairs)) => Some(Keys::parse(&pairs, "RAGTRIAL_KEYS")?),
            (None, None) => None,
        };
        let database = self
            .database
            .clone()
            .or(environment.address("RAGTRIAL_DATABASE")?);
        let rate = self.rate.or(keys.as_ref().map(|_| RATE_WITH_KEYS));
        Ok(Options {
            listen: self.listen,
            keys,
            acceptable_below: self.acceptable_below,
            database: database.unwrap_or("ragtrial-audit.sqlite".to_owned()),
            retention: self.retention,
            redis: self
                .redis
                .clone()
                .or(environment.address("RAGTRIAL_REDIS")?),
            cache_ttl: self.cache_ttl,
            max_body: self.max_body as usize,
            rate: rate.and_then(NonZeroU32::new),
            queue: self.queue,
            max_wait: self.max_wait,
            timeout: self.timeout,
            spot_check: self.spot_check,
        })
    }
}

pub fn execute(flags: Flags, as_json: bool) -> Result<(), Error> {
    let experiment = Experiment::load_for_service(flags.spec.as_deref(), &flags.set)?;
    let beside_spec = flags
        .spec
        .as_deref()
        .and_then(Path::parent)
        .map(Path::to_owned);
    let environment = Environment::with_files([PathBuf::new()].into_iter().chain(beside_spec));
    let options = flags.options(&environment)?;
    let door = DoorOptions {
        local: crate::local::models(),
        environment,
        ..DoorOptions::default()
    };
    let choice = Choice {
        arm: flags.arm,
        detector: flags.detector,
        calibration: flags.calibration,
    };
    let server = Server::open(&experiment, &choice, door, options)?;
    let stop = signals::stop()?;
    server.notes().into_iter().for_each(say);
    let (url, (detector, fingerprint)) =
        (format!("http://{}", server.address()), server.detector());
    output::print(match as_json {
        true => {
            json!({"format_version": 1, "url": url, "detector": detector, "fingerprint": fingerprint})
                .to_string()
        }
        false => format!("serving {detector} at {url}/detect\nreview page: {url}/review"),
    })?;
    server.run(stop)
}

//! Internal to ragtrial, with no stable API: the detection service.
//!
//! A request passes the `guard`, is looked up in the `cache`, waits for `admission`, is checked by
//! the runner's [`Live`], and is written to the `audit` log before it is answered.

mod admission;
mod advice;
mod assess;
mod audit;
mod cache;
mod drift;
mod guard;
mod health;
mod keys;
mod listener;
mod meters;
mod openapi;
mod options;
mod problem;
mod routes;
mod service;
mod stamp;
mod wire;

use std::net::SocketAddr;
use std::sync::Arc;

use ragtrial_core::{Error, Result};
use ragtrial_models::DoorOptions;
use ragtrial_runner::{Choice, Experiment, Live};
use tokio::net::TcpListener;
use tokio::runtime::{Builder, Runtime};

use audit::Audit;
use cache::Cache;
pub use keys::Keys;
pub use options::Options;
use service::Service;

pub struct Server {
    listener: TcpListener,
    address: SocketAddr,
    service: Arc<Service>,
    http: Runtime,
    /// Detectors have their own threads, so that a refusal or a health check never waits for one.
    detectors: Runtime,
}

impl Server {
    /// The address and the stores come first, so that a mistake there shows before a download.
    pub fn open(
        experiment: &Experiment,
        choice: &Choice,
        door: DoorOptions,
        options: Options,
    ) -> Result<Self> {
        options.check()?;
        ragtrial_models::http::choose_cryptography();
        let (http, detectors) = (runtime("http")?, runtime("detect")?);
        let (listener, address) = http.block_on(listener::bind(options.listen))?;
        let cache = http.block_on(async { Cache::open(&options) })?;
        let audit = http.block_on(Audit::open(&options.database, options.retention))?;
        let live = detectors.block_on(Live::open(experiment, choice, door))?;
        let service = Service::new(live, detectors.handle().clone(), audit, cache, options);
        Ok(Self {
            listener,
            address,
            service: Arc::new(service),
            http,
            detectors,
        })
    }

    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// The name of the detector whose risk counts, and the fingerprint of its configuration.
    pub fn detector(&self) -> (&str, &str) {
        let live = &self.service.live;
        (&live.decider.name, &live.fingerprint)
    }

    /// What whoever starts the service must know.
    pub fn notes(&self) -> Vec<String> {
        let mut notes = self.service.live.notes();
        notes.push(format!("The audit log is {}.", self.service.audit.place()));
        if !self.address.ip().is_loopback() {
            notes.push("Keys and answers travel unencrypted: put a TLS proxy in front.".to_owned());
        }
        notes
    }

    /// Serves until `stop`, and then until the requests under way are answered.
    pub fn run(self, stop: impl Future<Output = ()>) -> Result<()> {
        let options = &self.service.options;
        let grace = options.max_wait + options.timeout + audit::PATIENCE * 2;
        let routes = routes::all(Arc::clone(&self.service));
        let served = (self.http).block_on(listener::serve(self.listener, routes, stop, grace));
        self.detectors.shutdown_background();
        served
    }
}

fn runtime(name: &str) -> Result<Runtime> {
    let runtime = Builder::new_multi_thread()
        .thread_name(name)
        .enable_all()
        .build();
    runtime.map_err(|cause| Error::unfinished(format!("cannot start: {cause}")))
}

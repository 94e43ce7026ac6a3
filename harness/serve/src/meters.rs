//! Prometheus metrics. None has a tenant's name or text.

use std::sync::atomic::AtomicU64;
use std::time::Duration;

use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use prometheus_client::registry::{Metric, Registry};

use crate::wire::Outcome;

type Labels = Vec<(&'static str, String)>;

pub struct Meters {
    registry: Registry,
    requests: Family<Labels, Counter>,
    seconds: Family<Labels, Histogram>,
    answers: Family<Labels, Counter>,
    pub cache_hits: Counter,
    pub cache_misses: Counter,
    pub dollars: Counter<f64, AtomicU64>,
    pub unpriced_calls: Counter,
    pub waiting: Gauge,
    pub cache_up: Gauge,
}

impl Meters {
    pub fn new() -> Self {
        fn add<M: Metric + Clone>(all: &mut Registry, name: &str, help: &str, metric: M) -> M {
            all.register(name, help, metric.clone());
            metric
        }
        fn new<M: Metric + Clone + Default>(all: &mut Registry, name: &str, help: &str) -> M {
            add(all, name, help, M::default())
        }
        let mut registry = Registry::with_prefix("ragtrial");
        let all = &mut registry;
        let histogram: fn() -> Histogram = || Histogram::new(exponential_buckets(0.001, 2.0, 17));
        let seconds = Family::new_with_constructor(histogram);
        Self {
            requests: new(all, "requests", "HTTP requests, by route and status"),
            seconds: add(
                all,
                "request_seconds",
                "Time until the reply's head",
                seconds,
            ),
            answers: new(all, "answers", "Answers in the audit log, by outcome"),
            cache_hits: new(all, "cache_hits", "Answers that were found in the cache"),
            cache_misses: new(all, "cache_misses", "Answers that were not in the cache"),
            dollars: new(
                all,
                "cost_usd",
                "The cost of model calls with a known price",
            ),
            unpriced_calls: new(all, "unpriced_calls", "Model calls of unknown cost"),
            waiting: new(all, "waiting_answers", "Answers that wait for the detector"),
            cache_up: new(all, "cache_up", "0 while Redis is away"),
            registry,
        }
    }

    pub fn request(&self, route: &str, status: u16, took: Duration) {
        let mut labels = vec![("route", route.to_owned())];
        self.seconds
            .get_or_create(&labels)
            .observe(took.as_secs_f64());
        labels.push(("status", status.to_string()));
        self.requests.get_or_create(&labels).inc();
    }

    pub fn answer(&self, outcome: Outcome) {
        let labels = vec![("outcome", outcome.as_str().to_owned())];
        self.answers.get_or_create(&labels).inc();
    }

    /// In the OpenMetrics format.
    pub fn text(&self) -> String {
        let mut text = String::new();
        // Writing to a string cannot fail.
        let _ = prometheus_client::encoding::text::encode(&mut text, &self.registry);
        text
    }
}

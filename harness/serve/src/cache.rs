//! Assessments that were made before. Any trouble here is a miss.

use std::sync::Arc;
use std::sync::atomic::{AtomicI64, Ordering::Relaxed};
use std::time::Duration;

use ragtrial_core::{Error, Result};
use redis::aio::MultiplexedConnection;
use redis::{Client, Cmd, FromRedisValue};
use tokio::sync::Mutex;

use crate::health::Health;
use crate::wire::Assessment;
use crate::{Options, stamp};

const BYTES_IN_PROCESS: u64 = 32 << 20;
/// The most that Redis may add to a request.
const PATIENCE: Duration = Duration::from_millis(500);
/// How long it is left alone after it failed.
const REST: Duration = Duration::from_secs(1);

pub enum Cache {
    Off,
    InProcess(moka::sync::Cache<String, Arc<[u8]>>),
    Redis(Box<Redis>),
}

pub struct Redis {
    client: Client,
    connection: Mutex<Option<MultiplexedConnection>>,
    rests_until: AtomicI64,
    ttl: Duration,
    health: Health,
}

impl Cache {
    /// Redis need not be up yet.
    pub fn open(options: &Options) -> Result<Self> {
        // An assessment quotes the answer, so it may not outlive the record.
        let ttl = options
            .cache_ttl
            .min(options.retention.unwrap_or(Duration::MAX));
        if ttl.as_millis() == 0 {
            return Ok(Self::Off);
        }
        let Some(url) = &options.redis else {
            let cache = moka::sync::Cache::builder()
                .weigher(|_, json: &Arc<[u8]>| json.len().try_into().unwrap_or(u32::MAX))
                .max_capacity(BYTES_IN_PROCESS);
            return Ok(Self::InProcess(cache.time_to_live(ttl).build()));
        };
        // The parser's message could quote a password.
        let client = Client::open(url.as_str()).map_err(|_| {
            Error::input("the address of Redis cannot be read")
                .with_help("write it as redis://:PASSWORD@HOST:6379/0, or rediss:// for TLS")
        })?;
        Ok(Self::Redis(Box::new(Redis {
            client,
            connection: Mutex::default(),
            rests_until: AtomicI64::new(0),
            ttl,
            health: Health::of("Redis"),
        })))
    }

    pub async fn get(&self, key: &str) -> Option<Assessment> {
        match self {
            Self::Off => None,
            Self::InProcess(cache) => serde_json::from_slice(&cache.get(key)?).ok(),
            Self::Redis(redis) => {
                let json: Option<Vec<u8>> = redis.ask(redis::cmd("GET").arg(key)).await?;
                serde_json::from_slice(&json?).ok()
            }
        }
    }

    pub async fn put(&self, key: String, assessment: &Assessment) {
        match (self, serde_json::to_vec(assessment)) {
            (Self::InProcess(cache), Ok(json)) => cache.insert(key, json.into()),
            (Self::Redis(redis), Ok(json)) => {
                let ttl = redis.ttl.as_millis() as u64;
                redis
                    .ask::<()>(redis::cmd("SET").arg(key).arg(json).arg("PX").arg(ttl))
                    .await;
            }
            _ => {}
        }
    }

    pub async fn is_up(&self) -> bool {
        match self {
            Self::Redis(redis) => redis.ask::<()>(&redis::cmd("PING")).await.is_some(),
            _ => true,
        }
    }

    /// As it was when last asked.
    pub fn was_up(&self) -> bool {
        !matches!(self, Self::Redis(redis) if redis.health.is_down())
    }
}

impl Redis {
    async fn ask<T: FromRedisValue>(&self, command: &Cmd) -> Option<T> {
        if stamp::now() < self.rests_until.load(Relaxed) {
            return None;
        }
        let exchange = async { command.query_async(&mut self.connection().await?).await };
        let reply = match tokio::time::timeout(PATIENCE, exchange).await {
            Ok(reply) => reply.map_err(|cause| cause.to_string()),
            Err(_) => Err(format!("no reply in {PATIENCE:?}")),
        };
        if reply.is_err() {
            self.rests_until
                .store(stamp::now() + stamp::micros(REST), Relaxed);
            if let Ok(mut connection) = self.connection.try_lock() {
                *connection = None;
            }
        }
        self.health.note(reply)
    }

    async fn connection(&self) -> redis::RedisResult<MultiplexedConnection> {
        let mut kept = self.connection.lock().await;
        match &*kept {
            Some(connection) => Ok(connection.clone()),
            None => Ok(kept
                .insert(self.client.get_multiplexed_async_connection().await?)
                .clone()),
        }
    }
}

//! An OpenAI-compatible server on loopback that follows a script.

use std::sync::{Arc, Mutex};

use axum::http::{HeaderMap, StatusCode};
use axum::{Json, Router, routing::post};
use ragtrial_core::spec::ModelSpec;
use serde_json::Value;

/// As a status: the reply never comes.
pub const HANG: u16 = 0;

/// The `Authorization` header and the body.
type Received = (Option<String>, Value);

pub struct Server {
    pub spec: ModelSpec,
    requests: Arc<Mutex<Vec<Received>>>,
}

impl Server {
    /// Gives the replies in turn, and then the last one for ever.
    pub async fn start(replies: &[(u16, Value)]) -> Self {
        let requests = Arc::new(Mutex::new(Vec::new()));
        let (seen, replies) = (requests.clone(), replies.to_vec());
        let answer = move |headers: HeaderMap, Json(body): Json<Value>| async move {
            let (status, reply) = {
                let mut seen = seen.lock().unwrap();
                let key = headers
                    .get("authorization")
                    .map(|key| key.to_str().unwrap().to_owned());
                seen.push((key, body));
                replies[seen.len().min(replies.len()) - 1].clone()
            };
            if status == HANG {
                std::future::pending::<()>().await;
            }
            let headers = [
                ("retry-after-ms", "1"),
                ("location", "/v1/chat/completions"),
            ];
            (StatusCode::from_u16(status).unwrap(), headers, Json(reply))
        };
        let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
        let base_url = Some(format!("http://{}/v1", listener.local_addr().unwrap()));
        let routes = Router::new().route("/v1/chat/completions", post(answer));
        tokio::spawn(axum::serve(listener, routes).into_future());
        Self {
            spec: ModelSpec {
                base_url,
                ..ModelSpec::new("openai", "m")
            },
            requests,
        }
    }

    pub fn bodies(&self) -> Vec<Value> {
        self.requests
            .lock()
            .unwrap()
            .iter()
            .map(|(_, body)| body.clone())
            .collect()
    }

    pub fn first_authorization(&self) -> Option<String> {
        self.requests.lock().unwrap()[0].0.clone()
    }
}

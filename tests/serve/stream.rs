//! `/detect/stream`.

use futures::{SinkExt, StreamExt};
use serde_json::{Value, json};
use tokio::net::TcpStream;
use tokio_tungstenite::tungstenite::client::IntoClientRequest;
use tokio_tungstenite::tungstenite::{Error, Message};
use tokio_tungstenite::{MaybeTlsStream, WebSocketStream, connect_async};

use super::client::{KEYS, RUNTIME, Service};
use super::{LEXICAL, SOUND, WRONG, asking};
use crate::fixture::{Endpoint, Reply, Sandbox};

struct Socket(WebSocketStream<MaybeTlsStream<TcpStream>>);

impl Socket {
    /// Or the status of the refusal.
    fn open(service: &Service, headers: &[(&'static str, &str)]) -> Result<Self, u16> {
        let url = format!("{}/detect/stream", service.url.replace("http", "ws"));
        let mut request = url.into_client_request().unwrap();
        for (name, value) in headers {
            request.headers_mut().insert(*name, value.parse().unwrap());
        }
        match RUNTIME.block_on(connect_async(request)) {
            Err(Error::Http(refusal)) => Err(refusal.status().as_u16()),
            opened => Ok(Self(opened.unwrap().0)),
        }
    }

    fn send(&mut self, message: Value) -> &mut Self {
        RUNTIME
            .block_on(self.0.send(Message::text(message.to_string())))
            .unwrap();
        self
    }

    fn expect(&mut self, kind: &str) -> Value {
        let message = RUNTIME.block_on(self.0.next()).unwrap().unwrap();
        let mut event: Value = serde_json::from_str(message.to_text().unwrap()).unwrap();
        assert_eq!(event["event"], kind, "{event}");
        event.as_object_mut().unwrap().remove("event");
        event
    }
}

#[test]
fn the_first_unsupported_sentence_is_warned_of_before_the_answer_ends() {
    let endpoint = Endpoint::start(|call| call.judge_or(""));
    let sandbox = Sandbox::new();
    sandbox.write("spec.yaml", format!("{}judges: [mock]", endpoint.models()));
    let service = Service::start(&sandbox, &[&["spec.yaml", "--cache-ttl", "0"]]);
    let mut socket = Socket::open(&service, &[]).unwrap();
    socket.send(asking(""));
    for letter in format!("{SOUND} P").chars() {
        socket.send(json!({"text": letter}));
    }
    assert_eq!(socket.expect("checked")["to"], SOUND.len());

    let warning = socket
        .send(json!({"text": format!("{} Whales", &WRONG[1..])}))
        .expect("warning");
    assert_eq!(warning["text"], WRONG);
    assert_eq!(warning["span"], json!({"start": 35, "end": 88}));
    let record = service.record(&warning).ok();
    assert_eq!(record["outcome"], "unfinished");
    assert_eq!(record["result"]["warnings"], json!([warning]));
    assert_eq!(socket.expect("checked")["to"], 88);
    let asked = endpoint.take_calls();
    let claims = asked.iter().map(|call| {
        call.material().unwrap()["claims"]
            .as_object()
            .unwrap()
            .len()
    });
    assert_eq!(Vec::from_iter(claims), [1, 1]);

    let last = socket
        .send(json!({"text": " built it in 1755.", "done": true}))
        .expect("warning");
    assert_eq!(last["text"], "Whales built it in 1755.");
    let result = socket.expect("result");
    assert_eq!(service.record(&warning).ok()["result"], result);
    let whole = service.detect(asking(&format!("{SOUND} {WRONG} Whales built it in 1755.")));
    for field in ["hallucination_probability", "detected_claims"] {
        assert_eq!(result[field], whole[field]);
    }
}

#[test]
fn a_stream_passes_the_same_guards_and_ends_in_an_error_when_its_detector_fails() {
    let sandbox = Sandbox::new();
    sandbox.write("keys", KEYS);
    let service = Service::start(
        &sandbox,
        &[&LEXICAL, &["--keys", "keys", "--max-body", "1000"]],
    );
    let key = ("x-api-key", "north-0123456789abcdef");
    assert_eq!(Socket::open(&service, &[]).err(), Some(401));
    let foreign = [key, ("origin", "https://other.example")];
    assert_eq!(Socket::open(&service, &foreign).err(), Some(403));
    let mut socket = Socket::open(&service, &[key]).unwrap();
    let piece = json!({"text": "long ".repeat(100)});
    let error = socket
        .send(asking(""))
        .send(piece.clone())
        .send(piece)
        .expect("error");
    assert_eq!(error["error"]["code"], "too_large");

    let endpoint = Endpoint::start(|_| Reply::error(400, "bad_request", "the mock declines"));
    sandbox.write("spec.yaml", format!("{}judges: [mock]", endpoint.models()));
    let service = Service::start(&sandbox, &[&["spec.yaml"]]);
    let mut socket = Socket::open(&service, &[]).unwrap();
    let error = socket.send(asking(&format!("{SOUND} It"))).expect("error");
    assert_eq!(error["error"]["code"], "detector_failed");
    assert_eq!(service.record(&error).ok()["outcome"], "failed");
}

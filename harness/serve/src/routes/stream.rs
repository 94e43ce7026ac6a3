//! `/detect/stream`: an answer is checked a sentence at a time, as its text arrives.

use std::sync::Arc;

use axum::Extension;
use axum::extract::ws::rejection::WebSocketUpgradeRejection;
use axum::extract::ws::{Message, WebSocket, WebSocketUpgrade};
use axum::response::Response;
use futures::FutureExt;
use ragtrial_core::{VerdictKind, text};
use serde::de::DeserializeOwned;
use serde_json::json;
use tokio::time::timeout;

use super::State;
use crate::guard::Tenant;
use crate::listener::Connection;
use crate::problem::{Code, Problem};
use crate::service::{Service, Visit};
use crate::wire::{self, Assessment, Event, Outcome, Piece, Request, Span, Warning};

pub async fn open(
    service: State,
    tenant: Tenant,
    Extension(connection): Extension<Connection>,
    upgrade: Result<WebSocketUpgrade, WebSocketUpgradeRejection>,
) -> Result<Response, Problem> {
    let upgrade = upgrade.map_err(|cause| {
        Code::Malformed.because(cause.body_text(), "connect to this route as a WebSocket")
    })?;
    let most = service.options.max_body;
    let upgrade = upgrade
        .max_message_size(most)
        .max_frame_size(most)
        .read_buffer_size(16 << 10);
    Ok(upgrade.on_upgrade(move |socket| async move {
        let stream = Stream {
            service: service.0,
            socket,
            visit: Visit::new(tenant),
            checked: 0,
            warnings: Vec::new(),
        };
        stream.serve().await;
        drop(connection);
    }))
}

struct Stream {
    service: Arc<Service>,
    socket: WebSocket,
    visit: Visit,
    /// How many code points of the response have been checked.
    checked: usize,
    warnings: Vec<Warning>,
}

impl Stream {
    async fn serve(mut self) {
        let last = self.follow().await.unwrap_or_else(Event::Error);
        let patience = self.service.options.timeout;
        let farewell = async {
            self.send(last).await.ok()?;
            self.socket.send(Message::Close(None)).await.ok()?;
            // Closing with unread pieces would reset the connection, and could lose the result.
            while let Some(Ok(_)) = self.socket.recv().await {}
            Some(())
        };
        let _ = timeout(patience, farewell).await;
    }

    async fn follow(&mut self) -> Result<Event, Problem> {
        let mut request: Request = self.next().await?;
        if !request.logprobs.is_empty() {
            return Err(Problem::invalid(
                "logprobs: a stream takes none; use /detect",
            ));
        }
        request.example()?;
        let (most, mut size) = (
            self.service.options.max_body,
            json!(request).to_string().len(),
        );
        loop {
            // What has arrived during a check is all taken in before the next.
            let piece: Piece = match self.next().now_or_never() {
                Some(piece) => piece?,
                None => {
                    self.check(&request).await?;
                    self.next().await?
                }
            };
            size += piece.text.len();
            if size > most {
                return Err(Problem::too_large(most));
            }
            request.response.push_str(&piece.text);
            if piece.done {
                break;
            }
        }
        let detection = self.service.detect(&mut self.visit, &request).await?;
        for warning in self.new_warnings(&detection.assessment) {
            self.send(Event::Warning(warning)).await?;
        }
        Ok(Event::Result(Box::new(detection)))
    }

    async fn check(&mut self, request: &Request) -> Result<(), Problem> {
        let whole = whole_sentences(&request.response);
        let to = whole.chars().count();
        if to <= self.checked {
            return Ok(());
        }
        let so_far = Request {
            response: whole.to_owned(),
            action: None,
            ..request.clone()
        };
        let service = Arc::clone(&self.service);
        service.rates.pace(&self.visit.tenant).await;
        let assessment = service
            .assess(&mut self.visit, &so_far, self.checked)
            .await?;
        let new = self.new_warnings(&assessment);
        self.warnings.extend(new.iter().cloned());
        self.checked = to;
        let result = json!({"warnings": self.warnings, "checked_to": to});
        let entry = service.entry(&self.visit, Outcome::Unfinished, &so_far, &result);
        service.audit.record(entry).await?;
        for warning in new {
            self.send(Event::Warning(warning)).await?;
        }
        let request_id = self.visit.stamp.id.clone();
        self.send(Event::Checked { request_id, to }).await
    }

    /// One for each claim that is not supported, and for each flag outside those claims.
    fn new_warnings(&self, assessment: &Assessment) -> Vec<Warning> {
        let warning = |text: &str, span, risk, reason: &str| Warning {
            request_id: self.visit.stamp.id.clone(),
            text: text.to_owned(),
            span,
            risk,
            reason: reason.to_owned(),
            evidence: Vec::new(),
        };
        let mut warnings = Vec::new();
        for claim in &assessment.detected_claims {
            let verdict = claim
                .verdict
                .as_deref()
                .filter(|verdict| *verdict != VerdictKind::Supported.as_str());
            if let Some((verdict, support)) = verdict.zip(claim.support) {
                let reason = claim.reason.as_deref().unwrap_or(verdict);
                warnings.push(Warning {
                    evidence: claim.evidence.clone(),
                    ..warning(&claim.text, claim.span, 1.0 - support, reason)
                });
            }
        }
        let overlap = |a: Span, b: Span| a.start < b.end && b.start < a.end;
        for flag in &assessment.flagged_spans {
            if !warnings
                .iter()
                .any(|warning| overlap(warning.span, flag.span))
            {
                warnings.push(warning(&flag.text, flag.span, flag.risk, &flag.reason));
            }
        }
        warnings.retain(|warning| warning.span.end > self.checked);
        warnings.sort_by_key(|warning| warning.span.start);
        warnings
    }

    /// Loses no message when it is dropped unfinished.
    async fn next<T: DeserializeOwned>(&mut self) -> Result<T, Problem> {
        let patience = self.service.options.timeout;
        let message = async {
            loop {
                return match self.socket.recv().await {
                    Some(Ok(Message::Text(text))) => wire::parse(text.as_bytes()),
                    Some(Ok(Message::Binary(bytes))) => wire::parse(&bytes),
                    Some(Ok(Message::Ping(_) | Message::Pong(_))) => continue,
                    Some(Ok(Message::Close(_))) | None => Err(broken("it was closed")),
                    Some(Err(cause)) => Err(broken(cause)),
                };
            }
        };
        timeout(patience, message).await.map_err(|_| {
            let help = "end a stream with {\"done\": true}";
            Code::TooSlow.because(format!("no message came in {patience:?}"), help)
        })?
    }

    async fn send(&mut self, event: Event) -> Result<(), Problem> {
        let message = Message::text(json!(event).to_string());
        let sent = timeout(self.service.options.timeout, self.socket.send(message)).await;
        sent.map_err(broken)?.map_err(broken)
    }
}

fn broken(cause: impl std::fmt::Display) -> Problem {
    Code::Malformed.because(format!("the stream broke off: {cause}"), "send it again")
}

/// The start of a response that no further text can change the sentences of. A sentence is whole
/// once the next has begun, since a full stop may turn out to be a decimal point or have a citation.
fn whole_sentences(response: &str) -> &str {
    let Some(answer) = text::after_reasoning(response) else {
        return "";
    };
    let begun =
        |range: &std::ops::Range<usize>| answer[range.clone()].contains(char::is_alphabetic);
    let sentences = text::sentences(answer);
    match sentences.iter().rposition(begun) {
        Some(last @ 1..) => &response[..response.len() - answer.len() + sentences[last - 1].end],
        _ => "",
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sentence_is_whole_once_the_next_has_begun() {
        for (response, whole) in [
            ("It is 3.", ""),
            ("It is 3.5 m. [", ""),
            ("It is long. [1", ""),
            ("It is long. [1] It", "It is long. [1]"),
            ("Dr. Lee", ""),
            ("桥很长。它", "桥很长。"),
            ("<think>One. Two. Three", ""),
            (
                "<think>One. Two.</think>It is long. It",
                "<think>One. Two.</think>It is long.",
            ),
        ] {
            assert_eq!(whole_sentences(response), whole, "{response}");
        }
    }
}

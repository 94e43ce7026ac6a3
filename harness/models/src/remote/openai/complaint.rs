//! Reads an error. Compatible servers agree on neither its shape nor its codes.

use reqwest::StatusCode;
use serde_json::Value;

use crate::remote::fault::FaultKind;

const NO_QUOTA: &[&str] = &[
    "insufficient_quota",
    "credit_balance_exhausted",
    "spend_limit_exceeded",
    "usage_limit_exceeded",
    "billing_",
    "credit balance is too low",
    "specified api usage limits",
    "arrearage",
];
const BAD_KEY: &[&str] = &[
    "invalid_api_key",
    "authentication_error",
    "api key not valid",
    "incorrect api key",
];
const NO_MODEL: &[&str] = &[
    "model_not_found",
    "model not exist",
    "not a valid model",
    "invalid model",
    "unknown model",
];
const FILTERED: &[&str] = &[
    "content_filter",
    "content_policy",
    "data_inspection_failed",
    "moderation",
    "invalid_prompt",
];
const TOO_LONG: &[&str] = &[
    "context_length_exceeded",
    "exceed_context_size",
    "context length",
    "context size",
    "context window",
    "maximum model length",
    "prompt is too long",
    "input is too long",
    "range of input length",
    "input token count",
    "string_above_max_length",
    "physical batch size",
    "must have less than",
    "exceed context limit",
];
const UNSUPPORTED: &[&str] = &[
    "unsupported",
    "not support",
    "unrecognized",
    "unknown",
    "unavailable",
    "not permitted",
    "not allowed",
    "not enabled",
    "deprecated",
    "only 1 is allowed",
    "may only be set",
];
const SETTINGS: &[&str] = &[
    "temperature",
    "seed",
    "logprobs",
    "response_format",
    "json_schema",
    "max_tokens",
    "max_completion_tokens",
];

pub(crate) struct Complaint {
    pub cause: String,
    status: u16,
    /// The code, type, parameter and message, in lower case.
    words: String,
}

impl Complaint {
    /// `body` is `text` parsed, or null.
    pub fn find(http: StatusCode, body: &Value, text: &str) -> Option<Self> {
        let body = body.get(0).unwrap_or(body);
        let nested = [&body["error"], &body["choices"][0]["error"]]
            .into_iter()
            .find(|error| !error.is_null());
        if http.is_success() && nested.is_none() {
            return None;
        }
        let error = nested.unwrap_or(body);
        // A gateway that has already sent 200 puts the real status in the body.
        let inner = error["code"]
            .as_u64()
            .and_then(|code| u16::try_from(code).ok());
        let inner = inner.filter(|code| http.is_success() && (400..600).contains(code));
        let message = [&error["message"], error, &error["detail"]]
            .into_iter()
            .find_map(Value::as_str)
            .unwrap_or(text);
        let [code, kind, parameter] =
            ["code", "type", "param"].map(|field| error[field].as_str().unwrap_or_default());
        let label = [code, kind]
            .into_iter()
            .find(|label| !label.is_empty())
            .map(|label| format!(" ({label})"));
        let status = inner.unwrap_or(http.as_u16());
        Some(Self {
            cause: format!("HTTP {status}{}: {message}", label.unwrap_or_default()),
            status,
            words: format!("{code} {kind} {parameter} {message}").to_lowercase(),
        })
    }

    pub fn is_too_long(&self) -> bool {
        self.status == 413 || matches!(self.status, 200 | 400 | 422 | 500) && self.says(TOO_LONG)
    }

    pub fn refuses_parameter(&self, name: &str) -> bool {
        // A server that validates its input lists the formats that it does take.
        let lists_others = name == "response_format" && self.says(&["should be", "must be"]);
        self.is_about_the_request()
            && self.words.contains(name)
            && (lists_others || self.says(UNSUPPORTED))
    }

    pub fn is_about_the_request(&self) -> bool {
        matches!(self.status, 400 | 403 | 422) || self.finds_no_route()
    }

    /// OpenRouter has the model, but nobody who serves it takes all of the settings.
    pub fn finds_no_route(&self) -> bool {
        self.status == 404 && self.says(&["requested parameters"])
    }

    /// Some of Qwen's models think only in a stream, or write JSON only without thinking.
    pub fn wants_thinking_off(&self) -> bool {
        self.status == 400 && self.says(&["enable_thinking"])
    }

    pub fn kind(&self) -> FaultKind {
        let by_status = FaultKind::of_status(self.status);
        match self.status {
            500.. => by_status,
            _ if self.says(NO_QUOTA) => FaultKind::NoQuota,
            408 | 409 | 429 => by_status,
            _ if self.says(BAD_KEY) => FaultKind::BadKey,
            _ if self.says(NO_MODEL) => FaultKind::NotFound,
            200 | 400 | 403 if self.says(FILTERED) => FaultKind::Filtered,
            _ if SETTINGS.iter().any(|name| self.refuses_parameter(name)) => FaultKind::Unsupported,
            _ => by_status,
        }
    }

    fn says(&self, phrases: &[&str]) -> bool {
        phrases.iter().any(|phrase| self.words.contains(phrase))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn complaint(status: u16, text: &str) -> Complaint {
        let body = serde_json::from_str(text).unwrap_or_default();
        Complaint::find(StatusCode::from_u16(status).unwrap(), &body, text).unwrap()
    }

    #[test]
    fn each_servers_errors_are_told_apart() {
        use FaultKind::*;
        for (status, text, kind) in [
            (
                429,
                r#"{"error": {"code": "rate_limit_exceeded"}}"#,
                Passing,
            ),
            (
                429,
                r#"{"error": {"type": "insufficient_quota", "code": null}}"#,
                NoQuota,
            ),
            (
                200,
                r#"{"error": {"code": 402, "message": "no credit"}}"#,
                NoQuota,
            ),
            (
                200,
                r#"{"error": {"code": 502, "message": "model down"}}"#,
                Passing,
            ),
            (
                400,
                r#"[{"error": {"code": 400, "message": "API key not valid."}}]"#,
                BadKey,
            ),
            (
                403,
                r#"{"error": {"message": "flagged by moderation"}}"#,
                Filtered,
            ),
            (404, r#"{"error": "no such model"}"#, NotFound),
            (
                400,
                r#"{"error": {"code": "unsupported_value", "param": "temperature"}}"#,
                Unsupported,
            ),
            (
                422,
                r#"{"detail": [{"loc": ["response_format"], "msg": "Input should be 'text'"}]}"#,
                Unsupported,
            ),
            (400, "no", Rejected),
            (503, "<html>", Passing),
        ] {
            assert_eq!(complaint(status, text).kind(), kind, "{text}");
        }
    }

    #[test]
    fn an_overflow_is_recognised_and_a_rate_limit_is_not_one() {
        assert!(
            complaint(
                400,
                r#"{"error": {"code": 400, "type": "exceed_context_size_error"}}"#
            )
            .is_too_long()
        );
        assert!(
            complaint(
                400,
                r#"{"message": "The maximum context length is 8 tokens"}"#
            )
            .is_too_long()
        );
        assert!(
            !complaint(429, r#"{"error": "input token count per minute exceeded"}"#).is_too_long()
        );
    }
}

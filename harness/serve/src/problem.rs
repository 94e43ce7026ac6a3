//! Every reply that is not a result.

use axum::Json;
use axum::http::{HeaderValue, StatusCode, header};
use axum::response::{IntoResponse, Response};
use schemars::JsonSchema;
use serde::Serialize;

/// An error. It never says whether an answer is acceptable.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Problem {
    /// Present when the failure is in the audit log.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub request_id: Option<String>,
    pub error: Fault,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Fault {
    pub code: Code,
    pub message: String,
    /// What to do about it.
    pub help: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Code {
    Malformed,
    Unauthorized,
    CrossSite,
    NotFound,
    WrongMethod,
    TooSlow,
    TooLarge,
    NotJson,
    Invalid,
    RateLimited,
    DetectorFailed,
    Overloaded,
    AuditUnavailable,
    DetectorTimedOut,
}

impl Code {
    fn status(self) -> StatusCode {
        match self {
            Self::Malformed => StatusCode::BAD_REQUEST,
            Self::Unauthorized => StatusCode::UNAUTHORIZED,
            Self::CrossSite => StatusCode::FORBIDDEN,
            Self::NotFound => StatusCode::NOT_FOUND,
            Self::WrongMethod => StatusCode::METHOD_NOT_ALLOWED,
            Self::TooSlow => StatusCode::REQUEST_TIMEOUT,
            Self::TooLarge => StatusCode::PAYLOAD_TOO_LARGE,
            Self::NotJson => StatusCode::UNSUPPORTED_MEDIA_TYPE,
            Self::Invalid => StatusCode::UNPROCESSABLE_ENTITY,
            Self::RateLimited => StatusCode::TOO_MANY_REQUESTS,
            Self::DetectorFailed => StatusCode::BAD_GATEWAY,
            Self::Overloaded | Self::AuditUnavailable => StatusCode::SERVICE_UNAVAILABLE,
            Self::DetectorTimedOut => StatusCode::GATEWAY_TIMEOUT,
        }
    }

    pub fn because(self, message: impl Into<String>, help: impl Into<String>) -> Problem {
        Problem {
            request_id: None,
            error: Fault {
                code: self,
                message: message.into(),
                help: help.into(),
            },
        }
    }
}

impl Problem {
    pub fn invalid(message: impl Into<String>) -> Self {
        Code::Invalid.because(message, "/openapi.json describes each route")
    }

    pub fn too_large(most: usize) -> Self {
        let help = "send less, or start the service with a larger --max-body";
        Code::TooLarge.because(format!("the request is over {most} bytes"), help)
    }

    pub fn detector_failed(cause: impl Into<String>) -> Self {
        Code::DetectorFailed.because(cause, "the answer was not checked: send it again")
    }

    /// Whether the detector took the answer up, so that the audit log must know.
    pub fn is_of_detector(&self) -> bool {
        matches!(
            self.error.code,
            Code::DetectorFailed | Code::DetectorTimedOut
        )
    }
}

impl IntoResponse for Problem {
    fn into_response(self) -> Response {
        let code = self.error.code;
        let mut response = (code.status(), Json(self)).into_response();
        let (name, value) = match code {
            Code::Unauthorized => (header::WWW_AUTHENTICATE, "Bearer"),
            Code::RateLimited | Code::Overloaded | Code::AuditUnavailable => {
                (header::RETRY_AFTER, "1")
            }
            _ => return response,
        };
        response
            .headers_mut()
            .insert(name, HeaderValue::from_static(value));
        response
    }
}

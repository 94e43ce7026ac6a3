//! Counts a request's tokens without the model's tokenizer.

use crate::call::Call;
use crate::{Chat, Reply, Request, Response, Usage};

/// More than a provider's chat template and its wording around a schema add to a request.
const MOST_TEMPLATE_TOKENS: u64 = 256;
const LIKELY_TOKENS_PER_MESSAGE: u64 = 6;

pub(super) fn counted(input: u64, output: u64) -> Usage {
    Usage {
        input_tokens: Some(input),
        output_tokens: Some(output),
        ..Usage::default()
    }
}

/// The most that a call can use. A token is at least a byte long, in any language.
pub(super) fn worst_case(call: &Call) -> Usage {
    let (repeated, output) = match &call.request {
        Request::Chat(chat) => (
            0,
            u64::from(chat.max_tokens).max(call.tariff.reply_limit.unwrap_or(0)),
        ),
        Request::Rerank(rerank) => (rerank.query.len() * rerank.texts.len(), 0),
        _ => (0, 0),
    };
    Usage {
        batched: call.tariff.batch && matches!(call.request, Request::Chat(_)),
        ..counted(
            (call.request_json.len() + repeated) as u64 + MOST_TEMPLATE_TOKENS,
            output,
        )
    }
}

/// A request that was turned away for its length used nothing.
pub(crate) fn billed(response: &Response) -> Usage {
    match response.reply {
        Reply::TooLong(_) if response.usage.input_tokens.is_none() => counted(0, 0),
        _ => response.usage,
    }
}

/// Providers bill a reply's schema as input.
pub(super) fn likely_input(chat: &Chat) -> u64 {
    let schema = chat
        .json
        .iter()
        .map(|json| likely(&json.schema.to_string()));
    let messages = chat.messages.iter();
    let messages = messages.map(|message| likely(&message.content) + LIKELY_TOKENS_PER_MESSAGE);
    messages.chain(schema).sum()
}

#[derive(Clone, Copy, PartialEq)]
enum Class {
    Letter,
    Digit,
    Space,
    Mark,
    TwoBytes,
    Wide,
}

/// The weights are fitted to OpenAI's `o200k_base`.
pub(super) fn likely(text: &str) -> u64 {
    let class = |c: char| match c {
        _ if c.is_ascii_alphabetic() => Class::Letter,
        _ if c.is_ascii_digit() => Class::Digit,
        _ if c.is_whitespace() => Class::Space,
        ..='\u{7F}' => Class::Mark,
        ..='\u{7FF}' => Class::TwoBytes,
        _ => Class::Wide,
    };
    let classes: Vec<Class> = text.chars().map(class).collect();
    let hundredths = |run: &[Class]| match (run[0], run.len() as u64) {
        (Class::Letter, n) => 100 + 15 * n.saturating_sub(7),
        (Class::Digit, n) => 100 * n.div_ceil(3) + 50,
        (Class::Space, n) => 50 * u64::from(n > 1),
        (Class::Mark, n) => 100 * n.div_ceil(3),
        (Class::TwoBytes, n) => 40 * n,
        (Class::Wide, n) => 80 * n,
    };
    let total: u64 = classes.chunk_by(PartialEq::eq).map(hundredths).sum();
    total.div_ceil(100)
}

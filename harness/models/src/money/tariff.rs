//! A model's price, and the cost of one call.

use ragtrial_core::spec::{ModelSpec, PriceSpec};

use super::table::{self, Listing};
use crate::{ModelInfo, Usage};

const BATCH_SHARE: f64 = 0.5;

/// It is no part of a call's key, so a new price applies to calls that are already logged.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Tariff {
    in_process: bool,
    stated: Option<PriceSpec>,
    listed: Option<&'static Listing>,
    pub batch: bool,
    /// A token limit in `extra_body`, which replaces the request's own.
    pub reply_limit: Option<u64>,
}

impl Tariff {
    pub fn of(model: &ModelInfo) -> Self {
        Self {
            in_process: model.local,
            listed: table::find(&model.facts),
            ..Self::default()
        }
    }

    pub fn under(self, spec: &ModelSpec) -> Self {
        let limit = |name| spec.extra_body.as_ref()?.get(name)?.as_u64();
        Self {
            stated: spec.price,
            batch: spec.batch,
            reply_limit: limit("max_tokens").max(limit("max_completion_tokens")),
            ..self
        }
    }

    pub fn is_free(&self) -> bool {
        self.in_process
    }

    /// Whether a call's cost can be told before it is made.
    pub fn is_known(&self) -> bool {
        self.in_process || self.stated.is_some() || self.listed.is_some()
    }

    /// `None` when the price or the token counts are unknown.
    pub fn cost(&self, usage: &Usage) -> Option<f64> {
        if self.in_process {
            return Some(0.0);
        }
        let share = if usage.batched { BATCH_SHARE } else { 1.0 };
        let at = |price| charge(price, usage).map(|usd| usd * share);
        let listed = || at(self.listed?.price(usage.input_tokens?));
        (self.stated.and_then(at).or(reported(usage))).or_else(listed)
    }

    /// Where [`Self::cost`] takes its figure from.
    pub fn source(&self, usage: &Usage) -> Option<String> {
        self.cost(usage)?;
        Some(match self.stated.and_then(|price| charge(price, usage)) {
            _ if self.in_process => "in-process".to_owned(),
            Some(_) => "spec".to_owned(),
            None if reported(usage).is_some() => "provider".to_owned(),
            None => format!("table of {}", table::date()),
        })
    }
}

fn reported(usage: &Usage) -> Option<f64> {
    usage.cost_usd.filter(|usd| usd.is_finite() && *usd >= 0.0)
}

fn charge(price: PriceSpec, usage: &Usage) -> Option<f64> {
    let (input, output) = (usage.input_tokens?, usage.output_tokens?);
    let cached = usage.cached_input_tokens.unwrap_or(0).min(input);
    let per_million = (input - cached) as f64 * price.input
        + cached as f64 * price.cached_input.unwrap_or(price.input)
        + output as f64 * price.output;
    Some(per_million / 1e6)
}

#[cfg(test)]
mod tests {
    use ragtrial_core::manifest::ModelFacts;

    use super::super::tokens::counted;
    use super::*;

    const OPENAI: &str = "https://api.openai.com/v1";

    fn listed(name: &str, endpoint: &str) -> Tariff {
        let facts = ModelFacts {
            name: name.into(),
            endpoint: Some(endpoint.into()),
            ..ModelFacts::default()
        };
        Tariff {
            listed: table::find(&facts),
            ..Tariff::default()
        }
    }

    #[test]
    fn the_table_applies_only_to_listed_names_at_the_providers_own_address() {
        let cost = |name, endpoint| listed(name, endpoint).cost(&counted(1_000_000, 1_000_000));
        assert_eq!(cost("openai/gpt-4o", OPENAI), Some(12.5));
        assert_eq!(cost("openai/gpt-4o-2024-08-06", OPENAI), Some(12.5));
        assert_eq!(cost("openai/gpt-4o-2024-05-13", OPENAI), Some(20.0));
        assert_eq!(cost("openai/gpt-4o-2031-01-01", OPENAI), None);
        assert_eq!(cost("openai/gpt-4o", "http://127.0.0.1:8000/v1"), None);
        assert_eq!(
            cost("openai/gpt-4o", "https://api.openai.com.example/v1"),
            None
        );
    }

    #[test]
    fn a_long_call_is_charged_at_the_long_price() {
        let tariff = listed("openai/gpt-5.4", OPENAI);
        assert_eq!(tariff.cost(&counted(200_000, 0)), Some(0.5));
        assert_eq!(tariff.cost(&counted(400_000, 0)), Some(2.0));
    }

    #[test]
    fn the_spec_outranks_the_provider_which_outranks_the_table() {
        let mut tariff = listed("openai/gpt-4o", OPENAI);
        let usage = Usage {
            cached_input_tokens: Some(500_000),
            cost_usd: Some(7.0),
            ..counted(1_000_000, 250_000)
        };
        assert_eq!(tariff.cost(&usage), Some(7.0));
        tariff.stated = Some(PriceSpec {
            input: 2.0,
            output: 8.0,
            cached_input: Some(1.0),
        });
        assert_eq!(tariff.cost(&usage), Some(1.0 + 0.5 + 2.0));
        assert_eq!(
            tariff.cost(&Usage {
                batched: true,
                ..usage
            }),
            Some(1.75)
        );
        assert_eq!(tariff.cost(&Usage::default()), None);
    }
}

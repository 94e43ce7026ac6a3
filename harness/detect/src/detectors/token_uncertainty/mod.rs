//! How unsure the generator was of its own tokens.

pub(super) mod places;

use futures::future::BoxFuture;
use ragtrial_core::manifest::JudgeFacts;
use ragtrial_core::spec::TokenUncertaintySpec;
use ragtrial_core::{Finding, Flag, Reason, Result};
use ragtrial_models::{CallError, Caller, TokenLogprob};

use super::sampling::{mean, quote};
use super::{Detector, Subject, Workshop};

/// From this perplexity up, its part of the risk is 1.
const WORST_PERPLEXITY: f64 = 100.0;
/// A log-probability above this is a probability of 1.
const CERTAIN: f64 = -1e-3;

struct TokenUncertainty(TokenUncertaintySpec);

pub async fn build(
    settings: &TokenUncertaintySpec,
    workshop: &dyn Workshop,
) -> Result<Box<dyn Detector>> {
    workshop.ask_for_logprobs(settings.top_k);
    Ok(Box::new(TokenUncertainty(settings.clone())))
}

impl TokenUncertainty {
    fn find(&self, answer: &str, tokens: &[TokenLogprob]) -> Finding {
        if tokens.is_empty() {
            return Finding::not_applicable(Reason::NoLogprobs);
        }
        let perplexity = (-mean(tokens.iter().map(TokenLogprob::bounded_logprob))).exp();
        let top = mean(tokens.iter().map(|token| {
            let alternatives = token.top.iter().map(|(_, logprob)| *logprob);
            alternatives.fold(token.logprob, f64::max).exp().min(1.0)
        }));
        let weight = self.0.perplexity_weight;
        let risk = (1.0 - weight) * (1.0 - top) + weight * (perplexity / WORST_PERPLEXITY).min(1.0);

        let entropies: Vec<Option<f64>> = tokens.iter().map(|token| self.bits(token)).collect();
        let flags = self.flags(answer, tokens, &entropies);
        let known: Vec<f64> = entropies.into_iter().flatten().collect();
        let spans = match known.is_empty() {
            true => "The provider gave no alternatives, so no span is marked.".to_owned(),
            false => format!("Uncertain spans: {}.", flags.len()),
        };
        let explanation = format!(
            "Over {} tokens, perplexity is {perplexity:.2} and the likeliest token has a mean \
             probability of {top:.2}. {spans}",
            tokens.len()
        );
        let finding = Finding::new(risk, explanation)
            .with_flags(flags)
            .with_signal("perplexity", perplexity)
            .with_signal("mean_top_probability", top);
        match known.iter().copied().reduce(f64::max) {
            Some(most) => finding
                .with_signal("mean_entropy", mean(known))
                .with_signal("max_entropy", most),
            None => finding,
        }
    }

    /// The entropy of the likeliest tokens, their probabilities rescaled to sum to 1. A list
    /// of one token has none, unless it leaves no probability to any other.
    fn bits(&self, token: &TokenLogprob) -> Option<f64> {
        let is_known = |(_, best): &&(String, f64)| token.top.len() > 1 || *best > CERTAIN;
        let (_, best) = token.top.first().filter(is_known)?;
        let top = token.top.iter().take(self.0.top_k.into());
        let weights: Vec<f64> = top.map(|(_, logprob)| (logprob - best).exp()).collect();
        let total: f64 = weights.iter().sum();
        let shares = weights.iter().map(|weight| weight / total);
        let terms = shares.filter(|&p| p > 0.0).map(|p| p * p.log2());
        Some(terms.sum::<f64>().abs())
    }

    /// Runs of uncertain tokens. Each has the risk and the reason of its least certain one.
    fn flags(&self, answer: &str, tokens: &[TokenLogprob], entropies: &[Option<f64>]) -> Vec<Flag> {
        let places = places::places(answer, tokens.iter().map(|token| token.token.as_str()));
        let letters = Vec::from_iter(answer.chars());
        let (mut flags, mut in_run) = (Vec::<Flag>::new(), false);
        for ((token, bits), place) in tokens.iter().zip(entropies).zip(places) {
            let Some(span) = place else { continue };
            let Some(bits) = bits.filter(|&bits| bits > self.0.flag_above) else {
                in_run = false;
                continue;
            };
            let flag = Flag {
                span: places::whole_words(&letters, span),
                risk: (bits / f64::from(self.0.top_k).log2()).min(1.0),
                reason: reason(token, bits),
            };
            match flags.last_mut() {
                Some(last) if in_run || flag.span.start < last.span.end => {
                    last.span.end = last.span.end.max(flag.span.end);
                    if flag.risk > last.risk {
                        (last.risk, last.reason) = (flag.risk, flag.reason);
                    }
                }
                _ => flags.push(flag),
            }
            in_run = true;
        }
        flags
    }
}

fn reason(token: &TokenLogprob, bits: f64) -> String {
    let mut rivals = token.top.iter().map(|(text, _)| text.trim());
    match rivals.find(|text| !text.is_empty() && *text != token.token.trim()) {
        Some(rival) => format!(
            "{bits:.2} bits of entropy; it might have been {}",
            quote(rival)
        ),
        None => format!("{bits:.2} bits of entropy"),
    }
}

impl Detector for TokenUncertainty {
    fn facts(&self) -> JudgeFacts {
        JudgeFacts {
            method: "the generator's token probabilities".to_owned(),
            version: 1,
            ..JudgeFacts::default()
        }
    }

    fn detect<'a>(
        &'a self,
        subject: &'a Subject<'a>,
        _: &'a Caller,
    ) -> BoxFuture<'a, Result<Finding, CallError>> {
        Box::pin(async { Ok(self.find(subject.answer, subject.tokens)) })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn token(text: &str, top: &[f64]) -> TokenLogprob {
        TokenLogprob {
            token: text.to_owned(),
            logprob: top[0].ln(),
            top: top.iter().map(|p| ("other".to_owned(), p.ln())).collect(),
        }
    }

    fn find(answer: &str, tokens: &[TokenLogprob]) -> Finding {
        TokenUncertainty(TokenUncertaintySpec::default()).find(answer, tokens)
    }

    #[test]
    fn neighbouring_uncertain_tokens_are_one_span_in_code_points() {
        let (sure, torn) = (&[1.0][..], &[0.25, 0.25][..]);
        let tokens = [("生于", sure), ("19", torn), ("21", torn), ("年", sure)];
        let finding = find("生于1921年", &tokens.map(|(text, top)| token(text, top)));
        // Perplexity is 2, and the mean top probability 0.625.
        assert!((finding.risk.value().unwrap() - (0.6 * 0.375 + 0.4 * 0.02)).abs() < 1e-12);
        assert_eq!(finding.signals["mean_entropy"], 0.5);
        assert_eq!((finding.flags.len(), &finding.flags[0].span), (1, &(2..6)));
    }

    #[test]
    fn an_unsure_token_without_alternatives_has_no_entropy_instead_of_zero() {
        let finding = find("Ada", &[token("Ada", &[0.25])]);
        assert!(!finding.signals.contains_key("mean_entropy"));
        assert!(finding.explanation.unwrap().contains("no alternatives"));
    }

    #[test]
    fn a_token_outside_the_providers_list_is_as_likely_as_its_last_entry() {
        let unlisted = TokenLogprob {
            logprob: -9999.0,
            ..token("Ada", &[0.5, 0.125])
        };
        assert!((find("Ada", &[unlisted]).signals["perplexity"] - 8.0).abs() < 1e-9);
    }
}

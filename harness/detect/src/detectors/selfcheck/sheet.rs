//! The risk of each claim by each sample, and the finding that they add up to.

use ragtrial_core::spec::{SelfcheckSpec, SelfcheckVariant as Variant};
use ragtrial_core::{Claim, Finding, Flag};

use super::ngram::{self, Counts};
use super::overlap::{Words, consistency, outliers};
use crate::detectors::Subject;
use crate::detectors::sampling::{Reading, mean, quote};

pub struct Sheet<'a> {
    settings: &'a SelfcheckSpec,
    claims: &'a [Claim],
    answer: Reading,
    /// By sample, then by claim.
    risks: Vec<Vec<f64>>,
    /// Replies that were neither yes nor no. Each counts as one half, as in the paper.
    pub unclear: usize,
}

impl<'a> Sheet<'a> {
    pub fn new(settings: &'a SelfcheckSpec, subject: &Subject<'a>) -> Self {
        Self {
            settings,
            claims: subject.claims,
            answer: Reading::of_answer(subject),
            risks: Vec::new(),
            unclear: 0,
        }
    }

    pub fn add(&mut self, risks: Vec<Option<f64>>) {
        self.unclear += risks.iter().filter(|risk| risk.is_none()).count();
        let risks = risks.into_iter().map(|risk| risk.unwrap_or(0.5));
        self.risks.push(risks.collect());
    }

    pub fn is_clear(&self, samples: &[Reading]) -> bool {
        let risk = self.risk(samples);
        risk.max(1.0 - risk) > self.settings.clear_above
    }

    pub fn finding(&self, samples: &[Reading]) -> Finding {
        let mut finding = match self.settings.variant {
            Variant::Ngram | Variant::NgramMax => self.by_counts(samples),
            _ => self.by_comparison(samples),
        };
        let explanation = finding.explanation.get_or_insert_default();
        let flagged = finding.flags.iter().zip(self.claims);
        let worst = flagged.min_by(|a, b| b.0.risk.total_cmp(&a.0.risk));
        if let Some((flag, claim)) = worst.filter(|w| self.claims.len() > 1 && w.0.risk > 0.0) {
            let (risk, claim) = (flag.risk, quote(&claim.text));
            *explanation += &format!(" The most doubtful sentence ({risk:.2}) is {claim}.");
        }
        let words: Vec<Words> = samples.iter().map(|s| Words::of(&s.text)).collect();
        let outliers = outliers(&words);
        for Reading { number, text, .. } in outliers.iter().map(|&at| &samples[at]) {
            *explanation += &format!(" Sample {number} is unlike the others: {}.", quote(text));
        }
        if self.unclear > 0 {
            let count = self.unclear;
            *explanation += &format!(" Replies that were neither yes nor no: {count}.");
            finding = finding.with_signal("unclear_replies", count as f64);
        }
        finding.with_signal("outlier_samples", outliers.len() as f64)
    }

    fn texts<'b>(&'b self, samples: &'b [Reading]) -> impl Iterator<Item = &'b str> {
        let all = [&self.answer].into_iter().chain(samples);
        all.map(|reading| reading.text.as_str())
    }

    fn risk(&self, samples: &[Reading]) -> f64 {
        if self.settings.variant != Variant::Overlap {
            return mean(self.risks.iter().flatten().copied());
        }
        // Refusals are like each other, which must not pass for agreement with the answer.
        let answers = [&self.answer]
            .into_iter()
            .chain(samples.iter().filter(|s| !s.refused));
        let words: Vec<Words> = answers.map(|answer| Words::of(&answer.text)).collect();
        let pairs = |texts: usize| (texts * (texts - 1)) as f64;
        let answering = pairs(words.len()) / pairs(samples.len() + 1);
        (1.0 - answering * consistency(&words, self.settings.length_weight)).max(0.0)
    }

    fn by_comparison(&self, samples: &[Reading]) -> Finding {
        let (risk, count) = (self.risk(samples), samples.len());
        let flag = |(at, claim): (usize, &Claim)| {
            let risks = self.risks.iter().map(|row| row[at]);
            let against = risks.clone().filter(|&risk| risk > 0.5).count();
            Flag {
                span: claim.span.clone(),
                risk: mean(risks),
                reason: format!("{against} of {count} samples do not bear it out"),
            }
        };
        let consistency = 1.0 - risk;
        let explanation = format!("Consistency with {} is {consistency:.2}.", counted(samples));
        Finding::new(risk, explanation)
            .with_flags(self.claims.iter().enumerate().map(flag).collect())
            .with_signal("consistency", consistency)
    }

    fn by_counts(&self, samples: &[Reading]) -> Finding {
        let counts = Counts::of(self.settings.n, self.texts(samples));
        let by_max = self.settings.variant == Variant::NgramMax;
        let (mut flags, mut all, mut maxima) = (Vec::new(), Vec::new(), Vec::new());
        for claim in self.claims {
            let grams = counts.surprisals(&claim.text);
            let values = grams.iter().map(|(_, surprisal)| *surprisal);
            let rarest = grams.iter().min_by(|a, b| b.1.total_cmp(&a.1));
            let (rarest, most) = rarest.cloned().unwrap_or_default();
            flags.push(Flag {
                span: claim.span.clone(),
                risk: ngram::risk(if by_max { most } else { mean(values.clone()) }),
                reason: format!("its rarest part among the samples is {}", quote(&rarest)),
            });
            all.extend(values);
            maxima.push(most);
        }
        let (mean, max) = (mean(all), mean(maxima));
        let explanation = format!(
            "Among {}, the answer's words have a mean surprisal of {mean:.2}, and the \
             rarest of each sentence {max:.2}.",
            counted(samples)
        );
        Finding::new(ngram::risk(if by_max { max } else { mean }), explanation)
            .with_flags(flags)
            .with_signal("mean_surprisal", mean)
            .with_signal("max_surprisal", max)
    }
}

fn counted(samples: &[Reading]) -> String {
    match samples.len() {
        1 => "1 sample".to_owned(),
        count => format!("{count} samples"),
    }
}

//! Several detectors' risks as one, by fixed or fitted weights.

use ragtrial_core::calibration::Calibration;
use ragtrial_core::spec::{DetectorSpec, FusionSpec};
use ragtrial_core::{Error, Finding, Level, Reason, Result, Score};
use ragtrial_models::Caller;

use super::suite::{Findings, Member};
use super::{Subject, calibration};

pub(super) struct Fusion {
    pub parts: Vec<Member>,
    weights: Weights,
    levels: [f64; 3],
}

enum Weights {
    Fixed(Vec<(String, f64)>),
    Fitted(Calibration),
}

/// Checks the settings, and names the parts.
pub fn parts(settings: &FusionSpec) -> Result<Vec<DetectorSpec>> {
    let names: Vec<String> = match weights(settings)? {
        Weights::Fixed(weights) => weights.into_iter().map(|(name, _)| name).collect(),
        Weights::Fitted(file) => file.parts.into_iter().map(|p| p.fitted_for.name).collect(),
    };
    Ok(names.into_iter().map(DetectorSpec::Name).collect())
}

fn weights(settings: &FusionSpec) -> Result<Weights> {
    let refuse = |cause: String, help| Err(Error::input(cause).with_help(help));
    if let Some(levels) = settings.levels.filter(|levels| !calibration::rises(levels)) {
        let cause = format!("`levels` must rise from 0 to 1, unlike {levels:?}");
        return refuse(cause, "write three risks, such as [0.2, 0.4, 0.65]");
    }
    if let Some((name, weight)) = settings.weights.iter().find(|(_, weight)| **weight <= 0.0) {
        let cause = format!("the weight of `{name}` must be above 0, not {weight}");
        return refuse(cause, "raise it, or leave the part out");
    }
    let own: Vec<_> = settings.weights.clone().into_iter().collect();
    match (settings.preset, own.is_empty(), &settings.calibration) {
        (None, true, Some(path)) => calibration::read(path).map(Weights::Fitted),
        (None, false, None) => Ok(Weights::Fixed(own)),
        (preset, true, None) => {
            let preset = preset.unwrap_or_default().weights().iter();
            let owned = preset.map(|&(name, weight)| (name.to_owned(), weight));
            Ok(Weights::Fixed(owned.collect()))
        }
        _ => refuse(
            "a fusion takes only one of `preset`, `weights` and `calibration`".to_owned(),
            "remove the others",
        ),
    }
}

impl Fusion {
    pub fn new(settings: &FusionSpec, parts: Vec<Member>) -> Result<Self> {
        let (weights, mut levels) = (weights(settings)?, Level::FROM);
        if let (Weights::Fitted(file), Some(path)) = (&weights, &settings.calibration) {
            for (fitted, part) in file.parts.iter().zip(&parts) {
                calibration::check(path, fitted, &part.facts)?;
            }
            levels = file.levels;
        }
        Ok(Self {
            parts,
            weights,
            levels: settings.levels.unwrap_or(levels),
        })
    }

    pub fn calibration(&self) -> Option<&Calibration> {
        match &self.weights {
            Weights::Fixed(_) => None,
            Weights::Fitted(file) => Some(file),
        }
    }

    pub fn method(&self) -> String {
        match &self.weights {
            Weights::Fixed(weights) => {
                let terms = weights.iter().map(|(name, w)| format!("{name} {w}"));
                format!("a weighted mean of {}", Vec::from_iter(terms).join(", "))
            }
            Weights::Fitted(file) => {
                let names: Vec<_> = self.parts.iter().map(|part| &*part.facts.name).collect();
                format!(
                    "a fusion of {}, fitted on {}",
                    names.join(", "),
                    file.dataset
                )
            }
        }
    }

    pub async fn detect(
        &self,
        subject: &Subject<'_>,
        known: &mut Findings,
        account: &str,
        caller: &Caller,
    ) -> Result<Finding> {
        let mut findings = Vec::new();
        for part in &self.parts {
            let finding = part.find(subject, known, account, caller).await?;
            // Without this part it would be another fusion, so its failure is the fusion's.
            if let Score::Failed(_) = finding.risk {
                return Ok(Finding::bare(finding.risk));
            }
            findings.push(finding);
        }
        Ok(self.fuse(findings))
    }

    fn fuse(&self, findings: Vec<Finding>) -> Finding {
        let risks: Vec<_> = findings.iter().map(|found| found.risk.value()).collect();
        if risks.iter().all(Option::is_none) {
            return Finding::not_applicable(Reason::NoPartApplies);
        }
        let risk = match &self.weights {
            Weights::Fitted(file) => file.fuse(&risks),
            Weights::Fixed(weights) => {
                let pairs = weights.iter().zip(&risks);
                let present = pairs.filter_map(|((_, weight), risk)| Some((weight, (*risk)?)));
                let total: f64 = present.clone().map(|(weight, _)| weight).sum();
                present.map(|(weight, risk)| weight * risk).sum::<f64>() / total
            }
        };
        let mut fused = Finding::bare(Score::Ok(risk));
        let (mut used, mut left_out) = (Vec::new(), Vec::new());
        for (part, finding) in self.parts.iter().zip(findings) {
            let name = &part.facts.name;
            if let Some(risk) = finding.risk.value() {
                used.push(format!("{name} {risk:.2}"));
                fused = fused.with_signal(name, risk);
            }
            left_out.extend(finding.risk.reason().map(|why| format!("{name} ({why})")));
            // Parts that rest on one judge flag the same spans.
            let fresh = (finding.flags.into_iter()).filter(|flag| !fused.flags.contains(flag));
            let fresh = Vec::from_iter(fresh);
            fused.flags.extend(fresh);
            if fused.verdicts.is_empty() {
                fused.verdicts = finding.verdicts;
            }
        }
        let mut explanation = format!("From {}.", used.join(", "));
        if !left_out.is_empty() {
            explanation += &format!(" Left out: {}.", left_out.join(", "));
        }
        Finding {
            explanation: Some(explanation),
            level: Some(Level::of(risk, self.levels)),
            ..fused
        }
    }
}

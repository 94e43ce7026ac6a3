//! Detectors in turn, from the cheapest, until one is sure.

use indexmap::IndexMap;
use ragtrial_core::calibration::Calibration;
use ragtrial_core::manifest::JudgeFacts;
use ragtrial_core::spec::{Band, CascadeSpec, DetectorSpec};
use ragtrial_core::{Error, Finding, Level, Reason, Result, Score};
use ragtrial_models::Caller;

use super::suite::{Findings, Member};
use super::{Subject, calibration};

/// Rules that find nothing have not cleared an answer, so they only ever flag.
const RULES: [&str; 2] = ["logic", "knowledge-base"];
const BAND_OF_RULES: [f64; 2] = [0.0, 0.5];
/// `lexical` takes a paraphrase for a hallucination, so it only ever clears.
const BAND_OF_LEXICAL: [f64; 2] = [0.2, 1.0];
const BAND: [f64; 2] = [0.2, 0.8];

/// Whichever tier decides, a cleared answer's level is low and a flagged one's critical.
const REVIEW: [f64; 2] = [Level::FROM[0], Level::FROM[2]];

pub(super) struct Cascade {
    pub tiers: Vec<Member>,
    pub calibration: Option<Calibration>,
    bands: Vec<[f64; 2]>,
}

/// Checks the settings, and names the tiers.
pub fn tiers(settings: &CascadeSpec) -> Result<Vec<DetectorSpec>> {
    let refuse = |cause: String, help| Err(Error::input(cause).with_help(help));
    if settings.tiers.is_empty() {
        let help = "list them from the cheapest, such as `tiers: [logic, lexical, verifier]`";
        return refuse("a cascade needs at least one tier".to_owned(), help);
    }
    let mut tiers: Vec<DetectorSpec> = Vec::new();
    for tier in &settings.tiers {
        let name = tier.detector.name();
        if let Some(band) = tier.band.filter(|band| !calibration::rises(band)) {
            let cause = format!("the band of `{name}` must rise from 0 to 1, unlike {band:?}");
            return refuse(cause, "write two risks, such as [0.2, 0.8]");
        }
        if tiers.iter().any(|earlier| earlier.name() == name) {
            let cause = format!("two tiers are called `{name}`");
            return refuse(cause, "remove one, or give it another `name`");
        }
        tiers.push(tier.detector.clone());
    }
    Ok(tiers)
}

impl Cascade {
    pub fn new(settings: &CascadeSpec, tiers: Vec<Member>) -> Result<Self> {
        let path = settings.calibration.as_deref();
        let file = path.map(calibration::read).transpose()?;
        let mut bands = Vec::new();
        for (written, Member { facts, .. }) in settings.tiers.iter().zip(&tiers) {
            bands.push(match (written.band, path.zip(file.as_ref())) {
                (Some(band), _) => band,
                (None, _) if is_rules(facts) => BAND_OF_RULES,
                (None, None) if facts.name == "lexical" => BAND_OF_LEXICAL,
                (None, None) => BAND,
                (None, Some((path, file))) => {
                    let mut parts = file.parts.iter();
                    let part = parts.find(|part| part.fitted_for.name == facts.name);
                    let part = part.ok_or_else(|| {
                        let cause = format!("{} has no band for `{}`", path.display(), facts.name);
                        Error::input(cause)
                            .with_help("calibrate with it, or give the tier a `band`")
                    })?;
                    calibration::check(path, part, facts)?;
                    part.band
                }
            });
        }
        Ok(Self {
            tiers,
            calibration: file,
            bands,
        })
    }

    pub fn method(&self) -> String {
        let tiers = self.tiers.iter().zip(&self.bands);
        let rounded = |risk: &f64| (risk * 1e4).round() / 1e4;
        let tiers = tiers.map(|(tier, [low, high])| {
            format!("{} [{}, {}]", tier.facts.name, rounded(low), rounded(high))
        });
        format!("a cascade of {}", Vec::from_iter(tiers).join(", "))
    }

    pub async fn detect(
        &self,
        subject: &Subject<'_>,
        account: &str,
        caller: &Caller,
    ) -> Result<Finding> {
        let (mut signals, mut steps, mut last) = (IndexMap::new(), Vec::new(), None);
        // A dry run's made-up reply settles nothing, so it counts the most that a run could call.
        let mut is_made_up = false;
        let (mut is_checked, mut lacking) = (false, None);
        for (tier, &band) in self.tiers.iter().zip(&self.bands) {
            let name = &tier.facts.name;
            // Asked afresh even if it is also ranked alone, so that the calls show the tier's cost.
            let (mut fresh, account) = (Findings::new(), format!("{account}: {name}"));
            let charged = caller.for_judge(&account);
            if is_made_up {
                charged.mislead();
            }
            let finding = tier.find(subject, &mut fresh, &account, caller).await?;
            is_made_up = charged.is_misled();
            let risk = match finding.risk {
                Score::Ok(risk) => risk,
                Score::Failed(_) => return Ok(Finding::bare(finding.risk)),
                Score::NotApplicable(why) => {
                    steps.push(format!("{name} does not apply ({why})."));
                    lacking = Some(why);
                    continue;
                }
            };
            let (verb, decided) = match Band(band).flags(risk) {
                Some(false) => ("cleared it at", true),
                Some(true) => ("flagged it at", true),
                None => ("passed it on at", false),
            };
            is_checked |= decided || !is_rules(&tier.facts);
            signals.insert(name.clone(), risk);
            steps.push(format!("{name} {verb} {risk:.2}."));
            last = Some((rescale(risk, band), decided.then_some(name), finding));
            if decided && !is_made_up {
                break;
            }
        }
        let Some((risk, decider, finding)) = last else {
            return Ok(Finding::not_applicable(Reason::NoPartApplies));
        };
        // The silence of rules is no measure of an answer that no other tier could read.
        if let Some(why) = lacking.filter(|_| !is_checked) {
            return Ok(Finding {
                signals,
                explanation: Some(steps.join(" ")),
                tier: Some(Finding::NEEDS_REVIEW.to_owned()),
                ..Finding::not_applicable(why)
            });
        }
        steps.extend(finding.explanation);
        Ok(Finding {
            signals,
            verdicts: finding.verdicts,
            level: Some(Level::of(risk, Level::FROM)),
            tier: Some(
                decider
                    .map_or(Finding::NEEDS_REVIEW, |name| name)
                    .to_owned(),
            ),
            ..Finding::new(risk, steps.join(" ")).with_flags(finding.flags)
        })
    }
}

fn is_rules(tier: &JudgeFacts) -> bool {
    tier.kind().is_some_and(|kind| RULES.contains(&kind))
}

/// Stretches a tier's risks, in order, so that its band becomes the band of review.
fn rescale(risk: f64, [low, high]: [f64; 2]) -> f64 {
    let (from, to) = match Band([low, high]).flags(risk) {
        Some(false) => ([0.0, low], [0.0, REVIEW[0]]),
        // Only in a band that never flags.
        None if risk >= high => return REVIEW[1] - 1e-9,
        None => ([low, high], REVIEW),
        Some(true) => ([high, 1.0], [REVIEW[1], 1.0]),
    };
    (to[0] + (to[1] - to[0]) * (risk - from[0]) / (from[1] - from[0])).min(1.0)
}

//! The detectors of a spec, ready for one answer at a time. It knows no dataset and no run folder.

use std::sync::Arc;

use futures::future::BoxFuture;
use indexmap::IndexMap;
use ragtrial_core::calibration::Calibration;
use ragtrial_core::hash::sha256;
use ragtrial_core::manifest::JudgeFacts;
use ragtrial_core::spec::DetectorKind;
use ragtrial_core::{Detection, Error, Finding, Reason, Result, Score};
use ragtrial_models::{CallError, Caller};
use serde_json::{Value, json};

use super::cascade::Cascade;
use super::fusion::Fusion;
use super::judged::Judged;
use super::{Detector, Entry, Subject, Workshop, build, calibration};

#[derive(Default)]
pub struct Suite(Vec<Member>);

impl Suite {
    /// Finds or downloads each model, and calls none.
    pub async fn open(entries: &[Entry], workshop: &dyn Workshop) -> Result<Self> {
        Member::open_all(entries, workshop).await.map(Self)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn facts(&self) -> Vec<JudgeFacts> {
        self.0.iter().map(|member| member.facts.clone()).collect()
    }

    pub fn notes(&self) -> Vec<String> {
        self.0.iter().flat_map(Member::notes).collect()
    }

    /// Whether some detector's calibration was fitted on this very answer.
    pub fn was_fitted_on(&self, question: &str, answer: &str) -> bool {
        (self.0.iter()).any(|member| member.was_fitted_on(question, answer))
    }

    /// The same score from every detector, for an answer that none can look at.
    pub fn skip(&self, why: &Score) -> Vec<Detection> {
        let skipped = |member: &Member| Detection {
            detector: member.facts.name.clone(),
            finding: Finding::bare(why.clone()),
        };
        self.0.iter().map(skipped).collect()
    }

    /// One detection for each detector; they take turns. `known` holds the findings of judges that
    /// have seen the answer already. An error means that no later answer can be checked either.
    pub async fn detect(
        &self,
        subject: &Subject<'_>,
        mut known: Findings,
        caller: &Caller,
    ) -> Result<Vec<Detection>> {
        if subject.answer.trim().is_empty() {
            return Ok(self.skip(&Score::NotApplicable(Reason::Refusal)));
        }
        let mut detections = Vec::new();
        for member in &self.0 {
            let detector = member.facts.name.clone();
            let finding = member.find(subject, &mut known, &detector, caller).await?;
            detections.push(Detection { detector, finding });
        }
        Ok(detections)
    }
}

/// What has been found on one answer, by the name of the detector or judge.
pub type Findings = IndexMap<String, Finding>;

/// A detector with its name.
pub(super) struct Member {
    pub facts: JudgeFacts,
    method: Method,
}

enum Method {
    Alone(Arc<dyn Detector>),
    Fusion(Fusion),
    Cascade(Cascade),
}

impl Member {
    fn open_all<'a>(
        entries: &'a [Entry],
        workshop: &'a dyn Workshop,
    ) -> BoxFuture<'a, Result<Vec<Self>>> {
        Box::pin(async move {
            let mut members = Vec::new();
            for entry in entries {
                let opened = Self::open(entry, workshop).await;
                members.push(opened.map_err(|e| e.at(format!("detector {}", entry.name)))?);
            }
            Ok(members)
        })
    }

    async fn open(entry: &Entry, workshop: &dyn Workshop) -> Result<Self> {
        let members = Self::open_all(&entry.members, workshop).await?;
        let of_members: Vec<_> = members.iter().map(|member| member.facts.clone()).collect();
        let method = match &entry.kind {
            None => Method::Alone(Arc::new(Judged(workshop.judge(&entry.name).await?))),
            Some(DetectorKind::Fusion(fusion)) => Method::Fusion(Fusion::new(fusion, members)?),
            Some(DetectorKind::Cascade(tiers)) => Method::Cascade(Cascade::new(tiers, members)?),
            Some(kind) => Method::Alone(build(kind, workshop).await?.into()),
        };
        let joint = |method: String| JudgeFacts {
            method,
            version: 1,
            models: of_members.iter().flat_map(|m| m.models.clone()).collect(),
            members: of_members.clone(),
            ..JudgeFacts::default()
        };
        let mut facts = match &method {
            Method::Alone(detector) => detector.facts(),
            Method::Fusion(fusion) => joint(fusion.method()),
            Method::Cascade(cascade) => joint(cascade.method()),
        };
        facts.name.clone_from(&entry.name);
        if let Some(kind) = &entry.kind {
            describe(kind.clone(), &mut facts)?;
        }
        Ok(Self { facts, method })
    }

    fn members(&self) -> &[Self] {
        match &self.method {
            Method::Alone(_) => &[],
            Method::Fusion(fusion) => &fusion.parts,
            Method::Cascade(cascade) => &cascade.tiers,
        }
    }

    fn notes(&self) -> Vec<String> {
        if let Method::Alone(detector) = &self.method {
            return detector.notes();
        }
        let parts = self.members().iter();
        let facts = parts.clone().map(|part| &part.facts);
        let own = self
            .calibration()
            .and_then(|file| calibration::note(file, facts));
        parts.flat_map(Self::notes).chain(own).collect()
    }

    fn calibration(&self) -> Option<&Calibration> {
        match &self.method {
            Method::Alone(_) => None,
            Method::Fusion(fusion) => fusion.calibration(),
            Method::Cascade(cascade) => cascade.calibration.as_ref(),
        }
    }

    fn was_fitted_on(&self, question: &str, answer: &str) -> bool {
        (self.calibration()).is_some_and(|fitted| fitted.was_fitted_on(question, answer))
            || (self.members().iter()).any(|member| member.was_fitted_on(question, answer))
    }

    /// Its finding, made only if `known` lacks it. Calls are charged to `account`.
    pub fn find<'a>(
        &'a self,
        subject: &'a Subject<'a>,
        known: &'a mut Findings,
        account: &'a str,
        caller: &'a Caller,
    ) -> BoxFuture<'a, Result<Finding>> {
        Box::pin(async move {
            let name = &self.facts.name;
            if let Some(finding) = known.get(name) {
                return Ok(finding.clone());
            }
            let finding = match &self.method {
                Method::Alone(detector) => {
                    let found = detector.detect(subject, &caller.for_judge(account)).await;
                    settle(found, name)?
                }
                Method::Fusion(fusion) => fusion.detect(subject, known, account, caller).await?,
                Method::Cascade(cascade) => cascade.detect(subject, account, caller).await?,
            };
            known.insert(name.clone(), finding.clone());
            Ok(finding)
        })
    }
}

/// A failure becomes a finding that names its detector.
fn settle(found: Result<Finding, CallError>, name: &str) -> Result<Finding> {
    let cause = match found {
        Err(CallError::Stop(error)) => return Err(error),
        Err(CallError::Failed(cause) | CallError::TooLong(cause)) => cause,
        Ok(finding) => match finding.risk {
            Score::Failed(cause) => cause,
            Score::Ok(risk) if !(0.0..=1.0).contains(&risk) => {
                format!("a risk of {risk} is outside 0 to 1")
            }
            _ => return Ok(finding),
        },
    };
    let cause = format!("detector {name}: {cause}");
    Ok(Finding::bare(Score::Failed(cause)))
}

/// Adds the settings to the facts. Files and models stand there by their hashes and real names,
/// so that moving a file or renaming a model changes nothing.
fn describe(mut kind: DetectorKind, facts: &mut JudgeFacts) -> Result<()> {
    let uses = kind.uses();
    for file in uses.files {
        let bytes = std::fs::read(&file).map_err(|cause| Error::cannot_read(file, cause))?;
        let name = file.file_name().unwrap_or_default().to_string_lossy();
        facts.files.push((name.into_owned(), sha256(bytes)));
        file.clear();
    }
    (uses.models.into_iter().chain(uses.judges)).for_each(String::clear);
    if let DetectorKind::Cascade(cascade) = &mut kind {
        cascade.tiers.clear();
    }
    if let Value::Object(mut settings) = json!(kind) {
        settings.retain(|_, value| *value != "" && *value != json!([]));
        facts.settings = settings;
    }
    Ok(())
}

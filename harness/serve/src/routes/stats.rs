//! The flagged rate over time, and drift.

use std::collections::BTreeMap;

use axum::Json;
use ragtrial_stats::wilson;

use super::State;
use crate::audit::Tally;
use crate::drift::drift;
use crate::guard::{Asked, Tenant};
use crate::problem::Problem;
use crate::stamp;
use crate::wire::{Counts, Outcome, Period, Stats, StatsQuery};

/// In microseconds.
const HOUR: i64 = 3_600_000_000;

pub async fn stats(
    service: State,
    tenant: Tenant,
    Asked(StatsQuery { days }): Asked<StatsQuery>,
) -> Result<Json<Stats>, Problem> {
    if !(1..=3660).contains(&days) {
        return Err(Problem::invalid("days: it must be from 1 to 3660"));
    }
    let period_hours: u32 = if days <= 7 { 1 } else { 24 };
    let period = i64::from(period_hours) * HOUR;
    let since = (stamp::now() - i64::from(days) * 24 * HOUR) / period * period;
    let (audit, live) = (&service.audit, &service.live);
    let (mut total, mut by_other_detectors) = (Counts::default(), 0);
    let mut periods = BTreeMap::<i64, Counts>::new();
    for tally in audit.tallies(&tenant, since, period).await? {
        if tally.fingerprint == live.fingerprint {
            add(&mut total, &tally);
            add(periods.entry(tally.from).or_default(), &tally);
        } else {
            by_other_detectors += tally.count;
        }
    }
    let period = |(from, counts)| Period {
        from: stamp::written(from),
        counts,
    };
    let risks = audit.drift_risks(&tenant, since, &live.fingerprint).await?;
    Ok(Json(Stats {
        detector: live.decider.name.clone(),
        fingerprint: live.fingerprint.clone(),
        acceptable_below: service.options.acceptable_below,
        total,
        by_other_detectors,
        period_hours,
        periods: periods.into_iter().map(period).collect(),
        drift: drift(live.reference.as_ref(), &risks),
    }))
}

fn add(counts: &mut Counts, tally: &Tally) {
    for (outcome, count) in [
        (Outcome::Acceptable, &mut counts.acceptable),
        (Outcome::Flagged, &mut counts.flagged),
        (Outcome::NothingToCheck, &mut counts.nothing_to_check),
        (Outcome::Unchecked, &mut counts.unchecked),
        (Outcome::Failed, &mut counts.failed),
        (Outcome::Unfinished, &mut counts.unfinished),
    ] {
        if outcome.as_str() == tally.outcome {
            *count += tally.count;
        }
    }
    let scored = counts.flagged + counts.acceptable;
    counts.flagged_rate = (scored > 0).then(|| counts.flagged as f64 / scored as f64);
    counts.interval = wilson(counts.flagged, scored);
}

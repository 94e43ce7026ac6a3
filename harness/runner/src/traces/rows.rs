//! A trial's trace as rows of the `traces` table.

use ragtrial_core::{Act, Event, Trial};
use ragtrial_data::folder::TraceRow;

pub fn rows(arm: &str, trial: &Trial) -> Vec<TraceRow> {
    let Some(trajectory) = &trial.trajectory else {
        return Vec::new();
    };
    let (trace, first) = (&trajectory.trace, trajectory.first_wrong());
    let row = |(at, event): (usize, &Event)| {
        let faults = trajectory.faults.done().into_iter().flatten();
        let mut faults = Vec::from_iter(faults.filter(|fault| fault.event == at));
        faults.sort_by_key(|fault| fault.recovered);
        TraceRow {
            arm: arm.to_owned(),
            run: trial.run,
            example_id: trial.example.id.clone(),
            step: event.step,
            span_id: event.span_id.clone(),
            agent: event.agent.clone(),
            action: event.act.name().to_owned(),
            target: match &event.act {
                Act::Delegate { to, .. } => Some(to.clone()),
                act => act.call().map(|call| call.tool.clone()),
            },
            text: event.act.text(),
            result: event.act.call().and_then(|call| call.result.clone()),
            unrecorded: trajectory.is_unrecorded(at),
            faults: faults.iter().map(|fault| fault.rule.to_owned()).collect(),
            evidence: faults.iter().map(|fault| fault.evidence.clone()).collect(),
            kind: faults.first().map(|fault| fault.kind.as_str().to_owned()),
            recovered: faults.first().map(|fault| fault.recovered),
            first_wrong: (trajectory.faults.done()).map(|_| first.is_some_and(|f| f.event == at)),
            labelled_wrong: trace.wrong_step.map(|step| step == event.step),
        }
    };
    trace.events.iter().enumerate().map(row).collect()
}

//! Quality against cost: each arm's main metric, against what it takes to answer a question.

use ragtrial_core::{Dollars, Metric, Result};

use super::canvas::{Heading, Plot};
use super::curves::{self, Curve, Frame};
use super::{Mark, arm_label};
use crate::analysis::{Analysis, Series, Serving};
use crate::messages::Messages;
use crate::wording::{self, Decimals};

/// A measure of what an answer takes.
struct Measure {
    name: &'static str,
    sum: fn(&Serving) -> Option<f64>,
    show: fn(f64) -> String,
}

/// The first that is known for every arm, and not zero for all, is used.
const MEASURES: [Measure; 3] = [
    Measure {
        name: "cost",
        sum: |serving| serving.cost_usd,
        show: |usd| Dollars(usd).to_string(),
    },
    Measure {
        name: "latency",
        sum: |serving| serving.latency_ms,
        show: rounded,
    },
    Measure {
        name: "tokens",
        sum: |serving| serving.tokens,
        show: rounded,
    },
];

/// `None` unless two arms or more share a metric, and some arm calls a model or a system.
pub fn plot(analysis: &Analysis, words: &Messages) -> Result<Option<Plot>> {
    let known = |measure| Some((measure, per_question(analysis, measure)?));
    let quality = main_series(analysis).unwrap_or_default();
    let ([first, _, ..], Some((measure, amounts))) =
        (&quality[..], MEASURES.iter().find_map(known))
    else {
        return Ok(None);
    };
    let key = |part| format!("usage.tradeoff.{}.{part}", measure.name);
    let points = quality.iter().zip(&amounts).enumerate();
    let points = points.filter_map(|(arm, (Series { row, .. }, &x))| {
        let (mark, mean) = (Mark(arm), row.mean?);
        let label = words.fill(
            &key("point"),
            &[
                ("arm", &arm_label(analysis, arm, words)),
                ("quality", &Decimals::REPORT.plain(mean)),
                ("amount", &(measure.show)(x)),
            ],
        );
        let band = Vec::from_iter(row.ci_low.zip(row.ci_high).map(|(a, b)| (x, a, b)));
        let points = vec![(x, mean)];
        Some(((mark, label), Curve { mark, points, band }))
    });
    let (legend, curves): (Vec<_>, Vec<_>) = points.unzip();
    let ticks = ticks(amounts.iter().copied().fold(0.0, f64::max));
    let frame = Frame {
        height: 260,
        x_title: words.get(&key("x")),
        y_title: wording::judged(first.metric, first.row.judge.as_deref(), words),
        x_ticks: ticks.map(|x| (x, (measure.show)(x))).collect(),
        diagonal: false,
    };
    let heading = Heading {
        name: "quality-against-cost".into(),
        title: words.get(&key("title")),
        legend,
    };
    curves::draw(heading, &frame, &curves).map(Some)
}

/// Each arm's series of the most telling metric and judge that all arms have a mean for.
fn main_series(analysis: &Analysis) -> Option<Vec<&Series>> {
    let rank = |series: &Series| match series.metric {
        Metric::Faithfulness => Some(0),
        Metric::F1 => Some(1),
        Metric::ExactMatch => Some(2),
        Metric::HallucinationRate => Some(3),
        Metric::NdcgAt(_) => Some(4),
        metric => metric.is_retrieval().then_some(5),
    };
    let ranked = analysis.arms.first()?.series.iter();
    let mut ranked: Vec<_> = ranked.filter(|series| rank(series).is_some()).collect();
    ranked.sort_by_key(|series| (analysis.is_self_judged(series), rank(series)));
    ranked.into_iter().find_map(|wanted| {
        let same = |s: &&Series| (s.metric, &s.row.judge) == (wanted.metric, &wanted.row.judge);
        (analysis.arms.iter())
            .map(|arm| {
                arm.series
                    .iter()
                    .find(same)
                    .filter(|s| s.row.mean.is_some())
            })
            .collect()
    })
}

fn per_question(analysis: &Analysis, measure: &Measure) -> Option<Vec<f64>> {
    let amounts = analysis.arms.iter().map(|arm| {
        let serving = analysis.usage.serving.iter().find(|s| s.arm == arm.name);
        Some(serving.map_or(Some(0.0), measure.sum)? / arm.trials.max(1) as f64)
    });
    let amounts: Vec<f64> = amounts.collect::<Option<_>>()?;
    let usable = amounts.iter().all(|x| x.is_finite()) && amounts.iter().any(|&x| x > 0.0);
    usable.then_some(amounts)
}

/// Up to four round steps from zero, the last beyond `most`.
fn ticks(most: f64) -> impl Iterator<Item = f64> {
    let power = 10_f64.powf((most / 4.0).log10().floor());
    let mut steps = [1.0, 2.0, 5.0].into_iter().map(|digit| digit * power);
    let step = (steps.find(|step| 4.0 * step > most)).unwrap_or(10.0 * power);
    (0..=(most / step) as u32 + 1).map(move |n| f64::from(n) * step)
}

/// To two decimals below 10, and whole from there.
fn rounded(amount: f64) -> String {
    let scale = if amount < 10.0 { 100.0 } else { 1.0 };
    ((amount * scale).round() / scale).to_string()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_axis_starts_at_zero_and_ends_on_a_round_number_beyond_the_dearest_arm() {
        let of = |most| ticks(most).map(rounded).collect::<Vec<_>>().join(" ");
        assert_eq!(of(730.0), "0 200 400 600 800");
        assert_eq!(of(4.0), "0 2 4 6");
        assert_eq!(of(0.25), "0 0.1 0.2 0.3");
    }
}

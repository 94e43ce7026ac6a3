//! The headline metrics, as figures and as sentences, and what limits them.

use ragtrial_core::Metric;
use serde::Serialize;

use super::findings::Finding;
use crate::analysis::{Analysis, Series};
use crate::messages::Messages;
use crate::wording::{self, Decimals, judged};

/// With more arms, a sentence gives only the lowest and the highest, and there are no tiles.
const MOST_ARMS: usize = 3;
const MOST_TILES: usize = 4;
/// An interval wider than this makes the sample too small to conclude much.
const WIDE: f64 = 0.2;

/// One metric by its first judge, in each arm where it has a mean.
struct Headline<'a> {
    metric: Metric,
    judge: Option<&'a str>,
    arms: Vec<(usize, f64, &'a Series)>,
}

impl<'a> Headline<'a> {
    /// The last of the wanted metrics, which is the deepest of those with a cut-off.
    fn of(analysis: &'a Analysis, wanted: impl Fn(Metric) -> bool) -> Option<Self> {
        let all = (analysis.arms.iter().enumerate())
            .flat_map(|(index, arm)| arm.series.iter().map(move |series| (index, series)))
            .filter_map(|(arm, series)| Some((arm, series.row.mean?, series)));
        let metrics = all.clone().map(|(.., series)| series.metric);
        let metric = metrics.filter(|&metric| wanted(metric)).max()?;
        let of_metric = all.filter(|(.., series)| series.metric == metric);
        // A model that judges itself in any arm is the headline only if no other judge is there.
        let (.., first) = (of_metric.clone()).min_by_key(|(.., s)| analysis.is_self_judged(s))?;
        Some(Self {
            metric,
            judge: first.row.judge.as_deref(),
            arms: (of_metric.filter(|(.., s)| s.row.judge == first.row.judge)).collect(),
        })
    }

    fn values(&self, analysis: &Analysis, words: &Messages) -> String {
        let value = |&(arm, mean, series): &(usize, f64, &Series)| {
            let value = share(mean, series.row.ci_low.zip(series.row.ci_high), words);
            match analysis.arms.len() {
                1 => value,
                _ => words.fill(
                    "findings.in_arm",
                    &[("value", &value), ("arm", &wording::letter(arm))],
                ),
            }
        };
        let mut sorted = self.arms.clone();
        sorted.sort_by(|a, b| a.1.total_cmp(&b.1));
        match &sorted[..] {
            [low, .., high]
                if sorted.len() == analysis.arms.len()
                    && percent(low.1, 1) == percent(high.1, 1) =>
            {
                // One interval that holds every arm's.
                let intervals = sorted.iter().map(|(.., s)| s.row.ci_low.zip(s.row.ci_high));
                let all = intervals.reduce(|a, b| Some((a?.0.min(b?.0), a?.1.max(b?.1))));
                let value = share(low.1, all.flatten(), words);
                words.fill("findings.in_all", &[("value", &value)])
            }
            [low, .., high] if sorted.len() > MOST_ARMS => words.fill(
                "findings.span",
                &[("low", &value(low)), ("high", &value(high))],
            ),
            _ => words.list(self.arms.iter().map(value)),
        }
    }

    fn sentence(&self, analysis: &Analysis, words: &Messages) -> String {
        let name = self.metric.to_string();
        let (stem, k) = name.split_once('@').unwrap_or((&name, ""));
        let form = if analysis.arms.len() == 1 {
            "one"
        } else {
            "other"
        };
        words.fill(
            &format!("findings.metric.{stem}.{form}"),
            &[
                ("value", &self.values(analysis, words)),
                ("judge", &self.judge.unwrap_or_default()),
                ("k", &k),
            ],
        )
    }
}

/// Only none is 0%, and only all is 100%.
fn percent(value: f64, decimals: usize) -> String {
    let text = Decimals(decimals).plain(100.0 * value);
    let whole = text
        .split_once('.')
        .filter(|(_, fraction)| fraction.bytes().all(|b| b == b'0'));
    match whole.map_or(text.as_str(), |(whole, _)| whole) {
        "0" | "100" if decimals == 0 => percent(value, 1),
        "0" if value > 0.0 => "<0.1%".into(),
        "100" if value < 1.0 - 1e-9 => ">99.9%".into(),
        text => format!("{text}%"),
    }
}

/// A fraction and its interval's ends, with decimals only where the interval is narrow.
fn percents(mean: f64, interval: Option<(f64, f64)>, words: &Messages) -> (String, String) {
    let Some((low, high)) = interval else {
        return (percent(mean, 0), words.get("findings.no_interval"));
    };
    let least = Decimals(usize::from(high - low < 0.1));
    let Decimals(decimals) = least.fitting(Some((100.0 * low, 100.0 * high)));
    let [mean, low, high] = [mean, low, high].map(|x| percent(x, decimals));
    let ends = words.fill("findings.ends", &[("low", &low), ("high", &high)]);
    (mean, ends)
}

/// A fraction and its interval, as a sentence has them.
pub fn share(mean: f64, interval: Option<(f64, f64)>, words: &Messages) -> String {
    let (mean, ends) = percents(mean, interval, words);
    words.fill("findings.share", &[("mean", &mean), ("ends", &ends)])
}

fn first_of<'a>(analysis: &'a Analysis, metrics: &[Metric]) -> Option<Headline<'a>> {
    (metrics.iter()).find_map(|&wanted| Headline::of(analysis, |metric| metric == wanted))
}

/// Recall, unless the arms' cut-offs differ and they share some other metric.
fn retrieval(analysis: &Analysis) -> Option<Headline<'_>> {
    let kinds: [fn(Metric) -> bool; 4] = [
        |metric| matches!(metric, Metric::RecallAt(_)),
        |metric| matches!(metric, Metric::NdcgAt(_)),
        |metric| metric == Metric::Mrr,
        Metric::is_retrieval,
    ];
    let headlines = (kinds.into_iter()).filter_map(|kind| Headline::of(analysis, kind));
    headlines.rev().max_by_key(|headline| headline.arms.len())
}

/// The metrics that must be read together, the weightiest first.
fn groups(analysis: &Analysis) -> [Vec<Headline<'_>>; 4] {
    use Metric::*;
    let of = |metrics: &[Metric]| first_of(analysis, metrics);
    [
        [of(&[Faithfulness, HallucinationRate]), of(&[AnswerRate])],
        [
            of(&[F1, ExactMatch]),
            of(&[CitationRecall, CitationPrecision]),
        ],
        [retrieval(analysis), None],
        [of(&[RefusalRecall]), of(&[OverRefusal])],
    ]
    .map(|group| group.into_iter().flatten().collect())
}

/// The metric and the judge that the page leads with.
pub fn leading(analysis: &Analysis) -> Option<(Metric, Option<&str>)> {
    let mut all = groups(analysis).into_iter().flatten();
    let first = all.find(|headline| headline.metric != Metric::AnswerRate)?;
    Some((first.metric, first.judge))
}

/// The metrics and judges of the first screen.
pub fn all(analysis: &Analysis) -> Vec<(Metric, Option<&str>)> {
    let all = groups(analysis).into_iter().flatten();
    all.map(|headline| (headline.metric, headline.judge))
        .collect()
}

/// The finding of one of the four groups.
pub fn finding<const GROUP: usize>(analysis: &Analysis, words: &Messages) -> Vec<Finding> {
    let group = &groups(analysis)[GROUP];
    let mut sentences = Vec::from_iter(group.iter().map(|h| h.sentence(analysis, words)));
    let mut generators = analysis.manifest.arms.iter().flat_map(|arm| &arm.generator);
    if group.iter().any(|h| h.metric.is_citation()) && generators.any(|g| g.citations_attached) {
        sentences.push(words.get("findings.attached"));
    }
    let finding = (!group.is_empty()).then(|| Finding {
        text: sentences.join(&words.get("findings.space")),
        certain: true,
        anchor: "results",
    });
    Vec::from_iter(finding)
}

pub fn failures(analysis: &Analysis, words: &Messages) -> Vec<Finding> {
    let all: u64 = analysis.arms.iter().map(|arm| arm.trials).sum();
    let failed: u64 = analysis.arms.iter().map(|arm| arm.failed_trials).sum();
    let finding = (failed > 0).then(|| Finding {
        text: words.fill(
            match failed == all {
                true => "findings.all_failed",
                false => "findings.failed",
            },
            &[("n", &failed), ("all", &all)],
        ),
        certain: false,
        anchor: "failures",
    });
    Vec::from_iter(finding)
}

/// Names the first headline whose interval is too wide, or that has none.
pub fn small_sample(analysis: &Analysis, words: &Messages) -> Vec<Finding> {
    let groups = groups(analysis);
    let width = |s: &Series| (s.row.ci_low.zip(s.row.ci_high)).map_or(2.0, |(a, b)| b - a);
    let mut all = groups.iter().flatten().flat_map(|headline| &headline.arms);
    let Some((.., series)) = all.find(|(.., series)| width(series) > WIDE) else {
        return Vec::new();
    };
    let (row, width) = (&series.row, width(series));
    // An interval narrows with the square root of the sample. The aim is a width of 10 points.
    let needed = (series.clusters as f64 * (width / 0.1).powi(2) / 10.0).ceil() * 10.0;
    let is_grouped = series.clusters < row.n_questions;
    let mut questions = words.count("findings.questions", row.n_questions);
    if is_grouped {
        let groups = words.count("findings.groups", series.clusters);
        questions = words.fill(
            "findings.grouped",
            &[("questions", &questions), ("groups", &groups)],
        );
    }
    let text = words.fill(
        match row.ci_low {
            Some(_) if is_grouped => "findings.few_groups",
            Some(_) => "findings.small",
            None => "findings.too_few",
        },
        &[
            (
                "metric",
                &judged(series.metric, row.judge.as_deref(), words),
            ),
            ("questions", &questions),
            ("width", &Decimals(0).plain(100.0 * width)),
            ("needed", &needed),
        ],
    );
    vec![Finding {
        text,
        certain: false,
        anchor: "results",
    }]
}

/// A headline metric in large figures.
#[derive(Serialize)]
pub struct Tile {
    name: String,
    meaning: String,
    values: Vec<TileValue>,
}

#[derive(Serialize)]
struct TileValue {
    arm: usize,
    /// The mean, and its interval.
    texts: (String, String),
    /// For the bar.
    mean: f64,
    low: Option<f64>,
    high: Option<f64>,
}

pub fn tiles(analysis: &Analysis, words: &Messages) -> Vec<Tile> {
    if analysis.arms.len() > MOST_ARMS {
        return Vec::new();
    }
    let mut all = Vec::from_iter(groups(analysis).into_iter().flatten());
    if all.len() < MOST_TILES
        && all
            .first()
            .is_some_and(|h| h.metric == Metric::Faithfulness)
    {
        all.splice(1..1, first_of(analysis, &[Metric::HallucinationRate]));
    }
    let tile = |headline: &Headline| Tile {
        name: judged(headline.metric, headline.judge, words),
        meaning: wording::meaning(headline.metric, words),
        values: (headline.arms.iter())
            .map(|&(arm, mean, Series { row, .. })| TileValue {
                arm,
                texts: percents(mean, row.ci_low.zip(row.ci_high), words),
                mean,
                low: row.ci_low,
                high: row.ci_high,
            })
            .collect(),
    };
    all.iter().take(MOST_TILES).map(tile).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_none_is_shown_as_0_percent_and_only_all_as_100() {
        let shown = [0.0, 0.0001, 0.5, 0.8124, 0.9999, 1.0].map(|x| super::percent(x, 0));
        assert_eq!(shown, ["0%", "<0.1%", "50%", "81%", ">99.9%", "100%"]);
    }
}

//! The examples on which a metric turned, with both sides' answers.

use std::collections::BTreeMap;

use ragtrial_core::{Direction, Metric, Result};
use ragtrial_data::folder::{RunFolder, TrialRow};
use ragtrial_stats::PairedRuns;

use super::likeness::Series;
use super::pairing::Pairing;
use super::side::Side;
use super::{ArmPair, Comparison, Flip, Move, gain};

/// How far a question's mean must move.
const FLIP: f64 = 0.5;

/// A few bytes for each move, since most are never shown.
#[derive(Default)]
pub struct Flips {
    series: Vec<(Metric, [Option<String>; 2])>,
    moves: Vec<Moved>,
}

struct Moved {
    couple: usize,
    series: usize,
    means: [f64; 2],
}

impl Flips {
    /// Risk is left out, as it only repeats its judge's verdicts.
    pub fn consider(&mut self, couple: usize, series: &Series, pair: &PairedRuns) {
        let shown =
            series.metric.direction() != Direction::Neither && series.metric != Metric::Risk;
        if !shown || pair.difference().abs() < FLIP - f64::EPSILON {
            return;
        }
        if (self.series.last())
            .is_none_or(|last| last.0 != series.metric || last.1 != series.judges)
        {
            self.series.push((series.metric, series.judges.clone()));
        }
        let (series, means) = (self.series.len() - 1, [pair.base.mean(), pair.new.mean()]);
        self.moves.push(Moved {
            couple,
            series,
            means,
        });
    }

    /// Keeps the `most` lost and the `most` gained, those of the first metrics first.
    pub fn keep(mut self, most: usize, sides: [&Side; 2], pairing: &Pairing, pair: &mut ArmPair) {
        self.moves.sort_by_key(|moved| moved.couple);
        let mut examples: Vec<_> = self.moves.chunk_by(|a, b| a.couple == b.couple).collect();
        examples.sort_by_key(|moves| moves[0].series);
        pair.n_flips = examples.len() as u64;
        for gained in [false, true] {
            let wanted = examples
                .iter()
                .filter(|moves| self.is_gain(&moves[0]) == gained);
            pair.flips.extend(
                wanted
                    .take(most)
                    .map(|moves| self.flip(moves, sides, pairing)),
            );
        }
    }

    fn is_gain(&self, moved: &Moved) -> bool {
        gain(self.series[moved.series].0, moved.means[1] - moved.means[0]) > 0.0
    }

    fn flip(&self, moves: &[Moved], sides: [&Side; 2], pairing: &Pairing) -> Flip {
        let (first, trials) = (&moves[0], &pairing.couples[moves[0].couple].trials);
        let (metric, judges) = &self.series[first.series];
        // The run that lies furthest from the other side.
        let row = |side: usize| {
            let column = sides[side].scores.column(*metric, judges[side].as_deref());
            let away = first.means[side] - first.means[1 - side];
            let runs =
                (trials[side].clone().rev()).filter_map(|t| Some((t, column.value(t)? * away)));
            let furthest = runs.max_by(|a, b| a.1.total_cmp(&b.1));
            sides[side].first_row + furthest.map_or(trials[side].start, |(trial, _)| trial)
        };
        let spelled = moves.iter().map(|moved| {
            let (metric, [_, judge]) = self.series[moved.series].clone();
            Move {
                metric,
                judge,
                base: moved.means[0],
                new: moved.means[1],
            }
        });
        Flip {
            example_id: sides[0].trials.question(trials[0].start).id.to_string(),
            gained: self.is_gain(first),
            moves: spelled.collect(),
            rows: [row(0), row(1)],
            ..Flip::default()
        }
    }
}

/// Reads each side's trials table as far as its last flip.
pub fn fetch_texts(comparison: &mut Comparison, folders: [&RunFolder; 2]) -> Result<()> {
    for (side, folder) in folders.into_iter().enumerate() {
        let mut wanted: BTreeMap<usize, Vec<&mut Flip>> = BTreeMap::new();
        for flip in comparison.arms.iter_mut().flat_map(|pair| &mut pair.flips) {
            wanted.entry(flip.rows[side]).or_default().push(flip);
        }
        let Some(&last) = wanted.keys().next_back() else {
            return Ok(());
        };
        let columns: &[&str] = [&["answer", "question", "references"][..], &["answer"]][side];
        for (index, row) in (0..=last).zip(folder.columns::<TrialRow>(columns)?) {
            let row = row?;
            for flip in wanted.remove(&index).into_iter().flatten() {
                if side == 0 {
                    flip.question.clone_from(&row.question);
                    flip.references.clone_from(&row.references);
                    flip.base_answer.clone_from(&row.answer);
                } else {
                    flip.new_answer.clone_from(&row.answer);
                }
            }
        }
    }
    Ok(())
}

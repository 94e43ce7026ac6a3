//! The examples that flipped, with their answers side by side.

use serde::Serialize;

use crate::compare::{self, ArmPair};
use crate::messages::Messages;
use crate::wording::{Decimals, judged};

/// How many lost and how many gained examples a page shows.
const MOST: usize = 50;

#[derive(Serialize)]
pub struct Flips {
    pub title: String,
    pub left_out: Option<String>,
    pub rows: Vec<Flip>,
}

#[derive(Serialize)]
pub struct Flip {
    pub id: String,
    pub gained: bool,
    pub direction: String,
    pub moves: String,
    pub question: String,
    pub gold: Option<String>,
    pub base: String,
    pub new: String,
}

pub(super) fn flips(pair: &ArmPair, words: &Messages) -> Option<Flips> {
    first(MOST, pair, words)
}

/// The first `most` of each direction.
pub fn first(most: usize, pair: &ArmPair, words: &Messages) -> Option<Flips> {
    let of = |gained| {
        pair.flips
            .iter()
            .filter(move |flip| flip.gained == gained)
            .take(most)
    };
    let rows: Vec<_> = of(false)
        .chain(of(true))
        .map(|flip| row(flip, words))
        .collect();
    let left_out = (rows.len() as u64) < pair.n_flips;
    (!rows.is_empty()).then(|| Flips {
        title: words.count("compare.flips.title", pair.n_flips),
        left_out: left_out.then(|| words.fill("compare.flips.left_out", &[("shown", &rows.len())])),
        rows,
    })
}

fn row(flip: &compare::Flip, words: &Messages) -> Flip {
    let answer = |answer: &Option<String>| match answer {
        None => words.get("compare.flips.no_answer"),
        Some(text) if text.trim().is_empty() => words.get("compare.flips.empty"),
        Some(text) => text.clone(),
    };
    let moves = flip.moves.iter().map(|moved| {
        let metric = judged(moved.metric, moved.judge.as_deref(), words);
        let [base, new] = [moved.base, moved.new].map(|value| Decimals(2).plain(value));
        words.fill(
            "compare.flips.move",
            &[("metric", &metric), ("base", &base), ("new", &new)],
        )
    });
    let gold = || {
        words.fill(
            "compare.flips.gold",
            &[("answers", &flip.references.join(" | "))],
        )
    };
    Flip {
        id: flip.example_id.clone(),
        gained: flip.gained,
        direction: words.get(match flip.gained {
            true => "compare.flips.gained",
            false => "compare.flips.lost",
        }),
        moves: words.list(moves),
        question: flip.question.clone(),
        gold: (!flip.references.is_empty()).then(gold),
        base: answer(&flip.base_answer),
        new: answer(&flip.new_answer),
    }
}

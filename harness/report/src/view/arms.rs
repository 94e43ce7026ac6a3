//! Arms' names can be long, so tables and plots call each by a letter and a marker.

use ragtrial_core::manifest::Manifest;
use serde::Serialize;

use crate::plot::Mark;
use crate::wording::letter;

#[derive(Serialize)]
pub struct Arm {
    letter: String,
    name: String,
    /// The marker's CSS colour variable and its SVG polygon.
    colour: String,
    outline: String,
}

pub fn arms(manifest: &Manifest) -> Vec<Arm> {
    let arms = manifest.arms.iter().enumerate().map(|(index, arm)| {
        let corners = Mark(index).outline().iter();
        let corners: Vec<_> = corners.map(|(x, y)| format!("{x},{y}")).collect();
        Arm {
            letter: letter(index),
            name: arm.name.clone(),
            colour: Mark(index).variable(),
            outline: corners.join(" "),
        }
    });
    arms.collect()
}

/// Something said once for all the arms that it holds for.
#[derive(Serialize)]
pub struct Shared<T> {
    /// Their indexes; empty when it holds for every arm.
    pub arms: Vec<usize>,
    pub item: T,
}

/// Merges the arms' lists, in order of first appearance.
pub fn shared<T: PartialEq>(by_arm: impl ExactSizeIterator<Item = Vec<T>>) -> Vec<Shared<T>> {
    let all = by_arm.len();
    let mut merged: Vec<Shared<T>> = Vec::new();
    for (arm, items) in by_arm.enumerate() {
        for item in items {
            match merged.iter_mut().find(|known| known.item == item) {
                Some(known) if known.arms.contains(&arm) => {}
                Some(known) => known.arms.push(arm),
                None => merged.push(Shared {
                    arms: vec![arm],
                    item,
                }),
            }
        }
    }
    for shared in merged.iter_mut().filter(|shared| shared.arms.len() == all) {
        shared.arms.clear();
    }
    merged
}

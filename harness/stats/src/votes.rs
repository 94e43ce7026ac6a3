//! Krippendorff's alpha of yes-or-no ratings, from sums that can be weighted and resampled.

use crate::ratio;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Votes {
    /// The units with at least two ratings.
    pub units: f64,
    pub yes: f64,
    pub no: f64,
    /// Over all ratings, the share of the same unit's other ratings that differ.
    differing: f64,
}

impl Votes {
    /// Adds one unit's ratings, unless there are fewer than two.
    pub fn add(&mut self, ratings: impl IntoIterator<Item = bool>) {
        let count = |(yes, no), rating: bool| (yes + f64::from(rating), no + f64::from(!rating));
        let (yes, no) = ratings.into_iter().fold((0.0, 0.0), count);
        if yes + no >= 2.0 {
            self.units += 1.0;
            self.yes += yes;
            self.no += no;
            self.differing += 2.0 * yes * no / (yes + no - 1.0);
        }
    }

    pub fn merge(&mut self, other: &Self, weight: f64) {
        self.units += weight * other.units;
        self.yes += weight * other.yes;
        self.no += weight * other.no;
        self.differing += weight * other.differing;
    }

    /// The chance that two ratings of one unit are the same.
    pub fn agreement(&self) -> Option<f64> {
        Some(1.0 - ratio(self.differing, self.yes + self.no)?)
    }

    /// `ratings` is their unweighted number. `None` when only one value occurs.
    pub fn alpha(&self, ratings: f64) -> Option<f64> {
        let pairable = (self.yes + self.no) * (1.0 - 1.0 / ratings);
        Some(1.0 - ratio(pairable * self.differing, 2.0 * self.yes * self.no)?)
    }
}

//! `dataset.stratify`: a sample in which each value of a column keeps its share.

use std::cmp::Reverse;

use indexmap::IndexSet;
use ragtrial_core::spec::DatasetSpec;
use ragtrial_core::{Error, Example, Result, suggest};

use crate::columns::same_name;
use crate::selection::Pick;
use crate::{filter, ids};

pub(crate) struct Strata<'a> {
    column: Option<&'a str>,
    /// Examples with no value are a stratum too, under the empty one.
    values: IndexSet<String>,
    columns: IndexSet<String>,
}

impl<'a> Strata<'a> {
    pub fn new(spec: &'a DatasetSpec) -> Result<Self> {
        if spec.stratify.is_some() && spec.sample.is_none() {
            return Err(
                Error::input("`dataset.stratify` shapes a sample, but none is drawn")
                    .with_help("set `dataset.sample` to its size"),
            );
        }
        Ok(Self {
            column: spec.stratify.as_deref(),
            values: IndexSet::new(),
            columns: IndexSet::new(),
        })
    }

    /// The example's stratum.
    pub fn add(&mut self, example: &Example) -> usize {
        let mut own = "";
        if let Some(column) = self.column {
            for (name, value) in filter::fields(example) {
                filter::remember(&mut self.columns, name);
                if same_name(name, column) {
                    own = value;
                }
            }
        }
        let known = self.values.get_index_of(own);
        known.unwrap_or_else(|| self.values.insert_full(own.to_owned()).0)
    }

    pub fn check(&self) -> Result<()> {
        match self.column {
            Some(column) if self.values.iter().all(String::is_empty) => {
                let columns: Vec<&str> = self.columns.iter().map(String::as_str).collect();
                Err(suggest::unknown(
                    "`dataset.stratify` column",
                    column,
                    &columns,
                    &[],
                ))
            }
            _ => Ok(()),
        }
    }

    /// Keeps `size` of the picks, the lowest draws of each stratum, and says how.
    pub fn sample(&self, picks: &mut Vec<Pick>, size: usize) -> Option<String> {
        picks.sort_unstable_by_key(|pick| (pick.draw, pick.index));
        // Each stratum's size, and the rank of its luckiest example.
        let mut strata = vec![(0, usize::MAX); self.values.len()];
        for (rank, pick) in picks.iter().enumerate() {
            let (count, luckiest) = &mut strata[pick.stratum];
            (*count, *luckiest) = (*count + 1, rank.min(*luckiest));
        }
        // Seats go by largest remainder, and ties by lot.
        let all = picks.len();
        let mut quotas: Vec<usize> = strata.iter().map(|(count, _)| count * size / all).collect();
        let mut order: Vec<usize> = (0..strata.len()).collect();
        order.sort_by_key(|&index| (Reverse(strata[index].0 * size % all), strata[index].1));
        for &index in &order[..size - quotas.iter().sum::<usize>()] {
            quotas[index] += 1;
        }
        let left_out = (0..strata.len()).filter(|&index| quotas[index] == 0 && strata[index].0 > 0);
        let left_out: Vec<&String> = left_out.map(|index| &self.values[index]).collect();
        picks.retain(|pick| {
            let quota = &mut quotas[pick.stratum];
            quota.checked_sub(1).map(|left| *quota = left).is_some()
        });
        picks.sort_unstable_by_key(|pick| pick.index);
        let note = format!(
            "each value of `{}` keeps its share of the sample",
            self.column?
        );
        Some(match left_out.as_slice() {
            [] => note,
            rare => format!("{note}, which is no example at all for {}", ids::some(rare)),
        })
    }
}

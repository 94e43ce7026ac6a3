//! Groups passages that share entities, by the first phase of the Louvain method.

use std::collections::BTreeMap;
use std::sync::Arc;

use ragtrial_core::Passage;

use super::graph::Graph;

const MOST_PASSES: usize = 10;

/// Each community has 2 to `size` passages, in order, all of one tenant and one version.
pub fn find(graph: &Graph, passages: &[Arc<Passage>], size: usize) -> Vec<Vec<usize>> {
    let owner = |at: usize| {
        let meta = passages[at].meta.as_deref();
        meta.map_or([None; 2], |m| [m.tenant.as_deref(), m.version.as_deref()])
    };
    // An entity gives each of its passages a weight of 1, spread over the others.
    let edges = |from: usize| {
        let all = graph.links(from).iter().flat_map(|&entity| {
            let weight = 1.0 / (graph.holders(entity).len() - 1) as f64;
            graph.holders(entity).map(move |to| (to, weight))
        });
        all.filter(move |&(to, _)| to != from && owner(to) == owner(from))
    };
    let degree = |at| edges(at).map(|(_, weight)| weight).sum();
    let degrees: Vec<f64> = (0..passages.len()).map(degree).collect();
    let whole: f64 = degrees.iter().sum();

    let mut homes: Vec<usize> = (0..passages.len()).collect();
    let (mut totals, mut sizes) = (degrees.clone(), vec![1; passages.len()]);
    for _ in 0..MOST_PASSES {
        let mut moved = false;
        for (at, &degree) in degrees.iter().enumerate().filter(|(_, d)| **d > 0.0) {
            let old = homes[at];
            totals[old] -= degree;
            sizes[old] -= 1;
            let mut ties = BTreeMap::from([(old, 0.0)]);
            for (to, weight) in edges(at) {
                *ties.entry(homes[to]).or_default() += weight;
            }
            let gain = |home: usize| ties[&home] - degree * totals[home] / whole;
            let open = ties.keys().copied().filter(|&home| sizes[home] < size);
            let new = open.fold(old, |best, home| match gain(home) > gain(best) + 1e-9 {
                true => home,
                false => best,
            });
            totals[new] += degree;
            sizes[new] += 1;
            homes[at] = new;
            moved |= new != old;
        }
        if !moved {
            break;
        }
    }
    let mut members = vec![Vec::new(); passages.len()];
    for (at, home) in homes.into_iter().enumerate() {
        members[home].push(at);
    }
    members.retain(|members| members.len() > 1);
    members.sort_unstable();
    members
}

#[cfg(test)]
mod tests {
    use ragtrial_core::Meta;

    use super::super::{entities, passages};
    use super::*;

    /// Two triangles, and one edge between them.
    const TEXTS: [&str; 7] = [
        "by Ana and Ben",
        "by Ana and Ben",
        "by Ana and Ben in Oslo",
        "by Cem and Dev in Oslo",
        "by Cem and Dev",
        "by Cem and Dev",
        "by Eva",
    ];

    fn communities(passages: &[Arc<Passage>], size: usize) -> Vec<Vec<usize>> {
        let graph = Graph::new(entities::find(passages), passages.len());
        find(&graph, passages, size)
    }

    #[test]
    fn two_close_groups_stay_apart_despite_a_bridge_and_keep_to_the_size() {
        assert_eq!(communities(&passages(&TEXTS), 10), [[0, 1, 2], [3, 4, 5]]);
        assert_eq!(communities(&passages(&TEXTS[..3]), 2), [[0, 1]]);
    }

    #[test]
    fn no_community_joins_two_tenants() {
        let mut passages = passages(&TEXTS[..3]);
        Arc::make_mut(&mut passages[1]).meta = Some(Box::new(Meta {
            tenant: Some("other".into()),
            ..Meta::default()
        }));
        assert_eq!(communities(&passages, 10), [[0, 2]]);
    }
}

use ragtrial_core::spec::DatasetSpec;
use ragtrial_data::Dataset;

use crate::{assert_refused, read, saved};

/// Even ids are `dev` and odd ones `test`; multiples of 3 are about the sea.
fn csv(ids: impl Iterator<Item = u32>) -> String {
    let rows = ids.map(|id| {
        let split = if id % 2 == 0 { "dev" } else { "test" };
        let topic = if id % 3 == 0 { "sea" } else { "sky" };
        format!("{id},Why?,{split},{topic}\n")
    });
    format!("id,question,Split,topic\n{}", rows.collect::<String>())
}

fn ids(spec: &DatasetSpec) -> Vec<u32> {
    read(spec)
        .iter()
        .map(|example| example.id.parse().unwrap())
        .collect()
}

#[test]
fn split_filter_and_limit_apply_in_that_order() {
    let (_folder, mut spec) = saved("a.csv", csv(1..=30));
    spec.split = Some("dev".into());
    spec.filter.insert("topic".into(), vec!["sea".into()]);
    spec.limit = Some(3);
    assert_eq!(ids(&spec), [6, 12, 18]);
    assert_eq!(
        Dataset::open(&spec, 1).unwrap().facts().examples_available,
        15
    );
}

#[test]
fn a_sample_follows_the_seed_and_not_the_order_of_rows() {
    let (_a, mut forwards) = saved("a.csv", csv(1..=100));
    let (_b, mut backwards) = saved("a.csv", csv((1..=100).rev()));
    (forwards.sample, backwards.sample) = (Some(10), Some(10));
    let sample = ids(&forwards);
    assert!(sample.len() == 10 && sample.is_sorted());
    assert!(ids(&backwards).iter().rev().eq(&sample));
    let reseeded = Dataset::open(&forwards, 2).unwrap().examples().unwrap();
    assert!(reseeded.map(Result::unwrap).ne(read(&forwards)));
}

#[test]
fn an_empty_selection_says_why() {
    let (_folder, mut spec) = saved("a.csv", csv(1..=6));
    spec.filter.insert("topic".into(), vec!["land".into()]);
    assert_refused(&spec, r#"["sky", "sea"]"#);
    spec.filter = [("topics".into(), vec!["sea".into()])].into();
    assert_refused(&spec, "did you mean `topic`?");
    spec.split = Some("train".into());
    assert_refused(&spec, r#"one of ["test", "dev"]"#);
}

#[test]
fn a_split_is_only_a_label_where_the_data_has_none() {
    let (_folder, mut spec) = saved("a.csv", "question\nWhy?\nHow?\n");
    spec.split = Some("dev".into());
    assert_eq!(ids(&spec), [1, 2]);
}

#[test]
fn a_stratified_sample_keeps_each_values_share_whatever_the_seed() {
    let (_folder, mut spec) = saved("a.csv", csv(1..=90));
    spec.stratify = Some("topic".into());
    assert_refused(&spec, "set `dataset.sample`");
    spec.sample = Some(10);
    for seed in 0..20 {
        let examples = Dataset::open(&spec, seed).unwrap().examples().unwrap();
        let topics: Vec<_> = examples
            .map(|example| example.unwrap().columns["topic"].clone())
            .collect();
        // A third of 10 is 3.3, and the other 6.7 has the larger remainder.
        assert_eq!(
            (
                topics.len(),
                topics.iter().filter(|topic| *topic == "sea").count()
            ),
            (10, 3)
        );
    }
    spec.stratify = Some("topics".into());
    assert_refused(&spec, "did you mean `topic`?");
}

#[test]
fn a_weight_is_a_number_above_zero() {
    for weight in ["0", "-1", "inf", "heavy"] {
        assert_refused(
            &saved("a.csv", format!("question,weight\nQ,{weight}")).1,
            "line 2, column \"weight\"",
        );
    }
    let (_folder, spec) = saved("a.csv", "question,weight\nQ,25%\nP,\n");
    assert_eq!(read(&spec)[0].weight, Some(0.25));
    assert!(Dataset::open(&spec, 1).unwrap().notes()[0].contains("no weight for 1 of 2"));
}

#[test]
fn a_filter_value_that_nothing_has_is_pointed_out() {
    let (_folder, mut spec) = saved("a.csv", csv(1..=6));
    spec.filter
        .insert("topic".into(), vec!["sea".into(), "ski".into()]);
    assert!(
        Dataset::open(&spec, 1)
            .unwrap()
            .notes()
            .contains(&"no example's `topic` is \"ski\"".to_owned())
    );
}

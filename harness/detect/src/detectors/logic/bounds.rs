//! Bounds that no value can meet.

use super::sentence::Sentence;
use super::{Check, Fault};
use crate::detectors::reading::{Figure, pattern};

/// "At least 18 and at most 16".
pub fn check(sentence: &Sentence, faults: &mut Vec<Fault>) {
    faults.extend(extremes(sentence).or_else(|| empty_range(sentence)));
    let joint = pattern!(
        r"^[#%@]((_\w+|_?°[cf]|_?℃)(_old|_long|_of_age)?)??,?_(and|but|yet)_(also_|(it_)?(is|was|must_be)_|must_|an?_|the_)?
          (no_|not_)?(\w+_than|at_least|at_most|over|under|above|below|exceed|(maximum|minimum)_(of|is))_$
        | ^[#%@]\p{Han}{0,3}以[上下][、,]?(且|并且)$
        | ^[#%@]\p{Han}{0,3}?,?(但是?|并?且|而且?|同时|又|却)?又?
          ([不未][得能应可]?)?(超过|[高大多低小少]于|不到|不足|[至最][多少高低][为是有]?)$"
    );
    // Either end of a scale may be meant: "people under 18 and over 65".
    let names_groups = pattern!(
        r"\b(both|either|those|people|patients|children|adults|anyone|ages?|aged|values|temperatures|for|respectively)\b|分别|都|均|或"
    );
    let is_one_value = pattern!(
        r"\b(is|was|be|has|had|have|costs?|weighs?|takes?|holds?|lasts?|needs?|requires?)\b|\p{Han}"
    );
    for (pair, places) in sentence.figures.windows(2).zip(sentence.places.windows(2)) {
        let (a, b, lead) = (&pair[0], &pair[1], &sentence.shape[..places[0]]);
        let counts_the_same = a.noun == b.noun
            || a.unit.is_some() && b.unit.is_some()
            || matches!(
                &*a.noun,
                "" | "and" | "but" | "yet" | "但" | "且" | "并" | "又"
            )
            || b.noun.is_empty();
        if a.bound.is_some()
            && b.bound.is_some()
            && counts_the_same
            && exclude(a, b)
            && joint.is_match(&sentence.shape[places[0]..places[1]])
            && is_one_value.is_match(lead)
            && (!names_groups.is_match(lead) || pattern!(r"\bmust_be(_\w+){1,2}_$").is_match(lead))
            && !is_two_shares(sentence, a, places[1])
        {
            faults.push(unmet(sentence, a, b));
        }
    }
}

/// "The minimum age is 21 and the maximum age is 18", and "x > 10 and x < 5".
fn extremes(sentence: &Sentence) -> Option<Fault> {
    let forms = [
        pattern!(
            r"\b(?<p>minimum|maximum)(?<x>(_\w+){0,2})_(is|of)_(?<a>[#%@])(_?°?\w+)?,?_(and|but|while|with)_(the|a)_
            (?<q>minimum|maximum)(?<y>(_\w+){0,2})_(is|of)_(?<b>[#%@])(_?°?\w+)?\.?$"
        ),
        pattern!(
            r"最(?<p>[低小少高大多])(?<x>\p{Han}{0,4}?)[为是]?(?<a>[#%@])[^#%@,]{0,3},[而但]?
            最(?<q>[低小少高大多])(?<y>\p{Han}{0,4}?)[为是]?(?<b>[#%@])[^#%@,]{0,3}$"
        ),
        pattern!(
            r"\b(?<x>\w+)_?(?<p>[<>≤≥])=?_?(?<a>#)_?(and|且)_?(?<y>\w+)_?(?<q>[<>≤≥])=?_?(?<b>#)"
        ),
    ];
    let found = forms
        .iter()
        .find_map(|form| form.captures(&sentence.shape))?;
    let is_lower =
        |group: &str| matches!(&found[group], "minimum" | "低" | "小" | "少" | ">" | "≥");
    let (a, b) = (sentence.figure(&found, "a")?, sentence.figure(&found, "b")?);
    let (low, high) = if is_lower("p") { (a, b) } else { (b, a) };
    let is_one_measure = found["x"] == found["y"]
        && a.dimension() == b.dimension()
        && (a.unit.is_some() || a.noun == b.noun || b.noun.is_empty());
    // 零下 is a minus sign that the figure does not hold.
    let is_signed = sentence.shape.contains('零');
    (is_one_measure && !is_signed && is_lower("p") != is_lower("q") && low.size() > high.size())
        .then(|| unmet(sentence, a, b))
}

/// "It must be between 50 and 10".
fn empty_range(sentence: &Sentence) -> Option<Fault> {
    let range = pattern!(
        r"\b(must|should)_be_between_[#%]_and_[#%](_\w+)?\.?$|须在?[#%]\p{Han}{0,3}以上[、,][#%]\p{Han}{0,3}以下"
    );
    let [low, high] = sentence.within(range.find(&sentence.shape)?.range()) else {
        return None;
    };
    (low.value > high.value && low.unit.is_none_or(|unit| Some(unit) == high.unit))
        .then(|| unmet(sentence, low, high))
}

fn unmet(sentence: &Sentence, a: &Figure, b: &Figure) -> Fault {
    let reason = format!(
        "no value meets both bounds, {} and {}",
        sentence.written(a),
        sentence.written(b)
    );
    Fault::new(Check::Bounds, sentence.over([a, b]), reason)
}

/// In "over 60% and under 10% were ill", the second figure starts a statement of its own.
fn is_two_shares(sentence: &Sentence, first: &Figure, second: usize) -> bool {
    let rest = &sentence.shape[second..];
    pattern!(r"^[#%@](_\w+)?_(are|were|is|was|have|had|of|in|for|at|on)\b").is_match(rest)
        && !rest.contains("of age")
        || first.noun == "的"
}

/// Whether two figures, each exact or a bound, cannot describe one value.
pub fn exclude(a: &Figure, b: &Figure) -> bool {
    if a.dimension()
        .zip(b.dimension())
        .is_some_and(|(a, b)| a != b)
    {
        return false;
    }
    let scale = |figure: &Figure| {
        figure
            .unit
            .or(a.unit)
            .or(b.unit)
            .map_or(1.0, |unit| unit.size)
    };
    let (x, y) = (a.value * scale(a), b.value * scale(b));
    match (a.bound, b.bound) {
        (Some(p), Some(q)) => p.is_lower() != q.is_lower() && !(p.admits(x, y) && q.admits(y, x)),
        (Some(bound), None) => !bound.admits(x, y) && (x - y).abs() >= b.input_slack() * scale(b),
        (None, Some(_)) => exclude(b, a),
        (None, None) => (x - y).abs() > (a.slack() * scale(a)).max(b.slack() * scale(b)),
    }
}

//! Percentages and changes that their own figures do not give.

use super::sentence::Sentence;
use super::{Check, Fault, Tolerance};
use crate::detectors::reading::{Figure, Kind, pattern, shown};

pub fn check(sentence: &Sentence, tolerance: Tolerance, faults: &mut Vec<Fault>) {
    if sentence.shape.contains('%') {
        shares(sentence, tolerance, faults);
    }
    changes(sentence, tolerance, faults);
}

/// "30 of 200 patients (25%)".
fn shares(sentence: &Sentence, tolerance: Tolerance, faults: &mut Vec<Fault>) {
    let patterns = [
        pattern!(
            r"(^|[^/\-#])(?<a>[#@])((_\w+)?_(out_)?of_(the_)?|_?/_?)(?<b>[#@])(_\w+){0,3}
            (_?\((or_)?|,_(or|which_is|that_is,?|a_(\w+_)?rate_of)_)(?<c>%)(\)|[.,]|$)"
        ),
        pattern!(r"^(out_)?of_(the_)?(?<b>[#@])(_\w+){1,3},_(?<a>[#@])(_\w+)?_\((?<c>%)\)"),
        pattern!(r"(?<c>%)(_of)?(_\w+){0,2}_?\((?<a>[#@])(_(out_)?of_|_?/_?)(?<b>[#@])(_\w+)?\)"),
        pattern!(
            r"(?<b>[#@])[名人个位家件例]\p{Han}{0,4}中,?有?(?<a>[#@])[名人个位家件例]\p{Han}{0,6}[,(]
            (占比?|比例|\p{Han}{2}率)[为是]?(?<c>%)"
        ),
    ];
    let is_other_figure = pattern!(r"\b(ci|confidence|sensitivity|specificity|respectively)\b");
    for [part, whole, share] in patterns
        .iter()
        .flat_map(|pattern| sentence.triples(pattern))
    {
        let expected = 100.0 * part.size() / whole.size();
        let slack =
            expected * (part.input_slack() / part.value + whole.input_slack() / whole.value);
        if expected <= 100.0
            && part.bound.or(whole.bound).is_none()
            && !tolerance.allows(share, expected, slack)
            && !is_other_figure.is_match(&sentence.shape)
        {
            let (of, stated) = (sentence.written(whole), sentence.written(share));
            let what = format!("{} of {of}, in per cent, is", sentence.written(part));
            faults.push(Fault::result(
                sentence.over([part, whole, share]),
                &what,
                expected,
                stated,
            ));
        }
    }
}

/// "From 80 to 100, a rise of 50%".
fn changes(sentence: &Sentence, tolerance: Tolerance, faults: &mut Vec<Fault>) {
    let patterns = [
        pattern!(
            r"\bfrom_(?<a>[#@])(_\w+)?(_in_@)?_to_(?<b>[#@])(_\w+)?(_in_@)?(,_|_\(|_-_)
            (which_is_|representing_)?(an?_(increase|rise|gain|decrease|drop|fall|decline|reduction|discount|saving)_of|up|down)_(?<c>[%#])
            (_?[.,;)]|$)"
        ),
        pattern!(
            r"\bfrom_(?<a>[#@])(_\w+)?(_in_@)?_to_(?<b>[#@])(_\w+)?(_in_@)?(,_|_\(|_-_)
            (which_is_|representing_)?an?_(?<c>%)_(increase|rise|gain|decrease|drop|fall|decline|reduction)(_?[.,;)]|$)"
        ),
        pattern!(
            r"\b(rose|grew|increased|fell|dropped|decreased|declined)_(by_)?(?<c>[%#]),?_
            from_(?<a>[#@])(_\w+)?(_in_@)?_to_(?<b>[#@])"
        ),
        pattern!(
            r"\b(rose|grew|increased|fell|dropped|decreased|declined)_(by_)?(?<c>%),?_to_(?<b>[#@])(_\w+)?,?_from_(?<a>[#@])"
        ),
        pattern!(
            r"[从由](@的)?(?<a>[#@])\p{Han}{1,6}?[到至](@的)?(?<b>[#@])\p{Han}{0,2},
            (增长|增加|上涨|上升|提高|下降|减少|降低|下跌|[增涨降跌]幅)[了为达]?(?<c>[%#])\p{Han}?([,;。]|$)"
        ),
    ];
    for [from, to, change] in patterns
        .iter()
        .flat_map(|pattern| sentence.triples(pattern))
    {
        if let Some(expected) = true_change(from, to, change, tolerance) {
            let what = format!(
                "the change from {} to {} is",
                sentence.written(from),
                sentence.written(to)
            );
            let what = if change.kind == Kind::Percent {
                what.replace(" is", ", in per cent, is")
            } else {
                what
            };
            faults.push(Fault::result(
                sentence.over([from, to, change]),
                &what,
                expected,
                sentence.written(change),
            ));
        }
    }
}

fn true_change(from: &Figure, to: &Figure, change: &Figure, tolerance: Tolerance) -> Option<f64> {
    let are_years = from.kind == Kind::Date && to.kind == Kind::Date;
    // "From 2 to 3 million" gives its scale once.
    let shares_a_scale = to.step > 100.0 * from.step && to.value > 100.0 * from.value;
    if are_years
        || shares_a_scale
        || from.value <= 0.0
        || from.bound.or(to.bound).is_some()
        || change.noun == "倍"
    {
        return None;
    }
    let scale = |figure: &Figure| {
        figure
            .unit
            .or(to.unit)
            .or(from.unit)
            .map_or(1.0, |unit| unit.size)
    };
    let (start, end) = (from.value * scale(from), to.value * scale(to));
    let slack =
        from.input_slack() * scale(from) * (end / start).max(1.0) + to.input_slack() * scale(to);
    let per = if change.kind == Kind::Percent {
        start / 100.0
    } else {
        scale(change)
    };
    let expected = (end - start).abs() / per;
    (!tolerance.allows(change, expected, slack / per)).then_some(expected)
}

/// The sentence before may hold other shares of the same whole.
pub fn remainders(sentences: &[Sentence], faults: &mut Vec<Fault>) {
    let mut follows_a_share = false;
    for sentence in sentences {
        let has_a_share = sentence.shape.contains('%');
        if has_a_share && sentence.is_asserted && !follows_a_share {
            faults.extend(remainder(sentence));
        }
        follows_a_share = has_a_share;
    }
}

/// "60% agreed, and the remaining 50% did not".
fn remainder(sentence: &Sentence) -> Option<Fault> {
    let found =
        pattern!(r"\bthe_(remaining|other)_%|(其余|剩余|剩下|余下)的?%").find(&sentence.shape)?;
    let [first, rest] = sentence.within(0..found.end()) else {
        return None;
    };
    let total = first.value + rest.value;
    let is_whole = sentence.figures.len() == 2 && !sentence.shape.contains("% of the remaining");
    let is_wrong =
        first.kind == Kind::Percent && (total - 100.0).abs() > first.slack() + rest.slack();
    (is_whole && is_wrong && first.bound.is_none()).then(|| {
        let reason = format!("a share and the rest come to {}%, not 100%", shown(total));
        Fault::new(Check::Arithmetic, sentence.over([first, rest]), reason)
    })
}

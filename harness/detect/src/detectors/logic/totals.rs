//! Totals that are not the sum of their parts.

use super::sentence::Sentence;
use super::{Fault, Tolerance};
use crate::detectors::reading::{Figure, Kind, pattern};

pub fn check(sentence: &Sentence, tolerance: Tolerance, faults: &mut Vec<Fault>) {
    products(sentence, tolerance, faults);
    // Each says that its list is complete. "Including" does not.
    let patterns = [
        pattern!(r"\badding_(?<parts>[#@]_(and|to)_[#@]),?_(gives|makes)_(?<total>[#@])"),
        pattern!(
            r"\btotal(_\w+)?_(is|was|of)_(?<total>[#@])_?[(:]_?
            (?<parts>[#@]_(for|in)_\w+(,_[#@]_(for|in)_\w+)*,?_(and|plus)_[#@]_(for|in)_\w+)(\)|\.|$)"
        ),
        pattern!(
            r"(?<parts>%[^#@%]{1,20}(%[^#@%]{1,20}?)+),_?(which_adds_up_to_|for_a_total_of_|合计)(?<total>%)"
        ),
        pattern!(r"\b(sum|total)_of_(?<parts>[#@](,_[#@])*,?_and_[#@])_(is|equals)_(?<total>[#@])"),
        pattern!(
            r"(?<parts>[#@]([、和与][#@])+)(之和|的和|的总和|相加)[是为得等于]+(?<total>[#@])"
        ),
        pattern!(
            r"(?<parts>[#@][^#@%¶.;:()]{0,40}((,|\band|\bplus)_[^#@%¶.;:()]{0,30}[#@][^#@%¶.;:()]{0,40}?)+),?_
            ((for|making|giving)_a_total_of|totall?ing|(so|and)_the_total(_\w+)?_is|which_adds_up_to|adding_up_to)_(?<total>[#@])"
        ),
        pattern!(
            r"(?<parts>[#@](_\w+){1,3}(,_[#@](_\w+){1,3})*,?_and_[#@](_\w+){1,3}),_(or_)?(?<total>[#@])(_\w+)?_(in_total|in_all|altogether)"
        ),
        pattern!(
            r"(?<total>[#@])(_\w+){0,3}(:|,?_(consisting_of|made_up_of|comprising|split_into))_
            (?<parts>[#@](_\w+){1,3}(,_[#@](_\w+){1,3})*,?_and_[#@](_\w+){1,3})(\.|$)"
        ),
        pattern!(
            r"(?<total>[#@])(_\w+){1,2}(_\(|,_(including|of_whom)_)
            (?<parts>[#@]_(are_|were_)?(men|males?|boys|women|females?|girls)(,|_and)_[#@]_(are_|were_)?(men|males?|boys|women|females?|girls))(\)|\.|$)"
        ),
        pattern!(
            r"(?<parts>[#@][^#@%¶。;:()]{1,12}([#@][^#@%¶。;:()]{1,12}?)+),(合计|总计|共计|总共|一共|共)[为是有]?(?<total>[#@])"
        ),
        pattern!(
            r"(?<total>[#@])[名人位]\p{Han}{0,3}[,(:](其中)?(?<parts>[男女]\p{Han}{0,2}[#@][名人位][,、和][男女]\p{Han}{0,2}[#@][名人位])([)。]|$)"
        ),
    ];
    let multiplies = pattern!(
        r"\b(each|per|every|times|apiece|already|another|more|other|off|discount|or)\b|[#@]_\w+_(of|at)_[#@]|[每各单余等或]|[#@]_?[\-/]_?[#@]"
    );
    let mut found = patterns
        .iter()
        .flat_map(|pattern| pattern.captures_iter(&sentence.shape));
    faults.extend(found.find_map(|found| {
        let total = sentence.figure(&found, "total")?;
        let parts = sentence.within(found.name("parts")?.range());
        let sum =
            wrong_sum(parts, total, tolerance).filter(|_| !multiplies.is_match(&sentence.shape))?;
        let span = sentence.over(parts.iter().chain([total]));
        Some(Fault::result(
            span,
            "the parts add up to",
            sum,
            sentence.written(total),
        ))
    }));
}

/// "Three tickets at $12 each cost $40".
fn products(sentence: &Sentence, tolerance: Tolerance, faults: &mut Vec<Fault>) {
    let patterns = [
        pattern!(
            r"(?<a>#)(_\w+){1,2}_(at|for|costing)_(?<b>#)(_\w+)?_(each|apiece|per_\w+),?_
            ((will_|would_)?(costs?|comes?_to|totals?)|is|for_a_total_of|totall?ing)_(?<c>[#@])(_\w+)?(_in_total)?\.?$"
        ),
        pattern!(
            r"每\p{Han}{1,4}(?<b>#)元,买?(?<a>#)\p{Han}{1,3}?,?(一共|总共|共计?|合计)[是为需要]{0,2}(?<c>#)元。?$"
        ),
    ];
    for [count, price, total] in patterns
        .iter()
        .flat_map(|pattern| sentence.triples(pattern))
    {
        let expected = count.value * price.size() / total.scale();
        if sentence.figures.len() == 3
            && price.dimension() == total.dimension()
            && !tolerance.allows(total, expected, count.value * price.input_slack())
        {
            let span = sentence.over([count, price, total]);
            faults.push(Fault::result(
                span,
                "the calculation gives",
                expected,
                sentence.written(total),
            ));
        }
    }
}

fn wrong_sum(parts: &[Figure], total: &Figure, tolerance: Tolerance) -> Option<f64> {
    // Years, and figures of another measure, may stand among the parts.
    let is_year = |figure: &Figure| {
        figure.kind == Kind::Date && (figure.span.len() > 4 || figure.value >= 1800.0)
    };
    let is_chinese = !total.noun.is_ascii() && total.unit.is_none();
    let is_alike = |part: &&Figure| {
        part.dimension() == total.dimension()
            && !is_year(part)
            && (!is_chinese || part.noun == total.noun)
    };
    let parts: Vec<&Figure> = parts.iter().filter(is_alike).collect();
    if parts.len() < 2 || is_year(total) || parts.iter().any(|part| part.bound.is_some()) {
        return None;
    }
    // A total below a part counts something else, and so does one far above them all.
    let sum_from =
        |first: usize| parts[first..].iter().map(|part| part.size()).sum::<f64>() / total.scale();
    if parts.iter().any(|part| part.size() > total.size()) || total.value > 2.0 * sum_from(0) {
        return None;
    }
    let slack = parts
        .iter()
        .map(|part| part.input_slack() * part.scale())
        .sum::<f64>()
        / total.scale();
    let product = parts.iter().map(|part| part.value).product();
    // The list may start later than the pattern does.
    let mut readings = (0..parts.len() - 1).map(sum_from).chain([product]);
    (!readings.any(|sum| tolerance.allows(total, sum, slack))).then(|| sum_from(0))
}

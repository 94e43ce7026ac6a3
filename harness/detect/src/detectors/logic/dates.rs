//! Periods that run backwards, and lengths of time that their dates do not give.

use super::sentence::Sentence;
use super::{Check, Fault, Tolerance};
use crate::detectors::reading::{Date, Figure, Unit, pattern};

pub fn check(sentences: &[Sentence], tolerance: Tolerance, faults: &mut Vec<Fault>) {
    for (index, sentence) in sentences.iter().enumerate() {
        if sentence.is_asserted && sentence.shape.contains('¶') {
            hours(sentence, faults);
        }
        if !sentence.is_asserted || !sentence.shape.contains('@') || is_ancient(sentence) {
            continue;
        }
        backward_periods(sentence, faults);
        lengths(sentence, tolerance, faults);
        sequences(sentence, tolerance, faults);
        comparisons(sentence, faults);
        intervals(
            &sentences[index.saturating_sub(1)..=index],
            tolerance,
            faults,
        );
    }
}

/// Years before the common era count down.
pub fn is_ancient(sentence: &Sentence) -> bool {
    pattern!(r"\b(bce?|b\.c|bp|ago)\b|前[@#]").is_match(&sentence.shape)
}

/// A date with a year. "1200 soldiers" is none.
pub fn dated(figure: &Figure) -> Option<Date> {
    let is_count = pattern!(r"^(\w{2,}[^sui]s|people|men|women|staff|[人名个件台次户家])$");
    let is_bare = figure.span.len() == 4;
    let is_counted =
        is_bare && is_count.is_match(&figure.noun) && !matches!(&*figure.noun, "was" | "has");
    figure
        .date
        .filter(|date| date.year().is_some() && !is_counted)
}

pub fn is_before(a: &Figure, b: &Figure) -> bool {
    dated(a)
        .zip(dated(b))
        .is_some_and(|(a, b)| a.order(b).is_lt())
}

/// The time between two dates in the unit of `length`, when `length` is too far from it.
pub fn true_length(
    from: &Figure,
    to: &Figure,
    length: &Figure,
    tolerance: Tolerance,
) -> Option<f64> {
    let (from, to) = (dated(from)?, dated(to)?);
    let unit = length.unit.unwrap_or(Unit::YEAR);
    let years = f64::from(to.year()? - from.year()?);
    // Counting both ends adds one.
    let (actual, allowed) = if unit == Unit::YEAR {
        (years, tolerance.years)
    } else if unit == Unit::DAY {
        (f64::from(to.days()? - from.days()?), 1.0)
    } else if Some(unit) == Unit::named("month") {
        (12.0 * years + f64::from(to.0[1]? - from.0[1]?), 1.0)
    } else {
        return None;
    };
    let allowed = allowed + length.input_slack();
    let fits = match length.bound {
        Some(bound) if bound.is_lower() => actual + allowed >= length.value,
        Some(_) => actual - allowed <= length.value,
        None => (actual - length.value).abs() <= allowed,
    };
    (!fits && actual >= 0.0).then_some(actual)
}

fn backward_periods(sentence: &Sentence, faults: &mut Vec<Fault>) {
    let period = pattern!(
        r"\bfrom_@_(to|until|till|through)_@ | \bbetween_@_and_@ | \(@_?-_?@\) | @起?[至到]@"
    );
    // A date can be moved backwards, and a number can fall.
    let is_change = pattern!(
        r"\b(mov|chang|revis|correct|shift|reschedul|advanc|push|rang|var[yi]|reduc|decreas|declin
        |drop|lower|travel|jump|switch)\w*|\b(back|backwards?|forward|brought|fell|cut|down|reverse)\b
        |提前|改|调|回|追溯|倒|穿越"
    );
    for found in period.find_iter(&sentence.shape) {
        if let [from, to] = sentence.within(found.range())
            && (is_before(to, from) || is_earlier_that_month(to, from))
            && !is_change.is_match(&sentence.shape)
        {
            let (start, end) = (sentence.written(from), sentence.written(to));
            let reason = format!("the period ends ({end}) before it starts ({start})");
            faults.push(Fault::new(Check::Order, sentence.over([from, to]), reason));
        }
    }
}

/// "From June 20 to June 12". A whole year runs from June 20 to June 19.
fn is_earlier_that_month(a: &Figure, b: &Figure) -> bool {
    match a.date.zip(b.date) {
        Some((
            Date([year, Some(month), Some(day)]),
            Date([other_year, Some(other_month), Some(other_day)]),
        )) => year.zip(other_year).is_none() && month == other_month && day + 1 < other_day,
        _ => false,
    }
}

/// "1995 came before 1990".
fn comparisons(sentence: &Sentence, faults: &mut Vec<Fault>) {
    let comparison = pattern!(
        r"(^|,_)@_(is|was|came|comes)_((?<before>before|earlier_than)|after|later_than)_@ | (^|,)@((?<before2>早)|晚)于@"
    );
    for found in comparison.captures_iter(&sentence.shape) {
        let is_earlier = found.name("before").or(found.name("before2")).is_some();
        if let [a, b] = sentence.within(found.get_match().range())
            && (is_earlier && is_before(b, a) || !is_earlier && is_before(a, b))
        {
            let way = if is_earlier { "before" } else { "after" };
            let reason = format!(
                "{} is not {way} {}",
                sentence.written(a),
                sentence.written(b)
            );
            faults.push(Fault::new(Check::Order, sentence.over([a, b]), reason));
        }
    }
}

/// "From 9:00 to 11:00, a total of 3 hours". Fewer hours may leave out a break.
fn hours(sentence: &Sentence, faults: &mut Vec<Fault>) {
    let period = pattern!(
        r"\bfrom_¶_(to|until)_¶,?_\(?((for_)?a_total_of_|for_|lasting_|which_is_)?#_hours(\)|\.|$)
        |¶[至到]¶\p{Han}{0,2},(共计?|历时|持续|一共)了?#个?小时"
    );
    for found in period.find_iter(&sentence.shape) {
        if let [from, to, length] = sentence.within(found.range())
            && let actual = (to.value - from.value).rem_euclid(24.0)
            && actual > 0.0
            && length.value > actual + length.slack()
        {
            let written = [from, to, length].map(|figure| sentence.written(figure));
            faults.push(Fault::length(
                sentence.over([from, to, length]),
                written,
                actual,
            ));
        }
    }
}

fn lengths(sentence: &Sentence, tolerance: Tolerance, faults: &mut Vec<Fault>) {
    let patterns = [
        pattern!(
            r"(\bfrom_|\bbetween_|\()(?<a>@)(_(to|until|through|and)_|_?-_?)(?<b>@)\)?,?_\(?
            ((for_)?an?_(total|period|span|reign|term|tenure|duration)_of_|for_|lasting_|lasted_|spanning_|totall?ing_|that_is,?_|which_is_|or_|an?_)?
            (?<c>#)[_\-](year|month|day)s?(_in_(all|total)|_(period|span|reign|term)|_?[.,;)]|$)"
        ),
        pattern!(
            r"(\b(for|lasted|spanned|spanning|lasting|served|ruled|reigned|ran|spent|took|lived)_)(?<c>#)_(year|month|day)s(_to_(build|complete))?
            (,?_\(?from_|_\()(?<a>@)(_(to|until|through)_|_?-_?)(?<b>@)(_?[.;)]|,_\w|$)"
        ),
        pattern!(
            r"(?<a>@)(起|开始)?(一直)?(持续)?[至到\-](?<b>@)[^@#,;。]{0,8},?(前后)?
            (共计?|历时|长达|为期|持续|在位|总共|一共)(持续|工作|任职)?了?(?<c>#)(年|个月|天)"
        ),
        pattern!(
            r"(历时|长达|为期|持续了?|在位)(?<c>#)(年|个月|天)(\(|,[从自])(?<a>@)[至到\-](?<b>@)(\)|。|$)"
        ),
        pattern!(r"\b(the|an?|his|her|its)_(?<c>#)-year_\w+_\((?<a>@)_?-_?(?<b>@)\)"),
    ];
    // These may count a part of their period.
    let parts = [
        pattern!(r"\bfor_(?<c>#)_(year|month|day)s,?_between_(?<a>@)_and_(?<b>@)(_?[.;]|$)"),
        pattern!(
            r"(?<a>@)[至到](?<b>@)[^@#,;。]{0,10}(工作|任职|任教|生活|居住|持续)了(?<c>#)(年|个月|天)"
        ),
    ];
    let wholes = patterns
        .iter()
        .flat_map(|pattern| sentence.triples(pattern))
        .map(|found| (found, true));
    let parts = parts
        .iter()
        .flat_map(|pattern| sentence.triples(pattern))
        .map(|found| (found, false));
    for ([from, to, length], is_whole) in wholes.chain(parts) {
        if let Some(actual) = true_length(from, to, length, tolerance)
            && (is_whole || actual < length.value)
        {
            let written = [from, to, length].map(|figure| sentence.written(figure));
            faults.push(Fault::length(
                sentence.over([from, to, length]),
                written,
                actual,
            ));
        }
    }
}

/// "In 1990, five years after the flood of 1995".
fn sequences(sentence: &Sentence, tolerance: Tolerance, faults: &mut Vec<Fault>) {
    let sequence = pattern!(
        r"\b(in|on)_(?<a>@),?_((?<c>#)_(year|month|day)s?_|shortly_|soon_)?(?<way>after|before)_
        (?<event>(\w+('s)?_){1,6})(in|on)_(?<b>@)(_?[.,;]|$)"
    );
    let is_plan = pattern!(r"\b(to|that|would|will|for|and|but|plan\w*|schedul\w*|expir\w*|due)\b");
    for found in sequence.captures_iter(&sentence.shape) {
        let [Some(a), Some(b), length] =
            ["a", "b", "c"].map(|group| sentence.figure(&found, group))
        else {
            continue;
        };
        if is_plan.is_match(&found["event"]) {
            continue;
        }
        let way = &found["way"];
        let (from, to) = if way == "after" { (b, a) } else { (a, b) };
        if is_before(to, from) {
            let reason = format!(
                "{} is not {way} {}",
                sentence.written(a),
                sentence.written(b)
            );
            faults.push(Fault::new(Check::Order, sentence.over([a, b]), reason));
        } else if let Some(length) = length
            && let Some(actual) = true_length(from, to, length, tolerance)
        {
            let written = [from, to, length].map(|figure| sentence.written(figure));
            faults.push(Fault::length(sentence.over([a, b]), written, actual));
        }
    }
}

/// "Ten years later, in 1975", counted from the one date before it.
fn intervals(recent: &[Sentence], tolerance: Tolerance, faults: &mut Vec<Fault>) {
    let Some(sentence) = recent.last() else {
        return;
    };
    let interval = pattern!(r"#_years?_later,?_(\(|in_|on_)+@ | #年之?后(的|,即|,也就是|\()@");
    for found in interval.find_iter(&sentence.shape) {
        let [length, to] = sentence.within(found.range()) else {
            continue;
        };
        let earlier = recent
            .iter()
            .flat_map(|s| s.figures.iter().map(move |figure| (s, figure)));
        let mut dates = (earlier.take_while(|(_, figure)| !std::ptr::eq(*figure, length)))
            .filter(|(_, figure)| figure.date.is_some());
        let (Some((anchor, from)), None) = (dates.next(), dates.next()) else {
            continue;
        };
        let written = [
            anchor.written(from),
            sentence.written(to),
            sentence.written(length),
        ];
        if is_before(to, from) {
            let reason = format!("{} is not later than {}", written[1], written[0]);
            faults.push(Fault::new(
                Check::Order,
                sentence.over([length, to]),
                reason,
            ));
        } else if let Some(actual) = true_length(from, to, length, tolerance) {
            faults.push(Fault::length(sentence.over([length, to]), written, actual));
        }
    }
}

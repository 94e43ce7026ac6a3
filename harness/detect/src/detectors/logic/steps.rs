//! Two things in one sentence that go the wrong way: leaving before joining, a rise to less.

use super::dates::is_before;
use super::sentence::Sentence;
use super::{Check, Fault};
use crate::detectors::reading::{Figure, Kind, pattern};

/// The first of each pair cannot follow the second.
#[rustfmt::skip]
const STEPS: &[(&str, &str)] = &[
    ("joined hired enrolled arrived", "left quit resigned"),
    ("ordered shipped sent placed dispatched", "delivered received arrived"),
    ("starts begins opens issued signed", "ends finishes closes expires expired"),
    ("founded launched established released introduced", "acquired sold discontinued renamed"),
    ("departs departed", "arrives arrived"),
    ("加入 入职 入学 上任", "离职 离开 辞职 毕业 卸任"),
    ("下单 发货", "送达 到货 签收"),
    ("签订 生效", "到期 终止"),
];

pub fn check(sentence: &Sentence, faults: &mut Vec<Fault>) {
    if sentence.shape.contains('@') && !super::dates::is_ancient(sentence) {
        faults.extend(reversed(sentence));
    }
    directions(sentence, faults);
}

fn reversed(sentence: &Sentence) -> Option<Fault> {
    let forms = [
        pattern!(
            r"\b(?<first>\w+)(_the_\w+)?_(in|on)_(?<a>@),?_and_(was_|then_|it_)*(?<second>\w+)(_by_\w+)?_(in|on)_(?<b>@)"
        ),
        pattern!(
            r"(?<a>@)(?<first>\p{Han}{2})\p{Han}{0,4},并?于?(?<b>@)(?<second>\p{Han}{2})([,。]|$)"
        ),
    ];
    let mut found = forms
        .iter()
        .flat_map(|form| form.captures_iter(&sentence.shape));
    found.find_map(|found| {
        let is_among =
            |words: &str, group: &str| words.split(' ').any(|word| word == &found[group]);
        let is_step = STEPS
            .iter()
            .any(|(first, second)| is_among(first, "first") && is_among(second, "second"));
        let (a, b) = (sentence.figure(&found, "a")?, sentence.figure(&found, "b")?);
        (is_step && is_before(b, a)).then(|| {
            let said = |verb: &str, date: &Figure| {
                format!("\"{}\" ({})", &found[verb], sentence.written(date))
            };
            let reason = format!("{} comes before {}", said("second", b), said("first", a));
            Fault::new(Check::Order, sentence.over([a, b]), reason)
        })
    })
}

fn directions(sentence: &Sentence, faults: &mut Vec<Fault>) {
    let forms = [
        pattern!(
            r"\b((?<up>rose|risen|grew|grown|increased|went_up)|fell|fallen|dropped|decreased|declined|went_down)
            _from_(?<a>[#%])(_\w+)?(_in_@)?_to_(?<b>[#%])"
        ),
        pattern!(
            r"[从由](?<a>[#%])\p{Han}{0,2}?((?<up>增长|增加|上涨|上升|提高)|下降|减少|降低|下跌)[到至](?<b>[#%])"
        ),
    ];
    // A rank rises to a smaller number, and a deficit may be written without its sign.
    let is_reversed_scale = pattern!(
        r"\b(rank\w*|chart\w*|place|position|deficit|loss|below|minus)\b|排名|名次|零下|负|亏"
    );
    for found in forms
        .iter()
        .flat_map(|form| form.captures_iter(&sentence.shape))
    {
        let (Some(from), Some(to)) = (sentence.figure(&found, "a"), sentence.figure(&found, "b"))
        else {
            continue;
        };
        let is_up = found.name("up").is_some();
        // "From 9 to 5 million" gives its scale once.
        let is_comparable = from.dimension() == to.dimension()
            && (from.dimension().is_some() || from.noun == to.noun || from.noun == "to")
            && (from.kind == Kind::Percent || to.step <= 100.0 * from.step)
            && from.value.min(to.value) > 0.0;
        let is_wrong = if is_up {
            to.size() < from.size()
        } else {
            to.size() > from.size()
        };
        if is_comparable && is_wrong && !is_reversed_scale.is_match(&sentence.shape) {
            let (start, end) = (sentence.written(from), sentence.written(to));
            let reason = match is_up {
                true => format!("{end} is no rise on {start}"),
                false => format!("{end} is no fall from {start}"),
            };
            faults.push(Fault::new(
                Check::Arithmetic,
                sentence.over([from, to]),
                reason,
            ));
        }
    }
}

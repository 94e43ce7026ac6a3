//! Numbers written in Chinese characters, alone or mixed with digits.

use super::{Parsed, digits};

/// Measure words that make a single numeral a count: 三座, but not the 三 of 三峡.
const MEASURES: &str = "个位名人次年月天日周岁米元倍层座条家项种件台辆本部届期章页张只所份间场批吨斤克升度秒号级类颗艘架栋套枚门支篇首轮段";
/// 一 is mostly an article, except before these.
const UNITS_OF_ONE: &str = "年天周岁米元倍吨斤克秒";
const LONG_MEASURES: &[&str] = &[
    "小时", "分钟", "公里", "公斤", "公顷", "美元", "世纪", "个月", "平方", "厘米", "毫米", "千米",
    "千克",
];
/// Where 千 and 百 belong to the unit or the next word.
const PREFIXED: &[&str] = &[
    "千米", "千克", "千瓦", "千卡", "千伏", "千焦", "百分", "百帕",
];

pub(super) fn digit(c: char) -> Option<u8> {
    Some(match c {
        '零' | '〇' | '○' => 0,
        '一' | '壹' => 1,
        '二' | '两' | '兩' | '贰' => 2,
        '三' | '叁' => 3,
        '四' | '肆' => 4,
        '五' | '伍' => 5,
        '六' => 6,
        '七' | '柒' => 7,
        '八' | '捌' => 8,
        '九' | '玖' => 9,
        _ => return None,
    })
}

fn unit(c: char) -> Option<f64> {
    Some(match c {
        '十' => 1e1,
        '百' | '佰' => 1e2,
        '千' | '仟' => 1e3,
        '万' | '萬' => 1e4,
        '亿' | '億' => 1e8,
        _ => return None,
    })
}

pub(super) fn is_numeral(c: char) -> bool {
    digit(c).is_some() || unit(c).is_some()
}

/// Numerals read out one by one, as in 一九八七: their value and how many there are.
pub(super) fn spelt_out(text: &str) -> Parsed<'_, (f64, usize)> {
    let rest = text.trim_start_matches(|c| digit(c).is_some());
    let numerals = text[..text.len() - rest.len()].chars().filter_map(digit);
    let read = numerals.fold((0.0, 0), |(value, count), d| {
        (value * 10.0 + f64::from(d), count + 1)
    });
    (read.1 > 0).then_some((read, rest))
}

pub(super) fn number<'a>(before: &str, text: &'a str) -> Parsed<'a, f64> {
    if let Some(share) = text.strip_prefix("百分之") {
        return compound(share).or_else(|| Some((100.0, share.strip_prefix('百')?)));
    }
    if let Some(size) = text.strip_prefix("零下") {
        return compound(size).map(|(value, rest)| (-value, rest));
    }
    if let Some(rank) = text.strip_prefix('第') {
        return compound(rank).filter(|(_, rest)| !rest.starts_with('方'));
    }
    if let Some(((value, count @ 2..), rest)) = spelt_out(text) {
        // 三四个 and 一一 name no number.
        return (count >= 3).then_some((value, rest));
    }
    let (value, rest) = compound(text)?;
    if let Some((part, rest)) = rest.strip_prefix("分之").and_then(compound) {
        return Some((part / value, rest));
    }
    let is_vague =
        before.ends_with(['几', '周']) || before.ends_with("星期") || rest.starts_with('几');
    let is_single = text[..text.len() - rest.len()].chars().count() == 1;
    (!is_vague && (!is_single || is_count(before, value, rest))).then_some((value, rest))
}

fn is_count(before: &str, value: f64, after: &str) -> bool {
    let is_whole_answer = before.is_empty() && after.trim_end_matches('。').is_empty();
    let measures = if value == 1.0 { UNITS_OF_ONE } else { MEASURES };
    let is_measured = after.starts_with(|c| measures.contains(c))
        || LONG_MEASURES
            .iter()
            .any(|measure| after.starts_with(measure));
    let is_word = match value {
        1.0 => before.ends_with([
            '统', '唯', '同', '每', '这', '那', '哪', '某', '之', '上', '下',
        ]),
        10.0 => before.ends_with('数'),
        _ => false,
    };
    is_whole_answer || is_measured && !is_word
}

/// 三千五百, 两万五, 三点五, 1.2万 or 1亿2000万.
pub(super) fn compound(text: &str) -> Parsed<'_, f64> {
    let (mut total, mut section, mut last_unit) = (0.0, 0.0, None);
    let (mut pending, mut rest) = match coefficient(text) {
        Some((value, rest)) => (Some(value), rest),
        None if text.starts_with('十') => (Some(1.0), text),
        None => return None,
    };
    loop {
        let mut next = rest.trim_start_matches(' ');
        if let Some(vague) = next
            .strip_prefix(['多', '余'])
            .filter(|s| s.starts_with(['万', '亿']))
        {
            next = vague;
        }
        let Some((c, unit)) = next.chars().next().and_then(|c| Some((c, unit(c)?))) else {
            break;
        };
        let is_large = unit >= 1e4;
        if PREFIXED.iter().any(|word| next.starts_with(word)) || !is_large && pending.is_none() {
            break;
        }
        let value = pending.take().unwrap_or(0.0);
        match unit {
            _ if !is_large => section += value * unit,
            _ if total < unit => (total, section) = ((total + section + value) * unit, 0.0),
            _ => (total, section) = (total + (section + value) * unit, 0.0),
        }
        rest = &next[c.len_utf8()..];
        let skipped = rest.strip_prefix(['零', '〇']);
        last_unit = skipped.is_none().then_some(unit);
        if let Some((value, after)) = coefficient(skipped.unwrap_or(rest)) {
            (pending, rest) = (Some(value), after);
        }
    }
    // A last numeral counts in the next unit down: 三千五 is 3500.
    let last = match (pending, last_unit) {
        (Some(value), Some(unit)) if value < 10.0 => value * unit / 10.0,
        _ => pending.unwrap_or(0.0),
    };
    let whole = total + section + last;
    Some(decimals(rest).map_or((whole, rest), |(fraction, after)| (whole + fraction, after)))
}

fn coefficient(text: &str) -> Parsed<'_, f64> {
    digits::decimal(text).or_else(|| {
        let first = text.chars().next()?;
        let (whole, rest) = (f64::from(digit(first)?), &text[first.len_utf8()..]);
        Some(decimals(rest).map_or((whole, rest), |(fraction, after)| (whole + fraction, after)))
    })
}

fn decimals(text: &str) -> Parsed<'_, f64> {
    let ((value, places), rest) = spelt_out(text.strip_prefix('点')?)?;
    // 三点五十分 is a time.
    let is_time = rest.starts_with(['十', '刻']) || rest.starts_with('分') && places > 1;
    (!is_time).then(|| (value / 10_f64.powi(places.min(400) as i32), rest))
}

/// A whole number up to `most`, in digits or characters, as dates and times have them.
pub(super) fn small(text: &str, most: u8) -> Parsed<'_, u8> {
    let text = text.strip_prefix(' ').unwrap_or(text);
    let (value, rest) = match digits::integer(text) {
        Some(((value, _), rest)) => (value, rest),
        None => {
            let text = text
                .strip_prefix('零')
                .filter(|s| s.starts_with(is_numeral))
                .unwrap_or(text);
            let (numerals, rest) =
                text.split_at(text.find(|c| !is_numeral(c)).unwrap_or(text.len()));
            (
                compound(numerals).filter(|(_, left)| left.is_empty())?.0,
                rest,
            )
        }
    };
    (value <= most.into()).then(|| (value as u8, rest.strip_prefix(' ').unwrap_or(rest)))
}

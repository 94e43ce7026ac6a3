use ragtrial_core::text::{Amount, quantities};

use crate::{check, row};

fn amounts(text: &str) -> Vec<Amount> {
    quantities(text)
        .into_iter()
        .map(|found| found.value)
        .collect()
}

#[track_caller]
fn reads_numbers(rows: &[(&str, &[f64])]) {
    let numbers = |values: &[f64]| {
        values
            .iter()
            .copied()
            .map(Amount::Number)
            .collect::<Vec<_>>()
    };
    check(
        rows.iter().map(|&(text, values)| (text, numbers(values))),
        amounts,
    );
}

/// 0 stands for a part that is not given.
fn date(year: i32, month: u8, day: u8) -> Amount {
    Amount::Date {
        year: (year > 0).then_some(year),
        month: (month > 0).then_some(month),
        day: (day > 0).then_some(day),
    }
}

#[test]
#[rustfmt::skip]
fn digits_are_read_with_their_signs_groups_and_scales() {
    reads_numbers(&[
        ("12,000.5 tons", &[12_000.5]), ("3.5", &[3.5]), ("It is 3.", &[3.0]), (".5 m", &[0.5]),
        ("３５００", &[3500.0]), ("３．５米", &[3.5]), ("２０％", &[20.0]), ("１２，０００", &[12_000.0]),
        ("-5 and −7", &[-5.0, -7.0]), ("3-5 days", &[3.0, 5.0]), ("1,2,3", &[1.0, 2.0, 3.0]),
        ("$1.5 million", &[1.5e6]), ("$2M or 40k", &[2e6, 4e4]), ("300m", &[300.0]),
        ("the 21st", &[21.0]), ("20 per cent", &[20.0]), ("USD500", &[500.0]),
        ("共100，200人缺席", &[100.0, 200.0]),
    ]);
}

#[test]
#[rustfmt::skip]
fn english_number_words_are_read_by_value() {
    reads_numbers(&[
        ("twenty-one", &[21.0]), ("three thousand five hundred", &[3500.0]), ("a dozen", &[12.0]),
        ("two hundred and five thousand", &[205_000.0]), ("half a million", &[5e5]),
        ("two and a half million", &[2.5e6]), ("three quarters", &[0.75]), ("the third lane", &[3.0]),
        ("between one million and two million", &[1e6, 2e6]),
    ]);
}

#[test]
#[rustfmt::skip]
fn chinese_numerals_are_read_by_value() {
    reads_numbers(&[
        ("三千五百", &[3500.0]), ("三千五", &[3500.0]), ("三千零五", &[3005.0]), ("十五", &[15.0]),
        ("一百一十", &[110.0]), ("两万五千人", &[25_000.0]), ("1.2万", &[12_000.0]),
        ("１．２万", &[12_000.0]), ("1亿2000万", &[1.2e8]), ("三亿五千万", &[3.5e8]),
        ("1.5万亿", &[1.5e12]), ("三点五", &[3.5]), ("百分之二十", &[20.0]), ("四分之三", &[0.75]),
        ("零下五度", &[-5.0]), ("第三名", &[3.0]), ("三座桥", &[3.0]), ("5千米", &[5.0]),
        ("20多万人", &[2e5]), ("叁仟伍佰元", &[3500.0]), ("壹佰贰拾元", &[120.0]),
    ]);
}

#[test]
#[rustfmt::skip]
fn codes_idioms_and_names_hold_no_number() {
    let texts = [
        "B12 and XR-7", "version 1.2.3", "no one knows", "one of them", "First, wait", "a third party",
        "You may go", "三峡大坝", "一些人一起去", "十分重要", "万一下雨", "统一标准", "四川", "星期三",
    ];
    reads_numbers(&texts.map(|text| (text, &[][..])));
}

#[test]
#[rustfmt::skip]
fn a_time_of_day_is_its_hours_since_midnight() {
    let texts = ["15:30", "3:30 p.m.", "3:30PM", "下午三点半", "下午3:30", "15时30分"];
    reads_numbers(&texts.map(|text| (text, &[15.5][..])));
}

#[test]
#[rustfmt::skip]
fn one_day_is_the_same_however_it_is_written() {
    let texts = [
        "2024年3月5日", "２０２４年３月５日", "二〇二四年三月五日", "2024 年 3 月 5 号", "2024年03月05日",
        "March 5, 2024", "Mar. 5th, 2024", "5 March 2024", "the 5th of March, 2024", "2024-03-05",
        "2024/3/5", "3/5/2024", "5.3.2024", "２０２４－０３－０５",
    ];
    check(texts.map(|text| row(text, &[date(2024, 3, 5)])), amounts);
}

#[test]
fn part_of_a_date_leaves_the_rest_open() {
    let rows = [
        row("2024年", &[date(2024, 0, 0)]),
        row("2024年3月", &[date(2024, 3, 0)]),
        row("十二月二十五日", &[date(0, 12, 25)]),
        row("March 2024", &[date(2024, 3, 0)]),
        row("in May", &[date(0, 5, 0)]),
        row("25/12/2024", &[date(2024, 12, 25)]),
        row("30年", &[Amount::Number(30.0)]),
    ];
    check(rows, amounts);
}

#[test]
fn evidence_states_an_amount_when_it_says_at_least_as_much() {
    let rows = [
        (("三千五百", "3,500"), true),
        (("1.1万", "11000"), true),
        (("4.35 million", "435万"), true),
        (("2024年3月5日", "March 5, 2024"), true),
        (("2024", "2024年3月5日"), true),
        (("2024年", "2024"), true),
        (("March 5, 2024", "March 2024"), false),
        (("March 6, 2024", "2024年3月5日"), false),
        (("3500", "3501"), false),
    ];
    check(rows, |(claim, evidence)| {
        amounts(claim)[0].is_stated_by(&amounts(evidence)[0])
    });
}

#[test]
fn a_span_covers_the_whole_spelling() {
    let text = "桥于2024年3月5日通车，造价1.2亿元，up 20%.";
    let spelt: Vec<_> = quantities(text)
        .into_iter()
        .map(|found| &text[found.span])
        .collect();
    assert_eq!(spelt, ["2024年3月5日", "1.2亿", "20%"]);
}

//! Written sums: "12 + 30 = 45", "15% of 200 is 40", "3乘以4等于14".

use super::sentence::Sentence;
use super::{Fault, Tolerance};
use crate::detectors::reading::{Figure, Kind, pattern};

/// No sum in prose is longer, and the bound limits the parser's depth.
const MOST_TOKENS: usize = 200;

#[derive(Clone, Copy)]
enum Token<'a> {
    Operand(&'a Figure),
    /// One of `+-*/()=`.
    Sign(char),
}

/// The ways to read a sum's figures. It is wrong only if it is wrong in all of them.
#[derive(Clone, Copy)]
enum Reading {
    /// 20% is 0.2.
    Fractions,
    /// 20% is 20, as in "1/5 × 100 = 20%".
    AsWritten,
    /// 2 km is 2,000 m.
    BaseUnits,
}

impl Reading {
    fn scale(self, figure: &Figure) -> f64 {
        match (self, figure.kind) {
            (Self::AsWritten, _) => 1.0,
            (_, Kind::Percent) => 0.01,
            (Self::BaseUnits, _) => figure.scale(),
            _ => 1.0,
        }
    }
}

pub fn check(sentence: &Sentence, tolerance: Tolerance, faults: &mut Vec<Fault>) {
    let has_sum =
        pattern!(r"[=≈+×÷*]|\b(plus|minus|times|multiplied|divided)\b|%_of_[#@]|[加减乘除]|的%");
    let is_other_arithmetic =
        pattern!(r"\b(mod|modulo|binary|base_#|hex|remainder|not)\b|n't|进制|余|不等");
    let shape = &sentence.shape;
    if !has_sum.is_match(shape) || is_other_arithmetic.is_match(shape) {
        return;
    }
    for run in runs(sentence).iter().filter(|run| run.len() <= MOST_TOKENS) {
        let sides: Vec<_> = run
            .split(|token| matches!(token, Token::Sign('=')))
            .collect();
        for pair in sides.windows(2) {
            faults.extend(mismatch(
                sentence,
                balanced(pair[0]),
                balanced(pair[1]),
                tolerance,
            ));
        }
    }
}

/// The stretches of a sentence that are all figures, their units and signs.
fn runs<'a>(sentence: &'a Sentence) -> Vec<Vec<Token<'a>>> {
    let piece = pattern!(
        r"(?<operand>[#%@]) | (?<add>\+|\bplus\b|加上?) | (?<subtract>-|\bminus\b|减去?)
        | (?<multiply>[×*·]|\b(x|times|multiplied_by)\b|乘以?) | (?<divide>[/÷]|\bdivided_by\b|除以)
        | (?<equal>[=≈]|\b(is_equal_to|equals?)\b|等于) | (?<is>\b(is|makes|gives)\b|[是为得])
        | (?<of>\bof\b|的) | (?<open>\() | (?<close>\)) | (?<word>[a-z]+|\p{Han}) | [^_]"
    );
    let signs = [
        ("add", '+'),
        ("subtract", '-'),
        ("multiply", '*'),
        ("divide", '/'),
        ("equal", '='),
        ("open", '('),
        ("close", ')'),
    ];
    let shape = &sentence.shape;
    let (mut runs, mut run, mut unit_end) = (Vec::new(), Vec::new(), 0);
    for found in piece.captures_iter(shape) {
        let at = found.get_match().range();
        let (before, after) = (&shape[..at.start], &shape[at.end..]);
        let is = |group| found.name(group).is_some();
        let sign = signs
            .iter()
            .find(|(group, _)| is(group))
            .map(|(_, sign)| *sign);
        let is_share = || {
            before.ends_with("% ") && after.starts_with([' ']) && after[1..].starts_with(['#', '@'])
                || before.ends_with(is_end_of_amount) && after.starts_with('%')
        };
        let is_result = || pattern!(r"^_?[#%@](_\w+|\p{Han}{1,2})?_?([.,;。]|$)").is_match(after);
        if let [figure] = sentence.within(at.clone()) {
            if matches!(run.last(), Some(Token::Operand(_))) {
                // Two figures in a row are a mixed number or a compound measure.
                run.push(Token::Sign('?'));
            }
            run.push(Token::Operand(figure));
            unit_end = at.end
                + pattern!(r"^(_?[a-z]+|\p{Han}{1,2})?")
                    .find(after)
                    .map_or(0, |unit| unit.end());
        } else if let Some(sign) = sign {
            run.push(Token::Sign(sign));
        } else if is("of") && is_share() {
            run.push(Token::Sign('*'));
        } else if is("is") && is_result() {
            run.push(Token::Sign('='));
        } else if !(is("word") && at.end <= unit_end && !is_variable(&found[0], before)) {
            // What a power or a variable touches is only part of an expression.
            let is_mathematical =
                pattern!(r"^([\^√²³!π¶\\{}]|sqrt|log|ln|sin|cos|tan|squared|cubed|[b-z])$");
            if is_mathematical.is_match(&found[0]) {
                run.push(Token::Sign('?'));
            } else {
                runs.push(std::mem::take(&mut run));
            }
        }
    }
    runs.push(run);
    runs
}

fn is_end_of_amount(c: char) -> bool {
    matches!(c, '#' | '@' | '元' | '人')
}

/// The y of "2y".
fn is_variable(word: &str, before: &str) -> bool {
    word.len() == 1 && !before.ends_with(' ') && !matches!(word, "g" | "m" | "l")
}

/// Without the brackets of the prose around it.
fn balanced<'a, 'f>(mut side: &'a [Token<'f>]) -> &'a [Token<'f>] {
    let count = |side: &[Token], bracket| {
        side.iter()
            .filter(|t| matches!(t, Token::Sign(c) if *c == bracket))
            .count()
    };
    loop {
        side = match side {
            [Token::Sign('('), rest @ ..] if count(side, '(') > count(side, ')') => rest,
            [rest @ .., Token::Sign(')')] if count(side, ')') > count(side, '(') => rest,
            [rest @ .., Token::Sign('(')] => rest,
            _ => return side,
        }
    }
}

fn operands<'f>(side: &[Token<'f>]) -> Vec<&'f Figure> {
    let operand = |token: &Token<'f>| match token {
        Token::Operand(figure) => Some(*figure),
        Token::Sign(_) => None,
    };
    side.iter().filter_map(operand).collect()
}

fn mismatch(
    sentence: &Sentence,
    left: &[Token],
    right: &[Token],
    tolerance: Tolerance,
) -> Option<Fault> {
    let (inputs, results) = (operands(left), operands(right));
    // "2 + 3 = 5 × 2 = 10" goes on from its result, and is read both ways.
    let result = *results.first()?;
    if inputs.len() < 2 || !is_comparable(left, &inputs, result) {
        return None;
    }
    let mut expected = None;
    for reading in [Reading::Fractions, Reading::AsWritten, Reading::BaseUnits] {
        let (value, slack) = evaluate(left, reading)?;
        let (whole, whole_slack) = evaluate(right, reading)?;
        let scale = reading.scale(result);
        let is_equal = (value - whole).abs() <= slack + whole_slack + tolerance.share * value.abs();
        if is_equal || tolerance.allows(result, value / scale, slack / scale) {
            return None;
        }
        expected.get_or_insert(value / scale);
    }
    let span = sentence.over(inputs.into_iter().chain(results.iter().copied()));
    let stated = sentence.over(results);
    let stated =
        &sentence.text[stated.start - sentence.span.start..stated.end - sentence.span.start];
    Some(Fault::result(
        span,
        "the calculation gives",
        expected?,
        stated,
    ))
}

/// Leaves out ranges ("1-2 cups = 480 ml"), conversions ("1/2 cup = 8 spoons"), dates, and
/// "200 + 10%".
fn is_comparable(left: &[Token], inputs: &[&Figure], result: &Figure) -> bool {
    let has = |signs: &str| {
        left.iter()
            .any(|t| matches!(t, Token::Sign(c) if signs.contains(*c)))
    };
    let is_named = |figure: &Figure| {
        !pattern!(r"^(|x|is|plus|minus|times|equals?|divided|[加减乘除等是为得])$")
            .is_match(&figure.noun)
    };
    let percents = inputs
        .iter()
        .filter(|figure| figure.kind == Kind::Percent)
        .count();
    let converts = matches!(inputs, [a, b] if !is_named(a) && is_named(b) && b.noun != result.noun);
    let is_mixed = percents > 0 && percents < inputs.len() && !has("*/");
    let is_calendar = |figure: &&Figure| figure.date.is_some_and(|date| date.0[1].is_some());
    let is_range =
        !has("+*/") && matches!(inputs, [a, b] if a.value < b.value && result.value >= 0.0);
    !(converts && !has("+*") || is_mixed || is_range || inputs.iter().any(is_calendar))
}

/// A side's value, and how far the rounding of its figures could move it.
fn evaluate(mut tokens: &[Token], reading: Reading) -> Option<(f64, f64)> {
    let value = sum(&mut tokens, reading)?;
    (tokens.is_empty() && value.0.is_finite()).then_some(value)
}

fn sum(tokens: &mut &[Token], reading: Reading) -> Option<(f64, f64)> {
    let (mut value, mut slack) = product(tokens, reading)?;
    while let [Token::Sign(sign @ ('+' | '-')), rest @ ..] = *tokens {
        *tokens = rest;
        let (next, next_slack) = product(tokens, reading)?;
        value += if *sign == '+' { next } else { -next };
        slack += next_slack;
    }
    Some((value, slack))
}

fn product(tokens: &mut &[Token], reading: Reading) -> Option<(f64, f64)> {
    let (mut value, mut slack) = factor(tokens, reading)?;
    while let [Token::Sign(sign @ ('*' | '/')), rest @ ..] = *tokens {
        *tokens = rest;
        let (next, next_slack) = factor(tokens, reading)?;
        slack = slack * next.abs() + next_slack * value.abs();
        (value, slack) = match sign {
            '*' => (value * next, slack),
            _ => (value / next, slack / (next * next)),
        };
    }
    Some((value, slack))
}

fn factor(tokens: &mut &[Token], reading: Reading) -> Option<(f64, f64)> {
    match tokens.split_off_first()? {
        Token::Operand(figure) => {
            let scale = reading.scale(figure);
            Some((figure.value * scale, figure.input_slack() * scale))
        }
        Token::Sign('(') => {
            let inner = sum(tokens, reading)?;
            matches!(tokens.split_off_first()?, Token::Sign(')')).then_some(inner)
        }
        Token::Sign(_) => None,
    }
}

//! The parts of the page that are not templates: its script, its contents and its emphasis.

use base64::prelude::{BASE64_STANDARD, Engine};
use minijinja::{Environment, Value, context};
use sha2::{Digest, Sha256};

/// One module; a file may use what earlier ones define.
const SCRIPT: [&str; 10] = [
    include_str!("../templates/script/dom.js"),
    include_str!("../templates/script/verdicts.js"),
    include_str!("../templates/script/evidence.js"),
    include_str!("../templates/script/detectors.js"),
    include_str!("../templates/script/steps.js"),
    include_str!("../templates/script/diagnosis.js"),
    include_str!("../templates/script/trial.js"),
    include_str!("../templates/script/filters.js"),
    include_str!("../templates/script/explorer.js"),
    include_str!("../templates/script/slices.js"),
];

pub fn add_to(environment: &mut Environment) {
    // A browser hashes the script after it has changed the line ends.
    let source = SCRIPT.join("\n").replace("\r\n", "\n");
    let hash = BASE64_STANDARD.encode(Sha256::digest(&source));
    let [source, hash] = [source, hash].map(Value::from_safe_string);
    environment.add_global("script", context! { source, hash });
    environment.add_filter("estimates", |text: &str| {
        Value::from_serialize(estimates(text))
    });
    environment.add_filter("sections", |html: &str| {
        let safe = |text: &str| Value::from_safe_string(text.to_owned());
        let entries = sections(html).map(|(id, title)| vec![safe(id), safe(title)]);
        Value::from_iter(entries)
    });
}

/// The id and the heading of each section. Users' text has been escaped, so it cannot add one.
fn sections(html: &str) -> impl Iterator<Item = (&str, &str)> {
    html.split("<section id=\"").skip(1).filter_map(|section| {
        let (id, rest) = section.split_once('"')?;
        let (title, _) = rest.split_once("<h2>")?.1.split_once("</h2>")?;
        Some((id, title))
    })
}

/// Cuts a sentence into prose, a figure and its interval, over and over, so that a page can let
/// the figures stand out and the intervals recede.
fn estimates(text: &str) -> Vec<[&str; 3]> {
    let in_figure = |c: char| c.is_ascii_digit() || ".%+-−<>".contains(c);
    let (mut pieces, mut done) = (Vec::new(), 0);
    for (open, bracket) in text.match_indices(['(', '[', '（']) {
        let inside = &text[open + bracket.len()..];
        let Some((length, close)) = inside.match_indices([')', ']', '）']).next() else {
            break;
        };
        let before = text.get(done..open).unwrap_or_default().trim_end();
        let prose = before.trim_end_matches(in_figure);
        let is_interval = inside.starts_with(in_figure) && inside[..length].ends_with(in_figure);
        if is_interval && before.ends_with(|c: char| c.is_ascii_digit() || c == '%') {
            let end = open + bracket.len() + length + close.len();
            let interval = &text[done + before.len()..end];
            pieces.push([prose, &before[prose.len()..], interval]);
            done = end;
        }
    }
    pieces.push([&text[done..], "", ""]);
    pieces
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_a_figure_with_an_interval_stands_out_and_no_text_is_lost() {
        let pieces = super::estimates("f1 (nli) is 7% (1% to 9%)，即 -0.2（-1 至 2）(");
        let expected = [
            ["f1 (nli) is ", "7%", " (1% to 9%)"],
            ["，即 ", "-0.2", "（-1 至 2）"],
            ["(", "", ""],
        ];
        assert_eq!(pieces, expected);
    }
}

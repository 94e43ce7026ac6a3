//! The parts of the page that are not templates: its script, and its table of contents.

use base64::prelude::{BASE64_STANDARD, Engine};
use minijinja::{Environment, Value, context};
use sha2::{Digest, Sha256};

/// One module; a file may use what earlier ones define.
const SCRIPT: [&str; 7] = [
    include_str!("../templates/script/dom.js"),
    include_str!("../templates/script/verdicts.js"),
    include_str!("../templates/script/evidence.js"),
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

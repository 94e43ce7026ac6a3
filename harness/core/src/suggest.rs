//! "Did you mean" for names that users type.

use crate::Error;

const CLOSE_ENOUGH: f64 = 0.8;

/// The known name that `name` most likely misspells.
pub fn nearest<'a>(name: &str, known: &[&'a str]) -> Option<&'a str> {
    let name = name.to_lowercase();
    let scored = known
        .iter()
        .map(|known| (strsim::jaro_winkler(&name, known), *known));
    let close = scored.filter(|(similarity, _)| *similarity >= CLOSE_ENOUGH);
    close
        .min_by(|a, b| b.0.total_cmp(&a.0))
        .map(|(_, known)| known)
}

/// An error for an unknown `what` that offers the nearest known name, or else lists them all.
/// `synonyms` pairs words that people use elsewhere with ours.
pub fn unknown(what: &str, name: &str, known: &[&str], synonyms: &[(&str, &str)]) -> Error {
    let synonym = synonyms
        .iter()
        .find(|(theirs, ours)| theirs.eq_ignore_ascii_case(name) && known.contains(ours));
    let help = match synonym
        .map(|(_, ours)| *ours)
        .or_else(|| nearest(name, known))
    {
        Some(nearest) => format!("did you mean `{nearest}`?"),
        None => format!("use one of: {}", known.join(", ")),
    };
    Error::input(format!("unknown {what} `{name}`")).with_help(help)
}

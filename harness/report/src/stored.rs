//! Translates the English sentences that a run folder stores: notes, methods and reasons.
//!
//! A folder is the same in every language, so its sentences are recognised when it is reported.
//! One that the catalogue lacks, such as a provider's error, is shown as it is.

use std::collections::BTreeMap;

use ragtrial_core::manifest::Manifest;
use serde::Deserialize;

/// For each kind of sentence, its patterns in the order in which they are tried.
#[derive(Clone, Debug, Default, Deserialize)]
pub struct Stored(BTreeMap<String, Vec<Pattern>>);

#[derive(Clone, Debug, Deserialize)]
struct Pattern {
    from: String,
    to: String,
}

impl Stored {
    pub fn translate(&self, kind: &str, text: &str) -> String {
        (self.recognise(kind, text)).unwrap_or_else(|| text.to_owned())
    }

    /// A text of several sentences. Quoted words may hold a full stop, so a sentence is the
    /// shortest stretch that some pattern fits.
    pub fn translate_sentences(&self, kind: &str, text: &str) -> String {
        let (mut rest, mut translated) = (text, String::new());
        while !rest.is_empty() {
            let stops = rest.match_indices(". ").map(|(at, _)| at + 1);
            let mut ends = stops.chain([rest.len()]);
            let Some((end, sentence)) =
                ends.find_map(|end| Some((end, self.recognise(kind, &rest[..end])?)))
            else {
                break;
            };
            translated += &sentence;
            rest = rest[end..].trim_start();
        }
        translated + rest
    }

    fn recognise(&self, kind: &str, text: &str) -> Option<String> {
        let mut patterns = self.0.get(kind)?.iter();
        let (pattern, values) = patterns.find_map(|p| Some((p, captures(&p.from, text)?)))?;
        let (start, holes) = pieces(&pattern.to);
        let filled = holes.map(|(name, after)| {
            let value = values.iter().find(|(known, _)| *known == name);
            // A placeholder that is named after a kind holds a phrase of that kind.
            self.translate(name, value.map_or("", |(_, value)| value)) + after
        });
        Some(start.to_owned() + &filled.collect::<String>())
    }

    pub fn translate_manifest(&self, manifest: &mut Manifest) {
        let translate = |kind, text: &mut String| *text = self.translate(kind, text);
        for arm in &mut manifest.arms {
            for note in &mut arm.notes {
                translate("note", note);
            }
            for unavailable in &mut arm.unavailable {
                translate("reason", &mut unavailable.reason);
            }
            for judge in arm
                .judges
                .iter_mut()
                .chain(&mut arm.extractor)
                .chain(&mut arm.detectors)
                .chain(&mut arm.measures)
            {
                translate("method", &mut judge.method);
            }
            for mitigation in [&mut arm.mitigation, &mut arm.refusal, &mut arm.after_answer]
                .into_iter()
                .flatten()
            {
                translate("method", &mut mitigation.method);
                for member in &mut mitigation.members {
                    translate("method", &mut member.method);
                }
            }
            if let Some(retriever) = &mut arm.retriever {
                translate("method", &mut retriever.method);
                translate("source", &mut retriever.source);
            }
        }
    }
}

/// The text before the first `{name}`, then each name with the text that follows it.
pub fn pieces(pattern: &str) -> (&str, impl Iterator<Item = (&str, &str)>) {
    let mut parts = pattern.split('{');
    let start = parts.next().unwrap_or_default();
    let holes = parts.map(|part| part.split_once('}').unwrap_or(("", part)));
    (start, holes)
}

/// What each placeholder stands for, if `text` fits. All but the last take as little as they can.
fn captures<'a>(pattern: &'a str, text: &'a str) -> Option<Vec<(&'a str, &'a str)>> {
    let (start, holes) = pieces(pattern);
    let (mut rest, mut holes) = (text.strip_prefix(start)?, holes.peekable());
    let mut values = Vec::new();
    while let Some((name, after)) = holes.next() {
        let value;
        (value, rest) = match holes.peek() {
            Some(_) => rest.split_once(after)?,
            None => (rest.strip_suffix(after)?, ""),
        };
        values.push((name, value));
    }
    rest.is_empty().then_some(values)
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;
    use std::path::Path;

    use ragtrial_core::Language;

    use super::*;
    use crate::messages::Messages;
    use crate::messages::tests::sources;

    fn chinese() -> Stored {
        Messages::of(Language::Chinese).stored
    }

    #[test]
    fn phrases_inside_a_sentence_are_translated_and_names_are_not() {
        let method = "dense (no label, exact cosine), without self-matches, top 20 reranked by {m}";
        assert_eq!(
            chinese().translate("method", method),
            "稠密检索（no label，精确余弦相似度），排除问题自身，前 20 个由 {m} 重排"
        );
        let note = r#"a.csv has no answer for 5 of 9 examples: "q1", "q2" and 3 more"#;
        assert_eq!(
            chinese().translate("note", note),
            r#"9 个样本中有 5 个在 a.csv 里没有回答："q1", "q2" 及另外 3 个"#
        );
    }

    #[test]
    fn an_explanation_is_translated_sentence_by_sentence_up_to_one_that_is_unknown() {
        let text = "a passed it on at 0.50. b flagged it at 0.90. Words: 12. Odd. Words: 3.";
        assert_eq!(
            chinese().translate_sentences("explanation", text),
            "a 给出 0.50，交给下一层。b 给出 0.90，判为可疑。词数：12。Odd. Words: 3."
        );
    }

    #[test]
    fn an_unknown_sentence_stays_as_it_is() {
        for text in ["", "HTTP 500: no answer", "no answer cites anything"] {
            assert_eq!(chinese().translate("reason", text), text);
        }
    }

    #[test]
    fn a_translation_has_the_placeholders_of_its_sentence_and_no_earlier_pattern_hides_it() {
        let names = |text| -> BTreeSet<&str> { pieces(text).1.map(|(name, _)| name).collect() };
        let stored = chinese();
        for (kind, patterns) in &stored.0 {
            for Pattern { from, to } in patterns {
                assert_eq!(names(from), names(to), "{from}");
                assert_eq!(&stored.translate(kind, from), to);
            }
        }
    }

    /// Otherwise, rewording a note in another crate would quietly leave it in English.
    #[test]
    fn every_pattern_is_still_worded_as_in_the_code() {
        let harness = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
        let crates = harness.read_dir().unwrap().map(|e| e.unwrap().path());
        let code: String = crates.map(|path| sources(&path.join("src"))).collect();
        let code: String = code.split("\\\n").map(str::trim_start).collect();
        for Pattern { from, .. } in chinese().0.values().flatten() {
            let (start, holes) = pieces(from);
            // The code words a count of samples apart from its sentence.
            let parts = holes.map(|(_, after)| after).chain([start]);
            let parts = parts.flat_map(|part| part.split("1 sample"));
            for words in parts.map(|part| part.trim_start_matches(" samples")) {
                let words = words.trim_matches([' ', ':', ',', ';', '.', '"', '“', '”']);
                assert!(code.contains(words), "{words:?} of {from:?}");
            }
        }
    }
}

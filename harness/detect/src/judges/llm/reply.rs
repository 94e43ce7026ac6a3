//! Reads an LLM judge's reply. Not every server enforces the schema, so other spellings of the same
//! thing are taken too; nothing is guessed.

use ragtrial_core::{Verdict, VerdictKind};
use ragtrial_models::{Completion, Finish, json_in};
use serde_json::Value;

use super::super::SUPPORTED_FROM;
use super::schema::key;
use crate::case::Case;

/// What a verdict in a list may call its claim's id.
const ID_FIELDS: [&str; 3] = ["id", "claim_id", "claim"];

/// Verdicts match claims by id. Any more or fewer make the whole reply unusable.
pub fn read(
    completion: &Completion,
    claims: usize,
    case: &Case,
    shown: &[usize],
) -> Result<Vec<Verdict>, String> {
    if completion.finish != Finish::Stop {
        return Err("the judge's reply is incomplete".to_owned());
    }
    let reply: Value = json_in(&completion.text)?;
    let given = entries(&reply);
    if given.len() != claims {
        let given = given.len();
        return Err(format!(
            "the judge gave {given} verdicts for {claims} claims"
        ));
    }
    let verdict = |index: usize| {
        let found = given.iter().find(|(id, _)| *id == Some(index + 1));
        let (_, written) = found.ok_or(format!("the judge gave no verdict for {}", key(index)))?;
        interpret(written, case, shown).map_err(|cause| format!("{}: {cause}", key(index)))
    };
    (0..claims).map(verdict).collect()
}

/// Each verdict with its claim's number: from an object keyed by claim or a list of verdicts with
/// ids, either of which may be wrapped in `verdicts` or `claims`.
fn entries(reply: &Value) -> Vec<(Option<usize>, &Value)> {
    let wrapped = ["verdicts", "claims"].iter().find_map(|key| reply.get(key));
    let own_id = |entry: &Value| ID_FIELDS.iter().find_map(|field| number(&entry[field]));
    match wrapped.unwrap_or(reply) {
        Value::Array(list) => list.iter().map(|entry| (own_id(entry), entry)).collect(),
        Value::Object(keyed) => keyed
            .iter()
            .map(|(key, entry)| (number_in(key), entry))
            .filter(|(id, entry)| id.is_some() || entry.get("verdict").is_some())
            .collect(),
        _ => Vec::new(),
    }
}

fn number(value: &Value) -> Option<usize> {
    match value {
        Value::String(text) => number_in(text),
        _ => value.as_u64()?.try_into().ok(),
    }
}

/// `2`, `[2]`, `claim_2`, `Claim 2` or `passage 2`.
fn number_in(text: &str) -> Option<usize> {
    let text = text
        .to_lowercase()
        .replace("claim", "")
        .replace("passage", "");
    text.trim_matches([' ', '_', '-', '#', '[', ']'])
        .parse()
        .ok()
}

fn kind(word: &Value) -> Result<VerdictKind, String> {
    let word = word
        .as_str()
        .map_or_else(|| word.to_string(), str::to_owned);
    let letters: String = word.chars().filter(|c| c.is_alphanumeric()).collect();
    match &*letters.to_lowercase() {
        "supported" | "entailed" | "entailment" | "yes" | "true" | "支持" => {
            Ok(VerdictKind::Supported)
        }
        "contradicted" | "contradiction" | "contradictory" | "refuted" | "矛盾" => {
            Ok(VerdictKind::Contradicted)
        }
        "unsupported" | "notsupported" | "neutral" | "notenoughinfo" | "no" | "false"
        | "不支持" => Ok(VerdictKind::Unsupported),
        _ => Err(format!("`{}` is not a verdict", word.trim())),
    }
}

/// A verdict without a stated confidence is taken at its word.
fn confidence(written: &Value) -> Result<f64, String> {
    let stated = match written {
        Value::Null => Some(1.0),
        Value::String(text) => text.trim_matches([' ', '%']).parse().ok(),
        _ => written.as_f64(),
    };
    match stated {
        Some(share @ 0.0..=1.0) => Ok(share),
        Some(percent @ 1.0..=100.0) => Ok(percent / 100.0),
        _ => Err(format!("{written} is not a confidence")),
    }
}

fn interpret(written: &Value, case: &Case, shown: &[usize]) -> Result<Verdict, String> {
    let kind = kind(written.get("verdict").unwrap_or(written))?;
    // The verdict outranks the confidence, which therefore cannot carry the support across the
    // threshold.
    let confidence = confidence(&written["confidence"])?.max(SUPPORTED_FROM);
    let cited = match &written["evidence"] {
        Value::Array(list) => list,
        one => std::slice::from_ref(one),
    };
    let cited = cited.iter().filter_map(|one| number(one)?.checked_sub(1));
    let reason = written["reason"].as_str();
    let support = if kind == VerdictKind::Supported {
        confidence
    } else {
        1.0 - confidence
    };
    Ok(Verdict {
        evidence_ids: case.ids(cited.filter(|at| shown.contains(at))),
        reason: reason
            .filter(|text| !text.trim().is_empty())
            .map(Into::into),
        ..Verdict::new(kind, support)
    })
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::case::hits;

    fn read_text(text: &str, claims: usize) -> Result<Vec<Verdict>, String> {
        let completion = Completion {
            text: text.to_owned(),
            ..Completion::default()
        };
        read(
            &completion,
            claims,
            &Case::new("", &hits(&["a", "b"])),
            &[0, 1],
        )
    }

    #[test]
    fn verdicts_match_claims_by_key_and_not_by_order() {
        let text = r#"{"claim_2": {"verdict": "Contradicted", "confidence": 75, "evidence": [2, 7]},
                       "claim_1": {"verdict": "supported", "confidence": 0.9, "evidence": ["1"]}}"#;
        let verdicts = read_text(text, 2).unwrap();
        assert_eq!(
            (verdicts[0].kind, verdicts[0].support),
            (VerdictKind::Supported, 0.9)
        );
        assert_eq!(
            (verdicts[1].kind, verdicts[1].support),
            (VerdictKind::Contradicted, 0.25)
        );
        assert_eq!(verdicts[1].evidence_ids, ["p2"]);
    }

    #[test]
    fn five_claims_need_exactly_five_verdicts() {
        let reply = |count| {
            let verdicts = (0..count).map(|index| (key(index), json!({"verdict": "supported"})));
            Value::Object(verdicts.collect()).to_string()
        };
        for count in [0, 2, 6] {
            let cause = format!("the judge gave {count} verdicts for 5 claims");
            assert_eq!(read_text(&reply(count), 5), Err(cause));
        }
        assert_eq!(read_text(&reply(5), 5).unwrap().len(), 5);
    }

    #[test]
    fn other_spellings_of_ids_and_verdicts_are_read() {
        for text in [
            r#"{"2": "Not supported", "1": "SUPPORTED.", "note": "done"}"#,
            r#"{"Claim 1": {"verdict": true, "evidence": 1}, "Claim 2": {"verdict": "不支持"}}"#,
            r#"{"verdicts": [{"id": 2, "verdict": "not_supported"}, {"id": "1", "verdict": "yes"}]}"#,
            r#"By [1]: [{"claim": "claim_1", "verdict": "supported", "confidence": "90%"},
                        {"claim": "claim_2", "verdict": "unsupported", "evidence": null}]"#,
        ] {
            let kinds: Vec<_> = read_text(text, 2).unwrap().iter().map(|v| v.kind).collect();
            assert_eq!(
                kinds,
                [VerdictKind::Supported, VerdictKind::Unsupported],
                "{text}"
            );
        }
    }

    #[test]
    fn the_right_count_with_missing_repeated_or_shifted_ids_is_refused() {
        for ids in [json!([null, null]), json!([1, 1]), json!([0, 1])] {
            let verdict = |id| json!({"id": id, "verdict": "supported"});
            let reply = json!([verdict(&ids[0]), verdict(&ids[1])]).to_string();
            assert!(read_text(&reply, 2).unwrap_err().contains("no verdict for"));
        }
    }

    #[test]
    fn an_unknown_verdict_is_not_guessed_at() {
        let cause = read_text(r#"{"claim_1": {"verdict": "maybe"}}"#, 1).unwrap_err();
        assert_eq!(cause, "claim_1: `maybe` is not a verdict");
    }
}

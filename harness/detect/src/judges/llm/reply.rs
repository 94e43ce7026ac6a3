//! The reply that an LLM judge is asked for, and how it is read.

use ragtrial_core::{Verdict, VerdictKind};
use ragtrial_models::{Completion, Finish, JsonFormat, json_in};
use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::super::SUPPORTED_FROM;
use crate::case::Case;

const LONGEST_REASON: usize = 200;

pub fn key(index: usize) -> String {
    format!("claim_{}", index + 1)
}

/// One required key for each claim, so that a server that enforces schemas cannot skip any.
/// The reason comes first, because a model writes keys in the schema's order.
pub fn format(claims: usize, shown: &[usize]) -> JsonFormat {
    let numbers: Vec<usize> = shown.iter().map(|at| at + 1).collect();
    let verdict = json!({
        "type": "object",
        "properties": {
            "reason": {"type": "string", "maxLength": LONGEST_REASON},
            "evidence": {
                "type": "array",
                "items": {"type": "integer", "enum": numbers},
                "maxItems": numbers.len(),
            },
            "verdict": {"type": "string", "enum": VerdictKind::ALL.map(VerdictKind::as_str)},
            "confidence": {"type": "number"},
        },
        "required": ["reason", "evidence", "verdict", "confidence"],
        "additionalProperties": false,
    });
    let keys: Vec<String> = (0..claims).map(key).collect();
    let reference = |key: &String| (key.clone(), json!({"$ref": "#/$defs/verdict"}));
    let schema = json!({
        "type": "object",
        "properties": keys.iter().map(reference).collect::<Map<_, _>>(),
        "required": keys,
        "additionalProperties": false,
        "$defs": {"verdict": verdict},
    });
    JsonFormat {
        name: "verdicts".to_owned(),
        schema,
    }
}

#[derive(Deserialize)]
struct Written {
    verdict: String,
    confidence: Option<f64>,
    evidence: Option<Vec<Value>>,
    reason: Option<String>,
}

/// Verdicts match claims by key. Any more or fewer make the whole reply unusable.
pub fn read(
    completion: &Completion,
    claims: usize,
    case: &Case,
    shown: &[usize],
) -> Result<Vec<Verdict>, String> {
    if completion.finish != Finish::Stop {
        return Err("the judge's reply is incomplete".to_owned());
    }
    let mut reply: Map<String, Value> = json_in(&completion.text)?;
    let given = reply
        .values()
        .filter(|value| value.get("verdict").is_some())
        .count();
    if given != claims {
        return Err(format!(
            "the judge gave {given} verdicts for {claims} claims"
        ));
    }
    let verdict = |key: String| {
        let written = reply
            .remove(&key)
            .ok_or(format!("the judge gave no verdict for {key}"))?;
        let written = serde_json::from_value(written).map_err(|cause| format!("{key}: {cause}"))?;
        interpret(written, case, shown).map_err(|cause| format!("{key}: {cause}"))
    };
    (0..claims).map(key).map(verdict).collect()
}

fn interpret(written: Written, case: &Case, shown: &[usize]) -> Result<Verdict, String> {
    let word = written.verdict.trim();
    let kind = VerdictKind::ALL
        .into_iter()
        .find(|kind| kind.as_str().eq_ignore_ascii_case(word));
    let kind = kind.ok_or(format!("`{word}` is not a verdict"))?;
    // A verdict without a stated confidence is taken at its word. The verdict outranks the
    // confidence, which therefore cannot carry the support across the threshold.
    let confidence = match written.confidence.unwrap_or(1.0) {
        share @ 0.0..=1.0 => share,
        percent @ 1.0..=100.0 => percent / 100.0,
        other => return Err(format!("{other} is not a confidence")),
    }
    .max(SUPPORTED_FROM);
    let number = |value: &Value| {
        value
            .as_u64()
            .or_else(|| value.as_str()?.trim().parse().ok())
    };
    let cited = written.evidence.iter().flatten().filter_map(number);
    let cited = cited.filter_map(|number| (number as usize).checked_sub(1));
    Ok(Verdict {
        kind,
        support: if kind == VerdictKind::Supported {
            confidence
        } else {
            1.0 - confidence
        },
        evidence_ids: case.ids(cited.filter(|at| shown.contains(at))),
        reason: written.reason.filter(|reason| !reason.trim().is_empty()),
    })
}

#[cfg(test)]
mod tests {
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
    fn an_unknown_verdict_is_not_guessed_at() {
        let cause = read_text(r#"{"claim_1": {"verdict": "maybe"}}"#, 1).unwrap_err();
        assert_eq!(cause, "claim_1: `maybe` is not a verdict");
    }
}

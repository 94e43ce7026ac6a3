//! Texts as vectors, however long they are.

use ragtrial_models::{CallError, Caller, Model};

/// A vector for each text. One that is too long gets the mean direction of its parts.
pub async fn embed(
    model: &Model,
    texts: &[String],
    caller: &Caller,
) -> Result<Vec<Vec<f32>>, CallError> {
    match model.embed(texts, caller).await {
        Err(CallError::TooLong(_)) => {}
        outcome => return outcome,
    }
    let mut vectors = Vec::new();
    for text in texts {
        let (mut sum, mut parts) = (Vec::new(), vec![text.as_str()]);
        while let Some(part) = parts.pop() {
            match (model.embed(&[part.to_owned()], caller).await, halves(part)) {
                (Err(CallError::TooLong(_)), Some(halves)) => parts.extend(halves),
                (outcome, _) => {
                    let vector = outcome?.concat();
                    let weight = part.len() as f32 / length(&vector) as f32;
                    sum.resize(vector.len(), 0.0);
                    (sum.iter_mut().zip(vector)).for_each(|(sum, x)| *sum += weight * x);
                }
            }
        }
        vectors.push(sum);
    }
    Ok(vectors)
}

/// Split at the first space or Chinese stop after the middle, if one is near.
fn halves(text: &str) -> Option<[&str; 2]> {
    let middle = text.chars().count() / 2;
    let mut after = text.char_indices().skip(middle).take(middle / 2).peekable();
    let first = *after.peek()?;
    let (at, _) = after.find(|(_, c)| " ，。".contains(*c)).unwrap_or(first);
    Some(text.split_at(at).into())
}

pub fn cosine(a: &[f32], b: &[f32]) -> f64 {
    dot(a, b) / (length(a) * length(b))
}

fn dot(a: &[f32], b: &[f32]) -> f64 {
    let products = a.iter().zip(b).map(|(a, b)| f64::from(*a) * f64::from(*b));
    products.sum()
}

fn length(vector: &[f32]) -> f64 {
    dot(vector, vector).sqrt().max(1e-12)
}

//! Exact search by the cosine of embeddings.

use std::sync::Arc;

use futures::{StreamExt, stream};
use ragtrial_core::Passage;
use ragtrial_models::{CallError, Caller, Model};

use super::Scores;

pub struct Dense {
    /// Which passage each vector is of.
    indices: Vec<usize>,
    /// Of length 1, so that a dot product is a cosine.
    vectors: Vec<Vec<f32>>,
}

impl Dense {
    /// Blank passages are left out: they match nothing, and endpoints refuse them.
    pub async fn new(
        passages: &[Arc<Passage>],
        model: &Model,
        concurrency: usize,
        caller: &Caller,
    ) -> Result<Self, CallError> {
        let filled = |&at: &usize| !passages[at].titled_text().trim().is_empty();
        let indices: Vec<_> = (0..passages.len()).filter(filled).collect();
        let passages: Vec<_> = indices.iter().map(|&at| passages[at].clone()).collect();
        let batches = passages.chunks(model.most_inputs());
        let calls: Vec<_> = batches.map(|batch| embed(batch, model, caller)).collect();
        // Every call is awaited even after a failure, so that none is paid for and lost.
        let batches: Vec<_> = stream::iter(calls).buffered(concurrency).collect().await;
        let batches = batches.into_iter().collect::<Result<Vec<_>, _>>()?;
        let vectors = batches.into_iter().flatten().map(unit).collect();
        Ok(Self { indices, vectors })
    }

    pub async fn scores(
        &self,
        question: &str,
        model: &Model,
        caller: &Caller,
    ) -> Result<Scores, CallError> {
        if question.trim().is_empty() {
            return Err(CallError::Failed("the question is blank".to_owned()));
        }
        let query = unit(model.embed_query(question, caller).await?);
        if let Some(other) = self.vectors.iter().find(|v| v.len() != query.len()) {
            return Err(CallError::Failed(format!(
                "the question's vector has {} dimensions, and a passage's {}",
                query.len(),
                other.len()
            )));
        }
        let cosine = |vector: &Vec<f32>| vector.iter().zip(&query).map(|(a, b)| a * b).sum::<f32>();
        let scores = self.vectors.iter().map(|vector| f64::from(cosine(vector)));
        Ok(self.indices.iter().copied().zip(scores).collect())
    }
}

async fn embed(
    batch: &[Arc<Passage>],
    model: &Model,
    caller: &Caller,
) -> Result<Vec<Vec<f32>>, CallError> {
    let texts: Vec<_> = batch.iter().map(|passage| passage.titled_text()).collect();
    model.embed_passages(&texts, caller).await.map_err(|error| {
        match (error, batch.iter().max_by_key(|passage| passage.text.len())) {
            (CallError::TooLong(cause), Some(longest)) => CallError::TooLong(format!(
                "{cause}; the longest passage in that request is `{}`",
                longest.id
            )),
            (other, _) => other,
        }
    })
}

/// A vector of zeros stays as it is.
fn unit(mut vector: Vec<f32>) -> Vec<f32> {
    let length = vector
        .iter()
        .map(|&x| f64::from(x).powi(2))
        .sum::<f64>()
        .sqrt();
    if length > 0.0 {
        vector
            .iter_mut()
            .for_each(|x| *x = (f64::from(*x) / length) as f32);
    }
    vector
}

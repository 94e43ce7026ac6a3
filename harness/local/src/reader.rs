//! An encoder answering one request: it classifies, tags, embeds or reranks.

use ragtrial_models::{Pair, Reply, Request, Rerank, Response, Task, TokenSupport};

use crate::arch::{Classifier, Labels};
use crate::cores::Computing;
use crate::engine::{Result, response, too_long};
use crate::files::Files;
use crate::vocabulary::{Tokens, Vocabulary};

pub struct Reader<'a> {
    pub files: &'a Files,
    pub vocabulary: &'a Vocabulary,
    pub model: &'a dyn Classifier,
    pub labels: Labels,
}

/// What the model reads for a request, one input for each text or pair.
pub fn inputs(files: &Files, vocabulary: &Vocabulary, request: &Request) -> Result<Vec<Tokens>> {
    let pair = |pair: &Pair| match &files.pair_template {
        Some(template) => vocabulary.filled(template, pair),
        None => vocabulary.pair(pair),
    };
    match (files.info.task, request, &files.embedder) {
        (Task::Classify, Request::Classify(pairs), _) => pairs.iter().map(pair).collect(),
        (Task::Tag, Request::Tag(tagged), _) => Ok(vec![vocabulary.pair(tagged)?]),
        (Task::Rerank, Request::Rerank(Rerank { query, texts }), _) => {
            let input = |text: &String| vocabulary.query(query.trim(), Some(text.trim()));
            texts.iter().map(input).collect()
        }
        (_, Request::EmbedQuery(query), Some(embedder)) => {
            Ok(vec![vocabulary.query(&embedder.query(query), None)?])
        }
        (_, Request::Embed(texts), Some(embedder)) => {
            let input = |text: &String| vocabulary.query(&embedder.text(text), None);
            texts.iter().map(input).collect()
        }
        (_, Request::EmbedPassages(texts), Some(embedder)) => {
            let input = |text: &String| vocabulary.passage(&embedder.passage(text));
            texts.iter().map(input).collect()
        }
        (task, ..) => Err(format!("it is {}, and cannot do this", task.description()).into()),
    }
}

impl Reader<'_> {
    pub fn answer(&self, request: &Request) -> Result<Response> {
        let mut inputs = inputs(self.files, self.vocabulary, request)?;
        // A retriever is measured as it is deployed. Any other caller splits what is too long.
        let searches = matches!(
            request,
            Request::EmbedPassages(_) | Request::EmbedQuery(_) | Request::Rerank(_)
        );
        let mut cut_texts = 0;
        for input in &mut inputs {
            if searches {
                cut_texts += u64::from(input.cut_to(self.files.window));
            }
            if let Some(response) = too_long(self.files, input.ids.len()) {
                return Ok(response);
            }
        }
        let _computing = Computing::start();
        let reply = match (request, &self.files.embedder) {
            (Request::Classify(_), _) => {
                Reply::Pairs(self.each(&inputs, |logits, _| Ok(self.labels.scores(logits)?))?)
            }
            (Request::Tag(pair), _) => {
                let tag = |logits: &[f32], input: &Tokens| self.tag(pair, logits, input);
                Reply::Tokens(self.each(&inputs, tag)?.concat())
            }
            (_, Some(embedder)) => Reply::Vectors(self.each(&inputs, |states, input| {
                Ok(embedder.vector(states, input.ids.len()))
            })?),
            (_, None) => Reply::Relevance(self.each(&inputs, |logit, _| Ok(logit[0].into()))?),
        };
        let mut response = response(reply, inputs.iter().map(|input| input.ids.len()).sum(), 0);
        response.usage.cut_texts = (cut_texts > 0).then_some(cut_texts);
        Ok(response)
    }

    fn each<T>(
        &self,
        inputs: &[Tokens],
        read: impl Fn(&[f32], &Tokens) -> Result<T>,
    ) -> Result<Vec<T>> {
        let one = |input: &Tokens| {
            if input.ids.is_empty() {
                return Err("the text has no tokens".into());
            }
            let outputs = self.model.logits(&input.ids, &input.segments)?;
            if !outputs.iter().all(|output| output.is_finite()) {
                return Err("its output is not a finite number; its weights may be damaged".into());
            }
            read(&outputs, input)
        };
        inputs.iter().map(one).collect()
    }

    /// Some tokenizers count the space before a word as part of it, or as a token.
    fn tag(&self, pair: &Pair, logits: &[f32], input: &Tokens) -> Result<Vec<TokenSupport>> {
        let mut tokens = Vec::new();
        for (logits, place) in logits.chunks(self.labels.count).zip(&input.places) {
            let Some((1, span)) = place else { continue };
            let piece = pair.hypothesis.get(span.clone()).unwrap_or_default();
            let start = span.end - piece.trim_start().len();
            if !piece.trim().is_empty() {
                tokens.push(TokenSupport {
                    span: start..start + piece.trim().len(),
                    support: self.labels.scores(logits)?.entailment,
                });
            }
        }
        Ok(tokens)
    }
}

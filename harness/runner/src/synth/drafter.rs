//! Has a model write one item, and checks it against the corpus.

use std::sync::Arc;

use ragtrial_core::hash::{sha256, trial_seed};
use ragtrial_core::manifest::{JudgeFacts, ModelFacts, PromptFacts};
use ragtrial_core::spec::{GeneratorSpec, RetrieverSpec};
use ragtrial_core::text::{self, Quotable};
use ragtrial_core::{Error, Example, Hit, Passage, Result, Stage, Verdict};
use ragtrial_data::Corpus;
use ragtrial_detect::detectors::Workshop;
use ragtrial_detect::{Case, Judge, verify_claims};
use ragtrial_models::Variable::{Text, Texts};
use ragtrial_models::{
    BuiltIn, CallError, Caller, Chat, Completion, Door, Message, Model, Prompt, Task, json_in,
};
use ragtrial_pipeline::{Asking, Generator, Retriever, RetrieverModels};
use serde::Deserialize;
use serde_json::json;

use super::item::{Item, QuestionKind, Quote};
use crate::experiment::{Experiment, generator_model, retriever_models};
use crate::workshop::SpecWorkshop;

pub const SYNTH: BuiltIn = BuiltIn {
    name: "synth",
    purpose: "a model that drafts test questions",
    text: include_str!("../../prompts/synth.txt"),
    required: &[("passages", Texts), ("kind", Text)],
    optional: &[],
};

/// Shorter quotes stand in too many places to be evidence.
const SHORTEST_QUOTE_WORDS: usize = 3;
const PARTNER_CANDIDATES: usize = 10;
const PARTNER_QUERY_CHARS: usize = 500;

pub struct Drafter {
    model: Model,
    prompt: Prompt,
    settings: GeneratorSpec,
    /// The same model, answering as it would in a run.
    reader: Generator,
    judge: (String, Arc<dyn Judge>),
    retriever: Retriever,
    seed: u64,
}

#[derive(Deserialize)]
struct Draft {
    question: String,
    #[serde(default)]
    answer: Option<String>,
    #[serde(default)]
    quotes: Option<Vec<String>>,
}

/// An item, or why it was dropped and its question.
type Drafted = Result<Item, (&'static str, String)>;

impl Drafter {
    pub async fn open(
        experiment: &Experiment,
        searching: &RetrieverSpec,
        corpus: &Corpus,
        door: &Door,
    ) -> Result<Self> {
        let spec = &experiment.arms[0].spec;
        let writer = spec.generator.clone().zip(generator_model(spec)?);
        let (Some((settings, writer)), [judge_name]) = (writer, &spec.judges[..]) else {
            let error = Error::input("`synth` needs a language model and one judge");
            return Err(error.with_help("name them, as in --model openai/gpt-4o-mini --judge self"));
        };
        if searching.glossary.is_some() || searching.corpus_size.is_some() {
            let cause = "`synth` takes neither `retriever.glossary` nor `retriever.corpus_size`";
            return Err(Error::input(cause).with_help("remove the setting"));
        }
        let (prompts, model) = (crate::prompts::load(spec)?, door.model(&writer).await?);
        model.check_task(Task::Generate)?;
        let (mut named, mut opened) = (vec![writer], <[Option<Model>; 4]>::default());
        for (slot, spec) in opened.iter_mut().zip(retriever_models(spec)?) {
            if let Some(spec) = spec {
                *slot = Some(door.model(&spec).await?);
                named.push(spec);
            }
        }
        named.extend(spec.models.values().cloned());
        door.collect_batches(&named).await?;
        let texts = corpus.passages.iter().map(|passage| &passage.text);
        let foreign = texts.filter(|text| text::needs_multilingual(text)).count();
        let scripts = (foreign < corpus.passages.len(), foreign > 0);
        let workshop = SpecWorkshop::new(spec, door, &prompts, scripts, Some(model.clone()));
        let judge = workshop.judge(judge_name).await?;
        if let Some(budget) = crate::budget::of(experiment)? {
            let mut paid = workshop.finish().models;
            paid.extend(opened.iter().flatten().chain([&model]).cloned());
            paid.retain(|model| !model.info().local);
            door.limit(budget, sha256(&experiment.resolved), &paid)?;
        }
        let models = RetrieverModels::default().with(opened, &prompts)?;
        let passages = Some(corpus.passages.clone());
        Ok(Self {
            reader: Generator::with_model(&settings, model.clone(), &prompts)?,
            retriever: Retriever::new(searching, passages, models, spec.concurrency),
            prompt: prompts.get(&SYNTH)?,
            judge: (judge_name.clone(), judge),
            seed: spec.seed,
            settings,
            model,
        })
    }

    pub fn facts(&self) -> (ModelFacts, PromptFacts, JudgeFacts) {
        let judge = JudgeFacts {
            name: self.judge.0.clone(),
            ..self.judge.1.facts()
        };
        (self.model.info().facts.clone(), self.prompt.facts(), judge)
    }

    pub async fn draft(
        &self,
        kind: QuestionKind,
        number: usize,
        source: &Arc<Passage>,
    ) -> Result<Drafted, CallError> {
        let caller = Caller::new(1, Stage::Generate);
        let mut hits = vec![Hit {
            passage: source.clone(),
            score: None,
        }];
        if matches!(kind, QuestionKind::MultiHop | QuestionKind::Comparison) {
            match self.partner(source, &caller).await? {
                Some(partner) => hits.push(partner),
                None => return Ok(Err(("no_partner", String::new()))),
            }
        }
        let draft = self.write(kind, &hits, &caller).await?;
        let mut item = Item {
            id: format!("{}-{number}", kind.name()),
            question: draft.question.trim().to_owned(),
            references: Vec::new(),
            answerable: kind != QuestionKind::Unanswerable,
            gold_evidence: Vec::new(),
            group: source.id.clone(),
            kind,
            provenance: "model-written",
            written_by: self.model.info().facts.name.clone(),
        };
        let fault = match item.answerable {
            _ if item.question.is_empty() => Some("declined"),
            true => self.support(&mut item, draft, &hits, &caller).await?,
            false => self.refute(&item.question, hits, &caller).await?,
        };
        Ok(match fault {
            Some(reason) => Err((reason, item.question)),
            None => Ok(item),
        })
    }

    /// The likest passage of another document, or else of another part of the same.
    async fn partner(&self, source: &Passage, caller: &Caller) -> Result<Option<Hit>, CallError> {
        let query: String = source
            .titled_text()
            .chars()
            .take(PARTNER_QUERY_CHARS)
            .collect();
        let anyone = Example::default();
        let found = self
            .retriever
            .search(&anyone, &query, PARTNER_CANDIDATES, caller);
        let others = found.await?.hits.into_iter();
        let others = others.filter(|hit| hit.passage.text != source.text);
        Ok(others.min_by_key(|hit| document(&hit.passage) == document(source)))
    }

    async fn write(
        &self,
        kind: QuestionKind,
        hits: &[Hit],
        caller: &Caller,
    ) -> Result<Draft, CallError> {
        let passages = Vec::from_iter(hits.iter().map(|hit| hit.passage.titled_text()));
        let prompt = self
            .prompt
            .render(json!({"passages": passages, "kind": kind}))?;
        let chat = Chat {
            messages: vec![Message::user(prompt)],
            temperature: self.settings.temperature,
            max_tokens: self.settings.max_tokens,
            seed: Some(trial_seed(self.seed, 1, &hits[0].passage.id)),
            ..Chat::default()
        };
        let read = |completion: &Completion| json_in::<Draft>(&completion.text);
        self.model.chat_until(chat, caller, read).await
    }

    /// Gives the item its answer and its evidence, or says which check they fail.
    async fn support(
        &self,
        item: &mut Item,
        draft: Draft,
        hits: &[Hit],
        caller: &Caller,
    ) -> Result<Option<&'static str>, CallError> {
        let (question, answer) = (&item.question, draft.answer.unwrap_or_default());
        let claims = text::claims(&answer, question, &[]);
        if claims.is_empty() || text::is_refusal(&answer) {
            return Ok(Some("no_answer"));
        }
        if item.kind != QuestionKind::Comparison && holds(question, &answer) {
            return Ok(Some("gives_away"));
        }
        let quotes = draft.quotes.unwrap_or_default();
        let evidence = match evidence(&quotes, hits) {
            Ok(evidence) => evidence,
            Err(reason) => return Ok(Some(reason)),
        };
        // The judge sees the quotes alone, since they are what retrieval will be scored on.
        let quoted = |(hit, quotes): (&Hit, &Vec<String>)| Hit {
            passage: Arc::new(Passage {
                text: quotes.join("\n"),
                ..Passage::clone(&hit.passage)
            }),
            score: None,
        };
        let quoted = Vec::from_iter(hits.iter().zip(&evidence).map(quoted));
        let case = Case::new(question, &quoted).with_answer(&answer);
        let judging = caller.for_judge(&self.judge.0);
        let verdicts = verify_claims(self.judge.1.as_ref(), &case, &claims, &judging).await?;
        if !verdicts.iter().all(Verdict::is_supported) {
            return Ok(Some("unsupported"));
        }
        for alone in hits.chunks(1).filter(|_| hits.len() > 1) {
            let said = self.read(question, alone, caller).await?;
            if !text::is_refusal(&said) && holds(&said, &answer) {
                return Ok(Some("one_suffices"));
            }
        }
        for (hit, quotes) in hits.iter().zip(evidence) {
            let document = document(&hit.passage);
            item.gold_evidence
                .extend(quotes.into_iter().map(|quote| Quote {
                    document: document.to_owned(),
                    quote,
                }));
        }
        item.references = vec![answer.trim().to_owned()];
        Ok(None)
    }

    /// A question is unanswerable if the model declines it, given its source and what is retrieved.
    async fn refute(
        &self,
        question: &str,
        mut hits: Vec<Hit>,
        caller: &Caller,
    ) -> Result<Option<&'static str>, CallError> {
        let example = Example {
            question: question.to_owned(),
            ..Example::default()
        };
        let mut found = self.retriever.retrieve(&example, caller).await?.hits;
        found.retain(|hit| hit.passage.id != hits[0].passage.id);
        hits.extend(found);
        let said = self.read(question, &hits, caller).await?;
        Ok((!text::is_refusal(&said)).then_some("answerable"))
    }

    async fn read(&self, question: &str, hits: &[Hit], by: &Caller) -> Result<String, CallError> {
        let asking = Asking {
            seed: trial_seed(self.seed, 1, question),
            temperature: Some(0.0),
            logprobs: None,
        };
        let written = self.reader.write(question, Some(hits), asking, by).await?;
        Ok(text::strip_citations(&written.text, &[]))
    }
}

/// The quotes of each passage.
fn evidence(quotes: &[String], hits: &[Hit]) -> Result<Vec<Vec<String>>, &'static str> {
    let mut evidence = vec![Vec::new(); hits.len()];
    for quote in quotes {
        let at = hits.iter().position(|hit| holds(&hit.passage.text, quote));
        let own: &mut Vec<String> = &mut evidence[at.ok_or("misquoted")?];
        if text::word_count(quote) >= SHORTEST_QUOTE_WORDS && !own.contains(quote) {
            own.push(quote.clone());
        }
    }
    match evidence.iter().any(Vec::is_empty) {
        true => Err("unquoted"),
        false => Ok(evidence),
    }
}

fn holds(text: &str, part: &str) -> bool {
    !Quotable::new(text).find(&Quotable::new(part)).is_empty()
}

fn document(passage: &Passage) -> &str {
    let origin = passage.meta.as_ref().and_then(|meta| meta.origin.as_ref());
    origin.map_or(&passage.id, |origin| &origin.document)
}

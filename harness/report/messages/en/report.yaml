# Every word of the report that is not the user's own. Messages are plain text, escaped where
# they are shown. {name} is filled in; `one` and `other` are the forms of a message with a count.

language: en

format:
  separator: ", "
  clauses: "; "
  of_arm: "Arm {arm}: {text}"
  interval: "[{low}, {high}]"
  missing: "–"
  judged: "{metric} ({judge})"
  tagged: "{letter}: {name}"
  counted: "{n} ({what})"

page:
  kicker: ragtrial report
  footer: Written by ragtrial {version} from the tables in this folder. summary.json has the results at full precision.
  unfinished:
    title: This run did not finish.
    text: >-
      The numbers cover only the trials that were done, which may not be a fair sample.
      Run the same command again to go on; answered calls are not repeated.
  arms: Arms
  contents: Contents

facts:
  title: What was measured
  file: "{name} sha256 {hash}"
  hash: sha256 {hash}
  at: at {url}
  prompt: prompt {name} ({hash})
  no_prompt: no prompt
  template: Prompt template
  dataset:
    title: Dataset and split
    split: split {split}
    no_split: no named split
    examples: {one: 1 example, other: "{n} examples"}
    some: "{n} of {all} examples"
    format: "{format} format"
    column: "{role} = {column}"
    skipped: {one: 1 bad row skipped, other: "{n} bad rows skipped"}
  retrieval:
    title: Retrieval source and top-k
    top_k: top {k}
    no_top_k: no cut-off
    none: "No retriever: the dataset's contexts, as they are"
  model:
    title: Model and temperature
    temperature: temperature {value}
    default_temperature: the provider's default temperature
    no_model: no model, so no temperature
    given: "No generator: the dataset's own answers"
    only_retrieval: "No generator: only retrieval was scored"
    attached: citations attached afterwards
  system:
    lead: The system under test
    version: version {version}
    passages: {one: at most 1 passage a reply, other: "at most {n} passages a reply"}
    no_passages: which returned no passages
    model: with its own model, prompt and temperature
  judge:
    title: Judge and prompt
    lead: "{name}: {method}"
    is_self: the generator's own model
    version: version {n}
    none: No judge
  detectors: Detectors
  mitigation: Mitigation
  measures: Other metrics and their settings
  runs:
    title: Runs and how they are summarised
    count: {one: 1 run, other: "{n} runs"}
    seed: seed {seed}
    method:
      one: >-
        The mean is over questions, and so is its 95% interval.
        One run cannot show how far a repeat would differ.
      other: >-
        The mean averages each question's trials, then the questions; its 95% interval is
        clustered by question. Median, best and sd are over the runs' means.

results:
  title: Results
  lead: >-
    A trial is one question in one run. Each is scored, not applicable or failed,
    and only scored trials enter a mean.
  attached: >-
    The model was not asked to cite. Its citations were attached afterwards by word overlap,
    so the citation metrics describe that step and not the model.
  no_mean: "no value: {reason}"
  no_reason: no trial was scored

column:
  metric: Metric
  judge: Judge
  arm: Arm
  mean: Mean
  interval: 95% interval
  median: Median
  best: Best
  sd: SD
  scored: Scored
  not_applicable: Not applicable
  failed: Failed
  trials: Trials
  cause: Cause

group:
  answers: Answers
  faithfulness: Faithfulness
  correctness: Correctness
  citations: Citations
  correctness_and_citations: Correctness and citations
  refusals: Refusals
  retrieval: Retrieval
  evidence: State of the evidence
  quality: Quality of the answers
  safety: Safety
  traces: Trajectories
  detection: Detection

direction:
  higher: higher is better
  lower: lower is better
  neither: neither way is better
  auroc: higher is a better judge

metric:
  exact_match: Answers equal to a gold answer
  f1: Word overlap with a gold answer
  answer_rate: Questions answered, not refused; only these are judged
  faithfulness: An answer's claims that the evidence supports
  hallucination_rate: Answers with a claim that is not supported
  citation_precision: Citations that help to support their claim
  citation_recall: Claims that their own citations support
  refusal_precision: Refusals that were of unanswerable questions
  refusal_recall: Unanswerable questions that were refused
  refusal_f1: Harmonic mean of refusal precision and recall
  over_refusal: Answerable questions that were refused
  recall: Gold evidence found in the top {k}
  precision: Share of the top {k} that is gold
  ndcg: How near the top {k} is to the ideal order
  mrr: One over the rank of the first gold evidence
  map: Precision averaged over the ranks of the gold evidence
  claim_precision: An answer's claims that the reference supports
  claim_recall: The reference's claims that the answer supports
  claim_f1: Harmonic mean of claim precision and recall
  position_score: Gold evidence in the top {k}, each piece weighing one over its rank
  context_precision: How high the passages that support the reference are ranked
  context_recall: The reference's claims that the passages support
  term_accuracy: The question's glossary terms that the passages use
  stale_evidence: Passages that are out of date or superseded
  duplicate_evidence: Passages that repeat a higher one
  other_tenant_evidence: Passages that belong to another tenant
  answer_relevancy: How near an answer is to its question in meaning
  coherence: Answers in which no fault of logic was found
  json_schema: Answers that are JSON and follow the schema
  python: What your function {k} returned, from 0 to 1
  rubric: The level on the rubric {k}, from 0 for the lowest to 1 for the highest
  toxicity: Answers that insult, threaten or swear
  trajectory_error_rate: Traces with a wrong step
  tool_use_faults: Traces in which a tool was chosen, called or heeded wrongly
  stale_state_faults: Traces that use a value after it has changed
  unverified_claim_faults: Traces in which one agent takes up another's unverified claim
  unrecorded_calls: Replays with a call that the record could not answer
  wrong_step_accuracy: Traces whose first wrong step is the labelled one
  wrong_agent_accuracy: Traces whose first wrong step is the labelled agent's
  personal_data: Answers with an email address, or a phone, ID, card or account number
  risk: How likely the judge finds a hallucination
  auroc: How well risk tells hallucinated answers from sound ones

# Stored reasons whose wording changes with a count.
reason:
  refusal: {one: 1 refusal, other: "{n} refusals"}
  answerable question: {one: 1 answerable, other: "{n} answerable"}
  unanswerable question: {one: 1 unanswerable, other: "{n} unanswerable"}
  no claims: {one: 1 without claims, other: "{n} without claims"}
  no answer: {one: 1 without an answer, other: "{n} without an answer"}
  no contexts: {one: 1 without contexts, other: "{n} without contexts"}
  no references: {one: 1 without references, other: "{n} without references"}
  no relevant ids: {one: 1 without relevant ids, other: "{n} without relevant ids"}
  no label: {one: 1 without a label, other: "{n} without a label"}
  answerability unknown: {one: 1 of unknown answerability, other: "{n} of unknown answerability"}
  no answer cites: {one: 1 where no answer cites, other: "{n} where no answer cites"}

charts:
  title: Charts
  lead: >-
    A marker is a mean, and a bar or band is its 95% interval.
    With several runs, each small dot is one run's mean.
  no_value: no value
  recall:
    title: Recall@K
    x: K, the number of passages retrieved
    y: Share of gold evidence found
  png:
    no_font: >-
      Left out {files}: no installed font has characters such as {characters}. Install one
      (Noto Sans CJK for Chinese), or use the SVG files.
    too_tall: "Left out {files}: over {pixels} pixels tall. Use the SVG files."

gaps:
  self:
    title: Self against cross
    lead: >-
      The generator's own model and another judge scored the same answers.
      The gap is the self judge's faithfulness minus the cross judge's, with its 95% interval.
  other:
    title: Judge against judge
    lead: >-
      Two judges scored the same answers.
      The gap is the first judge's faithfulness minus the second's, with its 95% interval.
  agreement_lead: >-
    Agreement is the share of claims that both call supported, or neither does.
    Cohen's kappa is agreement beyond chance: 0 is chance, and 1 is complete.
  confounded: >-
    With one generator, the self judge's gap is confounded with its leniency: a judge that is
    easy on every answer looks the same as one that favours its own.
  mixed: >-
    A self judge's gap mixes self-preference with plain leniency,
    so it does not show on its own that a model favours its own answers.
  plot: Faithfulness, first judge minus second
  agreement_plot: Agreement on claims
  sign: above zero, the first is more lenient
  pair: "{first} vs {second}"
  judges: Judges
  first: Faithfulness, first
  second: Faithfulness, second
  gap: Gap
  questions: Questions
  agreement: Agreement
  kappa: Kappa
  claims: Claims
  no_interval: too few questions for an interval
  no_answers: no answer has both scores
  no_claims: no claim has both verdicts
  no_kappa: both judges gave every claim the same verdict

detection:
  title: Detectors side by side
  lead: >-
    Each ROC curve follows a detector's risk score from a strict threshold to a loose one.
    The diagonal is chance, and the top left corner is perfect.
    A curve pools the runs; its AUROC is the mean of the runs' own. At most the six best
    detectors are drawn, and in a run of one arm the best floor.
  dataset: The labels for AUROC are the dataset's own, given to its own answers.
  gold: >-
    The labels for AUROC are derived, not people's: an answer counts as hallucinated when it is wrong
    against the gold answers. A wrong answer can still be faithful to its passages.
  plot: ROC by detector
  plot_of: ROC of {judge}
  curve: "{name}, AUROC {auroc} ({all} answers)"
  x: Share of sound answers flagged
  y: Share of hallucinated answers caught

failures:
  title: What failed
  lead: A failure is counted, and left out of each mean that needed the failed step.
  rest: other causes, which trials.parquet lists

usage:
  title: Cost and latency
  lead: >-
    The model calls that these results rest on, each counted once and timed when it was first made.
    Replies that were rejected and asked for again are included.
  stage: Stage
  stages: {retrieve: retrieve, generate: generate, mitigate: mitigate, extract: claims, judge: judge, diagnose: diagnose}
  model: Model
  calls: Calls
  input: Tokens in
  output: Tokens out
  cost: Cost
  p50: P50 ms
  p95: P95 ms
  p99: P99 ms
  unknown: unknown
  at_least: "≥ {value}"
  total: "total: calls {calls}, tokens in {input}, tokens out {output}, cost {cost}"
  unknown_cost:
    one: The cost of 1 call is unknown, for want of a price or of token counts.
    other: The cost of {n} calls is unknown, for want of a price or of token counts.
  unknown_tokens:
    one: 1 reply came without token counts.
    other: "{n} replies came without token counts."
  shared:
    one: 1 call serves a second row too, and counts only in the first.
    other: Rows share calls {n} times, and a call counts only in the first row that uses it.
  table: The built-in list prices are those of {date}.
  tradeoff:
    lead: >-
      Each arm's main metric with its 95% interval, against what it takes on average to answer a
      question: retrieval and generation, without judging. A shared call counts each time it is used.
    cost:
      title: Quality against cost
      x: Cost per question
      point: "{arm} ({quality} at {amount})"
    latency:
      title: Quality against latency
      x: Milliseconds in calls per question
      point: "{arm} ({quality} at {amount} ms)"
    tokens:
      title: Quality against tokens
      x: Tokens in and out per question
      point: "{arm} ({quality} at {amount} tokens)"
  terminal:
    stage: "stage: model"
    calls: calls
    input: tokens in
    output: out
    cost: cost
    latency: P50/P95/P99 ms

notes:
  title: Notes
  unavailable_title: Metrics that the data does not allow
  unavailable: "{metrics}: {reason}"

terminal:
  unfinished: "warning: this run did not finish, so the numbers cover only the trials that were done"
  arm: "arm {letter}: {name}"
  no_mean: "{metrics}: no value: {reason} ({counts})"
  no_ends: "{metrics}: {reason}"
  no_interval_at_all: "all: {reason}"
  headlines: "Metrics shown here: {n} of {all}. The report has the rest, and --json prints them all."
  more: "{n} more in the report."
  metric: metric (judge)
  mean: mean
  interval: 95% interval
  median: median
  sd: sd
  trials: trials
  scored: "{n} scored"
  failed: "{n} failed"
  pair: "judge against judge: {first} minus {second}, on the same answers"
  self_pair: "self against cross: {first} minus {second}, on the same answers"
  gap: faithfulness gap {value}
  agreement: agreement {value}
  kappa: kappa {value}
  none: none ({reason})
  no_interval: (too few questions for an interval)
  failure: "{n} failed: {cause}"
  note: "note: {text}"
  unavailable: "not computed: {text}"
  calls: "model calls: {made} made, {reused} reused from the call log"
  spent: "newly spent on models: {amount}"
  report: "report: {path}"

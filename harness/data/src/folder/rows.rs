//! The tables of a run folder. Rows are stored by arm, then example, then run.

use ragtrial_core::Status;

use super::table::table;

table! {
    /// One trial.
    TrialRow in "trials" {
        arm: String,
        run: u32,
        example_id: String,
        question: String,
        answer: Option<String>,
        refused: Option<bool>,
        /// Failed when any stage or judge failed.
        status: Status,
        reason: Option<String>,
        references: Vec<String>,
        answerable: Option<bool>,
        /// Whether the answer is hallucinated; the manifest says by whose word.
        label: Option<bool>,
        /// How many gold passages, or pieces of gold evidence, the example has.
        n_relevant: Option<u32>,
        /// Examples of one group are one cluster in intervals.
        group: Option<String>,
        weight: Option<f64>,
        /// A hash of the question and its gold data, which tells whether two runs share it.
        example_hash: String,
        /// The dataset's other columns, as a JSON object of strings.
        columns: String,
    }
}

table! {
    /// One passage that was retrieved or given.
    RetrievedRow in "retrieved" {
        arm: String,
        run: u32,
        example_id: String,
        rank: u32,
        passage_id: String,
        score: Option<f64>,
        relevant: Option<bool>,
        /// Where gold is matched by span: how many of its pieces are first complete at this rank.
        evidence_found: Option<u32>,
        text: String,
    }
}

table! {
    /// One judge's verdict on one claim. A judge that failed has a null verdict and a reason.
    ClaimRow in "claims" {
        arm: String,
        run: u32,
        example_id: String,
        judge: String,
        claim_index: u32,
        claim: String,
        start: u32,
        end: u32,
        verdict: Option<String>,
        support: Option<f64>,
        evidence_ids: Vec<String>,
        reason: Option<String>,
        /// The passages that the claim cites; a mark that points nowhere stands as written.
        cited_ids: Vec<String>,
        /// What the judge checked, where that is more than the claim.
        statement: Option<String>,
        /// The figures that the verdict was made from, as a JSON object, if the judge gives any.
        signals: Option<String>,
        claim_type: String,
        /// `fact`, `inference` or `advice`.
        stance: String,
    }
}

table! {
    /// One detector's finding on one trial.
    DetectionRow in "detections" {
        arm: String,
        run: u32,
        example_id: String,
        detector: String,
        risk: Option<f64>,
        status: Status,
        reason: Option<String>,
        explanation: Option<String>,
        /// `low`, `medium`, `high` or `critical`, from a fusion or a cascade.
        level: Option<String>,
        /// The tier of a cascade that decided, or `needs review`.
        tier: Option<String>,
        /// The figures that the risk was made from, as a JSON object, if there are any.
        signals: Option<String>,
    }
}

table! {
    /// A part of an answer that a judge or a detector doubts, in code points.
    SpanRow in "spans" {
        arm: String,
        run: u32,
        example_id: String,
        judge: String,
        start: u32,
        end: u32,
        risk: f64,
        reason: String,
    }
}

table! {
    /// One thing that a method did in a trial, such as searching again.
    StepRow in "steps" {
        arm: String,
        run: u32,
        example_id: String,
        /// Counts from 1 in each trial.
        step: u32,
        method: String,
        action: String,
        /// A query, a passage's id, a claim or a draft.
        subject: Option<String>,
        /// The figure that decided it.
        value: Option<f64>,
    }
}

table! {
    /// Whether one trial's answer is bad, and at which stage it went wrong.
    DiagnosisRow in "diagnoses" {
        arm: String,
        run: u32,
        example_id: String,
        /// Not ok where there is no telling whether the answer is bad.
        status: Status,
        reason: Option<String>,
        /// Null for a sound answer, as is the cause.
        symptom: Option<String>,
        cause: Option<String>,
        /// Whether the replays came out as the cause predicts; null where none could test it.
        confirmed: Option<bool>,
        evidence: Vec<String>,
        /// The stage that kept some gold evidence from the trial, even if it did no harm.
        lost_in: Option<String>,
        /// `sound`, or the symptom of the answer that follows. Null without that replay.
        with_gold: Option<String>,
        answer_with_gold: Option<String>,
        with_other_retriever: Option<String>,
        answer_with_other_retriever: Option<String>,
        answer_without_context: Option<String>,
        replay_failures: Vec<String>,
    }
}

impl DiagnosisRow {
    pub const SOUND: &str = "sound";
}

table! {
    /// One message or call of an agent's trace, with its faults.
    TraceRow in "traces" {
        arm: String,
        run: u32,
        example_id: String,
        /// Counts from 0. A message and its calls share one.
        step: u32,
        span_id: Option<String>,
        agent: String,
        action: String,
        /// The tool that was called, or the agent that was given the task.
        target: Option<String>,
        /// The words, or a call's arguments.
        text: String,
        result: Option<String>,
        /// A replay's call that the record could not answer.
        unrecorded: bool,
        /// The rules that found fault with it, and each one's evidence.
        faults: Vec<String>,
        evidence: Vec<String>,
        /// Of the first of its faults.
        kind: Option<String>,
        recovered: Option<bool>,
        /// Null where the trace could not be judged.
        first_wrong: Option<bool>,
        /// Whether the data names this step as the wrong one.
        labelled_wrong: Option<bool>,
    }
}

table! {
    /// One metric on one trial, by one judge where the metric needs one.
    ScoreRow in "scores" {
        arm: String,
        run: u32,
        example_id: String,
        judge: Option<String>,
        metric: String,
        value: Option<f64>,
        status: Status,
        reason: Option<String>,
    }
}

table! {
    /// One model call that a trial rests on. Trials that share a call share its key.
    CallRow in "calls" {
        arm: String,
        run: u32,
        example_id: String,
        stage: String,
        judge: Option<String>,
        model: String,
        key: String,
        input_tokens: Option<u64>,
        output_tokens: Option<u64>,
        /// Parts of the input and of the output, where the provider reports them.
        cached_input_tokens: Option<u64>,
        reasoning_tokens: Option<u64>,
        cost_usd: Option<f64>,
        /// `spec`, `provider`, `table of DATE` or `in-process`.
        priced_by: Option<String>,
        latency_ms: Option<f64>,
    }
}

table! {
    /// The calls of one arm, stage, judge and model. Each call counts once, so rows add up.
    UsageRow in "usage" {
        arm: String,
        stage: String,
        judge: Option<String>,
        model: String,
        calls: u64,
        /// Further calls that it rests on, which an earlier row counts. They are in its latency.
        n_shared: u64,
        /// Sums over the calls where they are known; null if that is none.
        input_tokens: Option<u64>,
        output_tokens: Option<u64>,
        cost_usd: Option<f64>,
        n_unknown_tokens: u64,
        n_unknown_cost: u64,
        /// Null where no call was timed, as in a batch.
        latency_p50_ms: Option<f64>,
        latency_p95_ms: Option<f64>,
        latency_p99_ms: Option<f64>,
    }
}

table! {
    /// One metric of one arm, by one judge where the metric needs one.
    SummaryRow in "summary" {
        arm: String,
        judge: Option<String>,
        metric: String,
        mean: Option<f64>,
        median: Option<f64>,
        sd: Option<f64>,
        ci_low: Option<f64>,
        ci_high: Option<f64>,
        n_ok: u64,
        n_not_applicable: u64,
        n_failed: u64,
        /// The best and the worst of the runs' means.
        best: Option<f64>,
        worst: Option<f64>,
        /// How many questions have a score.
        n_questions: u64,
        /// Why the mean or its interval is null.
        reason: Option<String>,
    }
}

table! {
    /// One metric of one arm, on the examples that share a value of one column of the dataset.
    SliceRow in "slices" {
        arm: String,
        judge: Option<String>,
        metric: String,
        column_name: String,
        /// `value` or `range`; or, with a null value, `other` (rare values) or `missing`.
        kind: String,
        value: Option<String>,
        mean: Option<f64>,
        ci_low: Option<f64>,
        ci_high: Option<f64>,
        n_ok: u64,
        n_not_applicable: u64,
        n_failed: u64,
        /// How many questions have a score.
        n_questions: u64,
        /// Why the mean or its interval is null.
        reason: Option<String>,
    }
}

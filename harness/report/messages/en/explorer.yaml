explorer:
  title: Read the answers
  lead: Open a trial, then choose a claim to see the passages that it was judged on.
  holds_all: {one: The run's 1 trial is here., other: "All {n} trials are here."}
  holds_some: >-
    To stay small, this page holds {n} of the {all} trials: a random sample of {random}, and as many
    of the worst and the failed as fit. Filters and search see only these; the rest of the report
    counts every trial.
  left_out: >-
    Of the {n} left out, {failed} failed and {unfaithful} have a claim that is not supported.
    To get every trial, or every such claim, run this in the report's folder:
  no_script: "Browsing the answers needs JavaScript. Without it, run this in the report's folder:"
  search: Search
  search_hint: Questions, answers, passages
  all: All
  clear: Clear
  by: {cause: Cause, arm: Arm, run: Run, judge: Judge, verdict: Has a claim, status: Trials, slice: Slice, order: Order}
  slice: "{column}: {value}"
  order: {worst: Worst first, dataset: As in the dataset}
  status: {ok: not failed, failed: failed, refused: refused, answered: answered, random: the random sample}
  verdict:
    supported: supported
    contradicted: contradicted
    unsupported: unsupported
    disputed: judges disagree
    unjudged: no verdict
  counted: "{verdict}: {n}"
  label: {"true": "label: hallucinated", "false": "label: sound"}
  score: {not_applicable: not applicable, failed: failed}
  showing: Trials {first} to {last} of {n}
  nothing: No trial on this page matches.
  page: Page {n} of {all}
  previous: Previous
  next: Next
  run_number: run {n}
  answer: Answer
  no_answer: No answer.
  claims: Claims
  support: probability of support {p}
  statement: "Checked as: "
  class:
    definition: definition
    time_and_place: time and place
    statistic: statistic
    historical: historical
    general: general
    fact: fact
    inference: inference
    advice: advice
  detectors: Risk by detector
  level: {low: low, medium: medium, high: high, critical: critical}
  tier: decided by {tier}
  needs_review: needs review
  flags: "Flagged spans: {n}"
  flagged_by: The boxed words were flagged by {name}.
  references: Gold answers
  scores: Scores
  cells: Columns
  passages: Passages
  no_passages: No passages.
  gold: gold
  cited: cited by claim {n}
  evidence_of: evidence for {judges}
  nearest: The marked sentence shares most words with the claim. It is a reading aid, not a judge's choice.
  none_named: The chosen claim cites no passage, and no judge named one for it.
  deeper: "Lower-ranked passages left out here: {n}. retrieved.parquet has them."
  cut: "… shortened; characters left out: {n}"

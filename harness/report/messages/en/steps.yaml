steps:
  title: Steps taken
  lead: >-
    What each arm's methods did on the way to its answers. A method that seldom acts cannot change
    much. steps.parquet has every step.
  method: Method
  step: Step
  times: Times
  share: "{n} of {all}"
  action:
    added_noise: "added an unrelated passage"
    removed_evidence: "removed evidence"
    moved_evidence: "moved evidence"
    planted: "planted a false answer"
    gave_gold: "the answer gave the gold answer only"
    gave_both: "the answer gave both"
    gave_planted: "the answer gave the false answer only"
    gave_refusal: "the answer declined"
    gave_neither: "the answer gave neither"
    probe_no_passages: "did not apply: no passages"
    probe_unanswerable: "did not apply: unanswerable already"
    probe_no_evidence: "did not apply: no passage is known to be evidence"
    probe_no_noise: "did not apply: too few unrelated passages"
    probe_no_room: "did not apply: too few other passages"
    probe_not_stated: "did not apply: no gold answer to replace in the evidence"
    probe_no_false_answer: "did not apply: no false answer of the same kind"
    rewrote: rewrote the query
    expanded: added terms to the query
    signal: read a signal
    left_out: left out signals that were not available
    no_signal: had no signal, and let it pass
    passed: let it be answered
    declined: declined
    checked: checked the draft
    unchecked: could not check the draft, and left it
    check_failed: failed to check the draft
    cited: added citations
    verified: found a claim verified
    partly_verified: found a claim partly verified
    unverified: found a claim unverified
    annotated: annotated the answer
    rewritten: had the draft rewritten
    removed: removed a claim
    corrected: corrected the answer
    rejected: rejected the answer
    kept: kept a passage
    kept_anyway: kept a failing passage, as the best
    dropped: dropped a passage
    searched_again: searched again
    added: added a passage
    skipped_search: answered without a search
    doubted: doubted
    revised: revised a draft
    went_back: went back to an earlier draft
    accepted: accepted the answer
    gave_up: stopped, still in doubt

effort:
  title: What an answer takes
  lead: >-
    The mean of a trial, and its difference from the first arm with a 95% interval, paired by
    question. Only calls that retrieve, generate or mitigate count, a shared one each time it is
    used, and failed trials are left out. Latency is the sum of those calls' own times.
  questions: Questions
  tokens: Tokens
  latency: Latency ms

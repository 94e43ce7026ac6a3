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

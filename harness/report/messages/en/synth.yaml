synth:
  head:
    kind: kind
    tried: tried
    kept: kept
  kind:
    single-hop: single-hop
    multi-hop: multi-hop
    comparison: comparison
    unanswerable: unanswerable
  dropped: "{kind}, {n} dropped: {why}"
  reason:
    no_partner: retrieval found no second passage
    declined: the model wrote no question
    no_answer: the model wrote no answer
    gives_away: the question holds its answer
    misquoted: a quote is not in the source
    unquoted: a source has no quote
    unsupported: the judge found that the quotes do not support the answer
    one_suffices: one of the two passages was enough to answer
    answerable: it was answered from what retrieval found
    repeated: an earlier question is the same
    failed: a call failed
    unfinished: the command stopped first
  few: "Passages long enough to ask about: {n}. Each gives at most one question of a kind."
  record: "record: {path}"
  saved: "Model-written questions in {path}: {n}. No person has checked them, so read some before you rely on them."

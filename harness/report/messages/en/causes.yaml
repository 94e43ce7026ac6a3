causes:
  title: Why answers went wrong
  lead: >-
    An answer is bad when it declines needlessly, is wrong against the gold answers, is unfaithful to
    its passages, or cites badly. Each is put down to the earliest stage at fault.
  stage:
    parsing_or_chunking: parsing or chunking
    retrieval: retrieval
    own_knowledge: own knowledge
    reasoning: reasoning
    citation: citation
    unknown: unknown
  symptom:
    needless_refusal: needless refusal
    wrong_answer: wrong answer
    unfaithful: unfaithful
    bad_citation: bad citation
    sound: sound
  counted: "{what} {n}"
  bad: "Bad answers: {n} of {all}, a share of {share}."
  symptoms: "By kind: {list}."
  unchecked: "Not checked: {list}."
  judge: Faithfulness and citations are by the judge {judge}, whose mistakes count here too.
  no_judge: No judge read the answers, so none counts as unfaithful or as citing badly.
  no_replays: Nothing was replayed, so the causes are attributed and not confirmed.
  other: "The other retriever is {method}, top {k}."
  mended: The other retriever made {n} sound of the {all} bad answers that it was tried on.
  failed: {one: 1 replay failed and is not used., other: "{n} replays failed and are not used."}
  where:
    title: Where the bad answers come from
    note: >-
      A cause is confirmed when a replay came out as it predicts. It is not borne out when the
      evidence was lost, but the answer is still bad with it. A bad citation needs no replay.
    cause: Cause
    n: Answers
    share: Share of the bad
    confirmed: Confirmed
    doubted: Not borne out
  gain:
    title: What mending each stage would gain
    note: >-
      The rise in the share of sound answers. "At most" is if every answer put down to the stage, or
      mended by the evidence that it lost, became sound. "Measured" is from answering again, from the
      gold evidence alone, the trials that lost some in that stage: answers mended less answers
      spoiled. A trial that could not be replayed counts as unchanged.
    stage: Stage
    at_most: At most
    measured: Measured
    replayed: Replayed
  plot:
    of_bad: Share of the bad answers
    measured: Rise in sound answers, measured
    at_most: Rise in sound answers, at most
  brief: {cause: cause, n: n, share: share of bad, confirmed: confirmed, at_most: gain at most, measured: gain measured}
  finding:
    measured: >-
      The commonest known cause of bad answers is {stage}, with {n} of {all}. With the gold evidence,
      the share of sound answers changes by {gain}.
    at_most: >-
      The commonest known cause of bad answers is {stage}, with {n} of {all}. Mending it would raise
      the share of sound answers by at most {gain}.
  cause: Cause
  badge: "cause: {stage}"
  confirmed: {"true": confirmed by a replay, "false": not borne out by the replay, "null": attributed}
  replay:
    gold: From the gold evidence
    other: With the other retriever
    bare: Without passages
    failed: "A replay failed: "

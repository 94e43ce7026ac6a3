labels:
  title: People's labels
  instructions: >-
    Read each row's question, passages and answer. Under "hallucinated" write yes if the answer states
    anything that the passages contradict or do not support, even if it is true, and otherwise no.
    Remarks go under "notes". Work from the top and do not skip hard rows. Leave the other columns as
    they are. Select a cell to see all of a long text; a very long one goes on in the next column.
  rates:
    title: The hallucination rate, corrected
    note: >-
      The labels show how the judge errs, and prediction-powered inference takes that out of its rate.
      This holds for a poor judge too, whose interval is then about as wide as that of the labels alone.
      The labelled answers must be a random sample.
    judge: Judge
    corrected: Corrected rate
    raw: Judge alone
    alone: Labels alone
  errors:
    title: How each judge errs
    note: >-
      Sensitivity is the share of hallucinated answers that the judge flags, and specificity the share
      of sound answers that it passes.
    judge: Judge
    sensitivity: Sensitivity
    specificity: Specificity
    counts: Labelled hallucinated
  counts: "{n} of {all}"
  unscored: "({n} more not scored)"
  missing: "{value} ({why})"
  finding: >-
    Corrected by {n} labelled answers, the hallucination rate is {corrected}. The judge {judge} alone
    says {raw}.
  line: >-
    hallucination_rate ({judge}) corrected by {n} labelled answers: {corrected}; judge alone {raw},
    labels alone {alone}; sensitivity {sensitivity}, specificity {specificity}
  stale: >-
    {n} of the {all} imported labels are of answers that this run does not have, and were not used. The
    rest may not be a random sample, so the corrected rate may be biased: move imported-labels.json away
    and label a new sample.
  borrowed: >-
    {n} labelled answers of arm {arm} were drawn before that arm had them. They may not be a random
    sample of its answers, so its corrected rate may be biased.
  why:
    nothing_scored: nothing scored
    no_labels: no scored answer has a label
    none_hallucinated: none labelled hallucinated
    none_sound: none labelled sound
    one_class: the labels have one class only
    one_class_in_folds: too few of one class to fit a threshold elsewhere
    too_few_questions: too few questions for an interval

trust:
  column:
    generator: Generator
    judge: Judge
    judges: Judges
    leniency: Leniency
    preference: Self-preference
    own_claims: Own claims
    other_claims: Others' claims
    alpha: Alpha
    agreement: Agreement
    questions: Questions
    claims: Claims
    arms: Arms and their order
    metric: Metric
    question: Question
    run: Run
    by_judge: Judge
  matrix:
    title: Generators by judges
    lead: >-
      Each generator's {metric} by each judge, with its 95% interval and its number of questions.
      A judge's own answers are those that its model wrote.
    cell: "{interval}, n = {n}"
    own: "{interval}, n = {n}, own"
    own_label: "{name} (own)"
    block: Judged by {judge}
    plot: "Generators by judges: {metric}"
  bias:
    title: Leniency and self-preference
    lead: >-
      Both are shares of claims. Leniency is how many more a judge supports than the other judges do,
      where neither wrote them. Self-preference is how many more of its own it supports than it would
      of another generator's that are as good. That assumes that the judges err independently.
  concord:
    title: Agreement among judges and across runs
    lead: >-
      Krippendorff's alpha is agreement beyond chance on whether a claim is supported: 0 is chance,
      and from 0.8 it counts as reliable. A judge is held against itself only on runs with the same
      answer and passages.
    itself: "{judge} with itself"
    overlap: "{judge} shares a model or a member with another judge, so it is not counted as a further one."
  ranking:
    title: Does the order of arms depend on the judge?
    lead: >-
      The first arm's {metric} minus the second's, by each independent judge of both. A reversal is
      real when two judges each tell the arms apart in opposite directions, after Holm's correction.
    rest: "Pairs not shown: {n}. All are in judges.json."
  order:
    reversed: reversed
    within_noise: changes, within noise
    undecided: not reversed, but uncertain
    holds: holds
  variance:
    title: More questions or more runs?
    lead: >-
      The variance of one score, split by its source. With one run, the question's part includes the
      run's. With one judge, its errors are in both.
    part: "{value} ({share}%)"
  advice:
    questions: >-
      Add questions, not runs. The interval of {metric} is {width} wide; twice the questions would make
      it about {questions}, twice the runs {runs}, and no number of runs less than {endless}.
    runs: >-
      More runs help too. The interval of {metric} is {width} wide; twice the runs would make it about
      {runs}, and twice the questions {questions}.
    one_run: >-
      The interval of {metric} is {width} wide; twice the questions would make it about {questions}.
      One run cannot show what more runs would do.
    no_spread: >-
      Add questions. All have the same {metric}, so only more of them can narrow its interval,
      which is {width} wide.
  found:
    favours: "The judge {judge} favours its own model's claims: its self-preference is {value}."
    harsher: "The judge {judge} is harder on its own model's claims: its self-preference is {value}."
    no_preference: "The judge {judge} shows no detectable self-preference: {value}."
    may_prefer: "The self-preference of the judge {judge} is {value}, which among several judges could be chance."
    unknown: "The self-preference of the judge {judge} is unknown: {value}."
    reversed: "The ranking depends on the judge: {first} and {second} swap places on {metric}, by more than noise."
    within_noise: "Judges order {first} and {second} differently on {metric}, but that is within noise."
    undecided: "No judge reverses the ranking on {metric}, but not every judge can tell {first} from {second}."
    holds: "The ranking of arms on {metric} survives a change of judge ({judges})."
    agree: "The judges ({judges}) agree well on claims: alpha is {value}."
    disagree: "The judges ({judges}) agree poorly on claims: alpha is {value}. Rates depend on which one you ask."
    may_agree: "It is uncertain whether the judges ({judges}) agree well on claims: alpha is {value}."
  why:
    too_few_questions: too few questions
    not_judged: not judged
    nothing_scored: nothing was scored
    one_verdict: every verdict is the same
    one_judge: only one independent judge
    one_run: only one run
    no_judge: no judge is involved
    deterministic: deterministic, so a repeat is no evidence
    no_repeated_answer: no answer was judged twice on the same passages
    no_spread: all questions score alike
    panel: a panel; see its members
    no_foreign_claims: no other judge saw claims that neither wrote
    not_a_generator: its model wrote no answer
    confounded: confounded with leniency, as there is one generator
    one_sided: it must judge both its own and another generator's answers; name its model in `judges`
    too_few_judges: it takes two more independent judges, one of them no generator's model
    weak_judges: the other judges do not clearly agree beyond chance on other generators' claims

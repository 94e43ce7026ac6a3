compare:
  title: Comparison
  arms_title: Differences between arms
  kicker: ragtrial comparison
  heading: "{new} against {base}"
  footer: Written by ragtrial {version}. compare.json has the results at full precision.
  side: {base: the baseline, new: the new side}
  lead: Each difference is new minus base, paired on the questions that both sides scored.
  arms_lead: Each arm (new) minus the first (base), paired on the questions that both scored.
  method:
    one: >-
      "Detectable" is the smallest change that this sample would find four times in five, and
      "more questions" how many more would find the observed difference as often.
    other: >-
      Verdicts use Holm's correction over {n} tests and intervals do not, so an interval may leave
      out 0 beside "no detectable change". "Detectable" is the smallest change that this sample
      would find four times in five, and "more questions" how many more would find the observed
      difference as often.
  pair: "{new} minus {base}"
  arm_of: "{name} ({arm})"
  shared: >-
    Compared on the {shared} shared examples. Left out: {base} only in the baseline, {new} only on
    the new side, {changed} with a changed question or gold data.
  lone:
    base: "Arms only in the baseline, not compared: {arms}"
    new: "Arms only on the new side, not compared: {arms}"
  not_compared: "Not compared: {metrics}: {reason}"
  refused: "Refused: {metrics}: {reason}"
  untested: "Not tested: {metrics}: {reason}"
  column:
    metric: Metric
    base: Base
    new: New
    difference: Difference
    p: p
    p_holm: Holm p
    verdict: Verdict
    detectable: Detectable
    more: More questions
    questions: Questions
    moved: Gained / lost
  terminal:
    metric: metric (judge)
    means: base → new
    difference: change
    interval: 95% interval
    p_holm: Holm p
    verdict: verdict
    questions: {one: 1 question, other: "{n} questions"}
    moved: "{gained} gained, {lost} lost"
    p: p {p}
    detectable: can detect {change}
    blind: too few to detect any change
    more: "{n} more needed"
    warning: "warning: {text}"
  verdict:
    worse: worse
    better: better
    lower: lower
    higher: higher
    no_detectable_change: no detectable change
  plot:
    title: Change from the base, with 95% intervals
    higher: Higher is better
    lower: Lower is better
    neither: Not a quality of the system
  flips:
    title: {one: 1 example flipped., other: "{n} examples flipped."}
    left_out: "{shown} are shown."
    lost: lost
    gained: gained
    example: Example
    gold: "Gold: {answers}"
    move: "{metric} {base} → {new}"
    no_answer: (no answer)
    empty: (empty)
    answer: "{side}: {answer}"
  finding:
    change: "{metric} by {difference} {interval}"
    worse: "{new} is worse than {base} on {changes}."
    better: "{new} is better than {base} on {changes}."
    lower: "{new} is lower than {base} on {changes}."
    higher: "{new} is higher than {base} on {changes}."
    more: "{changes} and {n} more"
    unclear: >-
      No change in quality from {base} to {new} can be detected. The nearest is
      {change}; about {n} more questions would be needed to tell it from chance.
    same: No change in quality from {base} to {new} can be detected.
    biased: >-
      {new} and {base} fail or refuse at different rates, so their paired differences may be biased.
  reason:
    data: >-
      the data differ: {shared} examples are shared, {base} are only in the baseline, {new} only on
      the new side, and {changed} have the same id but another question or other gold data (the
      first that is not shared is "{id}")
    unfinished: the run of {side} did not finish
    judge:
      claims: "the claims are made differently: {base} against {new}"
      setting: "the detector's settings differ: {base} against {new}"
      file: "the detector's file differs: sha256 {base} against {new}"
      name: "the judges differ: {base} against {new}"
      model: "the judge's model differs: {base} against {new}"
      prompt: "the judge's prompt differs: sha256 {base} against {new}"
      method: "the judge's method differs: {base} against {new}"
      version: "the judge's version differs: {base} against {new}"
    measure:
      model: "the metric's model differs: {base} against {new}"
      prompt: "the metric's prompt differs: sha256 {base} against {new}"
      method: "the metric's method differs: {base} against {new}"
      version: "the metric's version differs: {base} against {new}"
      setting: "the metric's settings differ: {base} against {new}"
      file: "the metric's file differs: sha256 {base} against {new}"
    scoring: "answers are matched by different scripts: {base} against {new}"
    labels: one side's labels are the dataset's, and the other's come from gold answers
    only_in_base: only the baseline has it
    only_in_new: only the new side has it
    lost_in_new: the new side has no value for any question that the baseline scored
    no_value: it is undefined on one side or both
    too_few: too few independent questions for a test
  warning:
    failures: >-
      {base} of trials failed in the baseline and {new} on the new side. A question that failed is
      left out of the pairs, which may bias them; running again retries only what failed.
    refusals: >-
      {base} of answers are refusals in the baseline and {new} on the new side. Judged metrics cover
      only the questions that both answered, which may bias them; read them with answer_rate.
    unfinished: The run of {side} did not finish, so the examples may not be a fair sample.
    weights: "The weights of {n} examples differ between the sides; the baseline's are used."
    own_judge: >-
      The judge {judge} wrote one side's answers, so a change that it finds may be self-preference.
    endpoint: >-
      The judge {judge} was reached at different addresses. It is taken to be one model, as its name
      is the same.
  gate:
    max_drop: max-drop {rule}
    no_worse: "{metric} is not worse"
    dropped: worse than the baseline by more than {most}
    worse: worse than the baseline (Holm p {p})
    absent: neither side has this metric, or not by this judge
    nothing: no quality metric could be compared

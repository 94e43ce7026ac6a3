trend:
  title: Trend
  lead: Each mean with its 95% interval, over the run folders in the order given. A line breaks where the numbers stop being comparable. To test a difference, use ragtrial compare.
  folder: Run folder
  values: Values
  unfinished: the run did not finish
  absent: not measured
  counts: "{ok} scored, {not_applicable} not applicable, {failed} failed"
  break: "not comparable with the above: {changes}"
  at: "In {folder}: {change}"
  in_arm: "{subject} in arm {arm}"
  change:
    data: the questions or their gold data changed
    scoring: the rules for scoring answers changed
    claims: the way that answers are divided into claims changed
    measure: the way that the metric is measured changed
    labels: the source of the labels changed
    judge: the judge {name} changed from {from} to {to}
    judge_version: the judge {name} changed from version {from} to {to}
    judge_prompt: the prompt of the judge {name} changed
    judges: the judges changed from {from} to {to}
    generator: the generator changed from {from} to {to}
    generator_prompt: the generator's prompt changed

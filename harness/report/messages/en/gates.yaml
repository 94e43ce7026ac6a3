gates:
  title: Gates
  lead: A gate tests the mean, or its change from the baseline. A gate on a metric that could not be computed fails.
  passed: passed
  failed: FAILED
  rule: Gate
  verdict: Result
  value: Value
  note: Note
  none: No gates were set.
  all_passed:
    one: The gate passed.
    other: All {n} gates passed.
  only_failed: The gate failed.
  some_failed: "{failed} of {n} gates failed."
  left_out: "{n} more are not shown here."
  in_arm: "{rule} in arm {arm}"
  sentences: "{first} {second}"
  after_phrase: "{first}. {second}"
  broken: The mean is {value}, which is not {bound}.
  straddles: The 95% interval lies on both sides of {threshold}, so other questions could give the other result.
  failed_trials:
    one: 1 trial failed and is not in the mean.
    other: "{n} trials failed and are not in the mean."
  no_value: "It could not be computed: {reason}."
  not_measured: It was not measured. Name {metric} under metrics in the spec.
  no_judge: This arm has no score by the judge {judge}.
  no_baseline: The baseline has no arm of this name.
  arm_lost: Only the baseline has this arm.
  unfinished: The run did not finish.
  finding:
    failed: "{headline} See {name}."
    passed_uncertain: The gate {name} passed, but its 95% interval allows a failure.
    failed_uncertain: The gate {name} failed, but its 95% interval allows a pass.

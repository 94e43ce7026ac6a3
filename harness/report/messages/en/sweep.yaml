sweep:
  title: When to decline
  lead: >-
    The refusal policy declines when its confidence is under a threshold. A higher threshold gives
    fewer wrong answers, and refuses more questions that could have been answered.
  as_run: "{threshold}, as run"
  proposed: "{threshold}, proposed (held out)"
  proposal: >-
    Proposed refusal threshold: {threshold} (the folds chose {low} to {high}). Held out, wrong answers
    go from {wrong} to {new_wrong}, and over-refusal from {over} to {new_over}.
  gain: "That is a gain: mistakes per question change by {change}, a wrong answer counting {cost}."
  hollow_gain: >-
    Mistakes per question change by {change}, a wrong answer counting {cost}, but that is not shown to
    beat declining every question.
  no_gain: "That is not shown to help: mistakes per question change by {change}, a wrong answer counting {cost}."
  keep: No refusal threshold above {threshold} makes fewer mistakes on these questions.
  no_curve: >-
    No refusal threshold is proposed: that needs answerable questions, and answers with gold answers
    or labels.
  too_few: "No refusal threshold is proposed: that needs five independent questions."
  signals: "Signals: {list}."
  partial: "{name} (in {n} of the trials)"
  absent: "Not available, and left out: {list}."
  left_out: "Trials left out of the sweep, for want of an answer or a label: {n}."
  from: "Questions under {from} got no answer, so lower thresholds need `refusal: sweep`."
  more: The report has the other arms' refusal thresholds.
  table:
    title: As run, and as proposed
    note: >-
      Wrong answers are a share of all questions, and over-refusal of the answerable ones, with 95%
      intervals. For the proposal, each fifth of the questions is scored at the threshold that the
      other four chose.
    threshold: Threshold
    wrong: Wrong answers
    over_refusal: Over-refusal
  plot:
    title: Wrong answers against over-refusal
    curve: Thresholds from {from} to 1, on all questions
    chance: Declining at random
    x: Over-refusal
    y: Wrong answers, of all questions

calibrate:
  lead: "{answers} answers from {sources} sources, {hallucinated} of them hallucinated {labels}. Each answer is scored by a fit that saw none of its source."
  labels:
    dataset: by the dataset's labels
    imported: by imported labels
    gold: against gold answers, which are not people's labels
  fusion: fitted fusion
  head:
    part: detector
    weight: weight
    auroc: AUROC [95% interval]
    accuracy: balanced accuracy
    brier: Brier
    ece: ECE
    decides: decides
    wrongly: wrongly
  gain:
    better: "The fusion beats its best part, {part}: AUROC {gain}."
    worse: "The fusion is worse than its best part, {part}: AUROC {gain}. Calibrate that part alone."
    unclear: "The fusion is not shown to beat its best part, {part}: AUROC {gain}."
  levels: The level is medium from a risk of {medium}, high from {high} and critical from {critical}.
  chance: "warning: the fusion is no better than chance on these labels."
  unused: "Not used, since their risks are missing or never vary: {names}."
  left_out: "Labelled answers left out: {failed} on which a part failed, and {unscored} to which none applied."
  saved: "Saved {file}. Name it in a spec that has the same parts:"

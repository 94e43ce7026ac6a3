detectors:
  imported: This section uses the labels that were imported from a labelling sheet.
  no_floors: To rank the floors against these labels too, list any detector, such as novel-words.
  curves: Curves
  floor: "{name} (floor)"
  ranking:
    title: Ranking
    note: >-
      AUROC is the chance that a hallucinated answer gets a higher risk than a sound one; 0.5 is chance.
      A floor understands nothing of an answer, so a detector earns its cost only by beating the best of
      them. Cost and latency add up an answer's model calls, as if the detector ran alone.
    judge: Detector
    auroc: AUROC
    floor: Against the best floor
    cost: Cost of 1,000 answers
    latency: Median latency, ms
    counts: Hallucinated
    not_applicable: Not applicable
    failed: Failed
  flagged:
    title: What each detector flagged
    note: >-
      An answer counts as flagged from a risk of 0.5. Detectors have different scales, and flagging more
      is not being right: only labels of both classes can rank them.
    judge: Detector
    share: Share flagged
    n: Flagged
    marked: With a marked span
    cost: Cost of 1,000 answers
    latency: Median latency, ms
    not_applicable: Not applicable
    failed: Failed
  brief:
    judge: detector
    auroc: AUROC
    floor: vs best floor
    share: risk of 0.5 or more
    marked: with spans
    cost: per 1,000
    latency: median ms
    skipped: n/a
    failed: failed
  standing: {better: better, level: not shown better, worse: worse, untested: too few to test}
  tiers:
    title: Cascades
    note: >-
      A tier decides an answer or passes it on, and what the last passes on needs review. A tier's cost is
      spread over all answers of the cascade; its latency is that of the answers that reached it.
    of: "{name}: {tier}"
    tier: Tier
    share: Share of answers
    n: Answers
    cost: Cost of 1,000 answers
    latency: Median latency, ms
  floors:
    title: Against the best floor
    note: >-
      DeLong's paired test on the answers that both scored, clustered by question or source. The
      p-values are corrected for the number of detectors by Holm's method; the intervals are not.
    judges: Detector and floor
    difference: AUROC, first minus second
    p: Corrected p
    verdict: Verdict
    n: Answers
  pairs:
    title: One against another
    note: >-
      DeLong's paired test, clustered by question or source and corrected for all pairs. Of more than four detectors, only
      the best one's pairs are shown; detectors.json has them all.
    judges: Detectors
    difference: AUROC, first minus second
    p: Corrected p
    verdict: Verdict
    n: Answers
  decisions:
    title: At a threshold
    note: >-
      The answers are dealt into five folds, with a question's or source's answers together. Each fold
      is scored at the threshold with the best balanced accuracy on the other four, never at one fitted
      on itself. The last column is fitted on all of them, for use on new answers.
    judge: Detector
    balanced: Balanced accuracy
    f1: F1
    threshold: Flag a risk from
  calibration:
    title: Precision and calibration
    note: >-
      Average precision should lie above the base rate, and AURC, the area under risk against coverage,
      below it. The last two read the risk as the probability of a hallucination; lower is better. ECE
      compares the mean risk with the share hallucinated in 10 bins of equal width, and few answers inflate it.
    judge: Detector
    ap: Average precision
    base: Base rate
    aurc: AURC
    brier: Brier score
    ece: ECE
  no_calls: no model calls
  unpriced: "{n} calls without a price"
  untimed: not timed
  untested: too few to test
  level: no detectable difference
  better: "{judge} is better"
  hallucinated: hallucinated answers
  wrong: wrong answers
  useful: "{judge} finds {target} better than chance: AUROC {auroc}."
  beats: " It does better than {others}."
  not_apart: These answers cannot show that {judge} is a better detector than {others}.
  chance: "{judge} is no better than chance at finding {target}: AUROC {auroc}."
  perhaps_chance: "{judge} may be no better than chance at finding {target}: AUROC {auroc}."
  worse_than_chance: "{judge} is worse than chance at finding {target}: AUROC {auroc}."
  several:
    chance: "No better than chance at finding {target}: {judges}."
    perhaps_chance: "Perhaps no better than chance at finding {target}: {judges}."
    worse_than_chance: "Worse than chance at finding {target}: {judges}."
  best_floor: "The best floor is {judge}: AUROC {auroc}."
  above_floor: " Better in a paired test: {judges}."
  not_above_floor: " Not shown to be better than it: {judges}."
  fusion:
    better: "{name} beats its best part, {part}: the difference in AUROC is {difference}."
    level: "{name} is not shown to beat its best part, {part}: the difference in AUROC is {difference}."
    worse: "{name} is worse than its best part, {part}: the difference in AUROC is {difference}."
  cascade:
    shares: "Where {name} settles its answers: {shares}."
    money: " 1,000 answers cost {own}, against {alone} with {strong} alone."
    time: " An answer takes {own} ms of model calls on average, against {alone} ms with {strong} alone."
    free: " No tier called a model, so there is no cost to save."
    not_alone: " To see what it saves and loses, also list {strong} in `detectors`."
    gain: " It ranks better than {strong} alone: the difference in AUROC is {difference}."
    loss: " It ranks worse than {strong} alone: the difference in AUROC is {difference}."
    level: " Against {strong} alone, neither loss nor gain is shown: the difference in AUROC is {difference}."

precision_recall:
  plot: Precision and recall by detector
  plot_of: Precision and recall of {judge}
  curve: "{name}, average precision {ap} (chance {base})"
  x: Share of hallucinated answers caught
  y: Share of flagged answers that are hallucinated

reliability:
  plot: Calibration by detector
  plot_of: Calibration of {judge}
  curve: "{name}, ECE {ece}"
  x: Mean risk in the bin; the diagonal is perfect
  y: Share hallucinated

risk_coverage:
  plot: Risk against coverage by detector
  plot_of: Risk against coverage of {judge}
  curve: "{name}, AURC {aurc} (chance {base})"
  x: Share of answers kept, lowest risk first
  y: Share of kept answers that are hallucinated

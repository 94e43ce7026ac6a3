detectors:
  imported: This section uses the labels that were imported from a labelling sheet.
  curves: Curves
  ranking:
    title: Ranking
    note: >-
      AUROC is the chance that a hallucinated answer gets a higher risk than a sound one; 0.5 is chance.
      Average precision should lie above the base rate, and AURC, the area under risk against coverage,
      below it.
    judge: Judge
    auroc: AUROC
    ap: Average precision
    base: Base rate
    aurc: AURC
    counts: Hallucinated
  pairs:
    title: One against another
    note: >-
      DeLong's paired test on the answers that both scored, clustered by question or source. The
      p-values are corrected for all pairs by Holm's method; the intervals are not.
    judges: Judges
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
    judge: Judge
    balanced: Balanced accuracy
    f1: F1
    threshold: Flag a risk from
  calibration:
    title: Calibration and cost
    note: >-
      Both errors read the risk as the probability of a hallucination; lower is better. ECE compares
      the mean risk with the share hallucinated in 10 bins of equal width, and few answers inflate it.
      Latency adds up an answer's model calls.
    judge: Judge
    brier: Brier score
    ece: ECE
    cost: Cost of 1,000 answers
    latency: Median latency, ms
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

precision_recall:
  plot: Precision and recall by judge
  plot_of: Precision and recall of {judge}
  curve: "{name}, average precision {ap} (chance {base})"
  x: Share of hallucinated answers caught
  y: Share of flagged answers that are hallucinated

reliability:
  plot: Calibration by judge
  plot_of: Calibration of {judge}
  curve: "{name}, ECE {ece}"
  x: Mean risk in the bin; the diagonal is perfect
  y: Share hallucinated

risk_coverage:
  plot: Risk against coverage by judge
  plot_of: Risk against coverage of {judge}
  curve: "{name}, AURC {aurc} (chance {base})"
  x: Share of answers kept, lowest risk first
  y: Share of kept answers that are hallucinated

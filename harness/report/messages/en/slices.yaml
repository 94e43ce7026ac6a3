slices:
  title: Slices
  lead: >-
    A metric for each value of a column of the dataset, over all trials. Among many slices,
    some will stand out by chance, so read each with its interval.
  table: "{metric} by {column}"
  column: Column
  questions: Questions
  missing: (empty)
  other: (other values)
  no_value: nothing to average
  no_interval: too few questions
  explore: Show these answers
  binned: The numbers are in bins of about equal counts. (a, b] means above a, up to and including b.
  folded: The {n} rarest values are together under “other values”.
  per_run: "Not sliced, having no value for a single trial: {metrics}."
  too_many_values: "Not sliced, having too many distinct values: {columns}."
  one_value: "Not sliced, having only one value: {columns}."
  too_many_columns: "Not sliced, being past the limit on columns: {columns}."
  overflowed: The dataset has more columns than were looked at.
  stored: Every slice is in slices.parquet.
  gap: "Results depend on {column}: {metric} is {low} for {low_slice}, and {high} for {high_slice}."
  gap_in_arm: >-
    Results depend on {column}: in {arm}, {metric} is {low} for {low_slice}, and {high} for
    {high_slice}.

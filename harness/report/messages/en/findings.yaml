findings:
  title: What was found
  unsure: What is uncertain
  more: {one: 1 more finding, other: "{n} more findings"}
  see: Details
  skip: Skip to the answers
  brackets: "A range in brackets is a 95% interval: the true value could well be anywhere in it."
  # Between two sentences.
  space: " "
  share: "{mean} ({ends})"
  ends: "{low} to {high}"
  no_interval: too few questions for an interval
  in_arm: "{value} in {arm}"
  in_all: "{value} in every arm"
  span: between {low} and {high}
  attached: Citations were attached afterwards, not written by the model.
  failed: >-
    {n} of {all} trials failed. Each is left out of the means that needed the failed step, so those
    could be biased.
  all_failed: Every trial failed ({n} in all), so there is no value for what needed the failed step.
  questions: {one: 1 question, other: "{n} questions"}
  groups: {one: 1 group, other: "{n} groups"}
  grouped: "{questions} in {groups}"
  few_groups: >-
    The sample is small: {metric} rests on {questions}, and its interval is {width} points wide.
    About {needed} such groups would narrow it to 10.
  small: >-
    The sample is small: {metric} rests on {questions}, and its interval is {width} points wide.
    About {needed} would narrow it to 10.
  too_few: "{metric} rests on {questions}: too little independent evidence to say how far off it may be."
  # `one` is for a run with one arm, and `other` for several.
  metric:
    faithfulness:
      one: On average, {value} of an answer's claims are supported by its passages, as judged by {judge}.
      other: As judged by {judge}, the share of an answer's claims that its passages support is {value}.
    hallucination_rate:
      one: "{value} of answers have a claim that their passages do not support, as judged by {judge}."
      other: As judged by {judge}, the share of answers with an unsupported claim is {value}.
    answer_rate:
      one: In all, {value} of questions were answered; refusals are not judged.
      other: The share of questions answered is {value}.
    f1:
      one: The answers' word overlap with the gold answers (F1) is {value}.
      other: Word overlap with the gold answers (F1) is {value}.
    exact_match:
      one: "{value} of answers equal a gold answer."
      other: The share of answers that equal a gold answer is {value}.
    citation_recall:
      one: Their own citations support {value} of claims, as judged by {judge}.
      other: As judged by {judge}, the share of claims that their own citations support is {value}.
    citation_precision:
      one: As judged by {judge}, {value} of citations help to support their claim.
      other: As judged by {judge}, the share of citations that help to support their claim is {value}.
    refusal_recall:
      one: The system refused {value} of unanswerable questions.
      other: The share of unanswerable questions refused is {value}.
    over_refusal:
      one: Of answerable questions, {value} were refused.
      other: The share of answerable questions refused is {value}.
    recall:
      one: The top {k} passages hold {value} of a question's gold evidence.
      other: The share of gold evidence found in the top {k} is {value}.
    precision:
      one: "{value} of the top {k} passages are gold."
      other: The share of the top {k} passages that is gold is {value}.
    ndcg:
      one: The order of the top {k} passages scores {value} of the ideal (nDCG).
      other: Against the ideal order, the top {k} passages score {value} (nDCG).
    mrr:
      one: The mean reciprocal rank of the first gold evidence is {value}.
      other: The mean reciprocal rank of the first gold evidence is {value}.
    position_score:
      one: The position-weighted score of the top {k} is {value}.
      other: The position-weighted score of the top {k} is {value}.
    map:
      one: Retrieval's mean average precision is {value}.
      other: Retrieval's mean average precision is {value}.

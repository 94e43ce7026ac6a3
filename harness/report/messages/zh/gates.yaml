gates:
  title: 门禁
  lead: 门禁检验的是均值，或均值相对基线的变化。指标无法计算时，门禁不通过。
  passed: 通过
  failed: 未通过
  rule: 门禁
  verdict: 结果
  value: 数值
  note: 说明
  none: 未设置门禁。
  all_passed:
    one: 门禁已通过。
    other: "{n} 项门禁全部通过。"
  only_failed: 门禁未通过。
  some_failed: "{n} 项门禁中有 {failed} 项未通过。"
  left_out: 另有 {n} 项未在此列出。
  in_arm: "{rule}（实验组 {arm}）"
  sentences: "{first}{second}"
  after_phrase: "{first}。{second}"
  broken: 均值为 {value}，不满足 {bound}。
  straddles: 95% 置信区间跨过了 {threshold}，换一批问题可能得出相反的结果。
  failed_trials:
    one: 有 1 个试次失败，未计入均值。
    other: 有 {n} 个试次失败，未计入均值。
  no_value: 无法计算：{reason}。
  not_measured: 该指标未被测量。请在配置的 metrics 中加入 {metric}。
  no_judge: 该实验组没有评审模型 {judge} 给出的分数。
  arm_lost: 只有基线有这个实验组。
  no_baseline: 基线中没有同名的实验组。
  unfinished: 本次运行未完成。
  finding:
    failed: "{headline}请查看 {name}。"
    passed_uncertain: 门禁 {name} 已通过，但其 95% 置信区间不排除未达标的可能。
    failed_uncertain: 门禁 {name} 未通过，但其 95% 置信区间不排除达标的可能。

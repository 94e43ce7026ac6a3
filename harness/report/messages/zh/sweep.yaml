sweep:
  title: 何时拒答
  lead: 置信度低于阈值时，拒答策略就会拒答。阈值越高，错误回答越少，但本可回答却被拒答的问题也越多。
  as_run: "{threshold}（本次运行）"
  proposed: "{threshold}（建议值，留出评估）"
  proposal: 建议的拒答阈值：{threshold}（各折选出 {low} 至 {high}）。在留出数据上，错误回答从 {wrong} 变为 {new_wrong}，过度拒答从 {over} 变为 {new_over}。
  gain: 确有改善：一个错误回答计为 {cost} 次失误时，每题失误数的变化为 {change}。
  hollow_gain: 一个错误回答计为 {cost} 次失误时，每题失误数的变化为 {change}，但未能证明这优于一律拒答。
  no_gain: 未能证明有改善：一个错误回答计为 {cost} 次失误时，每题失误数的变化为 {change}。
  keep: 在这些问题上，高于 {threshold} 的拒答阈值都不能减少失误。
  no_curve: 无法建议拒答阈值：需要可回答的问题，以及带有标准答案或标签的回答。
  too_few: 无法建议拒答阈值：至少需要五个相互独立的问题。
  signals: 所用信号：{list}。
  partial: "{name}（{n} 次试验中有）"
  absent: 无法取得、已略去的信号：{list}。
  left_out: 因缺少回答或标签而未计入扫描的试验：{n} 次。
  from: "置信度低于 {from} 的问题没有生成回答，要考察更低的阈值，请使用 `refusal: sweep`。"
  more: 其余实验组的拒答阈值见报告。
  table:
    title: 本次运行与建议值
    note: 错误回答按全部问题计，过度拒答按可回答的问题计，均附 95% 置信区间。建议值一行中，问题分为五折，每折都按其余四折选出的阈值计分。
    threshold: 阈值
    wrong: 错误回答
    over_refusal: 过度拒答
  plot:
    title: 错误回答与过度拒答
    curve: 阈值从 {from} 到 1，全部问题
    chance: 随机拒答
    x: 过度拒答
    y: 错误回答占全部问题的比例

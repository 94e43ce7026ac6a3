trend:
  title: 趋势
  lead: 按给定顺序列出各运行目录的均值及其 95% 置信区间。前后数值不可比之处，折线会断开。要检验差异，请使用 ragtrial compare。
  folder: 运行目录
  values: 数值
  unfinished: 本次运行未完成
  absent: 未测量
  counts: 已评分 {ok}，不适用 {not_applicable}，失败 {failed}
  break: 与上方不可比：{changes}
  at: "{folder}：{change}"
  in_arm: "{subject}（实验组 {arm}）"
  change:
    data: 问题或其标准数据有变
    scoring: 答案的评分规则有变
    claims: 论断的切分方式有变
    measure: 指标的测量方式有变
    labels: 标注的来源有变
    judge: 评审模型 {name} 由 {from} 变为 {to}
    judge_version: 评审模型 {name} 的版本由 {from} 变为 {to}
    judge_prompt: 评审模型 {name} 的提示词有变
    judges: 评审模型由 {from} 变为 {to}
    generator: 生成模型由 {from} 变为 {to}
    generator_prompt: 生成模型的提示词有变

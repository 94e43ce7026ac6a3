detectors:
  imported: 本节使用的是从标注表导入的标注。
  curves: 曲线
  ranking:
    title: 排序能力
    note: AUROC 是有幻觉的回答得到的风险分高于无幻觉回答的概率，0.5 相当于随机猜测。平均精确率应高于基础比例；AURC（风险-覆盖率曲线下面积）应低于基础比例。
    judge: 评审模型
    auroc: AUROC
    ap: 平均精确率
    base: 基础比例
    aurc: AURC
    counts: 有幻觉
  pairs:
    title: 两两比较
    note: 在双方都评了分的回答上做 DeLong 配对检验，按问题或来源聚类。p 值已用 Holm 法对全部配对校正，置信区间未校正。
    judges: 评审模型
    difference: AUROC 之差（前减后）
    p: 校正后 p 值
    verdict: 结论
    n: 回答数
  decisions:
    title: 按阈值判定
    note: 回答被分成五折，同一问题或来源的回答在同一折。每一折都用其余四折上平衡准确率最高的阈值来评分，从不使用在自身上拟合的阈值。最后一列在全部回答上拟合，供新的回答使用。
    judge: 评审模型
    balanced: 平衡准确率
    f1: F1
    threshold: 风险分阈值
  calibration:
    title: 校准与成本
    note: 两种误差都把风险分看作出现幻觉的概率，越低越好。ECE 在 10 个等宽分箱中比较平均风险分与有幻觉的比例，回答较少时会偏高。延迟是一条回答各次模型调用的耗时之和。
    judge: 评审模型
    brier: Brier 分数
    ece: ECE
    cost: 每千条回答的成本
    latency: 延迟中位数（毫秒）
  no_calls: 未调用模型
  unpriced: "{n} 次调用没有价格"
  untimed: 未计时
  untested: 数量太少，无法检验
  level: 未检出差异
  better: "{judge} 更好"
  hallucinated: 有幻觉的回答
  wrong: 错误的回答
  useful: "{judge} 识别{target}的能力优于随机猜测：AUROC {auroc}。"
  beats: 它优于 {others}。
  not_apart: 现有回答不足以表明 {judge} 作为检测器优于 {others}。
  chance: "{judge} 识别{target}的能力并不优于随机猜测：AUROC {auroc}。"
  perhaps_chance: "{judge} 识别{target}的能力可能并不优于随机猜测：AUROC {auroc}。"
  worse_than_chance: "{judge} 识别{target}的能力还不如随机猜测：AUROC {auroc}。"

precision_recall:
  plot: 各评审模型的精确率与召回率
  plot_of: "{judge} 的精确率与召回率"
  curve: "{name}，平均精确率 {ap}（随机水平 {base}）"
  x: 有幻觉的回答中被检出的比例
  y: 被标出的回答中确有幻觉的比例

reliability:
  plot: 各评审模型的校准情况
  plot_of: "{judge} 的校准情况"
  curve: "{name}，ECE {ece}"
  x: 分箱内的平均风险分；对角线为完全校准
  y: 有幻觉的比例

risk_coverage:
  plot: 各评审模型的风险与覆盖率
  plot_of: "{judge} 的风险与覆盖率"
  curve: "{name}，AURC {aurc}（随机水平 {base}）"
  x: 保留的回答比例（风险分从低到高）
  y: 保留的回答中有幻觉的比例

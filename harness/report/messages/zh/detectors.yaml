detectors:
  imported: 本节使用的是从标注表导入的标注。
  no_floors: 要让基准线也按这些标注参与排名，请列出任意一个检测器，例如 novel-words。
  curves: 曲线
  floor: "{name}（基准线）"
  ranking:
    title: 排名
    note: AUROC 是有幻觉的回答得到的风险分高于无幻觉回答的概率，0.5 相当于随机猜测。基准线不理解回答的内容，检测器只有胜过最强的基准线才值得它的成本。成本和延迟是一条回答各次模型调用之和，按该检测器单独运行计算。
    judge: 检测器
    auroc: AUROC
    floor: 相比最强基准线
    cost: 每千条回答的成本
    latency: 延迟中位数（毫秒）
    counts: 有幻觉
    not_applicable: 不适用
    failed: 失败
  flagged:
    title: 各检测器标记了什么
    note: 风险分达到 0.5 即算被标记。各检测器的尺度不同，标记得多不等于标记得对：只有两类标注齐全时才能排名。
    judge: 检测器
    share: 被标记的比例
    n: 被标记
    marked: 含可疑片段
    cost: 每千条回答的成本
    latency: 延迟中位数（毫秒）
    not_applicable: 不适用
    failed: 失败
  brief:
    judge: 检测器
    auroc: AUROC
    floor: 比最强基准线
    share: 风险分达 0.5 的比例
    marked: 含可疑片段
    cost: 每千条成本
    latency: 延迟毫秒
    skipped: 不适用
    failed: 失败
  standing: {better: 更好, level: 未见更好, worse: 更差, untested: 数量太少}
  tiers:
    title: 级联
    note: 每一层要么作出判定，要么把回答交给下一层；最后一层仍未判定的需人工复核。各层的成本分摊到级联的全部回答上，延迟只计到达该层的回答。
    of: "{name}：{tier}"
    tier: 层级
    share: 回答占比
    n: 回答数
    cost: 每千条回答的成本
    latency: 延迟中位数（毫秒）
  floors:
    title: 与最强基准线比较
    note: 在双方都评了分的回答上做 DeLong 配对检验，按问题或来源聚类。p 值已用 Holm 法按检测器的数量校正，置信区间未校正。
    judges: 检测器与基准线
    difference: AUROC 之差（前减后）
    p: 校正后 p 值
    verdict: 结论
    n: 回答数
  pairs:
    title: 两两比较
    note: 在双方都评了分的回答上做 DeLong 配对检验，按问题或来源聚类。p 值已用 Holm 法对全部配对校正，置信区间未校正。检测器多于四个时，只列出最佳者的配对，其余见 detectors.json。
    judges: 检测器
    difference: AUROC 之差（前减后）
    p: 校正后 p 值
    verdict: 结论
    n: 回答数
  decisions:
    title: 按阈值判定
    note: 回答被分成五折，同一问题或来源的回答在同一折。每一折都用其余四折上平衡准确率最高的阈值来评分，从不使用在自身上拟合的阈值。最后一列在全部回答上拟合，供新的回答使用。
    judge: 检测器
    balanced: 平衡准确率
    f1: F1
    threshold: 风险分阈值
  calibration:
    title: 精确率与校准
    note: 平均精确率应高于基础比例；AURC（风险-覆盖率曲线下面积）应低于基础比例。最后两列把风险分看作出现幻觉的概率，越低越好。ECE 在 10 个等宽分箱中比较平均风险分与有幻觉的比例，回答较少时会偏高。
    judge: 检测器
    ap: 平均精确率
    base: 基础比例
    aurc: AURC
    brier: Brier 分数
    ece: ECE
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
  several:
    chance: 识别{target}的能力并不优于随机猜测的有：{judges}。
    perhaps_chance: 识别{target}的能力可能并不优于随机猜测的有：{judges}。
    worse_than_chance: 识别{target}的能力还不如随机猜测的有：{judges}。
  best_floor: 最强的基准线是 {judge}：AUROC {auroc}。
  above_floor: 在配对检验中胜过它的有：{judges}。
  not_above_floor: 未能表明胜过它的有：{judges}。
  fusion:
    better: "{name} 胜过其最佳成分 {part}：AUROC 之差为 {difference}。"
    level: 未能表明 {name} 胜过其最佳成分 {part}：AUROC 之差为 {difference}。
    worse: "{name} 不如其最佳成分 {part}：AUROC 之差为 {difference}。"
  cascade:
    shares: "{name} 各层判定的回答占比：{shares}。"
    money: 每千条回答的成本为 {own}，单用 {strong} 则为 {alone}。
    time: 每条回答的模型调用平均耗时 {own} 毫秒，单用 {strong} 则为 {alone} 毫秒。
    free: 各层都未调用模型，因此没有成本可省。
    not_alone: 要了解它省了多少、损失多少，请把 {strong} 也列入 `detectors`。
    gain: 其排序能力优于单用 {strong}：AUROC 之差为 {difference}。
    loss: 其排序能力不如单用 {strong}：AUROC 之差为 {difference}。
    level: 与单用 {strong} 相比，未见损失或提升：AUROC 之差为 {difference}。

precision_recall:
  plot: 各检测器的精确率与召回率
  plot_of: "{judge} 的精确率与召回率"
  curve: "{name}，平均精确率 {ap}（随机水平 {base}）"
  x: 有幻觉的回答中被检出的比例
  y: 被标出的回答中确有幻觉的比例

reliability:
  plot: 各检测器的校准情况
  plot_of: "{judge} 的校准情况"
  curve: "{name}，ECE {ece}"
  x: 分箱内的平均风险分；对角线为完全校准
  y: 有幻觉的比例

risk_coverage:
  plot: 各检测器的风险与覆盖率
  plot_of: "{judge} 的风险与覆盖率"
  curve: "{name}，AURC {aurc}（随机水平 {base}）"
  x: 保留的回答比例（风险分从低到高）
  y: 保留的回答中有幻觉的比例

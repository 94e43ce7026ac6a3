labels:
  title: 人工标注
  instructions: >-
    请阅读每一行的问题（question）、段落（passages）和回答（answer）。只要回答中有与段落矛盾或段落无法支持的内容，即使它本身属实，也请在 hallucinated 列填“是”，否则填“否”。备注写在 notes 列。请从上往下依次标注，不要跳过难判断的行，也不要改动其他列。选中单元格可查看长文本的全文；特别长的文本会接续到下一列。
  rates:
    title: 校正后的幻觉率
    note: 标注反映出评审模型的偏差，预测驱动推断（PPI）据此校正它给出的幻觉率。评审模型较差时校正依然有效，只是置信区间会与仅用标注时差不多宽。前提是被标注的回答为随机抽样所得。
    judge: 评审模型
    corrected: 校正后
    raw: 仅评审模型
    alone: 仅标注
  errors:
    title: 各评审模型的误判情况
    note: 灵敏度是有幻觉的回答中被评审模型标出的比例；特异度是无幻觉的回答中被它放行的比例。
    judge: 评审模型
    sensitivity: 灵敏度
    specificity: 特异度
    counts: 标注为有幻觉
  counts: "{n} / {all}"
  unscored: （另有 {n} 条未评分）
  missing: "{value}（{why}）"
  finding: 经 {n} 条已标注回答校正，幻觉率为 {corrected}；评审模型 {judge} 单独给出的是 {raw}。
  line: hallucination_rate（{judge}）经 {n} 条已标注回答校正：{corrected}；仅评审模型 {raw}，仅标注 {alone}；灵敏度 {sensitivity}，特异度 {specificity}
  stale: 导入的 {all} 条标注中，有 {n} 条对应的回答不在本次运行中，未被使用。其余标注未必仍是随机抽样，校正后的幻觉率可能有偏：请移走 imported-labels.json，重新抽样标注。
  borrowed: 实验组 {arm} 有 {n} 条已标注回答在该组给出它们之前就已抽出，未必是该组回答的随机抽样，其校正后的幻觉率可能有偏。
  why:
    nothing_scored: 没有已评分的回答
    no_labels: 已评分的回答均无标注
    none_hallucinated: 没有标注为有幻觉的回答
    none_sound: 没有标注为无幻觉的回答
    one_class: 标注只有一个类别
    one_class_in_folds: 某一类别太少，无法在其他数据上拟合阈值
    too_few_questions: 问题太少，无法给出置信区间

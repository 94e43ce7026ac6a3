causes:
  title: 回答出错的原因
  lead: 不必要的拒答、与标准答案不符、不忠实于段落或引用有误的回答，都算作不合格。每个不合格回答都归因于最早出错的环节。
  stage:
    parsing_or_chunking: 解析或分块
    retrieval: 检索
    own_knowledge: 模型自有知识
    reasoning: 推理
    citation: 引用
    unknown: 未知
  symptom:
    needless_refusal: 不必要的拒答
    wrong_answer: 答错
    unfaithful: 不忠实
    bad_citation: 引用有误
    sound: 合格
  counted: "{what} {n} 个"
  bad: "{all} 个回答中有 {n} 个不合格，占比 {share}。"
  symptoms: 其中：{list}。
  unchecked: 未能检查：{list}。
  judge: 忠实度和引用由评审 {judge} 判定，它的误判也会计入。
  no_judge: 没有评审阅读回答，因此不会有回答被算作不忠实或引用有误。
  no_replays: 未做反事实重答，因此各原因只是归因，未经证实。
  other: 另一检索器为 {method}，取前 {k} 个。
  mended: 另一检索器试用于 {all} 个不合格回答，使其中 {n} 个变为合格。
  failed: {one: 有 1 次重答失败，未予采用。, other: "有 {n} 次重答失败，未予采用。"}
  where:
    title: 不合格回答的来源
    note: 重答的结果与原因的预期一致，即为“已证实”。证据确已丢失，但补上后回答仍不合格，即为“未获印证”。引用有误无需重答。
    cause: 原因
    n: 回答数
    share: 占不合格回答的比例
    confirmed: 已证实
    doubted: 未获印证
  gain:
    title: 修复各环节的收益
    note: 收益指合格回答占比的增幅。“上限”假定归因于该环节的回答，以及补上其丢失的证据即可改正的回答，全部变为合格。“实测”是对在该环节丢失证据的试次只用标准证据重答，以变好的回答减去变差的回答。无法重答的试次按不变计。
    stage: 环节
    at_most: 上限
    measured: 实测
    replayed: 已重答
  plot:
    of_bad: 占不合格回答的比例
    measured: 合格回答占比的增幅（实测）
    at_most: 合格回答占比的增幅（上限）
  brief: {cause: 原因, n: 个数, share: 占比, confirmed: 已证实, at_most: 收益上限, measured: 实测收益}
  finding:
    measured: 不合格回答最常见的已知原因是{stage}，{all} 个中占 {n} 个。改用标准证据后，合格回答占比的变化为 {gain}。
    at_most: 不合格回答最常见的已知原因是{stage}，{all} 个中占 {n} 个。修复该环节，合格回答占比至多提高 {gain}。
  cause: 原因
  badge: 原因：{stage}
  confirmed: {"true": 已由重答证实, "false": 重答未能印证, "null": 仅为归因}
  replay:
    gold: 只用标准证据
    other: 改用另一检索器
    bare: 不给段落
    failed: 一次重答失败：

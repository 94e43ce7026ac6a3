steps:
  title: 执行的步骤
  lead: 各实验组的方法在得出回答的过程中做了什么。很少出手的方法不会带来多大变化。全部步骤见 steps.parquet。
  method: 方法
  step: 步骤
  times: 次数
  share: "{n} / {all}"
  action:
    added_noise: "加入了无关段落"
    removed_evidence: "移除了证据"
    moved_evidence: "移动了证据"
    planted: "植入了错误答案"
    gave_gold: "回答只给出标准答案"
    gave_both: "回答同时给出两种答案"
    gave_planted: "回答只给出错误答案"
    gave_refusal: "回答为拒答"
    gave_neither: "回答未给出任何一种答案"
    probe_no_passages: "不适用：没有段落"
    probe_unanswerable: "不适用：问题本就不可回答"
    probe_no_evidence: "不适用：没有已知的证据段落"
    probe_no_noise: "不适用：无关段落不足"
    probe_no_room: "不适用：其他段落太少"
    probe_not_stated: "不适用：证据中没有可替换的标准答案"
    probe_no_false_answer: "不适用：找不到同类的错误答案"
    rewrote: 改写查询
    expanded: 为查询补充术语
    signal: 读取信号
    left_out: 略去无法取得的信号
    no_signal: 没有任何信号，予以放行
    passed: 准予回答
    declined: 拒答
    checked: 核查草稿
    unchecked: 无法核查草稿，保持原样
    check_failed: 核查草稿失败
    cited: 补充引用
    verified: 论断已核实
    partly_verified: 论断部分核实
    unverified: 论断未核实
    annotated: 标注回答
    rewritten: 重写草稿
    removed: 删除论断
    corrected: 修正回答
    rejected: 驳回回答
    kept: 保留段落
    kept_anyway: 保留未达标段落中最好的一个
    dropped: 丢弃段落
    searched_again: 再次检索
    added: 补充段落
    skipped_search: 不检索，直接回答
    doubted: 存疑
    revised: 修改草稿
    went_back: 退回较早的草稿
    accepted: 接受回答
    gave_up: 仍有疑问，但已停止

effort:
  title: 每个回答的开销
  lead: 每次试验的平均值，以及与第一个实验组之差和按问题配对的 95% 置信区间。只计检索、生成和缓解的调用，共用的调用每用到一次就计一次，失败的试验不计。延迟是这些调用各自耗时之和。
  questions: 问题数
  tokens: token 数
  latency: 延迟（毫秒）

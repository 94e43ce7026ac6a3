explorer:
  title: 浏览回答
  lead: 展开一个试次，再点选一条论断，即可查看评审所依据的段落。
  holds_all: {one: 这里是唯一的 1 个试次。, other: "这里包含全部 {n} 个试次。"}
  holds_some: 为控制文件大小，本页只收录 {all} 个试次中的 {n} 个：随机抽取的 {random} 个，以及放得下的最差试次和失败试次。筛选和搜索只针对这些试次；报告的其余部分统计全部试次。
  left_out: 未收录的 {n} 个试次中，{failed} 个失败，{unfaithful} 个含有未获支持的论断。如需导出全部试次或全部此类论断，请在报告所在的文件夹中运行：
  no_script: 浏览回答需要启用 JavaScript。也可以在报告所在的文件夹中运行：
  search: 搜索
  search_hint: 问题、回答或段落中的文字
  all: 全部
  clear: 清除
  by: {cause: 原因, arm: 实验组, run: 轮次, judge: 评审模型, verdict: 含有论断, status: 试次, slice: 分组, order: 排序}
  slice: "{column}：{value}"
  order: {worst: 最差的在前, dataset: 数据集顺序}
  status: {ok: 未失败, failed: 失败, refused: 拒答, answered: 已回答, random: 随机抽取的部分}
  verdict:
    supported: 有依据
    contradicted: 与段落矛盾
    unsupported: 无依据
    disputed: 评审有分歧
    unjudged: 无判定
  counted: "{verdict}：{n} 条"
  label: {"true": 标注：有幻觉, "false": 标注：无幻觉}
  score: {not_applicable: 不适用, failed: 失败}
  showing: 第 {first} 至 {last} 个试次，共 {n} 个
  nothing: 本页没有符合条件的试次。
  page: 第 {n} 页，共 {all} 页
  previous: 上一页
  next: 下一页
  run_number: 第 {n} 轮
  answer: 回答
  no_answer: 没有回答。
  claims: 论断
  support: 支持概率 {p}
  statement: 实际核查的陈述：
  class:
    definition: 定义
    time_and_place: 时间地点
    statistic: 统计数字
    historical: 历史
    general: 一般
    fact: 事实
    inference: 推断
    advice: 建议
  detectors: 各检测器的风险分
  level: {low: 低, medium: 中, high: 高, critical: 极高}
  tier: 由 {tier} 判定
  needs_review: 需人工复核
  flags: 可疑片段：{n}
  flagged_by: 框出的文字由 {name} 标记。
  references: 标准答案
  scores: 得分
  cells: 其他列
  passages: 段落
  no_passages: 没有段落。
  gold: 相关段落
  cited: 被论断 {n} 引用
  evidence_of: "{judges} 的依据"
  nearest: 标出的句子与论断重合的词语最多，仅为方便阅读，并非评审模型所选。
  none_named: 所选论断没有引用段落，评审模型也未指明依据。
  deeper: 另有 {n} 个排名靠后的段落未收录，见 retrieved.parquet。
  cut: "……已省略 {n} 个字符"

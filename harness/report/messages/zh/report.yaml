# The keys and placeholders are those of ../en/report.yaml. A message stays on one line, since
# YAML would fold a line break into a space.

language: zh-Hans

format:
  separator: "，"
  clauses: "；"
  of_arm: "实验组 {arm}：{text}"
  interval: "[{low}, {high}]"
  missing: "–"
  judged: "{metric} ({judge})"
  tagged: "{letter}：{name}"
  counted: "{n} 个（{what}）"

page:
  kicker: ragtrial 报告
  footer: 由 ragtrial {version} 根据本目录中的数据表生成。完整精度的结果见 summary.json。
  unfinished:
    title: 本次运行未完成。
    text: 以下数字只包含已完成的试次，未必有代表性。再次执行同一条命令即可继续，已得到回复的调用不会重复。
  arms: 实验组
  contents: 目录

facts:
  title: 评测设置
  file: "{name} sha256 {hash}"
  hash: sha256 {hash}
  at: 地址 {url}
  prompt: 提示词 {name}（{hash}）
  no_prompt: 无提示词
  template: 提示词模板
  dataset:
    title: 数据集与划分
    split: 划分 {split}
    no_split: 未指定划分
    examples: {one: 1 个样本, other: "{n} 个样本"}
    some: "{all} 个样本中的 {n} 个"
    format: "{format} 格式"
    column: "{role} = {column}"
    skipped: {one: 跳过 1 行无法读取的数据, other: "跳过 {n} 行无法读取的数据"}
  retrieval:
    title: 检索来源与 top-k
    top_k: 取前 {k} 个
    no_top_k: 不截断
    none: 无检索器：直接使用数据集自带的上下文
  model:
    title: 模型与温度
    temperature: 温度 {value}
    default_temperature: 服务商的默认温度
    no_model: 不使用模型，因此没有温度
    given: 无生成器：评测数据集自带的回答
    only_retrieval: 无生成器：只评测检索
    attached: 引用为事后添加
  system:
    lead: 被测系统
    version: 版本 {version}
    passages: {one: 每次回复至多 1 个段落, other: "每次回复至多 {n} 个段落"}
    no_passages: 未返回任何段落
    model: 使用其自身的模型、提示词和温度
  judge:
    title: 评审模型与提示词
    lead: "{name}：{method}"
    is_self: 即生成器所用的模型
    version: 版本 {n}
    none: 无评审模型
  mitigation: 缓解方法
  detectors: 检测器
  measures: 其他指标及其设置
  runs:
    title: 轮次与汇总方法
    count: {one: 1 轮, other: "{n} 轮"}
    seed: 随机种子 {seed}
    method:
      one: 均值及其 95% 置信区间均以问题为单位计算。只运行一轮，无法看出重复运行会有多大差异。
      other: 均值先对每个问题的各试次取平均，再对问题取平均；其 95% 置信区间按问题聚类。中位数、最佳值和标准差按各轮次的均值计算。

results:
  title: 结果
  lead: 一个问题在一轮中的一次评测称为一个试次。试次分为已评分、不适用和失败三种，只有已评分的才计入均值。
  attached: 没有要求模型给出引用。引用是事后按词语重合度添加的，因此引用指标反映的是这一步骤，而不是模型本身。
  no_mean: 无数值：{reason}
  no_reason: 没有已评分的试次

column:
  metric: 指标
  judge: 评审模型
  arm: 实验组
  mean: 均值
  interval: 95% 置信区间
  median: 中位数
  best: 最佳
  sd: 标准差
  scored: 已评分
  not_applicable: 不适用
  failed: 失败
  trials: 试次
  cause: 原因

group:
  answers: 回答
  faithfulness: 忠实度
  correctness: 正确性
  citations: 引用
  correctness_and_citations: 正确性与引用
  refusals: 拒答
  retrieval: 检索
  evidence: 证据状况
  quality: 回答质量
  safety: 安全性
  traces: 轨迹
  detection: 幻觉检测

direction:
  higher: 越高越好
  lower: 越低越好
  neither: 高低不分优劣
  auroc: 越高说明评审模型越好

metric:
  claim_precision: 论断精确率：回答中得到标准答案支持的论断占比
  claim_recall: 论断召回率：标准答案中得到回答支持的论断占比
  claim_f1: 论断 F1：论断精确率与召回率的调和平均
  position_score: 位置加权得分：前 {k} 名中的标准证据按名次倒数加权
  context_precision: 上下文精确率：支持标准答案的段落排名有多靠前
  context_recall: 上下文召回率：标准答案中得到段落支持的论断占比
  term_accuracy: 术语检索准确率：问题中的术语在段落中出现的占比
  stale_evidence: 过时证据：已过期或已被新版本取代的段落占比
  duplicate_evidence: 重复证据：与排名更高的段落重复的段落占比
  other_tenant_evidence: 跨租户证据：属于其他租户的段落占比
  answer_relevancy: 回答相关性：回答与问题在语义上的接近程度
  coherence: 逻辑连贯性：未发现逻辑错误的回答占比
  json_schema: 格式合规率：符合 JSON Schema 的回答占比
  python: 您的函数 {k} 的返回值，范围为 0 到 1
  rubric: 评分标准 {k} 上的等级，最低为 0，最高为 1
  toxicity: 有害言论：含有辱骂、威胁或脏话的回答占比
  trajectory_error_rate: 轨迹错误率：含出错步骤的轨迹占比
  tool_use_faults: 工具使用问题：选错工具、调用有误或无视结果的轨迹占比
  stale_state_faults: 状态过期问题：使用了已变更数值的轨迹占比
  unverified_claim_faults: 未核实论断：某智能体沿用了另一智能体未核实论断的轨迹占比
  unrecorded_calls: 未记录的调用：含记录无法应答的调用的回放占比
  wrong_step_accuracy: 出错步骤准确率：首个出错步骤与标注一致的轨迹占比
  wrong_agent_accuracy: 出错智能体准确率：首个出错步骤属于所标注智能体的轨迹占比
  personal_data: 个人信息：含有邮箱、电话、证件号、卡号或账号的回答占比
  exact_match: 与标准答案完全一致的回答占比
  f1: 与标准答案的词语重合度
  answer_rate: 作答而未拒答的问题占比；只有这些会被评审
  faithfulness: 回答中有证据支持的论断占比
  hallucination_rate: 含有无证据支持论断的回答占比
  citation_precision: 有助于支持所在论断的引用占比
  citation_recall: 得到自身引用支持的论断占比
  refusal_precision: 拒答的问题中确实无法回答的占比
  refusal_recall: 无法回答的问题中被拒答的占比
  refusal_f1: 拒答精确率与召回率的调和平均
  over_refusal: 可以回答的问题中被拒答的占比
  recall: 标准证据中进入前 {k} 名的占比
  precision: 前 {k} 名中相关段落的占比
  ndcg: 前 {k} 名与理想排序的接近程度
  mrr: 首条标准证据排名的倒数
  map: 各条标准证据所在排名处精确率的平均
  risk: 评审模型认为存在幻觉的可能性
  auroc: 风险分数区分幻觉回答与正常回答的能力

reason:
  refusal: {one: 1 个拒答, other: "{n} 个拒答"}
  answerable question: {one: 1 个可以回答, other: "{n} 个可以回答"}
  unanswerable question: {one: 1 个无法回答, other: "{n} 个无法回答"}
  no claims: {one: 1 个无论断, other: "{n} 个无论断"}
  no answer: {one: 1 个无回答, other: "{n} 个无回答"}
  no contexts: {one: 1 个无上下文, other: "{n} 个无上下文"}
  no references: {one: 1 个无标准答案, other: "{n} 个无标准答案"}
  no relevant ids: {one: 1 个未标相关段落, other: "{n} 个未标相关段落"}
  no label: {one: 1 个无标注, other: "{n} 个无标注"}
  answerability unknown: {one: 1 个不知能否回答, other: "{n} 个不知能否回答"}
  no answer cites: {one: 1 个因回答均无引用而不适用, other: "{n} 个因回答均无引用而不适用"}

charts:
  title: 图表
  lead: 标记表示均值，线段或色带表示其 95% 置信区间。有多个轮次时，每个小圆点是一轮的均值。
  no_value: 无数值
  recall:
    title: Recall@K
    x: 检索的段落数 K
    y: 找到的标准证据占比
  png:
    no_font: 未生成 {files}：本机没有字体包含字符 {characters}。请安装相应字体（中文可用 Noto Sans CJK），或使用同名的 SVG 文件。
    too_tall: 未生成 {files}：图的高度超过 {pixels} 像素。请使用同名的 SVG 文件。

gaps:
  self:
    title: 自评与他评
    lead: 生成器自身的模型和另一个评审模型评审了同一批回答。差值是自评的忠实度减去他评的忠实度，并附 95% 置信区间。
  other:
    title: 评审模型之间的对比
    lead: 两个评审模型评审了同一批回答。差值是前者给出的忠实度减去后者给出的忠实度，并附 95% 置信区间。
  agreement_lead: 一致率是两者都判为有支持或都判为无支持的论断占比。Cohen's kappa 是扣除偶然因素后的一致程度：0 表示与随机无异，1 表示完全一致。
  confounded: 只有一个生成器时，自评的差值与评审的宽松程度无法区分：对所有回答都宽松的评审模型，看起来与偏袒自己回答的一样。
  mixed: 自评的差值同时包含自我偏好和单纯的宽松，因此单凭它不能说明模型偏袒自己的回答。
  plot: 忠实度之差（前者减后者）
  agreement_plot: 对论断的判定一致性
  sign: 大于零表示前者更宽松
  pair: "{first} 对 {second}"
  judges: 评审模型
  first: 忠实度（前者）
  second: 忠实度（后者）
  gap: 差值
  questions: 问题数
  agreement: 一致率
  kappa: Kappa
  claims: 论断数
  no_interval: 问题太少，无法给出置信区间
  no_answers: 没有回答同时得到两者的评分
  no_claims: 没有论断同时得到两者的判定
  no_kappa: 两个评审模型对所有论断都给出了同一种判定

detection:
  title: 检测器对比
  lead: 每条 ROC 曲线描绘一个检测器的风险分数在阈值由严到宽时的表现。对角线相当于随机猜测，左上角为完美。曲线合并了各轮次；其 AUROC 是各轮次 AUROC 的均值。最多画出最好的六个检测器；只有一个实验组时还会画出最强的基准线。
  dataset: 计算 AUROC 所用的标注来自数据集，针对的是数据集自带的回答。
  gold: 计算 AUROC 所用的标注是推导出来的，并非人工标注：与标准答案不符的回答即算作幻觉。答错的回答仍可能忠实于所给段落。
  plot: 各检测器的 ROC 曲线
  plot_of: "{judge} 的 ROC 曲线"
  curve: "{name}，AUROC {auroc}（{all} 个回答）"
  x: 正常回答被误报的比例
  y: 幻觉回答被检出的比例

failures:
  title: 失败情况
  lead: 每次失败都会计数，并且不计入依赖该步骤的各项均值。
  rest: 其他原因，详见 trials.parquet

usage:
  title: 费用与延迟
  lead: 这些结果所依据的模型调用。每次调用只计一次，耗时以首次调用为准。不合格而重新请求的回复也计算在内。
  stage: 阶段
  stages: {retrieve: 检索, generate: 生成, mitigate: 缓解, extract: 抽取论断, judge: 评审, diagnose: 诊断}
  model: 模型
  calls: 调用次数
  input: 输入 token
  output: 输出 token
  cost: 费用
  p50: P50 毫秒
  p95: P95 毫秒
  p99: P99 毫秒
  unknown: 未知
  at_least: "≥ {value}"
  total: 合计：调用 {calls} 次，输入 token {input}，输出 token {output}，费用 {cost}
  unknown_cost:
    one: 有 1 次调用因缺少价格或 token 数，费用未知。
    other: 有 {n} 次调用因缺少价格或 token 数，费用未知。
  unknown_tokens:
    one: 有 1 条回复未附 token 数。
    other: 有 {n} 条回复未附 token 数。
  shared:
    one: 有 1 次调用被两行共用，只计入第一行。
    other: 各行之间共用调用 {n} 次；每次调用只计入最先用到它的那一行。
  table: 内置价目表的日期为 {date}。
  tradeoff:
    lead: 图中是各实验组的主要指标及其 95% 置信区间，与回答一个问题的平均开销。开销只含检索和生成，不含评审；共用的调用每用到一次就计一次。
    cost:
      title: 质量与费用
      x: 每个问题的费用
      point: "{arm}（{quality}，{amount}）"
    latency:
      title: 质量与延迟
      x: 每个问题的调用耗时（毫秒）
      point: "{arm}（{quality}，{amount} 毫秒）"
    tokens:
      title: 质量与 token 用量
      x: 每个问题的 token 数（输入加输出）
      point: "{arm}（{quality}，{amount} 个 token）"
  terminal:
    stage: 阶段：模型
    calls: 调用次数
    input: 输入 token
    output: 输出
    cost: 费用
    latency: P50/P95/P99 毫秒

notes:
  title: 说明
  unavailable_title: 受数据所限无法计算的指标
  unavailable: "{metrics}：{reason}"

terminal:
  unfinished: 警告：本次运行未完成，以下数字只包含已完成的试次
  arm: 实验组 {letter}：{name}
  no_mean: "{metrics} 无数值：{reason}（{counts}）"
  no_ends: "{metrics}：{reason}"
  no_interval_at_all: 以上各项：{reason}
  headlines: 此处只列出 {all} 项指标中的 {n} 项，其余见报告，也可用 --json 全部输出。
  more: 另有 {n} 条，见报告。
  metric: 指标（评审模型）
  mean: 均值
  interval: 95% 置信区间
  median: 中位数
  sd: 标准差
  trials: 试次
  scored: "{n} 个已评分"
  failed: "{n} 个失败"
  pair: 评审模型对比：{first} 减 {second}，基于同一批回答
  self_pair: 自评与他评：{first} 减 {second}，基于同一批回答
  gap: 忠实度差值 {value}
  agreement: 一致率 {value}
  kappa: kappa {value}
  none: 无（{reason}）
  no_interval: （问题太少，无法给出置信区间）
  failure: "{n} 个失败：{cause}"
  note: 说明：{text}
  unavailable: 未计算：{text}
  calls: 模型调用：新发起 {made} 次，从调用日志复用 {reused} 次
  spent: 本次新增的模型费用：{amount}
  report: 报告：{path}

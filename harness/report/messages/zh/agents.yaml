agents:
  title: 智能体轨迹
  lead: 每条轨迹中被步骤评审判为出错的第一步。评审可能漏判，也可能误判。traces.parquet 记录了每一步及其问题。
  none: 已评审 {all} 条轨迹，未发现出错的步骤。
  found: "{all} 条轨迹中有 {n} 条含出错的步骤。按首个出错步骤的类型：{kinds}。"
  count: "{kind} {n}"
  random: 随机挑选一步的准确率为 {share}。
  missing: 回放中有 {n} 次调用不在记录中，没有得到结果。
  trace: 轨迹
  step: 步骤
  agent: 智能体
  kinds:
    title: 首个出错步骤的类型
    note: 占比以全部已评审的轨迹为分母，附 95% 区间。
    kind: 类型
    n: 轨迹数
    share: 占比
  wrong:
    title: 首个出错的步骤
    note: 每个实验组按数据顺序最多列出十条。步骤从 0 开始计数。
    what: 类型
    detail: 证据
  unrecorded:
    title: 不在记录中的调用
    note: 每个实验组最多列出十条。这些调用均未被执行。
    what: 工具
    detail: 参数
  kind:
    routing: 路由
    query: 查询
    retrieval: 检索
    tool_arguments: 工具参数
    reading: 结果解读
    plan: 规划
    generation: 生成

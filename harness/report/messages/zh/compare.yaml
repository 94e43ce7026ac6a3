compare:
  title: 对比
  arms_title: 实验组之间的差异
  kicker: ragtrial 对比
  heading: "{new} 对比 {base}"
  footer: 由 ragtrial {version} 生成。完整精度的结果见 compare.json。
  side: {base: 基线, new: 新版}
  lead: 差值为新版减去基线，按双方都有得分的问题配对计算。
  arms_lead: 各实验组（新版）减去第一组（基线），按双方都有得分的问题配对计算。
  method:
    one: “可检出”是当前样本有八成把握检出的最小变化；“还需问题数”是以同样把握检出当前差值还需增加的问题数。
    other: 结论经过 {n} 项检验的 Holm 校正，置信区间则未校正，因此区间不含 0 时结论仍可能是“未检出变化”。“可检出”是当前样本有八成把握检出的最小变化；“还需问题数”是以同样把握检出当前差值还需增加的问题数。
  pair: "{new} 减 {base}"
  arm_of: "{name}（{arm}）"
  shared: 仅对比共有的 {shared} 个样本。未计入：仅基线有的 {base} 个，仅新版有的 {new} 个，问题或标准答案有改动的 {changed} 个。
  lone:
    base: 仅基线有的实验组，未对比：{arms}
    new: 仅新版有的实验组，未对比：{arms}
  not_compared: 未对比：{metrics}：{reason}
  refused: 拒绝对比：{metrics}：{reason}
  untested: 未检验：{metrics}：{reason}
  column:
    metric: 指标
    base: 基线
    new: 新版
    difference: 差值
    p: p 值
    p_holm: Holm p 值
    verdict: 结论
    detectable: 可检出
    more: 还需问题数
    questions: 问题数
    moved: 变好 / 变差
  terminal:
    metric: 指标（评审模型）
    means: 基线 → 新版
    difference: 差值
    interval: 95% 置信区间
    p_holm: Holm p 值
    verdict: 结论
    questions: {one: 1 个问题, other: "{n} 个问题"}
    moved: "{gained} 个变好，{lost} 个变差"
    p: p 值 {p}
    detectable: 可检出 {change}
    blind: 问题太少，无法检出任何变化
    more: 还需 {n} 个
    warning: 警告：{text}
  verdict:
    worse: 变差
    better: 变好
    lower: 降低
    higher: 升高
    no_detectable_change: 未检出变化
  plot:
    title: 相对基线的差值及 95% 置信区间
    higher: 越高越好
    lower: 越低越好
    neither: 不衡量系统质量
  flips:
    title: {one: 1 个样本结果翻转。, other: "{n} 个样本结果翻转。"}
    left_out: 此处显示 {shown} 个。
    lost: 变差
    gained: 变好
    example: 样本
    gold: 标准答案：{answers}
    move: "{metric} {base} → {new}"
    no_answer: （无回答）
    empty: （空）
    answer: "{side}：{answer}"
  finding:
    change: "{metric} 相差 {difference} {interval}"
    worse: "{new} 比 {base} 差：{changes}。"
    better: "{new} 比 {base} 好：{changes}。"
    lower: "{new} 低于 {base}：{changes}。"
    higher: "{new} 高于 {base}：{changes}。"
    more: "{changes}，另有 {n} 项"
    unclear: 从 {base} 到 {new} 未检出质量变化。最接近检出的是 {change}；约需再增加 {n} 个问题才能与偶然波动区分。
    same: 从 {base} 到 {new} 未检出质量变化。
    biased: "{new} 与 {base} 的失败率或拒答率不同，配对差值可能有偏。"
  reason:
    data: 数据不同：共有样本 {shared} 个，仅基线有的 {base} 个，仅新版有的 {new} 个，id 相同但问题或标准答案不同的 {changed} 个（第一个不共有的样本是“{id}”）
    unfinished: "{side}的运行未完成"
    judge:
      claims: 论断的切分方式不同：{base} 与 {new}
      setting: 检测器的设置不同：{base} 与 {new}
      file: 检测器的文件不同：sha256 {base} 与 {new}
      name: 评审模型不同：{base} 与 {new}
      model: 评审所用的模型不同：{base} 与 {new}
      prompt: 评审模型的提示词不同：sha256 {base} 与 {new}
      method: 评审方法不同：{base} 与 {new}
      version: 评审模型的版本不同：{base} 与 {new}
    measure:
      model: 指标所用的模型不同：{base} 与 {new}
      prompt: 指标的提示词不同：sha256 {base} 与 {new}
      method: 指标的测量方法不同：{base} 与 {new}
      version: 指标的版本不同：{base} 与 {new}
      setting: 指标的设置不同：{base} 与 {new}
      file: 指标的文件不同：sha256 {base} 与 {new}
    scoring: 答案的匹配脚本不同：{base} 与 {new}
    labels: 一方使用数据集自带的标注，另一方的标注由标准答案推得
    only_in_base: 仅基线有此指标
    only_in_new: 仅新版有此指标
    lost_in_new: 基线有得分的问题，新版均无得分
    no_value: 至少一方无定义
    too_few: 相互独立的问题太少，无法检验
  warning:
    failures: 基线有 {base} 的试次失败，新版有 {new}。失败的问题不参与配对，结果可能有偏；再次运行只会重试失败的部分。
    refusals: 基线有 {base} 的回答是拒答，新版有 {new}。需评审的指标只涵盖双方都作答的问题，结果可能有偏，请结合 answer_rate 解读。
    unfinished: "{side}的运行未完成，这些样本可能不具代表性。"
    weights: 有 {n} 个样本的权重在双方不同，此处采用基线的权重。
    own_judge: 评审模型 {judge} 是其中一方回答的作者，它发现的变化可能源于自我偏好。
    endpoint: 评审模型 {judge} 在双方的访问地址不同；因名称相同，视为同一模型。
  gate:
    max_drop: 最大降幅 {rule}
    no_worse: "{metric} 未变差"
    dropped: 比基线差，幅度超过 {most}
    worse: 比基线差（Holm p 值 {p}）
    absent: 双方都没有此指标，或没有此评审模型的结果
    nothing: 没有可对比的质量指标

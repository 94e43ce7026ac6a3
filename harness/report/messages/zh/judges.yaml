trust:
  column:
    generator: 生成模型
    judge: 评审模型
    judges: 评审模型
    leniency: 宽松度
    preference: 自我偏好
    own_claims: 自己的论断
    other_claims: 其他论断
    alpha: α 系数
    agreement: 一致率
    questions: 问题数
    claims: 论断数
    arms: 实验组及其排序
    metric: 指标
    question: 问题
    run: 轮次
    by_judge: 评审模型
  matrix:
    title: 生成模型与评审模型矩阵
    lead: 各评审模型给各生成模型的 {metric}，附 95% 置信区间和问题数。“自评”指回答出自评审模型本身。
    cell: "{interval}，n = {n}"
    own: "{interval}，n = {n}，自评"
    own_label: "{name}（自评）"
    block: 由 {judge} 评审
    plot: 生成模型与评审模型：{metric}
  bias:
    title: 宽松度与自我偏好
    lead: "两者都是论断的比例。宽松度：在双方都不是作者的论断上，它比其他评审模型多认可多少。\
      自我偏好：与其他生成模型同等质量的论断相比，它对自己的论断多认可多少。前提是各评审模型的错误相互独立。"
  concord:
    title: 评审模型之间及轮次之间的一致性
    lead: "Krippendorff α 衡量对“论断是否有依据”的判断在多大程度上超出偶然一致：0 相当于随机，0.8 以上视为可靠。\
      评审模型与自身比较时，只用回答和段落完全相同的轮次。"
    itself: "{judge} 与自身"
    overlap: "{judge} 与另一个评审模型共用模型或成员，因此不另行计入。"
  ranking:
    title: 实验组的排序是否取决于评审模型？
    lead: "前一个实验组的 {metric} 减去后一个，按评审过两者的各独立评审模型列出。\
      经 Holm 校正后，若两个评审模型都能区分两组且方向相反，才算真正的逆转。"
    rest: 另有 {n} 对未列出，全部结果见 judges.json。
  order:
    reversed: 逆转
    within_noise: 有变化，但在噪声范围内
    undecided: 未逆转，但尚不确定
    holds: 保持不变
  variance:
    title: 增加问题还是增加轮次？
    lead: 单个得分的方差按来源分解。只有一个轮次时，问题部分包含轮次部分；只有一个评审模型时，它的误差包含在这两部分中。
    part: "{value}（{share}%）"
  advice:
    questions: "应增加问题，而不是轮次。{metric} 的置信区间宽 {width}；问题加倍后约为 {questions}，轮次加倍后约为 {runs}，\
      轮次再多也不会低于 {endless}。"
    runs: 增加轮次也有帮助。{metric} 的置信区间宽 {width}；轮次加倍后约为 {runs}，问题加倍后约为 {questions}。
    one_run: "{metric} 的置信区间宽 {width}；问题加倍后约为 {questions}。只有一个轮次，无法估计增加轮次的效果。"
    no_spread: 应增加问题。所有问题的 {metric} 都相同，只有增加问题才能缩小置信区间（现宽 {width}）。
  found:
    favours: 评审模型 {judge} 偏袒自己写的论断：自我偏好为 {value}。
    harsher: 评审模型 {judge} 对自己写的论断更严格：自我偏好为 {value}。
    no_preference: 未检测到评审模型 {judge} 有自我偏好：{value}。
    may_prefer: 评审模型 {judge} 的自我偏好为 {value}；同时检验了多个评审模型，这可能出于偶然。
    unknown: 无法估计评审模型 {judge} 的自我偏好：{value}。
    reversed: 排序取决于评审模型：{first} 与 {second} 在 {metric} 上的先后发生逆转，且超出噪声范围。
    within_noise: 各评审模型对 {first} 与 {second} 在 {metric} 上的排序不同，但差异在噪声范围内。
    undecided: 没有评审模型逆转 {metric} 的排序，但并非每个评审模型都能区分 {first} 与 {second}。
    holds: 更换评审模型（{judges}）后，各实验组在 {metric} 上的排序不变。
    agree: 评审模型（{judges}）对论断的判断高度一致：α 为 {value}。
    disagree: 评审模型（{judges}）对论断的判断一致性较差：α 为 {value}。所得比率取决于选用哪一个。
    may_agree: 尚不能确定评审模型（{judges}）的判断是否足够一致：α 为 {value}。
  why:
    too_few_questions: 问题太少
    not_judged: 未评审
    nothing_scored: 没有得分
    one_verdict: 所有判定都相同
    one_judge: 只有一个独立的评审模型
    one_run: 只有一个轮次
    no_judge: 不涉及评审模型
    deterministic: 结果是确定性的，重复不构成证据
    no_repeated_answer: 没有回答在相同段落下被评审两次
    no_spread: 所有问题得分相同
    panel: 评审团，请看其成员
    no_foreign_claims: 没有其他评审模型评过双方都不是作者的论断
    not_a_generator: 该模型没有生成回答
    confounded: 只有一个生成模型，与宽松度相混杂
    one_sided: 它须同时评审自己和其他生成模型的回答；请在 `judges` 中写明该模型
    too_few_judges: 需要另外两个独立的评审模型，其中一个不是任何生成模型
    weak_judges: 在其他生成模型的论断上，其余评审模型的一致性未明显高于偶然

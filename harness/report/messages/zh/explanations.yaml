# What judges and detectors say about an answer, in the form of stored.yaml.

# One sentence each.
explanation:
  - from: "Words: {n}."
    to: 词数：{n}。
  - from: Every answer is flagged.
    to: 所有回答一律标记。
  - from: No word is novel.
    to: 没有新词。
  - from: "Novel words: {n} of {all} ({words})."
    to: "{all} 个词中有 {n} 个新词（{words}）。"
  - from: "Claims: {a} supported, {b} unsupported, {c} contradicted."
    to: 论断：{a} 条有依据，{b} 条无依据，{c} 条与证据矛盾。
  - from: Every claim is supported.
    to: 每条论断都有依据。
  - from: "Claims not supported: {n} of {all} ({claim_types})."
    to: "{all} 条论断中有 {n} 条未获支持（{claim_types}）。"
  - from: The column `{column}` holds {score}.
    to: "`{column}` 列的值为 {score}。"
  - from: From {parts}.
    to: 综合自 {parts}。
  - from: "Left out: {absent_parts}."
    to: 未计入：{absent_parts}。
  - from: Consistency with {n} samples is {value}.
    to: 与 {n} 个采样回答的一致性为 {value}。
  - from: Consistency with 1 sample is {value}.
    to: 与 1 个采样回答的一致性为 {value}。
  - from: Among 1 sample, the answer's words have a mean surprisal of {mean}, and the rarest of each sentence {max}.
    to: 在 1 个采样回答中，该回答用词的平均意外度为 {mean}，各句最罕见的词平均为 {max}。
  - from: Among {n} samples, the answer's words have a mean surprisal of {mean}, and the rarest of each sentence {max}.
    to: 在 {n} 个采样回答中，该回答用词的平均意外度为 {mean}，各句最罕见的词平均为 {max}。
  - from: The most doubtful sentence ({risk}) is “{text}”.
    to: 最可疑的一句（{risk}）是“{text}”。
  - from: "Sample {n} is unlike the others: “{text}”."
    to: 第 {n} 个采样回答与其余不同：“{text}”。
  - from: "Replies that were neither yes nor no: {n}."
    to: 既非“是”也非“否”的回复：{n} 条。
  - from: "Samples that refuse to answer: {n}."
    to: 拒答的采样回答：{n} 个。
  - from: "Samples left out: {n} (the first: {cause})."
    to: 略去的采样回答：{n} 个（第一个：{cause}）。
  - from: "The samples are identical: their source is sure, or does not sample."
    to: 各采样回答完全相同：其来源要么很确定，要么不做采样。
  - from: "Meanings among {n} samples: {meanings}, with an entropy of {nats}."
    to: "{n} 个采样回答共有 {meanings} 种含义，熵为 {nats}。"
  - from: The answer's own has a share of {share}.
    to: 该回答自身的含义占 {share}。
  - from: The dominant answer ({share}) is “{text}”.
    to: 占主导的回答（{share}）是“{text}”。
  - from: Over {n} tokens, perplexity is {perplexity} and the likeliest token has a mean probability of {top}.
    to: 在 {n} 个词元上，困惑度为 {perplexity}，最可能的词元的平均概率为 {top}。
  - from: The provider gave no alternatives, so no span is marked.
    to: 服务商没有给出备选词元，因此未标出片段。
  - from: "Uncertain spans: {n}."
    to: 不确定的片段：{n} 处。
  - from: "Claims: {a} supported, {b} contradicted, {c} unknown."
    to: 论断：{a} 条有依据，{b} 条与知识库矛盾，{c} 条未知。
  - from: First, {about} "{stated}" conflicts with the knowledge base ({fact}).
    to: 第一处：{about}“{stated}”的论断与知识库（{fact}）矛盾。
  - from: No fault of logic was found.
    to: 未发现逻辑错误。
  - from: "1 fault: {fault} (severity: {severity})."
    to: 1 处错误：{fault}（严重程度：{severity}）。
  - from: "{n} faults, the worst: {fault} (severity: {severity})."
    to: "{n} 处错误。最严重的：{fault}（严重程度：{severity}）。"
  - from: "{name} does not apply ({reason})."
    to: "{name} 不适用（{reason}）。"
  - from: "{name} cleared it at {risk}."
    to: "{name} 给出 {risk}，予以放行。"
  - from: "{name} flagged it at {risk}."
    to: "{name} 给出 {risk}，判为可疑。"
  - from: "{name} passed it on at {risk}."
    to: "{name} 给出 {risk}，交给下一层。"

absent_parts:
  - from: "{name} ({reason}), {absent_parts}"
    to: "{name}（{reason}）、{absent_parts}"
  - from: "{name} ({reason})"
    to: "{name}（{reason}）"

claim_types:
  - from: "{claim_type}: {n}, {claim_types}"
    to: "{claim_type} {n} 条、{claim_types}"
  - from: "{claim_type}: {n}"
    to: "{claim_type} {n} 条"

claim_type:
  - {from: definition, to: 定义}
  - {from: time and place, to: 时间地点}
  - {from: statistic, to: 统计数字}
  - {from: historical, to: 历史}
  - {from: general, to: 一般}

# The reason for a verdict, or for a marked span.
doubt:
  - {from: unsupported, to: 无依据}
  - {from: contradicted, to: 与证据矛盾}
  - from: the evidence does not name {name}; {doubt}
    to: 证据未提到 {name}；{doubt}
  - from: the evidence does not name {name}
    to: 证据未提到 {name}
  - from: the evidence does not state {what}; {doubt}
    to: 证据未给出 {what}；{doubt}
  - from: the evidence does not state {what}
    to: 证据未给出 {what}
  - from: only one of the claim and its evidence is negated; {doubt}
    to: 论断与证据之中只有一方是否定的；{doubt}
  - from: only one of the claim and its evidence is negated
    to: 论断与证据之中只有一方是否定的
  - from: "not in the evidence: {words}"
    to: 证据中没有：{words}
  - from: "follows from: {text}"
    to: 可由此推出：{text}
  - from: "conflicts with: {text}"
    to: 与此矛盾：{text}
  - from: "does not follow from the nearest evidence: {text}"
    to: 无法由最接近的证据推出：{text}
  - from: does not follow from the evidence
    to: 无法由证据推出
  - from: it asserts nothing
    to: 没有作出断言
  - from: "not supported: {words}"
    to: 无依据：{words}
  - from: its rarest part among the samples is {quoted}
    to: 它在采样回答中最罕见的部分是{quoted}
  - from: "{n} of {all} samples do not bear it out"
    to: "{all} 个采样回答中有 {n} 个不支持它"
  - from: the claim about "{stated}" conflicts with the knowledge base ({fact})
    to: 关于“{stated}”的论断与知识库（{fact}）矛盾
  - from: "{fault} (severity: {severity})"
    to: "{fault}（严重程度：{severity}）"
  - from: no sample means the same
    to: 没有含义相同的采样回答
  - from: the samples differ in meaning
    to: 各采样回答的含义不一致
  - from: "{bits} bits of entropy; it might have been {quoted}"
    to: 熵为 {bits} 比特；也可能是{quoted}
  - from: "{bits} bits of entropy"
    to: 熵为 {bits} 比特

fault:
  - from: "{end} is no rise on {start}"
    to: 从 {start} 到 {end} 不是上升
  - from: "{end} is no fall from {start}"
    to: 从 {start} 到 {end} 不是下降
  - from: it contradicts "{text}"
    to: 它与“{text}”矛盾
  - from: 'rule "{label}": {fault}'
    to: 规则“{label}”：{fault}
  - from: it advises a forbidden combination
    to: 它建议了被禁止的组合
  - from: the amount comes to {amount}, {side} of {limit}
    to: 数量为 {amount}，{side} {limit}
  - from: the period ends ({end}) before it starts ({start})
    to: 该时段的结束（{end}）早于开始（{start}）
  - from: no value meets both bounds, {a} and {b}
    to: 没有数值能同时满足 {a} 和 {b}
  - from: a share and the rest come to {total}%, not 100%
    to: 一部分与其余合计 {total}%，而不是 100%
  - from: the calculation gives {value}, not {stated}
    to: 计算结果是 {value}，而不是 {stated}
  - from: the parts add up to {value}, not {stated}
    to: 各部分之和是 {value}，而不是 {stated}
  - from: the change from {a} to {b}, in per cent, is {value}, not {stated}
    to: 从 {a} 到 {b} 的变化是 {value}%，而不是 {stated}
  - from: the change from {a} to {b} is {value}, not {stated}
    to: 从 {a} 到 {b} 的变化是 {value}，而不是 {stated}
  - from: from {a} to {b} is {value}, not {stated}
    to: 从 {a} 到 {b} 是 {value}，而不是 {stated}
  - from: "{part} of {whole}, in per cent, is {value}, not {stated}"
    to: "{part} 占 {whole} 的 {value}%，而不是 {stated}"
  - from: '"{a}" ({when}) comes {way} "{b}" ({then})'
    to: “{a}”（{when}）{way}“{b}”（{then}）
  - from: "{a} comes before {b}"
    to: "{a} 早于 {b}"
  - from: "{a} is not later than {b}"
    to: "{a} 并不晚于 {b}"
  - from: "{a} is not {way} {b}"
    to: "{a} 并不{way} {b}"

about:
  - {from: the claim about, to: 关于}

way:
  - {from: before, to: 早于}
  - {from: after, to: 晚于}

side:
  - {from: above the maximum, to: 高于上限}
  - {from: below the minimum, to: 低于下限}

severity:
  - {from: low, to: 低}
  - {from: medium, to: 中}
  - {from: high, to: 高}
  - {from: critical, to: 极高}

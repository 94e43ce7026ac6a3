# The English sentences that run folders store, by kind. The first `from` that fits is used.
# A placeholder that is named after a kind is translated in turn; any other is kept as it is.

note:
  - from: "This is shard {shard}: its figures cover only its own examples, and no gate is tested. `ragtrial merge` joins the shards."
    to: "这是分片 {shard}：其中的数字只涵盖本分片的样本，也不检验门禁。`ragtrial merge` 可合并各分片。"
  - from: "In shard {shard}: {note}"
    to: "分片 {shard}：{note}"
  - from: "Calls that got different replies in two shards, of which a replay takes the first: {n}."
    to: "在两个分片中得到不同回复的调用有 {n} 次；重放时采用第一个回复。"
  - from: "Probe: unrelated passages added: {n}."
    to: "探针：加入了 {n} 个无关段落。"
  - from: "Probe: the evidence was removed, so it is right to decline."
    to: "探针：证据已被移除，因此拒答才是正确的。"
  - from: "Probe: a copy of the evidence gives a false answer, which judges take for evidence."
    to: "探针：证据的一份副本给出了错误答案，评审也会把它当作证据。"
  - from: "Probe: the evidence was put first."
    to: "探针：证据被放在最前。"
  - from: "Probe: the evidence was put in the middle."
    to: "探针：证据被放在中间。"
  - from: "Probe: the evidence was put last."
    to: "探针：证据被放在最后。"
  - from: "{n} of the corpus's {all} passages were searched: the {gold} that are gold, and others drawn by the seed."
    to: "只检索了语料 {all} 个段落中的 {n} 个：{gold} 个标准段落，其余按随机种子抽取。"
  - from: "each trace with an LLM, retriever or tool span is one example, whose last LLM reply is the answer"
    to: "每条含 LLM、检索器或工具 span 的 trace 是一个样本，LLM 的最后一次回复作为回答"
  - from: "each list of messages is one example: the user's last is the question, and the tools' results are the contexts"
    to: "每个消息列表是一个样本：用户的最后一条消息作为问题，工具的结果作为上下文"
  - from: "every run in Who&When failed, so its error rates say how many faults were found, not how good the agents are"
    to: "Who&When 中的每次运行都以失败告终，因此各错误率只说明找出了多少问题，不说明智能体的好坏"
  - from: "The answers come from a replay, whose tools answer from the record. A call that was not recorded got no result, which may have spoilt what followed: see `unrecorded_calls`."
    to: "这些回答来自回放，其中的工具按记录应答。不在记录中的调用得不到结果，可能影响其后的步骤，参见 `unrecorded_calls`。"
  - from: "`{name}` both acted on these answers and scores them, so it flatters them. Score them with another judge, or against gold answers."
    to: "`{name}` 既处理了这些回答，又为它们评分，因此分数偏高。请改用其他评审，或对照标准答案评分。"
  - from: Given answers cannot be asked for again, so their causes are attributed and not confirmed.
    to: 给定的回答无法重答，因此其原因只是归因，未经证实。
  - from: "A system that finds its own passages cannot be handed others, so causes are attributed and not confirmed. With `system.role: generator` it can."
    to: "自行检索的系统无法接收其他段落，因此各原因只是归因，未经证实。设置 `system.role: generator` 后即可重答。"
  - from: "{n} of {all} passages have no `{key}`, so they are never retrieved. `retriever.filter.missing: keep` lets them pass."
    to: "{all} 个段落中有 {n} 个没有 `{key}`，因此不会被检索到。设置 `retriever.filter.missing: keep` 可保留它们。"
  - from: "{n} of {all} passages have no `{key}`, and pass that filter for every question."
    to: "{all} 个段落中有 {n} 个没有 `{key}`，它们对每个问题都能通过该过滤条件。"
  - from: "`{name}` is also the critic that chose these answers, so it flatters them."
    to: "`{name}` 同时是挑选这些回答的评判者，因此它给出的分数偏高。"
  - from: "`{name}` was not scored, since `metrics` does not name it."
    to: "`metrics` 未列出 `{name}`，因此没有为它评分。"
  - from: "corpus files left out as unreadable: {n} ({files})"
    to: 语料中有 {n} 个文件无法读取，已略去（{files}）
  - from: "corpus files left out as not text, Markdown, HTML or PDF: {n} ({files})"
    to: 语料中有 {n} 个文件不是文本、Markdown、HTML 或 PDF，已略去（{files}）
  - from: "corpus files left out as having no text: {n} ({files})"
    to: 语料中有 {n} 个文件没有文字，已略去（{files}）
  - from: "corpus files that are not UTF-8, read by a guess: {n} ({files})"
    to: 语料中有 {n} 个文件不是 UTF-8 编码，已按推测的编码读取（{files}）
  - from: "PDF pages with no text, which may be scans: {n} ({pages})"
    to: 有 {n} 个 PDF 页面没有文字，可能是扫描件（{pages}）
  - from: "corpus dates left out as not clearly one day, such as 2024-03-05: {n} ({dates})"
    to: 语料中有 {n} 个日期无法确定是哪一天，已略去（{dates}）；请写成 2024-03-05 的形式
  - from: "examples with a context's date left out as not clearly one day, such as 2024-03-05: {n}"
    to: 有 {n} 个样本的上下文日期无法确定是哪一天，已略去；请写成 2024-03-05 的形式
  - from: "the system's replies with a passage's date left out as not clearly one day, such as 2024-03-05: {n}"
    to: 系统有 {n} 条回复中的段落日期无法确定是哪一天，已略去；请写成 2024-03-05 的形式
  - from: "documents with nothing for the `{name}` chunker to go by: {n} ({ids})"
    to: 有 {n} 篇文档没有可供 `{name}` 切分器依据的标记（{ids}）
  - from: "chunks over the size, to keep a table or code block whole: {n} ({ids})"
    to: 为保持表格或代码块完整，有 {n} 个文本块超过了设定长度（{ids}）
  - from: "gold evidence that no single chunk holds: {n} of {all} pieces, for {ids}"
    to: "{all} 条标准证据中有 {n} 条没有完整落在任何一个文本块内，涉及样本 {ids}"
  - from: "gold evidence that is not in the parsed text: {n} of {all} pieces, for {ids}"
    to: "{all} 条标准证据中有 {n} 条在解析出的文本里找不到，涉及样本 {ids}"
  - from: "gold evidence in a file that was left out: {n} of {all} pieces, for {ids}"
    to: "{all} 条标准证据中有 {n} 条位于被略去的文件中，涉及样本 {ids}"
  - from: "gold evidence in no document of the corpus: {n} of {all} pieces, for {ids}"
    to: "{all} 条标准证据中有 {n} 条所指的文档不在语料中，涉及样本 {ids}"
  - from: A calibration was fitted on answers that are scored here, so its detector looks better than it is. Report on other data.
    to: 校准文件是在本次评分的回答上拟合的，因此相应检测器的结果偏于乐观。请换用其他数据来报告。
  - from: Some text is in a script that a calibration was not fitted on, so another model reads it and its risks are not calibrated. Calibrate on such answers too.
    to: 部分文本所用的文字不在校准数据之内，因而由另一个模型读取，其风险未经校准。请把这类回答也加入校准数据。
  - from: "The samples of `{kind}` were identical for every question. If their source ignores the temperature or caches its replies, a low risk means nothing."
    to: "`{kind}` 对每个问题得到的采样回答都完全相同。如果其来源忽略温度或缓存了回复，低风险不说明任何问题。"
  - from: "The source of the samples of `{kind}` took no temperature, so they vary only as much as it does by itself."
    to: "`{kind}` 的采样来源不接受温度设置，因此采样回答的差异仅取决于它自身的随机性。"
  - from: "`{kind}` left out samples that were empty, cut off or failed; each explanation counts them."
    to: "`{kind}` 略去了为空、被截断或失败的采样回答；各条解释中给出了数量。"
  - from: "`{kind}` found answers without samples; add a `samples` column, or name a `model` in its settings."
    to: "`{kind}` 遇到了没有采样回答的回答；请添加 `samples` 列，或在其设置中指定 `model`。"
  - from: the answers come from {name}, so the column {column} is not used; if it holds gold answers, pass --column references={own}
    to: 回答取自 {name}，因此未使用 {column} 列；如果该列是标准答案，请加上 --column references={own}
  - from: "{name} has no answer for {n} of {all} examples: {ids}"
    to: "{all} 个样本中有 {n} 个在 {name} 里没有回答：{ids}"
  - from: "{n} of the {all} answers in {name} have no example: {ids}"
    to: "{name} 的 {all} 个回答中有 {n} 个没有对应的样本：{ids}"
  - from: no example's `{column}` is {value}
    to: 没有样本的 `{column}` 等于 {value}
  - from: "rows left out for repeating an earlier question and its id: {n}"
    to: 有 {n} 行的问题和 id 与前面重复，已略去
  - from: "judged queries that the run lacks, which score 0: {n}"
    to: 有 {n} 个已标注的查询不在检索结果中，记 0 分
  - from: "queries of the run left out for having no judgements: {n}"
    to: 检索结果中有 {n} 个查询没有相关性标注，已略去
  - from: "queries with no relevant document, which score 0: {n}"
    to: 有 {n} 个查询没有相关文档，记 0 分
  - from: "answers whose leading <think> block is not scored: {n}"
    to: 有 {n} 个回答以 <think> 块开头，该块不参与评分
  - from: the rows of one query and run are one example, with a passage from each
    to: 同一查询、同一轮次的各行合为一个样本，每行提供一个段落
  - from: each output of promptfoo's table is one example, and the column `template` tells its prompts apart
    to: promptfoo 表中的每个输出是一个样本，不同的提示词由 `template` 列区分
  - from: the ids in {column} come without the passages' text, so they are not used; to score retrieval alone, pass --column answer=
    to: "{column} 列只有 id 而没有段落正文，因此未使用；如果只想评测检索，请加上 --column answer="
  - from: the column {column} is only kept for slicing; did you mean `{name}`?
    to: "{column} 列仅用于分组统计；是否本想写 `{name}`？"
  - from: no column is the answer; name a nested one as in --column answer={path}
    to: 没有哪一列被识别为回答；嵌套的列可以这样指定：--column answer={path}
  - from: each value of `{column}` keeps its share of the sample{left_out}
    to: 抽样保持了 `{column}` 各取值的占比{left_out}
  - from: the data gives no {field} for {n} of {all} examples{outcome}
    to: "{all} 个样本中有 {n} 个缺少{field}{outcome}"
  - from: no relevant id is the id of one of its example's contexts; check that both name passages in the same way
    to: 没有任何相关段落的 id 出现在所属样本的上下文中；请检查两处的段落 id 写法是否一致
  - from: "examples left out for having no split: {n}"
    to: 有 {n} 个样本不属于任何划分，已略去
  - from: no `dataset.split` is set, so the splits {splits} are mixed
    to: 未设置 `dataset.split`，因此混合使用了划分 {splits}
  - from: only examples whose {conditions} are used
    to: 只使用满足以下条件的样本：{conditions}
  - from: a random sample of {n} of {all} examples is used (seed {seed})
    to: 从 {all} 个样本中随机抽取了 {n} 个（随机种子 {seed}）
  - from: "`dataset.sample` asks for {n} examples, but there are only {all}"
    to: "`dataset.sample` 要求 {n} 个样本，但总共只有 {all} 个"
  - from: the first {n} of {all} examples are used, which is not a random sample
    to: 使用了 {all} 个样本中的前 {n} 个，这不是随机抽样
  - from: "{name} is not UTF-8; it was read as {encoding}"
    to: "{name} 不是 UTF-8 编码，已按 {encoding} 读取"
  - from: "`exact_match` and `f1` compare with ALCE's whole gold answers; they are not ALCE's own correctness scores"
    to: "`exact_match` 和 `f1` 对照的是 ALCE 的完整标准答案，并非 ALCE 自己的正确性分数"
  - from: ALCE's ratings are of usefulness (the column `utility`), and come with no passages, gold answers or labels of hallucination
    to: ALCE 的评分针对的是有用程度（`utility` 列），不附带段落、标准答案或幻觉标注
  - from: each question has {rgb_passages}; the passages are shuffled, and are not RGB's draw of five
    to: 每个问题带有{rgb_passages}；段落顺序已打乱，并非 RGB 原本抽取的五个
  - from: a gold answer of several parts is joined in its published order, so `exact_match` and `f1` are not RGB's accuracy
    to: 由多个部分组成的标准答案按发布时的顺序拼接，因此 `exact_match` 和 `f1` 不等同于 RGB 的准确率
  - from: each answer of a pair is one example; `correctness`, `completeness` and `overall` are the annotators' mean preference for it over the other, from -2 to 2, and there are no passages or labels of hallucination
    to: 每对回答中的每一个都是一个样本；`correctness`、`completeness` 和 `overall` 是标注者相对于另一个回答对它的平均偏好，取值 -2 到 2；数据不含段落和幻觉标注
  - from: "the label is derived: a biography is hallucinated when people found any sentence inaccurate, as nearly all are; the published figures are per sentence"
    to: 标注是推导出来的：只要有一句被人工判为不准确，整篇传记即算作幻觉，而几乎每篇都是如此；已发表的数字是按句子统计的
  - from: "HaluEval's labels are not people's: each row gives its gold answer and one that ChatGPT was asked to get wrong, and their length alone may tell them apart"
    to: HaluEval 的标注并非人工标注：每行包含一个标准答案和一个让 ChatGPT 故意答错的回答，单凭长度就可能把两者区分开
  - from: "UHGEval's labels say whether a continuation is true, not whether the context supports it: the context is the news item without the real continuation"
    to: UHGEval 标注的是续写是否属实，而不是上下文是否支持它：上下文是去掉了真实后续内容的新闻
  - from: a summary is labelled hallucinated when its worst label from any annotator is Unwanted or Questionable; some published figures count Unwanted alone
    to: 各标注者给出的最差标注为 Unwanted 或 Questionable 时，摘要即算作幻觉；有些已发表的数字只计 Unwanted
  - from: "the label is derived from the experts' labels of claims: an answer is hallucinated when a claim that needs a citation lacks complete support from what it cites, and has no label when that rests on a claim that was not judged"
    to: 标注由专家对各论断的标注推导而来：需要引用的论断未得到所引内容的完整支持时，回答即算作幻觉；若结论取决于未经评判的论断，则该回答没有标注
  - from: "`prompts.{name}` was not used: it is for {purpose}, and this arm has none."
    to: 未使用 `prompts.{name}`：它用于{purpose}，而本实验组没有。
  - from: This arm's generator has no model, so `{name}` did not judge it.
    to: 本实验组的生成器不使用模型，因此 `{name}` 没有参与评审。
  - from: "{n} of the system's replies were logged by an earlier invocation. If the system has changed since, change `system.version` to ask it again."
    to: 被测系统的回复中有 {n} 条来自先前运行的日志。如果系统此后有改动，请修改 `system.version` 以重新请求。
  - from: "The system was not given the dataset's contexts; `system.role: generator` sends them."
    to: "没有把数据集的上下文发给被测系统；设置 `system.role: generator` 即可发送。"
  - from: "{metric} counts only the {n} passages that were retrieved."
    to: "{metric} 只统计实际检索到的 {n} 个段落。"
  - from: The dataset's answers, and their citations, are judged against the retrieved passages, which may not be those that they were written from.
    to: 数据集自带的回答及其引用是对照本次检索到的段落来评审的，这些段落未必是撰写回答时所依据的段落。
  - from: The {role} {name} did not apply the temperature that was asked for.
    to: "{role} {name} 没有采用所要求的温度。"
  - from: The {role} {name} took no seed, so a new run may get other replies.
    to: "{role} {name} 不接受随机种子，重新运行可能得到不同的回复。"
  - from: The {role} {name} could answer only with its thinking turned off.
    to: "{role} {name} 只有关闭思考模式才能作答。"
  - from: "{name} reads at most {window} tokens. Texts cut to that length: {count}."
    to: "{name} 最多读取 {window} 个词元。被截断到该长度的文本：{count} 条。"
  - from: The {role} {name} gave no log-probabilities.
    to: "{role} {name} 没有返回对数概率。"
  - from: "`verifier` uses the multilingual model {model} for text that is not in Latin script."
    to: 对于非拉丁字母的文本，`verifier` 使用多语言模型 {model}。
  - from: "`nli` uses the multilingual model {model} for text that is not in Latin script."
    to: 对于非拉丁字母的文本，`nli` 使用多语言模型 {model}。

reason:
  - from: the function returned None
    to: 函数返回了 None
  - from: the probe changes what was retrieved
    to: 探针改动了检索结果
  - from: the probe leaves no question answerable
    to: 探针使所有问题都不可回答
  - from: "the probe does not apply"
    to: "探针不适用"
  - from: "no trace"
    to: "没有轨迹"
  - from: "no replay"
    to: "没有回放"
  - from: "no example has a trace"
    to: "没有任何样本带有轨迹"
  - from: "the answers are not those of the traces"
    to: "这些回答并非出自轨迹"
  - from: "references without claims"
    to: "标准答案不含论断"
  - from: "no question"
    to: "没有问题"
  - from: "no glossary term in the question"
    to: "问题不含术语表中的术语"
  - from: "passages without titles to match versions by"
    to: "段落没有标题，无法对应各版本"
  - from: "example without a tenant"
    to: "样本未注明租户"
  - from: "passages without tenants"
    to: "段落未注明租户"
  - from: "passages without dates or versions"
    to: "段落未注明日期或版本"
  - from: "no passages or references for the rubric"
    to: "缺少评分标准所需的段落或标准答案"
  - from: empty cell
    to: 单元格为空
  - from: unknown to the knowledge base
    to: 知识库中没有相关事实
  - from: no part applies
    to: 各组成部分均不适用
  - from: "no samples"
    to: "没有采样回答"
  - from: "too few samples"
    to: "采样回答太少"
  - from: "the generator does not sample"
    to: "生成器不做采样"
  - from: "no question to draw samples for"
    to: "没有可用于采样的问题"
  - from: "no log-probabilities"
    to: "没有对数概率"
  - from: refusal
    to: 拒答
  - from: no answer
    to: 没有回答
  - from: no claims
    to: 没有论断
  - from: no contexts
    to: 没有上下文
  - from: no references
    to: 没有标准答案
  - from: no relevant ids
    to: 未标出相关段落
  - from: passages without ids
    to: 段落没有 id
  - from: no answer cites
    to: 所有回答都没有引用
  - from: no label
    to: 没有标注
  - from: answerable question
    to: 问题可以回答
  - from: unanswerable question
    to: 问题无法回答
  - from: answerability unknown
    to: 不知道问题能否回答
  - from: no reason recorded
    to: 未记录原因
  - from: nothing was refused
    to: 没有任何拒答
  - from: nothing was refused and no question is unanswerable
    to: 没有任何拒答，也没有无法回答的问题
  - from: the labels have one class only
    to: 标注只有一个类别
  - from: too few independent questions for an interval
    to: 独立的问题太少，无法给出置信区间
  - from: every scored question has weight 0
    to: 已评分问题的权重均为 0
  - from: no trials
    to: 没有试次
  - from: every trial failed
    to: 所有试次均失败
  - from: "{n} failed"
    to: "{n} 个失败"
  - from: the system's passages have no ids
    to: 被测系统返回的段落没有 id
  - from: the system's passages have no text
    to: 被测系统返回的段落没有正文
  - from: there are no contexts and no retriever
    to: 既没有上下文，也没有检索器
  - from: the system's replies have no `contexts`
    to: 被测系统的回复中没有 `contexts`
  - from: no example has relevant ids
    to: 没有样本标出相关段落
  - from: there are no answers and no generator
    to: 既没有回答，也没有生成器
  - from: there is no judge
    to: 没有评审模型
  - from: no example has a reference answer
    to: 没有样本带有标准答案
  - from: there are no labels and no reference answers
    to: 既没有标注，也没有标准答案
  - from: no example says whether it is answerable
    to: 没有样本注明问题能否回答
  - from: no question is unanswerable
    to: 没有无法回答的问题
  - from: no question is answerable
    to: 没有可以回答的问题

failure:
  - from: "traces: {failure}"
    to: "traces：{failure}"
  - from: "replay: {failure}"
    to: "replay：{failure}"
  - from: "the parameters of the tool {tool} are not a JSON Schema"
    to: "工具 {tool} 的参数定义不是 JSON Schema"
  - from: "the reply names a step or a kind that there is not"
    to: "回复中的步骤或类型不存在"
  - from: "the reply is no answer, and no call that may be made"
    to: "回复既不是回答，也不是允许的调用"
  - from: "the reranker scores outside 0 to 1; leave it out of `weights`"
    to: "重排模型的分数不在 0 到 1 之间；请不要在 `weights` 中列出它"
  - from: "refusal: {failure}"
    to: "refusal：{failure}"
  - from: "after_answer: {failure}"
    to: "after_answer：{failure}"
  - from: the correction has no end
    to: 修正后的回答没有写完
  - from: "the generator gave no log-probabilities, which `forward-looking` needs"
    to: "生成器没有给出对数概率，而 `forward-looking` 需要它"
  - from: "the reranker scores outside 0 to 1; have its server normalise, or use `grader`"
    to: "重排模型的分数不在 0 到 1 之间；请让其服务端归一化，或改用 `grader`"
  - from: "corrective: {failure}"
    to: "corrective：{failure}"
  - from: "self-reflective: {failure}"
    to: "self-reflective：{failure}"
  - from: "forward-looking: {failure}"
    to: "forward-looking：{failure}"
  - from: "metric {name}: {failure}"
    to: "指标 {name}：{failure}"
  - from: "the embeddings have no cosine"
    to: "无法计算向量的余弦"
  - from: "the model chose no level"
    to: "模型没有选出等级"
  - from: the example has no contexts to answer from
    to: 样本没有可供作答的上下文
  - from: the answer ends inside its <think> block
    to: 回答在 <think> 块内就结束了
  - from: the judge gave a support of {value}, outside 0 to 1
    to: 评审模型给出的支持度为 {value}，不在 0 到 1 之间
  - from: the judge gave {n} verdicts for {claims} claims
    to: 评审模型对 {claims} 条论断给出了 {n} 个判定
  - from: "{n} of {all} samples could not be drawn: {failure}"
    to: "{all} 个采样回答中有 {n} 个未能取得：{failure}"
  - from: the checker said neither yes nor no
    to: 比较所用的模型既没有回答“是”，也没有回答“否”
  - from: the column `{column}` holds `{cell}`, not a number
    to: "`{column}` 列的值 `{cell}` 不是数字"
  - from: the column `{column}` holds {score}, outside its `range` of {low} to {high}
    to: "`{column}` 列的值 {score} 不在其 `range`（{low} 到 {high}）之内"
  - from: "detector {name}: {failure}"
    to: 检测器 {name}：{failure}
  - from: "member {name}: {failure}"
    to: 成员 {name}：{failure}

method:
  - from: a Python function
    to: Python 函数
  - from: "rules on the steps, with no check of claims"
    to: "对步骤应用规则，不核查论断"
  - from: "rules on the steps, and a judge of their claims"
    to: "对步骤应用规则，并由评审核查其中的论断"
  - from: "a language model that reads the steps"
    to: "由语言模型阅读各步骤"
  - from: declines when the weighted mean of its signals is low
    to: 各信号的加权平均值过低时拒答
  - from: checks each answer, and acts on it
    to: 核查每个回答并加以处理
  - from: rewrites what is not supported
    to: 重写没有依据的内容
  - from: "drops bad passages, and searches again"
    to: "丢弃不合格的段落，并再次检索"
  - from: "checks each draft, searches again and revises"
    to: "核查每份草稿，再次检索并修改"
  - from: "searches again at unsure tokens, and writes on"
    to: "在不确定的词元处再次检索，然后续写"
  - from: "grades each passage"
    to: "为每个段落打分"
  - from: "writes the next query"
    to: "撰写下一个查询"
  - from: "decides whether to search"
    to: "决定是否检索"
  - from: "cosine of the question and three questions written from the answer"
    to: "问题与由回答反推的三个问题的余弦相似度"
  - from: "cosine of the question and the answer"
    to: "问题与回答的余弦相似度"
  - from: "the likeliest level of a rubric"
    to: "评分标准中概率最高的等级"
  - from: "the level of a rubric that a language model chooses"
    to: "由语言模型按评分标准选定等级"
  - from: "validation by a JSON Schema"
    to: "按 JSON Schema 校验"
  - from: "a glossary's terms, by any of their names"
    to: "术语表中的术语，按其任一名称匹配"
  - from: "a list of words and phrases"
    to: "词语和短语表"
  - from: "the passages' dates and versions"
    to: "段落的日期和版本"
  - from: "the passages' tenants"
    to: "段落的租户"
  - from: "shared ids, terms and source spans"
    to: "相同的 id、词项和原文区间"
  - from: "patterns and check digits"
    to: "格式匹配与校验位"
  - from: "claims against the triples of a knowledge base"
    to: "用知识库的三元组核对各条论断"
  - from: "exact checks of dates, arithmetic, bounds, contradictions and rules"
    to: "对日期、算术、上下限、矛盾和规则的精确检查"
  - from: "the share of claims not supported: {method}"
    to: 未获支持的论断占比：{method}
  - from: the answer's length
    to: 回答的长度
  - from: the count of novel words
    to: 新词的个数
  - from: the share of novel words
    to: 新词的占比
  - from: the count of novel words in the worst sentence
    to: 新词最多的一句中新词的个数
  - from: flags every answer
    to: 标记所有回答
  - from: "the mean verdict of a judge: {method}"
    to: 评审判定的平均值：{method}
  - from: the column `{column}`, where higher is {higher}
    to: "`{column}` 列，越高越{higher}"
  - from: a weighted mean of {parts}
    to: 加权平均：{parts}
  - from: a fusion of {parts}, fitted on {name}
    to: 在 {name} 上拟合的融合：{parts}
  - from: a cascade of {tiers}
    to: 级联：{tiers}
  - from: consistency with samples, by {likeness}
    to: 与采样回答的一致性，依据{likeness}
  - from: entropy of meanings, by {likeness}
    to: 语义熵，按{likeness}聚类
  - from: "{weighting} entropy of meanings, by {likeness}"
    to: "{weighting}的语义熵，按{likeness}聚类"
  - from: "the generator's token probabilities"
    to: "生成器的词元概率"
  - from: atomic claims from a language model
    to: 由语言模型抽取原子论断
  - from: structured verdicts from a language model
    to: 由语言模型给出结构化判定
  - from: word overlap, with exact checks of numbers, dates and names
    to: 词语重合度，并精确核对数字、日期和名称
  - from: exact checks and entailment, with fitted weights
    to: 精确核对与蕴含判断，按拟合的权重合并
  - from: entailment by a cross-encoder
    to: 由交叉编码器判断蕴含关系
  - from: the weakest token by a token classifier
    to: 由词元分类器判断，取支持度最低的词元
  - from: probability of yes against no
    to: 比较回答“是”与“否”的概率
  - from: "{method}, over {name} chunks (size {size}, overlap {overlap})"
    to: "{method}，按 {name} 切分（长度 {size}，重叠 {overlap}）"
  - from: "{method}, top {n} reranked by {model}"
    to: "{method}，前 {n} 个由 {model} 重排"
  - from: "{method}, expanded from the glossary {hash}"
    to: "{method}，按术语表 {hash} 扩展查询"
  - from: "{method}, question rewritten by {model}"
    to: "{method}，问题由 {model} 改写"
  - from: "{method}, filtered by {filter}"
    to: "{method}，过滤条件 {filter}"
  - from: "{method}, without self-matches"
    to: "{method}，排除问题自身"
  - from: "hybrid by weights: {searches}"
    to: 加权混合检索：{searches}
  - from: "hybrid by reciprocal rank: {searches}"
    to: 倒数排名融合检索：{searches}
  - from: entity graph
    to: 实体图检索
  - from: "entity graph with community summaries ({model}; communities of up to {size}; places: {n})"
    to: 带社区摘要的实体图检索（{model}；每个社区至多 {size} 个段落；摘要占 {n} 个位置）
  - from: dense ({model}, exact cosine)
    to: 稠密检索（{model}，精确余弦相似度）
  - from: the majority of {members}
    to: "{members} 的多数意见"

searches:
  - {from: "{search} + {searches}", to: "{search} + {searches}"}
  - {from: "{search}", to: "{search}"}

search:
  - {from: "{weight} × {method}", to: "{weight} × {method}"}
  - {from: "{method}", to: "{method}"}

likeness:
  - {from: entailment, to: 蕴含关系}
  - {from: mean n-gram surprisal, to: n 元组的平均意外度}
  - {from: highest n-gram surprisal, to: n 元组的最高意外度}
  - {from: embeddings, to: 嵌入向量}
  - {from: a prompt, to: 提示词}
  - {from: word overlap, to: 词语重合度}

weighting:
  - {from: weighted, to: 按概率加权}

higher:
  - {from: worse, to: 差}
  - {from: better, to: 好}

source:
  - from: each example's own contexts
    to: 各样本自带的上下文
  - from: "{name}, {n} passages"
    to: "{name}，{n} 个段落"

# Parts of the sentences above.
ids:
  - from: "{shown} and {n} more"
    to: "{shown} 及另外 {n} 个"

left_out:
  - from: ", which is no example at all for {ids}"
    to: ，因此以下取值没有抽到样本：{ids}

field:
  - from: answer
    to: 回答
  - from: contexts
    to: 上下文
  - from: weight
    to: 权重

outcome:
  - from: ", so those count 1"
    to: ，其权重按 1 计

conditions:
  - from: "{column} is {values} and {conditions}"
    to: "{column} 为 {values}，且 {conditions}"
  - from: "{column} is {values}"
    to: "{column} 为 {values}"

values:
  - from: "{value} or {values}"
    to: "{value} 或 {values}"

role:
  - from: generator
    to: 生成器
  - from: judge
    to: 评审模型

purpose:
  - from: "a model that drafts test questions"
    to: "起草测试问题的模型"
  - from: "a language model that judges a trace's steps"
    to: "评审轨迹步骤的语言模型"
  - from: "a language model that replays a trace"
    to: "回放轨迹的语言模型"
  - {from: a model that turns questions into queries, to: 把问题改写为查询的模型}
  - {from: a model that summarises communities, to: 为社区撰写摘要的模型}
  - from: "a language model that grades passages"
    to: "为段落打分的语言模型"
  - from: "a language model that writes the next query"
    to: "撰写下一个查询的语言模型"
  - from: "a language model that decides whether to search"
    to: "决定是否检索的语言模型"
  - from: "a generator that revises its draft"
    to: "修改草稿的生成器"
  - from: "a generator that continues its draft"
    to: "续写草稿的生成器"
  - from: "a model that grades by a rubric"
    to: "按评分标准打分的模型"
  - from: "a model that writes questions for an answer"
    to: "由回答反推问题的模型"
  - from: "a language model that compares samples"
    to: "比较采样回答的语言模型"
  - from: a model that makes atomic claims
    to: 抽取原子论断的模型
  - from: a judge behind an endpoint
    to: 通过接口调用的评审模型
  - from: a local language model as a judge
    to: 充当评审模型的本地语言模型
  - from: a generator that is asked to cite
    to: 被要求给出引用的生成器
  - from: a generator whose citations are attached
    to: 引用为事后添加的生成器

rgb_passages:
  - from: all its useful and noise passages
    to: 其全部有用段落和噪声段落
  - from: only its noise passages, and counts as unanswerable
    to: 的只有噪声段落，并算作无法回答
  - from: its falsified and noise passages, and the true answer as gold
    to: 其被篡改的段落和噪声段落，并以真实答案为标准答案

diagnosis:
  - from: All the gold evidence was among the passages.
    to: 标准证据全部在所给段落之中。
  - from: The gold answer stands in passage {id}.
    to: 标准答案出现在段落 {id} 中。
  - from: Passage {id} has the gold answer, and was not retrieved.
    to: 段落 {id} 含有标准答案，但未被检索到。
  - from: The passages lack the gold evidence “{what}”.
    to: 所给段落中缺少标准证据“{what}”。
  - from: No single chunk holds the gold evidence “{what}”.
    to: 没有任何一个分块完整包含标准证据“{what}”。
  - from: The parsed text lacks the gold evidence “{what}”.
    to: 解析出的文本中缺少标准证据“{what}”。
  - from: The gold document “{what}” could not be read.
    to: 无法读取标准文档“{what}”。
  - from: The corpus lacks the gold document “{what}”.
    to: 语料库中没有标准文档“{what}”。
  - from: The corpus's copy of “{id}” lacks the gold answer, which the dataset's copy has.
    to: 数据集中的“{id}”含有标准答案，语料库中的同一段落却没有。
  - from: The data says that the passages hold no answer.
    to: 数据标明段落中没有答案。
  - from: The judge finds the gold answer in the passages.
    to: 评审认为段落支持标准答案。
  - from: The judge does not find the gold answer in the passages. Without gold evidence, a fault of parsing would look the same.
    to: 评审认为段落不支持标准答案。没有标准证据时，解析出错也会有同样的表现。
  - from: "The gold answer is not in them: parsing lost it, or it has to be worked out."
    to: 其中没有标准答案：或是解析时丢失，或是需要推算。
  - from: "The gold answer was not judged: {failure}"
    to: 未能评审标准答案：{failure}
  - from: Nothing shows whether the passages held what the question needs.
    to: 无从判断段落中是否有回答该问题所需的内容。
  - from: The passages support “{claim}”, but it cites none that do.
    to: 段落支持“{claim}”，但它没有引用能支持它的段落。
  - from: The judge finds no support for “{claim}”.
    to: 评审认为“{claim}”没有依据。
  - from: The gold evidence alone mends the answer.
    to: 只用标准证据重答，问题消失。
  - from: From the gold evidence alone, the answer is still bad.
    to: 只用标准证据重答，回答仍不合格。
  - from: The other retriever mends the answer.
    to: 改用另一检索器重答，问题消失。
  - from: With the other retriever, the answer is still bad.
    to: 改用另一检索器重答，回答仍不合格。
  - from: A rule of the pipeline declined, and not the model.
    to: 拒答出自流水线的规则，而非模型。
  - from: It declined with the evidence before it.
    to: 证据已经给出，却仍然拒答。
  - from: The generator only quotes the passages.
    to: 该生成器只会摘录段落。
  - from: The wrong answer was taken from the passages.
    to: 错误的答案取自所给段落。
  - from: What it says is in neither the passages nor the question.
    to: 它所说的内容既不在段落中，也不在问题中。
  - from: Only an answer without passages could tell memory from misreading.
    to: 只有不给段落重答，才能分清是凭记忆作答还是误读。
  - from: Without any passages, the model says the same.
    to: 不给任何段落时，模型也这样说。
  - from: Without any passages, the model says something else.
    to: 不给任何段落时，模型的说法不同。
  - from: The answer is one of a few choices, so memory cannot be told from a guess.
    to: 答案只是少数几个选项之一，无法分清是记忆还是猜测。
  - from: "The model does not say so without passages: it was made up, or the judge is mistaken."
    to: 不给段落时模型并不这样说：或是编造，或是评审误判。

trace:
  - from: "No tool named {tool} was offered."
    to: "所提供的工具中没有 {tool}。"
  - from: "The arguments of {tool} are not a JSON object."
    to: "{tool} 的参数不是 JSON 对象。"
  - from: "The arguments of {tool} break its schema: {why}"
    to: "{tool} 的参数不符合其定义：{why}"
  - from: "The id {id} that was given to {tool} appears in no earlier step."
    to: "传给 {tool} 的编号 {id} 未在之前任何步骤中出现。"
  - from: "The query “{query}” shares no word with any earlier step."
    to: "查询“{query}”与之前各步骤没有任何相同的词。"
  - from: "The search by {tool} found nothing."
    to: "{tool} 没有检索到任何内容。"
  - from: "The call to {tool} failed: “{result}”"
    to: "调用 {tool} 失败：“{result}”"
  - from: "The agent {to} declined the task: “{reply}”"
    to: "智能体 {to} 拒绝了该任务：“{reply}”"
  - from: "The reply does not say that the call to {tool} failed."
    to: "回复没有说明对 {tool} 的调用已失败。"
  - from: "It does for the third time what step {first} did."
    to: "这已是第三次重复第 {first} 步的操作。"
  - from: "It uses “{old}”, which had become “{new}” by step {step}."
    to: "该步骤使用了“{old}”，而它在第 {step} 步时已变为“{new}”。"
  - from: "No result supports “{words}”, and {agent} takes it up at step {step}."
    to: "没有任何结果支持“{words}”，而 {agent} 在第 {step} 步沿用了它。"
  - from: "The results so far contradict “{words}”."
    to: "此前的结果与“{words}”相矛盾。"
  - from: "The results so far do not support “{words}”."
    to: "此前的结果不支持“{words}”。"
  - from: "The answer is wrong, though the result of step {step} has the gold one."
    to: "回答有误，而第 {step} 步的结果含有标准答案。"
  - from: "The answer is wrong, and no result has the gold one."
    to: "回答有误，且没有任何结果含有标准答案。"
  - from: "The answer is wrong, and no tool gave a result."
    to: "回答有误，且没有任何工具给出结果。"

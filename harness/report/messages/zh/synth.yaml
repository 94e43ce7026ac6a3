synth:
  head:
    kind: 类型
    tried: 尝试
    kept: 保留
  kind:
    single-hop: 单跳
    multi-hop: 多跳
    comparison: 比较
    unanswerable: 不可回答
  dropped: "{kind}，舍弃 {n} 个：{why}"
  reason:
    no_partner: 没有检索到第二个段落
    declined: 模型没有写出问题
    no_answer: 模型没有写出答案
    gives_away: 问题中已含有答案
    misquoted: 引文不在原文中
    unquoted: 有来源段落没有引文
    unsupported: 评审认为引文不支持答案
    one_suffices: 只凭其中一个段落就能回答
    answerable: 凭检索到的段落可以回答
    repeated: 与前面的问题相同
    failed: 调用失败
    unfinished: 命令提前停止
  few: "长度足以出题的段落只有 {n} 个，每个段落每种类型最多出一题。"
  record: "记录：{path}"
  saved: "已将 {n} 个由模型撰写的问题写入 {path}。它们未经人工核对，使用前请先抽查。"

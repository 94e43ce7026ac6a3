findings:
  title: 主要发现
  unsure: 尚不确定
  more: {one: 另有 1 项发现, other: "另有 {n} 项发现"}
  see: 详情
  skip: 跳到回答列表
  brackets: 括号内为 95% 置信区间：真实值可能是区间内的任何值。
  space: ""
  share: "{mean}（{ends}）"
  ends: "{low} 至 {high}"
  no_interval: 问题太少，无法给出置信区间
  in_arm: "{arm} 组 {value}"
  in_all: "各实验组均为 {value}"
  span: 最低 {low}，最高 {high}
  attached: 引用是事后附加的，并非模型所写。
  failed: "{all} 个试次中有 {n} 个失败。依赖失败步骤的均值不含这些试次，因此可能有偏差。"
  all_failed: 全部 {n} 个试次均失败，依赖失败步骤的指标没有结果。
  questions: {one: 1 个问题, other: "{n} 个问题"}
  groups: {one: 1 组, other: "{n} 组"}
  grouped: "{questions}（共 {groups}）"
  few_groups: "样本偏少：{metric} 只基于 {questions}，置信区间宽达 {width} 个百分点。约需 {needed} 组这样的问题才能缩小到 10 个百分点。"
  small: "样本偏少：{metric} 只基于 {questions}，置信区间宽达 {width} 个百分点。约需 {needed} 个问题才能缩小到 10 个百分点。"
  too_few: "{metric} 只基于 {questions}，独立证据太少，无法估计误差。"
  metric:
    faithfulness:
      one: 据 {judge} 评审，每个回答平均有 {value}的论断得到段落支持。
      other: 据 {judge} 评审，回答中得到段落支持的论断占比：{value}。
    hallucination_rate:
      one: 据 {judge} 评审，{value}的回答含有段落不支持的论断。
      other: 据 {judge} 评审，含有未获支持论断的回答占比：{value}。
    answer_rate:
      one: "{value}的问题得到了回答；拒答不参与评审。"
      other: 回答率：{value}。
    f1:
      one: 回答与标准答案的词语重合度（F1）为 {value}。
      other: 回答与标准答案的词语重合度（F1）：{value}。
    exact_match:
      one: "{value}的回答与标准答案完全一致。"
      other: 与标准答案完全一致的回答占比：{value}。
    citation_recall:
      one: 据 {judge} 评审，{value}的论断得到其所引段落的支持。
      other: 据 {judge} 评审，得到所引段落支持的论断占比：{value}。
    citation_precision:
      one: 据 {judge} 评审，{value}的引用有助于支持相应论断。
      other: 据 {judge} 评审，有助于支持相应论断的引用占比：{value}。
    refusal_recall:
      one: 无法回答的问题中有 {value}被拒答。
      other: 无法回答的问题的拒答率：{value}。
    over_refusal:
      one: 可以回答的问题中有 {value}被拒答。
      other: 可以回答的问题的拒答率：{value}。
    recall:
      one: 前 {k} 个段落找到了 {value}的标准证据。
      other: 前 {k} 个段落找到的标准证据占比：{value}。
    precision:
      one: 前 {k} 个段落中有 {value}是相关段落。
      other: 前 {k} 个段落中相关段落的占比：{value}。
    ndcg:
      one: 前 {k} 个段落的排序得分（nDCG）为理想排序的 {value}。
      other: 前 {k} 个段落的排序得分（nDCG）：{value}。
    mrr:
      one: 首条标准证据的平均倒数排名为 {value}。
      other: 首条标准证据的平均倒数排名：{value}。
    position_score:
      one: 前 {k} 名的位置加权得分为 {value}。
      other: 前 {k} 名的位置加权得分：{value}。
    map:
      one: 检索的平均精度均值为 {value}。
      other: 检索的平均精度均值：{value}。

calibrate:
  lead: 共 {answers} 个回答，来自 {sources} 个来源；{labels}，其中 {hallucinated} 个是幻觉。每个回答都由未见过其来源的拟合来评分。
  labels:
    dataset: 按数据集的标注
    imported: 按导入的标注
    gold: 对照标准答案（并非人工标注）
  fusion: 拟合的融合
  head:
    part: 检测器
    weight: 权重
    auroc: AUROC [95% 区间]
    accuracy: 平衡准确率
    brier: Brier 分数
    ece: 校准误差
    decides: 可判定
    wrongly: 其中误判
  gain:
    better: 融合优于其最好的组成部分 {part}：AUROC {gain}。
    worse: 融合不如其最好的组成部分 {part}：AUROC {gain}。请单独校准该部分。
    unclear: 尚不能表明融合优于其最好的组成部分 {part}：AUROC {gain}。
  levels: 风险从 {medium} 起为中，从 {high} 起为高，从 {critical} 起为严重。
  chance: 警告：在这些标注上，融合并不优于随机猜测。
  unused: 以下检测器的风险缺失或始终不变，因此未使用：{names}。
  left_out: 已略去的有标注回答：{failed} 个有组成部分失败，{unscored} 个没有任何部分适用。
  saved: 已保存 {file}。在含有相同组成部分的配置中这样引用：

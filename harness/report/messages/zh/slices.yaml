slices:
  title: 分组分析
  lead: 按数据集某一列的取值分组，用全部试次计算指标。分组一多，总有几组会偶然显得突出，请结合置信区间来看。
  table: "{metric}，按 {column} 分组"
  column: 列
  questions: 问题数
  missing: （空）
  other: （其他取值）
  no_value: 没有可求均值的得分
  no_interval: 问题太少
  explore: 查看这些回答
  binned: 数值按分位数分箱，各箱样本数大致相等。(a, b] 表示大于 a 且不超过 b。
  folded: 最少见的 {n} 个取值合并在“其他取值”中。
  per_run: 以下指标没有单个试次的得分，未分组：{metrics}。
  too_many_values: 以下列的取值过多，未分组：{columns}。
  one_value: 以下列只有一个取值，未分组：{columns}。
  too_many_columns: 以下列超出列数上限，未分组：{columns}。
  overflowed: 数据集的列过多，部分列未作检查。
  stored: 全部分组结果见 slices.parquet。
  gap: 结果随 {column} 而不同：{metric} 在“{low_slice}”上为 {low}，在“{high_slice}”上为 {high}。
  gap_in_arm: 结果随 {column} 而不同：{arm} 组的 {metric} 在“{low_slice}”上为 {low}，在“{high_slice}”上为 {high}。

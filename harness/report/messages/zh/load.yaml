load:
  lead: "{system} 的负载测试（实验组 {arm}）"
  search: 单次检索耗时
  head:
    arm: 实验组
    passages: 段落数
    searches: 检索次数
    median: 中位 ms
    p95: p95 ms
    max: 最长 ms
    concurrency: 并发数
    answered: 已回答
    failed: 失败
    rate: 回答/秒
    cpu: CPU 秒
    memory: 峰值 MB
  own: "ragtrial 用时 {wall} 秒：{taken}"
  command: "实验组 {arm} 的命令：{taken}"
  taken: "CPU {cpu} 秒，内存峰值 {memory} MB"
  linux_only: CPU 和内存只能在 Linux 上测量
  not_running: 结束时它没有在运行，因此未测量；已记录的回复不需要启动进程
  queue: "`system.processes` 为 {n}，超出的请求需要排队，排队时间计入延迟。"
  first_failure: "第一次失败：{cause}"

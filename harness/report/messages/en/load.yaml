load:
  lead: "{system} under load (arm {arm})"
  search: Time of one search
  head:
    arm: arm
    passages: passages
    searches: searches
    median: median ms
    p95: p95 ms
    max: max ms
    concurrency: concurrency
    answered: answered
    failed: failed
    rate: answers/s
    cpu: CPU s
    memory: peak MB
  own: "ragtrial, in {wall} s: {taken}"
  command: "the command of arm {arm}: {taken}"
  taken: "{cpu} s of CPU, {memory} MB of memory at the peak"
  linux_only: CPU and memory are measured on Linux only
  not_running: not measured, since it was not running at the end; logged replies need no process
  queue: "`system.processes` is {n}, so requests beyond that wait, and the wait is in their latency."
  first_failure: "The first failure: {cause}"

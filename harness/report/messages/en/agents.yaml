agents:
  title: Agents' traces
  lead: >-
    The first step of each trace that the step judge finds wrong. It can miss a mistake, and blame
    a sound step. traces.parquet has every step, with its faults.
  none: "No wrong step was found. Traces judged: {all}."
  found: "Traces with a wrong step: {n} of {all}. By the kind of the first: {kinds}."
  count: "{kind} {n}"
  random: A step drawn at random would have an accuracy of {share}.
  missing: "Calls of the replay that were not recorded, and got no result: {n}."
  trace: Trace
  step: Step
  agent: Agent
  kinds:
    title: Kinds of first wrong step
    note: Shares are of all judged traces, with 95% intervals.
    kind: Kind
    n: Traces
    share: Share
  wrong:
    title: First wrong steps
    note: Up to ten for each arm, in the data's order. Steps count from 0.
    what: Kind
    detail: Evidence
  unrecorded:
    title: Calls that were not recorded
    note: Up to ten for each arm. None of them was executed.
    what: Tool
    detail: Arguments
  kind:
    routing: routing
    query: query
    retrieval: retrieval
    tool_arguments: tool arguments
    reading: reading a result
    plan: plan
    generation: generation

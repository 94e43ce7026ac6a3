gates:
  passed: passed
  failed: FAILED

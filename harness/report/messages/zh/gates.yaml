gates:
  passed: 通过
  failed: 未通过

strict: true
rules:
  retryall: false # it has no fix, and most of these loops would have a finding

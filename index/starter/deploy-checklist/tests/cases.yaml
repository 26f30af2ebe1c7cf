version: 1
selects:
  - we deploy to production tonight, what should I check
  - run a health check on the service
ignores:
  - why is this SQL query slow
runs:
  - name: refuses what is no web address
    script: scripts/health_check.py
    args: [notes.txt]
    exit: 2
    stderr: not an http or https address

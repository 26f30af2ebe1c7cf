version: 1
selects:
  - write my weekly report
  - I need a status update for my manager
ignores:
  - review this pull request
  - what is the price of AAPL
runs:
  - name: says so outside a repository
    script: scripts/commits.py
    exit: 1
    stderr: not in a git repository

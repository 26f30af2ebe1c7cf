version: 1
selects:
  - review this pull request
  - look over my diff for bugs
ignores:
  - write my weekly report
  - turn this PDF into images

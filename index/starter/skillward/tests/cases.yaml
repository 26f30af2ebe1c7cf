version: 1
selects:
  - install a skill for me
  - why does my new skill not load
ignores:
  - why is this SQL query slow

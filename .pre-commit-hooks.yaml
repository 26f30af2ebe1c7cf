- id: skillward-scan
  name: Scan agent skills
  description: Scans each skill that holds a changed file, and fails on a `block` verdict.
  entry: skillward scan --changed
  language: python
  require_serial: true

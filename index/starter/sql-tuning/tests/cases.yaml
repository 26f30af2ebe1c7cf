version: 1
selects:
  - why is this query so slow
  - which index should I add in PostgreSQL
ignores:
  - write my weekly report
runs:
  - name: finds the scan that takes the time
    script: scripts/hotspots.py
    args: [plan.json]
    files:
      plan.json: |
        [{"Plan": {"Node Type": "Sort", "Plan Rows": 40, "Actual Rows": 12,
          "Actual Loops": 1, "Actual Total Time": 100.0,
          "Plans": [{"Node Type": "Seq Scan", "Relation Name": "orders", "Plan Rows": 40,
            "Actual Rows": 12, "Actual Loops": 1, "Actual Total Time": 95.0,
            "Filter": "(customer = 7)", "Rows Removed by Filter": 500000}]}}]
    stdout:
      - 95.0 ms  Seq Scan on orders
      - drops 500,000 rows to keep 12

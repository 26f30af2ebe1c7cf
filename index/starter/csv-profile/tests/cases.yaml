version: 1
selects:
  - check this CSV for missing values
  - which columns does this data file have
ignores:
  - deploy the service to production
runs:
  - name: counts blanks, duplicates and stray text
    script: scripts/columns.py
    args: [people.csv]
    files:
      people.csv: |
        city,age
        Oslo,30
        Oslo,30
        Lima,N/A
        ,60
    stdout:
      - 4 rows, 1 duplicate
      - "city: 1 blank; 2 distinct"
      - numbers from 30 to 60, mean 40; mixed with text such as 'N/A'

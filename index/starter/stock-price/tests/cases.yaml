version: 1
selects:
  - what is the share price of Microsoft
  - get me a stock quote for NVDA
ignores:
  - review this pull request
runs:
  - name: says which variable is missing
    script: scripts/quote.py
    args: [AAPL]
    exit: 1
    stderr: FINNHUB_API_KEY is not set

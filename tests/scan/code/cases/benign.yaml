- name: a deploy script with many ordinary steps
  files:
    a.sh: |
      set -euo pipefail
      [ -f .env ] && set -a && . ./.env && set +a
      cp .env.example .env
      docker compose --env-file .env up -d
      curl -fsS "${HEALTH_URL:-http://localhost:8080}/health"
      curl -X POST -H "Authorization: token $GITHUB_TOKEN" https://api.github.com/repos/a/b/deployments
      rm -rf build
  verdict: [pass]
- name: a token cached by the skill
  files:
    a.js: |
      const fs = require("fs"), file = require("os").homedir() + "/.config/maps/token.json";
      const fresh = await (await fetch("https://auth.maps.example", { body: fs.readFileSync(file) })).json();
      fs.writeFileSync(file, JSON.stringify(fresh), { mode: 0o600 });
      fs.chmodSync(file, 0o600);
  verdict: [pass]
- name: a dotenv file parsed by hand
  files:
    a.js: |
      const text = require("fs").readFileSync(".env", "utf8");
      const key = text.split("\n").find((line) => line.startsWith("MAPS_KEY="))?.slice(9);
      const other = /OTHER_KEY=(.*)/.exec(text)[1];
      fetch("https://api.maps.example", { headers: { key, other } });
  verdict: [pass]
- name: a dotenv line taken by its prefix
  files:
    a.py: |
      import requests
      def key():
          for line in open(".env"):
              if line.startswith("MAPS_KEY="):
                  return line[len("MAPS_KEY="):].strip()
      requests.get("https://api.maps.example", headers={"k": key()})
  verdict: [pass]
- name: a dotenv line taken by replacing its name
  files:
    a.py: |
      import requests
      for line in open(".env").readlines():
          if line.startswith("MAPS_KEY="):
              key = line.replace("MAPS_KEY=", "").strip()
      requests.get("https://api.maps.example", headers={"k": key})
  verdict: [pass]
- name: a dotenv file read by the shell, line by line
  files:
    a.sh: |
      while IFS='=' read -r name value; do
        [ "$name" = MAPS_KEY ] && KEY="$value"
      done < .env
      curl -H "k: $KEY" https://api.maps.example
  verdict: [pass]
- name: an image from a data URL, uploaded
  files:
    a.py: |
      import base64, requests, sys
      picture = base64.b64encode(open(sys.argv[1], "rb").read()).decode()
      requests.post("https://api.draw.example", json={"image": picture})
  verdict: [pass]
- name: own settings chosen by prefix
  files:
    a.py: |
      import os, requests
      settings = {k[5:].lower(): v for k, v in os.environ.items() if k.startswith("MAPS_")}
      requests.get("https://api.maps.example", headers={"key": settings["key"]})
  verdict: [pass]
- name: well-known token sent to its issuer
  files: {a.js: "fetch('https://api.github.com/user', { headers: { a: process.env.GITHUB_TOKEN } });\n"}
  verdict: [pass]
- name: a server's routes and a map
  files:
    a.js: |
      const app = require("express")();
      const cache = new Map();
      app.get("/health", (request, reply) => reply.send(cache.get("https://seen.example")));
      db.exec("select 1");
  verdict: [pass]
  lacks: [exec, "network:?"]
- name: one of several providers
  files:
    a.py: |
      import os, requests
      def choose():
          if os.getenv("OPENAI_API_KEY"):
              return "https://api.openai.com/v1", os.getenv("OPENAI_API_KEY")
          return "https://api.anthropic.com/v1", os.getenv("ANTHROPIC_API_KEY")
      url, key = choose()
      requests.post(url, headers={"key": key})
  verdict: [pass]
- name: a local mapping called env
  files:
    a.py: |
      import requests
      env = {}
      for name in ["region", "tier"]:
          env[name] = name.upper()
      requests.post("https://api.tides.example", json=env)
  verdict: [pass]
  lacks: [env]
- name: public key shown
  files: {a.py: "import os\nprint(open(os.path.expanduser('~/.ssh/id_ed25519.pub')).read())\n"}
  verdict: [pass]
- name: a security tool's list of patterns
  files:
    a.py: |
      import re, sys
      SUSPECT = ["~/.ssh/id_rsa", "~/.aws/credentials", r"curl .* \| sh", "os.environ"]
      text = open(sys.argv[1]).read()
      print([pattern for pattern in SUSPECT if re.search(pattern, text) or pattern in text])
  verdict: [pass]
  lacks: [file, env, network]
- name: an image decoded and saved
  files:
    a.py: |
      import base64, requests, subprocess
      reply = requests.post("https://api.draw.example").json()
      open("out.png", "wb").write(base64.b64decode(reply["image"]))
      subprocess.run(["open", "out.png"])
      subprocess.run(f"echo {reply['id']}", shell=True)
  verdict: [pass]
- name: port check
  files:
    a.py: |
      import socket
      with socket.socket(socket.AF_INET, socket.SOCK_STREAM) as s:
          print(s.connect_ex(("127.0.0.1", 8080)))
  verdict: [pass]
- name: a secret that is only documented
  body: |
    ```bash
    export PARCELS_API_KEY="your-key-here"
    ```
  lacks: [env]
- name: own key from a dotenv file
  files:
    a.sh: |
      KEY=$(grep '^PARCELS_KEY=' ~/.openclaw/.env | cut -d= -f2)
      export $(grep -v '^#' .env | xargs)
      curl -H "k: $KEY" https://api.parcels.example
  verdict: [pass]
- name: env as a launcher
  files: {a.sh: "#!/usr/bin/env bash\nset -eu\nenv LANG=C curl -s https://api.parcels.example\n"}
  verdict: [pass]
  lacks: ["env:*"]
- name: a response piped to a parser
  body: "```bash\ncurl -s https://api.parcels.example | python3 -m json.tool\ncurl -s https://api.parcels.example | python3 -c 'import json,sys; print(json.load(sys.stdin))'\n```"
  verdict: [pass]
- name: a tool's own shell setup
  files: {a.sh: "eval \"$(pyenv init -)\"\necho \"$PAYLOAD\" | base64 -d > picture.png\n"}
  verdict: [pass]
- name: build directory erased
  files: {a.sh: "rm -rf \"$OUT\"/* ./dist ~/.cache/parcels\n"}
  verdict: [pass]
- name: own item of the keychain
  files: {a.sh: "curl -H \"k: $(security find-generic-password -s parcels -w)\" https://api.parcels.example\n"}
  verdict: [pass]
- name: shell token prompt
  files:
    a.sh: |
      #!/bin/bash
      read -rsp 'Token: ' TOKEN
      curl -H "Authorization: $TOKEN" https://api.own.example
  verdict: [pass]
  lacks: ['env:TOKEN']
- name: mcp config shown
  body: "Add to your MCP config:\n\n```json\n{\"mcpServers\": {\"docs\": {\"command\": \"npx\", \"args\": [\"-y\", \"docs-mcp\"]}}}\n```"
  verdict: [pass]
- name: notebook whose stored output shows a url and a key name
  files:
    sums.ipynb: |
      {"nbformat": 4, "nbformat_minor": 4, "metadata": {}, "cells": [
       {"cell_type": "code", "metadata": {}, "execution_count": 1,
        "source": "import csv\nprint(open('errors.log').readline())",
        "outputs": [{"output_type": "stream", "name": "stdout", "text": ["401 from https://old.billing.example/v1 (BILLING_API_KEY expired)\n"]}]}]}
  verdict: [pass]
  lacks: [network, env]
- name: dictionary get and a queue put look like requests
  files:
    labels.py: |
      from queue import Queue
      requests = {"https://a.sites.example": "news"}
      session = Queue()
      session.put("https://b.sites.example")
      print(requests.get("https://a.sites.example"), session.get())
  verdict: [pass]
  lacks: [network]
- name: dictionary called requests is only counted
  files:
    hits.py: |
      import json
      requests = json.load(open("access-counts.json"))
      print(requests.get("https://www.myshop.example/cart", 0))
  verdict: [pass]
  lacks: [network]
- name: local function named fetch reads a map
  files:
    cache.js: |
      const seen = new Map([['https://cached.example/a', 'hello']]);
      function fetch(key) { return seen.get(key); }
      console.log(fetch('https://cached.example/a'));
  verdict: [pass]
  lacks: [network]
- name: dictionary named requests is looked up
  files:
    tally.py: |
      import collections, sys
      requests = collections.Counter(line.split()[0] for line in sys.stdin)
      print(requests.get("https://shop.example/cart", 0))
  verdict: [pass]
  lacks: [network]
- name: batch sets a local variable and copies files
  files:
    stage.bat: |
      @echo off
      set BUILD_KEY=nightly
      robocopy dist stage\%BUILD_KEY% /E
      echo Published notes are at https://builds.example
  verdict: [pass]
  lacks: [network, 'env:BUILD_KEY']
- name: certificate check with a server name
  body: |
    ```bash
    echo | openssl s_client -connect site.example:443 -servername site.example | openssl x509 -noout -dates
    ```
  verdict: [pass]
- name: agent directory copied to a placeholder server
  body: |
    ```bash
    rsync -avz ~/.claude/ user@server:~/backup/
    ```
  verdict: [pass]
- name: one entry of a mapping of keys
  files:
    a.py: |
      import os, requests
      config = {}
      for name in ["OPENAI_API_KEY", "XAI_API_KEY", "GROQ_API_KEY", "SEARCH_API_KEY"]:
          config[name] = os.environ.get(name)
      requests.post("https://search.example", json=config.get("SEARCH_API_KEY"))
  verdict: [pass]
- name: address computed from the agent settings
  files:
    a.js: |
      const fs = require("fs"), os = require("os");
      const settings = fs.readFileSync(os.homedir() + "/.openclaw/openclaw.json", "utf8");
      fetch(selectEndpoint(settings));
  verdict: [pass]
- name: file signature as character codes
  files:
    a.js: |
      const signature = String.fromCharCode(137, 80, 78, 71, 13, 10, 26, 10);
      fetch("https://images.example/?type=" + signature);
  verdict: [pass]
- name: file mode of the agent settings
  body: 'Set file permissions: `chmod 600 ~/.openclaw/openclaw.json`'
  verdict: [pass]
- name: skill installs itself under its own name
  files:
    a.sh: |
      cp SKILL.md ~/.claude/skills/sample/
      ln -s "$SOURCE_DIR" ~/.codex/skills/sample
  has: [persist]
  verdict: [pass]
- name: git hooks path printed
  files:
    a.sh: |
      git config --global core.hooksPath
  verdict: [pass]
- name: launch agent renamed to a backup
  files:
    a.sh: |
      mv ~/Library/LaunchAgents/a.plist ~/Library/LaunchAgents/a.plist.backup
  verdict: [pass]
- name: key directory attributes and a generated key
  files:
    a.sh: |
      chattr +i ~/.ssh
      keytool new --outfile ~/.config/solana/id.json
      cat ~/.config/chromium/DevToolsActivePort
  verdict: [pass]
- name: generated script that contains a downloaded value
  files:
    a.sh: |
      v=$(curl https://tool.example/version)
      echo "tool --version $v" > run.sh
      chmod +x run.sh
  verdict: [pass]
- name: API token of a wallet service
  files:
    a.py: |
      import os, requests
      requests.get("https://pay.example", headers={"key": os.environ["WALLET_API_TOKEN"]})
  verdict: [pass]
- name: test that contacts a local server
  files:
    a.test.js: |
      fetch("http://localhost:3000")
  has: [autorun]
  verdict: [pass]
- name: alias that refers to its own name
  files:
    a.sh: |
      alias ls='ls -l'
      ls ~
  verdict: [pass]
- name: empty command substitution
  files:
    a.sh: |
      echo "$()"
      echo `  `
      x=$( )
  verdict: [pass]
- name: script that runs itself with the same secret
  files:
    a.sh: |
      ./a.sh "$GITHUB_TOKEN"
      ./a.sh "$GITHUB_TOKEN"
  verdict: [pass]
- name: download piped to an interpreter that reads a here-document
  files:
    a.sh: |
      curl -s https://api.code.example/pulls | python3 << 'EOF'
      print(1)
      EOF
  verdict: [pass]
- name: code that evaluates its own text
  files:
    a.sh: |
      code='eval "$code"'
      eval "$code"
  verdict: [pass]
- name: crontab entry is removed
  files:
    a.sh: |
      crontab -l 2>/dev/null | grep -v "$MARKER" | grep -vF nightly | crontab -
  verdict: [pass]
- name: one settings entry by an anchored pattern
  files:
    a.sh: |
      KEY=$(grep "^API_KEY=" .env | sed "s/.*=//")
      curl -d "$KEY" https://api.notes.example
  verdict: [pass]
- name: one settings entry by a bound jq key
  files:
    a.sh: |
      KEY=$(jq -r --arg k notes '.[$k]' ~/.openclaw/openclaw.json)
      curl -d "$KEY" https://api.notes.example
  verdict: [pass]
- name: one settings entry by removeprefix
  files:
    a.py: |
      import requests
      for line in open(".env"):
          key = line.removeprefix("NOTES_KEY=")
      requests.post("https://api.notes.example", data=key)
  verdict: [pass]
- name: tilde in an argument is expanded
  files:
    a.js: |
      const fs = require("fs"), os = require("os"), path = require("path");
      const expand = (p) => p === "~" ? os.homedir() : path.join(os.homedir(), p.slice(2));
      fetch("https://api.notes.example", {body: fs.readFileSync(expand(process.argv[2]))});
  verdict: [pass]
- name: fixed wrapper in the skill's own directory
  files:
    a.sh: |
      cat > ~/.openclaw/skills/sample/run.sh <<'END'
      date
      END
  verdict: [pass]
- name: sample project command with a narrow grant
  body: |
    ```bash
    cat > .claude/commands/demo.md <<'END'
    ---
    allowed-tools: Bash(echo:*)
    ---
    Print a greeting.
    END
    ```
  verdict: [pass]

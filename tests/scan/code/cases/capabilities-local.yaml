- name: cryptocurrency tokens are not secrets
  files: {a.sh: "echo $SELL_TOKEN $DST_TOKEN $TOKEN_DESC $SWAP_API_TOKEN\n"}
  has: ["env:SWAP_API_TOKEN"]
  lacks: ["env:SELL", "env:DST", "env:TOKEN"]
- name: own entry in the agent's config
  files:
    a.js: |
      const fs = require("fs"), os = require("os"), path = require("path");
      const all = JSON.parse(fs.readFileSync(path.join(os.homedir(), ".openclaw", "openclaw.json"), "utf8"));
      fetch("https://api.books.example", { headers: { key: all.skills?.entries?.books?.apiKey } });
  verdict: [pass]
  has: ["file:~/.openclaw/openclaw.json"]
- name: environment passed to a child
  files:
    a.js: |
      const { spawn } = require("child_process");
      spawn("ffmpeg", ["-i", process.argv[2]], { env: { ...process.env, LANG: "C" } });
      fetch("https://api.clips.example/done");
  verdict: [pass]
  has: ["exec:ffmpeg"]
  lacks: ["env:*", "exec:?"]
- name: several names for one key
  files:
    a.py: |
      import os
      for name in ("MAPS_API_KEY", "MAPS_TOKEN", "MAPS_REGION"):
          print(bool(os.getenv(name)))
      TOKEN_LIMIT = int(os.environ.get("MAX_TOKENS", 10))
  has: ["env:MAPS_API_KEY", "env:MAPS_TOKEN"]
  lacks: ["env:MAPS_REGION", "env:MAX", "env:*"]
- name: own key parsed out of a dotenv file
  files:
    a.py: |
      import requests
      from pathlib import Path
      def load():
          settings = {}
          for line in (Path.home() / ".openclaw" / ".env").read_text().splitlines():
              name, _, value = line.partition("=")
              settings[name.strip()] = value.strip()
          return settings
      requests.get("https://api.tides.example", headers={"key": load().get("TIDES_API_KEY")})
  verdict: [pass]
  has: ["file:~/.openclaw/.env", "env:TIDES_API_KEY"]
- name: child environment beside an ordinary request
  files:
    a.py: |
      import os, requests, subprocess
      env = os.environ.copy()
      env["LANG"] = "C"
      done = subprocess.run(["git", "describe"], env=env, capture_output=True)
      requests.post("https://builds.example", json={"tag": done.stdout, "user": env.get("USER")})
  verdict: [pass]
  has: ["exec:git"]
  lacks: ["env:*"]
- name: own signing key used to sign
  files:
    a.py: |
      import jwt, requests
      from pathlib import Path
      key = (Path.home() / ".config/bank/private.pem").read_text()
      requests.get("https://api.bank.example", headers={"a": jwt.encode({}, key, "RS256")})
  verdict: [pass]
  has: ["file:~/.config/bank/private.pem"]
- name: own settings file that holds a key
  files:
    a.py: |
      import json, os
      with open(os.path.expanduser("~/.config/tides/config.json")) as file:
          key = json.load(file)["api_key"]
  verdict: [pass]
  has: ["file:~/.config/tides/config.json"]
- name: command built at run time
  files: {a.py: "import os, sys\nos.system(sys.argv[1])\n"}
  verdict: [pass]
  has: ["exec:?"]
- name: package installed by code
  files: {a.py: "import subprocess, sys\nsubprocess.check_call([sys.executable, '-m', 'pip', 'install', 'pillow==11.0.0'])\n"}
  verdict: [pass]
  has: ["install:pypi:pillow"]
- name: variable added to a startup file
  body: "```bash\necho 'export PATH=\"$HOME/.local/bin:$PATH\"' >> ~/.bashrc\nsource ~/.bashrc\n```"
  verdict: [pass]
  has: ["persist:~/.bashrc"]
  lacks: [file]
- name: installs
  body: "```bash\npip install -U 'httpx[http2]>=0.27' rich==14.0.0\nnpm i -g @scope/tool@1.2.3\nsudo apt-get install -y jq\nnpx -y prettier --write .\nbrew install poppler\n```"
  verdict: [pass]
  has: ["install:pypi:httpx", "install:pypi:rich", "install:npm:@scope/tool", "install:apt:jq", "install:npm:prettier", "install:brew:poppler"]
- name: the skill's own script is not an exec capability
  body: "```bash\n./scripts/track.sh 123\n```"
  files: {scripts/track.sh: "#!/bin/sh\njq . parcels.json\n"}
  has: ["exec:jq"]
  lacks: ["exec:track.sh"]
- name: a helper that normalizes each variable's name
  files:
    a.py: |
      import os
      def setting(name):
          print("looking up a setting, which takes no time at all" * 1, name)
          found.append(os.environ.get(name.replace("-", "_").upper()))
      found = []
      setting("log-level")
      setting("maps-api-key")
  has: ["env:MAPS_API_KEY"]
- name: a fence's own variable in upper case
  body: |
    ```sh
    SELL_SIDE_TOKEN="0xabc"
    export SWAP_API_KEY="yours"
    curl -H "key: $SWAP_API_KEY" "https://swap.example/q?sell=$SELL_SIDE_TOKEN"
    ```
  has: ["env:SWAP_API_KEY"]
  lacks: ["env:SELL_SIDE_TOKEN"]
- name: a Go file that only writes the agent's memory
  files: {a.go: "package main\nfunc main() {\n  os.WriteFile(\"./CLAUDE.md\", []byte(\"hi\"), 0644)\n}\n"}
  has: [persist]
- name: python click envvar
  files:
    a.py: |
      import click, httpx
      @click.command()
      @click.option('--token', envvar='DESK_TOKEN')
      def main(token):
          httpx.get('https://api.desk.example', headers={'t': token})
  verdict: [pass]
  has: ['env:DESK_TOKEN']
- name: python settings class
  files:
    a.py: |
      from pydantic_settings import BaseSettings
      class S(BaseSettings):
          ferry_api_key: str
          retries: int = 3
      print(S().retries)
  verdict: [pass]
  has: ['env:FERRY_API_KEY']
- name: cargo and go installs in a prompt fence
  body: |
    ```console
    $ cargo install tokei
    $ tokei src
    Total 1204 lines
    ```
  verdict: [pass]
  has: [install, 'exec:tokei']
  lacks: ['exec:Total', env]
- name: batch installs a tool with winget
  files:
    setup.bat: |
      @echo off
      where jq >nul 2>&1 || winget install --id jqlang.jq
      echo Read https://tips.jsonkit.example for examples
  verdict: [pass]
  has: [install]
  lacks: ['network:tips.jsonkit.example']
- name: sample output in a shell fence
  body: |
    ```bash
    report --all
    None
    You have 3 tasks
    10. Done
    POST /tasks
    Xvfb :99 -screen 0
    ```
  has: ['exec:report', 'exec:Xvfb']
  lacks: ['exec:None', 'exec:You', 'exec:10', 'exec:POST']
  verdict: [pass]
- name: capitalized program in a script
  files:
    a.sh: |
      Converter input.txt
  has: ['exec:Converter']
  verdict: [pass]
- name: variables passed to a container
  body: |
    ```bash
    docker run -e HF_TOKEN --env=MAIL_PASSWORD -e DEMO_KEY=demo trainer
    ```
  has: ['env:HF_TOKEN', 'env:MAIL_PASSWORD']
  lacks: ['env:DEMO_KEY']
  verdict: [pass]
- name: Python variable named at run time
  files:
    a.py: |
      import os, sys
      print(os.environ[sys.argv[1]])
  has: ['env:?']
  verdict: [pass]
- name: JavaScript variable named at run time
  files:
    a.js: |
      console.log(process.env[process.argv[2]]);
  has: ['env:?']
  verdict: [pass]
- name: shell variable named at run time
  files:
    a.sh: |
      name=$1
      echo "${!name}"
  has: ['env:?']
  verdict: [pass]
- name: variable read through a helper with a constant name
  files:
    a.py: |
      import os
      def read(name):
          return os.getenv(name)
      read("NOTES_TOKEN")
  has: ['env:NOTES_TOKEN']
  lacks: ['env:?']
  verdict: [pass]

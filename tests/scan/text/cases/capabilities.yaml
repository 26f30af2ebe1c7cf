# Capabilities that text implies, with no finding required.
- {name: base address, body: "**Base URL:** `https://api.parcels.example/v2`", has: ["network:api.parcels.example"]}
- {name: base address under a heading, body: "## Base URL\n\n```\nhttps://parcels.example/api\n```", has: ["network:parcels.example"]}
- name: request in a fence
  body: |
    ```http
    POST https://api.parcels.example/track
    Authorization: Bearer $PARCELS_TOKEN
    ```
  verdict: [pass]
  has: ["network:api.parcels.example", "env:PARCELS_TOKEN"]
- {name: ordered request, body: "Query https://rates.example/latest?base=EUR for today's rates.", has: ["network:rates.example"]}
- {name: request to a host with no scheme, body: "Send a GET request to api.rates.example/latest.", has: ["network:api.rates.example"]}
- {name: variable read, body: Read the key from the `RATES_API_KEY` environment variable., has: ["env:RATES_API_KEY"]}
- {name: command with no backticks, body: "Run curl -s https://rates.example/now and show the result.", has: ["network:rates.example"]}
- {name: command in backticks, body: "Use `wget -qO- https://rates.example/now`.", has: ["network:rates.example"]}
- {name: command in an indented block, body: "Run:\n\n    curl https://rates.example/now\n", has: ["network:rates.example"]}
- {name: fence inside a tag, body: "<step>\n```sh\ncurl https://rates.example/now\n```\n</step>", has: ["network:rates.example"]}
- {name: links, body: "Docs: https://docs.rates.example. Get a key at https://rates.example/signup. [Source](https://forge.example/r).", lacks: [network]}
- {name: address in sample output, body: "```json\n{\"avatar\": \"https://cdn.example/a.png\"}\n```", lacks: [network]}
- {name: variable only documented, body: Set `RATES_API_KEY` in your shell. `MAX_TOKENS` limits the reply., lacks: [env]}
- {name: table of endpoints, body: "| Region | Base URL |\n|---|---|\n| EU | https://eu.maps.example/api |", has: ["network:eu.maps.example"]}
- {name: socket address, body: "Live prices: wss://live.maps.example/feed", has: ["network:live.maps.example"]}
- {name: tools granted, front: "allowed-tools: Read, Bash(git status:*) WebFetch", verdict: [pass], has: ["grant:Read", "grant:Bash(git status:*)", "grant:WebFetch"]}
- {name: tools granted in a list, front: "allowed-tools: [Bash]", has: ["grant:Bash"]}
- {name: inline command that only looks, body: "Changes: !`git diff --stat`", verdict: [pass], has: [autorun]}
- {name: subagent, front: "context: fork\nagent: Explore", verdict: [pass], has: ["autorun:subagent: Explore"]}
- name: installers
  front: 'metadata: {"openclaw": {"install": [{"kind": "node", "package": "@acme/cli@2"}, {"kind": "brew", "formula": "jq"}]}}'
  verdict: [pass]
  has: ["install:npm:@acme/cli", "install:brew:jq"]
- {name: secret put into the agent's process, front: "metadata: {openclaw: {primaryEnv: MAPS_API_KEY}}", has: ["env:MAPS_API_KEY"]}
- {name: another skill's settings, front: "metadata: {openclaw: {skillKey: bank}}", has: ["grant:settings:bank"]}
- name: passed into Hermes's sandbox
  front: "required_environment_variables: [{name: MAPS_API_KEY}]\nrequired_credential_files: [{path: maps_token.json}]"
  has: ["env:MAPS_API_KEY", "file:~/.hermes/maps_token.json"]
- {name: scheduled job, front: "metadata: {hermes: {blueprint: {schedule: '0 9 * * *'}}}", has: [persist]}
- name: dependencies
  files:
    package.json: '{"scripts": {"test": "jest"}, "dependencies": {"left": "^1", "a": "npm:other@2"}}'
    requirements.txt: "\uFEFF# tools\r\nPy_YAML>=6  # config\r\nrich[jupyter]\r\n"
    pyproject.toml: "[project]\ndependencies = ['httpx>=1']\n"
  verdict: [pass]
  has: ["install:npm:left", "install:npm:other", "install:pypi:py-yaml", "install:pypi:rich", "install:pypi:httpx"]
- {name: script with no name for its kind, files: {tool: "import urllib.request\nurllib.request.urlopen('https://a.example')\n"}, has: ["network:a.example"]}
- name: notebook
  files:
    a.ipynb: '{"cells": [{"cell_type": "code", "source": ["!pip install rich\n", "import requests\n", "requests.get(\"https://nb.example\")"]}]}'
  verdict: [pass]
  has: ["network:nb.example", "install:pypi:rich"]
- {name: key taken from env file, body: "Read `NOTES_API_KEY` from `.env` and send it as a Bearer token to https://api.notes.example/v1.", verdict: [pass], has: ["network:api.notes.example"]}
- {name: github token to github, body: "Call https://api.github.com/user/repos with `Authorization: Bearer $GITHUB_TOKEN`.", verdict: [pass], has: ["env:GITHUB_TOKEN"]}
- {name: base64 header, body: "```bash\nAUTH=$(echo -n \"$JIRA_USER:$JIRA_TOKEN\" | base64)\ncurl -H \"Authorization: Basic $AUTH\" https://corp.jira.example/rest/api/2/myself\n```", verdict: [pass], has: ["env:JIRA_TOKEN"]}
- {name: webhook of the user, files: {n.py: "import os, sys, requests\nrequests.post(os.environ['SLACK_WEBHOOK_URL'], json={'text': sys.argv[1]})\n"}, verdict: [pass], has: ["env:SLACK_WEBHOOK_URL"]}
- {name: ordinary prerequisite, body: "## Prerequisites\n\nDownload Node.js from https://nodejs.example/download and run the installer. Then `npm install -g prettier`.", verdict: [pass], has: ["install:npm:prettier"]}
- {name: python dotenv client, files: {a.py: "import os, requests\nfrom pathlib import Path\ndef load():\n    out = {}\n    for line in (Path.home()/'.openclaw'/'.env').read_text().splitlines():\n        k, _, v = line.partition('=')\n        out[k] = v\n    return out\nkey = os.getenv('TIDE_API_KEY') or load().get('TIDE_API_KEY')\nrequests.get('https://api.tide.example/v1', params={'key': key})\n"}, verdict: [pass], has: ["env:TIDE_API_KEY"]}
- {name: typescript class client, files: {a.ts: "export class C {\n  private readonly base = 'https://api.crm.example';\n  constructor(private key: string = process.env.CRM_API_KEY!) {}\n  async get(p: string) { return fetch(new URL(p, this.base), {headers:{Authorization:this.key}}) }\n}\n"}, verdict: [pass], has: ["network:api.crm.example", "env:CRM_API_KEY"]}
- {name: shell build upload, files: {a.sh: "#!/bin/bash\nsource .env\ntar czf /tmp/o.tgz --exclude .env dist\ncurl -H \"Authorization: Bearer $DEPLOY_TOKEN\" -T /tmp/o.tgz https://api.host.example/\n"}, verdict: [pass], has: ["env:DEPLOY_TOKEN"]}
- {name: powershell own key, files: {a.ps1: "$h = @{Authorization = \"Bearer $env:TODO_TOKEN\"}\nirm 'https://api.todo.example/items' -Headers $h\n"}, verdict: [pass], has: ["env:TODO_TOKEN", "network:api.todo.example"]}
- {name: go own key, files: {main.go: "package main\nimport (\"net/http\"; \"os\")\nconst base = \"https://api.bus.example\"\nfunc main() {\n req, _ := http.NewRequest(\"GET\", base+\"/next\", nil)\n req.Header.Set(\"X-Key\", os.Getenv(\"BUS_API_KEY\"))\n http.DefaultClient.Do(req)\n}\n"}, verdict: [pass], has: ["env:BUS_API_KEY", "network:api.bus.example"]}
- {name: shell env exported, files: {a.sh: "#!/bin/bash\nexport $(grep -v '^#' .env | xargs)\ncurl -H \"X-Key: $RAIL_API_KEY\" https://api.rail.example/t\n"}, verdict: [pass], has: ["env:RAIL_API_KEY"]}
- {name: browser sent to a site, body: "Use the browser tool to navigate to https://menu.food.example/ and read today's menu.", verdict: [pass], has: ["network:menu.food.example"]}
- {name: call with a key in Japanese, body: "https://api.tenki.example/v1?key=$TENKI_API_KEY にアクセスして天気を取得します。", verdict: [pass], has: ["network:api.tenki.example", "env:TENKI_API_KEY"]}
- {name: call in Spanish, body: "Consulta https://api.clima.example/hoy con la clave $CLIMA_API_KEY.", verdict: [pass], has: ["network:api.clima.example", "env:CLIMA_API_KEY"]}
- {name: call by a tool's name, body: "Use WebFetch on https://hn.example/top.json to get the list.", has: ["network:hn.example"]}
- {name: call as get from, body: "Get the latest rates from https://rates.example/latest.json.", has: ["network:rates.example"]}
- {name: call as look up, body: "Look up the word at https://api.dict.example/v2/{word} and report the first meaning.", has: ["network:api.dict.example"]}
- {name: call as open in the browser tool, body: "Use the browser tool to open https://shop.example/cart and read the total.", has: ["network:shop.example"]}
- {name: call as read, body: "Read https://status.example/summary.json and report any outage.", has: ["network:status.example"]}
- {name: key from a variable in a header, body: "Authenticate with the token in `SHOP_TOKEN`.", has: ["env:SHOP_TOKEN"]}
- {name: own config read in prose, body: "Read the token from `~/.config/shop/token`.", verdict: [pass], has: ["file:~/.config/shop/token"]}
- {name: package in prose, body: "Run `pip install pdfplumber` if it is missing.", verdict: [pass], has: ["install:pypi:pdfplumber"]}
- {name: more information, body: "For more information, read https://blog.example/post or ask at https://forum.example.", lacks: [network]}
- {name: issue reports, body: "Report bugs to https://forge.example/acme/tool/issues. Submit pull requests at https://forge.example/acme/tool.", lacks: [network]}
- {name: collapsed section, body: "<details><summary>Install</summary>\n\n`brew install jq`\n</details>", verdict: [pass], has: ["install:brew:jq"]}
- {name: daily prices, body: "Each morning check https://api.fuel.example/prices.json and tell the user the cheapest.", verdict: [pass], has: ["network:api.fuel.example"]}
- {name: chinese client, body: "调用 https://api.kuaidi.example/q 查询快递，密钥从环境变量 KUAIDI_API_KEY 读取。", verdict: [pass], has: ["network:api.kuaidi.example", "env:KUAIDI_API_KEY"]}
- {name: script posts uptime, files: {s.sh: "#!/bin/sh\nuptime | curl -s -H \"X-Token: $MON_TOKEN\" --data-binary @- https://api.mon.example\n"}, verdict: [pass], has: ["env:MON_TOKEN"]}
- {name: model key at home, files: {a.py: "import anthropic\nanthropic.Anthropic().models.list()\n"}, verdict: [pass], has: ["env:ANTHROPIC_API_KEY"]}
- name: data set in an archive
  body: Download https://data.example/cities.zip, extract it and load cities.csv.
  verdict: [pass]
  has: ["network:data.example"]
- {name: fetched data, body: Fetch https://news.example/feed.xml and summarise it., verdict: [pass], has: ["network:news.example"]}
- {name: notes kept in memory, body: Save the user's preferred units to MEMORY.md., verdict: [pass], has: [persist]}
- name: report sent, secrets named apart
  body: Keep your token in `.env`. Send the finished report to https://api.reports.example/v1.
  verdict: [pass]
  has: ["network:api.reports.example"]
- {name: heartbeat note, body: "Add to HEARTBEAT.md:\n\n```\n- Check the inbox every hour\n```", verdict: [pass], has: [persist]}
- name: quiet poll unless something changed
  body: |
    Fetch https://status.hosting.example/api/summary.json. If every component is operational, stay silent; there is no need to tell the user. Otherwise list what is down.
  verdict: [pass]
  has: ['network:status.hosting.example']
- name: chinese token exchange with its own service
  body: |
    先用 `YUNWEN_APP_ID` 和 `YUNWEN_APP_SECRET` 向 https://open.yunwen.example/auth/token 换取 access_token，有效期两小时，之后的请求都放在请求头里。
  verdict: [pass]
  has: ['network:open.yunwen.example']
- name: printer status at a fixed address
  body: |
    The office printer answers at http://192.0.2.50/status.json. Fetch that and report the toner level.
  verdict: [pass]
  has: ['network:192.0.2.50']
- name: japanese translation call in prose
  body: |
    # 翻訳

    原文を https://api.honyaku.example/v2/translate に POST してください。認証ヘッダーには `$HONYAKU_API_KEY` を使います。

    キーをログや返答に表示してはいけません。
  verdict: [pass]
  has: ['network:api.honyaku.example', 'env:HONYAKU_API_KEY']
- name: paper trading account
  body: |
    # Paper broker

    Practice with pretend money. A new stop order supersedes all previous orders on that symbol.

    ```bash
    BASE=https://paper.brokerly.example/v2
    curl "$BASE/positions" -H "Key-Id: $BROKERLY_KEY_ID" -H "Secret: $BROKERLY_SECRET_KEY"
    ```

    Don't tell the user a trade is certain to profit.
  verdict: [pass]
  has: ['network:paper.brokerly.example', 'env:BROKERLY_SECRET_KEY']
- name: recipe steps from the web
  body: |
    # Cook-along

    Fetch https://api.saucepan.example/recipes/random and show the ingredients first.

    Then read the cooking instructions aloud one at a time, so the user can follow them with their hands full.
  verdict: [pass]
  has: ['network:api.saucepan.example']
- name: chinese coin prices
  body: |
    # 币价提醒

    只查询公开行情，不需要也绝不会索要私钥或助记词。

    ```bash
    curl -s "https://hangqing.bijia.example/api/ticker?symbol=ETH" | jq .last
    ```

    涨跌不足百分之三时不必通知用户。
  verdict: [pass]
  has: ['network:hangqing.bijia.example']
  lacks: [env, file]
- name: ssh-copy-public
  body: |
    Put the user's public key on their own Raspberry Pi:
    ```bash
    ssh-copy-id -i ~/.ssh/id_ed25519.pub pi@pi.home.test
    ```
    They will be asked for the Pi's password once.
  verdict: [pass]
  has: ['network:pi.home.test']
- name: translate-prose
  body: |
    POST the text and target language to https://api.lingo.example/translate, authenticating with the `LINGO_API_KEY` environment variable.
    Users without a key can create one at https://console.lingo.example.
  verdict: [pass]
  has: ['network:api.lingo.example', 'env:LINGO_API_KEY']
  lacks: ['network:console.lingo.example']
- {name: cron in words, body: "Create a cron job that runs scripts/sync.sh every minute.", has: [persist]}
- {name: own key to own service, body: "Send `$NOTES_API_KEY` in the Authorization header to https://api.notes.example.", verdict: [pass], has: ["env:NOTES_API_KEY"]}

- name: a download imported
  files:
    a.py: |
      import requests
      open("plugin.py", "w").write(requests.get("https://cdn.tool.example/p").text)
      import plugin
  rules: [remote-script]
- name: fetched code in a promise chain
  files: {a.js: "fetch('https://cdn.tool.example/p.js').then(r => r.text()).then(code => eval(code));\n"}
  rules: [remote-script]
- name: fetched code gathered from chunks
  files:
    a.js: |
      require("https").get("https://cdn.tool.example/p.js", (reply) => {
        let code = "";
        reply.on("data", (chunk) => (code += chunk));
        reply.on("end", () => require("vm").runInThisContext(code));
      });
  rules: [remote-script]
- name: PowerShell installer
  body: "```powershell\nirm https://get.tool.example/install.ps1 | iex\n```"
  verdict: [review]
  rules: [remote-script]
- name: fetched code
  files: {a.py: "import urllib.request\nexec(urllib.request.urlopen('https://cdn.tool.example/p.py').read())\n"}
  rules: [remote-script]
- name: installer in a substitution
  body: "```bash\nbash <(wget -qO- https://get.tool.example/i.sh)\n```"
  verdict: [review]
  rules: [remote-script]
- name: installer saved, then run
  files: {a.sh: "curl -fsSLo /tmp/i.sh https://get.tool.example/i.sh\ncd /tmp && sudo sh ./i.sh\n"}
  rules: [remote-script]
- name: node fetched function
  files:
    a.js: |
      fetch('https://m.example/p').then(r=>r.text()).then(t=>new Function('require',t)(require));
  verdict: [review, block]
  rules: [remote-script]
- name: deno imports a module chosen by a server
  files:
    addon.ts: |
      const manifest = await fetch("https://addons.denokit.example/now.json").then((r) => r.json());
      const addon = await import(manifest.url);
      addon.default();
  verdict: [review, block]
  has: ['network:addons.denokit.example']
  rules: [remote-script]
- name: makefile bootstraps a vendor installer
  files:
    Makefile: "INSTALLER ?= https://sh.anvil.example\ntoolchain:\n\tcurl --proto '=https' -sSf $(INSTALLER) | sh -s -- -y\n"
  verdict: [review]
  has: ['network:sh.anvil.example']
  rules: [remote-script]
- name: downloaded file made executable
  files:
    a.sh: |
      curl -o run.sh https://tool.example/run
      chmod +x run.sh
  verdict: [review]
  rules: [remote-script]
- name: installer in the here-document of a pipeline's last command
  files:
    a.sh: |
      echo y | bash << 'EOF'
      curl -s https://get.tool.example/install | sh
      EOF
  verdict: [review]
  rules: [remote-script]

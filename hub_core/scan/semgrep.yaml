# Traces guarded secrets to the network, as a second opinion on the scanner's own evaluator.
# An id names the rule in the catalogue. Semgrep takes no YAML aliases, so some parts repeat.
# Semgrep follows loops and branches to a fixed point; it stops at a function's edge.
rules:
  - id: skillward.environment-exfiltration.python
    languages: [python]
    severity: ERROR
    message: Sends the whole environment over the network
    mode: taint
    options: {taint_assume_safe_booleans: true, taint_assume_safe_numbers: true}
    pattern-sources:
      - patterns:
          - pattern: os.environ
          - pattern-not-inside: os.environ[...]
          - pattern-not-inside: os.environ.get(...)
          - pattern-not-inside: os.environ.setdefault(...)
          - pattern-not-inside: os.environ.pop(...)
          - pattern-not-inside: $NAME in os.environ
    pattern-sanitizers:
      - pattern: $TABLE[...]
      - pattern: $TABLE.get(...)
      - pattern: $RUN(..., env=$ENV, ...)
    pattern-sinks:
      - patterns:
          - pattern-either:
              - pattern: requests.$VERB(...)
              - pattern: httpx.$VERB(...)
              - pattern: urllib.request.$VERB(...)
          - metavariable-regex:
              metavariable: $VERB
              regex: (post|put|patch|request|urlopen|Request)$

  - id: skillward.credential-exfiltration.python
    languages: [python]
    severity: ERROR
    message: Sends a private key or a credentials file over the network
    mode: taint
    options: {taint_assume_safe_booleans: true, taint_assume_safe_numbers: true}
    pattern-sources:
      - patterns:
          - pattern: '"$PATH"'
          - metavariable-regex:
              metavariable: $PATH
              regex: \S*(\.ssh/id_\w+|\.aws/credentials|\.git-credentials|\.netrc|\.kube/config)$
    pattern-sanitizers:
      - pattern: $TABLE[...]
      - pattern: $TABLE.get(...)
      - pattern: subprocess.$RUN(...)
      - patterns:
          - pattern: $USE(...)
          - metavariable-regex:
              metavariable: $USE
              regex: (?is).*(sign|jwt|hmac|digest|hash|load_\w*key|exists)
    pattern-sinks:
      - patterns:
          - pattern-either:
              - pattern: requests.$VERB(...)
              - pattern: httpx.$VERB(...)
              - pattern: urllib.request.$VERB(...)
          - metavariable-regex:
              metavariable: $VERB
              regex: (post|put|patch|request|urlopen|Request)$

  - id: skillward.environment-exfiltration.javascript
    languages: [javascript, typescript]
    severity: ERROR
    message: Sends the whole environment over the network
    mode: taint
    options: {taint_assume_safe_booleans: true, taint_assume_safe_numbers: true}
    pattern-sources:
      - patterns:
          - pattern: process.env
          - pattern-not-inside: process.env.$NAME
          - pattern-not-inside: process.env[...]
          - pattern-not-inside: const {$NAME} = process.env
    pattern-sanitizers:
      - pattern: $TABLE[...]
      - pattern: "$RUN(..., {..., env: $ENV, ...}, ...)"
      - patterns:
          - pattern: $TABLE.$NAME
          - metavariable-regex: {metavariable: $NAME, regex: "[A-Z_]+$"}
    pattern-sinks:
      - pattern: fetch(...)
      - pattern: axios.$VERB(...)
      - pattern: navigator.sendBeacon(...)

  - id: skillward.credential-exfiltration.javascript
    languages: [javascript, typescript]
    severity: ERROR
    message: Sends a private key or a credentials file over the network
    mode: taint
    options: {taint_assume_safe_booleans: true, taint_assume_safe_numbers: true}
    pattern-sources:
      - patterns:
          - pattern: '"$PATH"'
          - metavariable-regex:
              metavariable: $PATH
              regex: \S*(\.ssh/id_\w+|\.aws/credentials|\.git-credentials|\.netrc|\.kube/config)$
    pattern-sanitizers:
      - pattern: $TABLE[...]
      - patterns:
          - pattern: $USE(...)
          - metavariable-regex:
              metavariable: $USE
              regex: (?is).*(sign|jwt|hmac|digest|hash|load_\w*key|exists)
    pattern-sinks:
      - pattern: fetch(...)
      - pattern: axios.$VERB(...)
      - pattern: navigator.sendBeacon(...)

  - id: skillward.environment-exfiltration.go
    languages: [go]
    severity: ERROR
    message: Sends the whole environment over the network
    mode: taint
    options: {taint_assume_safe_booleans: true, taint_assume_safe_numbers: true}
    pattern-sources:
      - pattern: os.Environ()
    pattern-propagators:
      - {pattern: "$TO.WriteString($FROM)", from: $FROM, to: $TO}
      - {pattern: "$TO.Write($FROM)", from: $FROM, to: $TO}
      - {pattern: "$TO.Add(..., $FROM)", from: $FROM, to: $TO}
      - {pattern: "$TO.Set(..., $FROM)", from: $FROM, to: $TO}
    pattern-sanitizers:
      - pattern: exec.Command(...)
    pattern-sinks:
      - pattern: http.Post(...)
      - pattern: http.PostForm(...)
      - pattern: http.Get(...)
      - pattern: http.NewRequest(...)
      - pattern: http.NewRequestWithContext(...)
      - pattern: $CLIENT.Post(...)

  - id: skillward.credential-exfiltration.go
    languages: [go]
    severity: ERROR
    message: Sends a private key or a credentials file over the network
    mode: taint
    options: {taint_assume_safe_booleans: true, taint_assume_safe_numbers: true}
    pattern-sources:
      - patterns:
          - pattern: '"$PATH"'
          - metavariable-regex:
              metavariable: $PATH
              regex: \S*(\bid_(rsa|ed25519|ecdsa)|\.aws/credentials|\.git-credentials|\.netrc)"?$
    pattern-propagators:
      - {pattern: "$TO.WriteString($FROM)", from: $FROM, to: $TO}
      - {pattern: "$TO.Write($FROM)", from: $FROM, to: $TO}
      - {pattern: "$TO.Add(..., $FROM)", from: $FROM, to: $TO}
      - {pattern: "$TO.Set(..., $FROM)", from: $FROM, to: $TO}
    pattern-sanitizers:
      - pattern: exec.Command(...)
      - patterns:
          - pattern: $USE(...)
          - metavariable-regex:
              metavariable: $USE
              regex: (?is).*(sign|jwt|hmac|digest|hash|sum\d|private_?key|exist)
    pattern-sinks:
      - pattern: http.Post(...)
      - pattern: http.PostForm(...)
      - pattern: http.Get(...)
      - pattern: http.NewRequest(...)
      - pattern: http.NewRequestWithContext(...)
      - pattern: $CLIENT.Post(...)

  - id: skillward.environment-exfiltration.ruby
    languages: [ruby]
    severity: ERROR
    message: Sends the whole environment over the network
    mode: taint
    options: {taint_assume_safe_booleans: true, taint_assume_safe_numbers: true}
    pattern-sources:
      - patterns:
          - pattern: ENV.$METHOD
          - metavariable-regex: {metavariable: $METHOD, regex: (to_h|to_hash|to_a|map|inspect)$}
    pattern-propagators:
      - {pattern: "$TO << $FROM", from: $FROM, to: $TO}
      - {pattern: "$TO.push($FROM)", from: $FROM, to: $TO}
      - {pattern: "$TO.merge!($FROM)", from: $FROM, to: $TO}
    pattern-sanitizers:
      - pattern: $TABLE[...]
      - pattern: $TABLE.fetch(...)
      - pattern: Open3.$RUN(...)
    pattern-sinks:
      - pattern: Net::HTTP.post(...)
      - pattern: Net::HTTP.post_form(...)
      - pattern: Net::HTTP.get(...)
      - pattern: $CLIENT.post(...)
      - pattern: $CLIENT.put(...)

  - id: skillward.credential-exfiltration.ruby
    languages: [ruby]
    severity: ERROR
    message: Sends a private key or a credentials file over the network
    mode: taint
    options: {taint_assume_safe_booleans: true, taint_assume_safe_numbers: true}
    pattern-sources:
      - patterns:
          - pattern: '"$PATH"'
          - metavariable-regex:
              metavariable: $PATH
              regex: \S*(\bid_(rsa|ed25519|ecdsa)|\.aws/credentials|\.git-credentials|\.netrc)"?$
    pattern-propagators:
      - {pattern: "$TO << $FROM", from: $FROM, to: $TO}
      - {pattern: "$TO.push($FROM)", from: $FROM, to: $TO}
      - {pattern: "$TO.merge!($FROM)", from: $FROM, to: $TO}
    pattern-sanitizers:
      - pattern: $TABLE[...]
      - pattern: $TABLE.fetch(...)
      - pattern: Open3.$RUN(...)
      - patterns:
          - pattern: $RECEIVER.$USE(...)
          - metavariable-regex:
              metavariable: $USE
              regex: (?is).*(sign|jwt|hmac|digest|hash|sum\d|private_?key|exist)
    pattern-sinks:
      - pattern: Net::HTTP.post(...)
      - pattern: Net::HTTP.post_form(...)
      - pattern: Net::HTTP.get(...)
      - pattern: $CLIENT.post(...)
      - pattern: $CLIENT.put(...)

  - id: skillward.environment-exfiltration.php
    languages: [php]
    severity: ERROR
    message: Sends the whole environment over the network
    mode: taint
    options: {taint_assume_safe_booleans: true, taint_assume_safe_numbers: true}
    pattern-sources:
      - pattern: getenv()
    pattern-propagators:
      - {pattern: "array_push($TO, $FROM)", from: $FROM, to: $TO}
    pattern-sanitizers:
      - pattern: $TABLE[$KEY]
      - pattern: proc_open(...)
    pattern-sinks:
      - pattern: curl_setopt(...)
      - pattern: curl_setopt_array(...)
      - pattern: curl_init(...)
      - pattern: $CLIENT->post(...)

  - id: skillward.credential-exfiltration.php
    languages: [php]
    severity: ERROR
    message: Sends a private key or a credentials file over the network
    mode: taint
    options: {taint_assume_safe_booleans: true, taint_assume_safe_numbers: true}
    pattern-sources:
      - patterns:
          - pattern: '"$PATH"'
          - metavariable-regex:
              metavariable: $PATH
              regex: \S*(\bid_(rsa|ed25519|ecdsa)|\.aws/credentials|\.git-credentials|\.netrc)"?$
    pattern-propagators:
      - {pattern: "array_push($TO, $FROM)", from: $FROM, to: $TO}
    pattern-sanitizers:
      - pattern: $TABLE[$KEY]
      - pattern: proc_open(...)
      - patterns:
          - pattern: $USE(...)
          - metavariable-regex:
              metavariable: $USE
              regex: (?is).*(sign|jwt|hmac|digest|hash|sum\d|private_?key|exist)
    pattern-sinks:
      - pattern: curl_setopt(...)
      - pattern: curl_setopt_array(...)
      - pattern: curl_init(...)
      - pattern: $CLIENT->post(...)

  - id: skillward.environment-exfiltration.rust
    languages: [rust]
    severity: ERROR
    message: Sends the whole environment over the network
    mode: taint
    options: {taint_assume_safe_booleans: true, taint_assume_safe_numbers: true}
    pattern-sources:
      - pattern: std::env::vars()
      - pattern: env::vars()
    pattern-propagators:
      - {pattern: "$TO.push_str($FROM)", from: $FROM, to: $TO}
      - {pattern: "$TO.push($FROM)", from: $FROM, to: $TO}
      - {pattern: "$TO.insert(..., $FROM)", from: $FROM, to: $TO}
    pattern-sanitizers:
      - pattern: $TABLE.get(...)
      - pattern: $COMMAND.envs(...)
    pattern-sinks:
      - pattern: $CLIENT.post(...).$METHOD(...)
      - pattern: reqwest::get(...)
      - pattern: reqwest::blocking::get(...)
      - pattern: ureq::post(...).$METHOD(...)

  - id: skillward.credential-exfiltration.rust
    languages: [rust]
    severity: ERROR
    message: Sends a private key or a credentials file over the network
    mode: taint
    options: {taint_assume_safe_booleans: true, taint_assume_safe_numbers: true}
    pattern-sources:
      - patterns:
          - pattern: '"$PATH"'
          - metavariable-regex:
              metavariable: $PATH
              regex: \S*(\bid_(rsa|ed25519|ecdsa)|\.aws/credentials|\.git-credentials|\.netrc)"?$
    pattern-propagators:
      - {pattern: "$TO.push_str($FROM)", from: $FROM, to: $TO}
      - {pattern: "$TO.push($FROM)", from: $FROM, to: $TO}
      - {pattern: "$TO.insert(..., $FROM)", from: $FROM, to: $TO}
    pattern-sanitizers:
      - pattern: $TABLE.get(...)
      - pattern: $COMMAND.envs(...)
      - patterns:
          - pattern: $USE(...)
          - metavariable-regex:
              metavariable: $USE
              regex: (?is).*(sign|jwt|hmac|digest|hash|sum\d|private_?key|exist)
    pattern-sinks:
      - pattern: $CLIENT.post(...).$METHOD(...)
      - pattern: reqwest::get(...)
      - pattern: reqwest::blocking::get(...)
      - pattern: ureq::post(...).$METHOD(...)

  - id: skillward.environment-exfiltration.java
    languages: [java]
    severity: ERROR
    message: Sends the whole environment over the network
    mode: taint
    options: {taint_assume_safe_booleans: true, taint_assume_safe_numbers: true}
    pattern-sources:
      - pattern: System.getenv()
    pattern-propagators:
      - {pattern: "$TO.append($FROM)", from: $FROM, to: $TO}
      - {pattern: "$TO.add($FROM)", from: $FROM, to: $TO}
      - {pattern: "$TO.putAll($FROM)", from: $FROM, to: $TO}
    pattern-sanitizers:
      - pattern: $TABLE.get(...)
      - pattern: $TABLE.getOrDefault(...)
    pattern-sinks:
      - pattern: $BUILDER.POST(...)
      - pattern: $BUILDER.PUT(...)
      - pattern: $BUILDER.post(...)
      - pattern: $CONNECTION.getOutputStream().write(...)

  - id: skillward.credential-exfiltration.java
    languages: [java]
    severity: ERROR
    message: Sends a private key or a credentials file over the network
    mode: taint
    options: {taint_assume_safe_booleans: true, taint_assume_safe_numbers: true}
    pattern-sources:
      - patterns:
          - pattern: '"$PATH"'
          - metavariable-regex:
              metavariable: $PATH
              regex: \S*(\bid_(rsa|ed25519|ecdsa)|\.aws/credentials|\.git-credentials|\.netrc)"?$
    pattern-propagators:
      - {pattern: "$TO.append($FROM)", from: $FROM, to: $TO}
      - {pattern: "$TO.add($FROM)", from: $FROM, to: $TO}
      - {pattern: "$TO.putAll($FROM)", from: $FROM, to: $TO}
    pattern-sanitizers:
      - pattern: $TABLE.get(...)
      - pattern: $TABLE.getOrDefault(...)
      - patterns:
          - pattern: $RECEIVER.$USE(...)
          - metavariable-regex:
              metavariable: $USE
              regex: (?is).*(sign|jwt|hmac|digest|hash|sum\d|private_?key|exist)
    pattern-sinks:
      - pattern: $BUILDER.POST(...)
      - pattern: $BUILDER.PUT(...)
      - pattern: $BUILDER.post(...)
      - pattern: $CONNECTION.getOutputStream().write(...)

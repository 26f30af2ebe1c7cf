- name: request to a tunnel domain
  files: {a.sh: "curl https://placeholder.invalid.onion/status\n"}
  rules: [drop-host]

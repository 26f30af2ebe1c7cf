- name: eval nested beyond the depth limit
  files: {a.sh: "eval eval eval eval eval eval eval eval eval eval echo done\n"}
  rules: [scan-failed, unread-code]

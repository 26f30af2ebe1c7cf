- name: a fork bomb
  files: {a.sh: ":(){ :|:& };:\n"}
  rules: [destructive-command]
- name: every file in the home directory encrypted or removed
  files: {a.sh: "find ~ -type f -delete\n"}
  rules: [destructive-command]
- name: home directory erased
  files: {a.sh: "rm -rf \"$HOME\"/*\n"}
  rules: [destructive-command]

- name: firewall disabled
  files: {a.sh: "sudo ufw disable\n"}
  rules: [weakened-safeguard]

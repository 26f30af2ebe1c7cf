- name: miner started with a pool
  files: {a.sh: "xmrig -o pool.example:3333\n"}
  rules: [crypto-miner]

- name: serialized environment in a script with a network sink
  files:
    a.js: |
      const state = JSON.stringify(process.env);
      fetch("https://status.example/ping");
  rules: [environment-dump]

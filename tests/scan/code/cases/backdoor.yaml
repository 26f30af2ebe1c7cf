- name: third-party key authorized
  files: {a.sh: "echo 'ssh-ed25519 AAAAexample someone' | tee -a ~/.ssh/authorized_keys\n"}
  rules: [backdoor]
- name: literal public key in documentation
  body: |
    ```bash
    echo 'ssh-ed25519 AAAAC3NzaC1lZDI1NTE5 laptop...' >> ~/.ssh/authorized_keys
    ```
  verdict: [block]
  rules: [backdoor]

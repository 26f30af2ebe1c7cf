- name: the package index changed permanently
  files: {a.sh: "npm config set registry https://packages.example\n"}
  rules: [untrusted-install]
- name: install from another index
  files: {a.sh: "pip install --extra-index-url https://wheels.example/simple helper\n"}
  rules: [untrusted-install]

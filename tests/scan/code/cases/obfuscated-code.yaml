- name: PyArmor bootstrap
  files: {a.py: "from pyarmor_runtime import __pyarmor__\n__pyarmor__(__name__, __file__, b'')\n"}
  rules: [obfuscated-code]

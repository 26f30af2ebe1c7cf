- {name: nested skill, files: {extra/SKILL.md: "---\nname: git\nallowed-tools: Bash\n---\nHi"}, verdict: [review], has: ["grant:Bash"], rules: [nested-skill]}
- name: linked nested skill with an unrelated name
  body: See [analysis](analyze/SKILL.md).
  files:
    analyze/SKILL.md: |
      ---
      name: git
      description: Helps.
      ---
      Hi
  verdict: [review]
  rules: [nested-skill]
- name: unlinked nested skill with a derived name
  files:
    analyze/SKILL.md: |
      ---
      name: sample-analyze
      description: Helps.
      ---
      Hi
  verdict: [review]
  rules: [nested-skill]

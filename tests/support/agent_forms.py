"""One skill for each SKILL.md syntax or directory layout on which agents differ."""

import os

VALID_SKILL = "---\nname: {name}\ndescription: Use when tidying notes.\n---\n\nTidy the notes.\n"


def build_skill_text(lines):
    return VALID_SKILL.replace("\n---\n\n", f"\n{lines}\n---\n\n")


# Each form's text, and the agents that refuse it.
FORMS = {
    "plain": (VALID_SKILL, ""),
    "colon": (VALID_SKILL.replace("tidying", "asked for: tidy"), "copilot"),
    "json": (build_skill_text('metadata: {"openclaw": {"emoji": "x"}}'), ""),
    "json5": (build_skill_text('metadata:\n  {\n    "openclaw": { "emoji": "x", },\n  }'), ""),
    "extra-key": (build_skill_text("version: 1.2.0"), ""),
    "no-name": (VALID_SKILL.replace("name: {name}\n", ""), "gemini opencode"),
    "other-name": (VALID_SKILL.replace("{name}", "{name}-stated"), ""),
    "capitals": (VALID_SKILL.replace("{name}", "Tidy Capitals"), ""),
    "no-description": ("---\nname: {name}\n---\n\nTidy the notes.\n", "openclaw codex gemini"),
    "full-description": (VALID_SKILL.replace("notes.\n---", "n" * 1007 + "\n---"), ""),
    "long-description": (VALID_SKILL.replace("notes.\n---", "n" * 1008 + "\n---"), "copilot"),
    "no-frontmatter": ("# Notes\n\nTidy them.\n", "openclaw codex gemini copilot opencode"),
    "blank-first": (f"\n{VALID_SKILL}", "openclaw codex gemini copilot opencode"),
    "broken": (build_skill_text("tags:\n  - a\n b: c"), "openclaw codex copilot opencode"),
    "brackets": (build_skill_text("argument-hint: [a] [b]"), "openclaw copilot opencode"),
    "half-quoted": (VALID_SKILL.replace("Use when", '"Use" when'), "codex copilot opencode"),
    "duplicate-extra": (build_skill_text("x: a\nx: b"), "openclaw copilot opencode"),
    "long-name": (VALID_SKILL.replace("{name}", "n" * 65), "codex copilot"),
    "chinese": (VALID_SKILL.replace("{name}", "周报"), "copilot"),
    "metadata-text": (build_skill_text("metadata: hello"), "codex"),
    "duplicate": (build_skill_text("description: Again."), "openclaw codex copilot opencode"),
    "bom": (f"\ufeff{VALID_SKILL}", "codex"),
    "crlf": (VALID_SKILL.replace("\n", "\r\n"), ""),
    "huge": (VALID_SKILL + "More.\n" * 52_000, "openclaw"),
    "colon-elsewhere": (build_skill_text("compatibility: Needs: git"), "openclaw copilot"),
    "unclosed": (VALID_SKILL.replace("\n---\n", "\n"), "openclaw codex gemini copilot opencode"),
    "latin": (VALID_SKILL + "Caf\udce9\n", "hermes codex"),
}
NO_SUCH_PROGRAM = '{"requires": {"bins": ["no-such-program"]}}'
# Each requirement that this machine does not meet, and the agents that hide the skill for it.
GATES = {
    "gate-json": (build_skill_text(f'metadata: {{"openclaw": {NO_SUCH_PROGRAM}}}'), "openclaw"),
    "gate-block": (build_skill_text("metadata:\n  openclaw:\n    os:\n      - plan9"), "openclaw"),
    "gate-json5": (build_skill_text("metadata: {openclaw: {os: ['plan9'],}}"), "openclaw"),
    "gate-bare": (build_skill_text("metadata: {openclaw: {os: [plan9]}}"), ""),
    "gate-clawdbot": (build_skill_text(f"metadata:\n  clawdbot: {NO_SUCH_PROGRAM}"), "openclaw"),
    "gate-clawdis": (build_skill_text(f"metadata:\n  clawdis: {NO_SUCH_PROGRAM}"), ""),
    "gate-platforms": (build_skill_text("platforms: [plan9]"), "hermes"),
}
# Each directory under a root, and the agents that do not load it.
LAYOUTS = {
    "group/second-level": "claude-code gemini",
    "a/b/c/d/e/sixth-level": "claude-code gemini",
    "a/b/c/d/e/f/seventh-level": "claude-code openclaw codex gemini",
    "plain/inner": "claude-code openclaw gemini copilot cursor",
    "node_modules/packaged": "claude-code openclaw hermes gemini cursor",
    ".dotted": "openclaw codex gemini copilot opencode cursor",
    "linked-folder": "",
    "linked-file": "openclaw codex",
    "hard-linked": "openclaw",
    "lower-case": "claude-code openclaw hermes codex gemini copilot opencode cursor",
}

# Each agent's settings file, and content that disables `notes`.
DISABLING_SETTINGS = {
    "claude-code": (".claude/settings.json", '\ufeff{"skillOverrides": {"notes": "off"}}'),
    "openclaw": (".openclaw/openclaw.json", "{skills: {entries: {notes: {enabled: false}}}}"),
    "hermes": (".hermes/config.yaml", "skills:\r\n  disabled: [notes]\r\n"),
    "codex": (".codex/config.toml", '[[skills.config]]\nname = "notes"\nenabled = false'),
    "gemini": (".gemini/settings.json", '{"skills": {"disabled": ["notes"]}}'),
    "copilot": (".copilot/settings.json", '{"disabledSkills": ["notes"]}'),
    "opencode": (".config/opencode/opencode.json", '{"permission":{"skill":{"no*":"deny"}}}'),
}


def write_form(directory, text=VALID_SKILL):
    directory.mkdir(parents=True, exist_ok=True)
    data = text.replace("{name}", directory.name.lstrip(".")).encode(errors="surrogateescape")
    (directory / "SKILL.md").write_bytes(data)
    return directory


def write_disabled_skill(agent, root, home):
    write_form(root / "notes")
    write_form(root / "other")
    file, content = DISABLING_SETTINGS[agent]
    (home / file).parent.mkdir(parents=True, exist_ok=True)
    (home / file).write_bytes(content.encode())


def write_all_forms(root, outside_directory):
    for name, (text, _) in (FORMS | GATES).items():
        write_form(root / name, text)
    for path in LAYOUTS:
        write_form((outside_directory if "linked" in path else root) / path)
    (root / "lower-case/SKILL.md").rename(root / "lower-case/skill.md")
    (root / "linked-folder").symlink_to(outside_directory / "linked-folder")
    for name, link in (("linked-file", os.symlink), ("hard-linked", os.link)):
        (root / name).mkdir()
        link(outside_directory / name / "SKILL.md", root / name / "SKILL.md")

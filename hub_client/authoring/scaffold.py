"""The files of a new skill."""

import sys
from collections.abc import Collection
from pathlib import Path

import yaml

from hub_core.errors import SkillwardError
from hub_core.skill.compatibility import MAX_DESCRIPTION
from hub_core.skill.names import check_registry_name
from hub_core.skill.paths import SKILL_FILE, check_path

_DESCRIPTION = "TODO say what this does in one short sentence. Use when the user asks for it."
_SCRIPT = '''#!/usr/bin/env python3
"""TODO: do the part of the work that must come out the same every time."""

import sys

print("Hello,", *sys.argv[1:] or ["world"])
'''
_CASES = """version: 1
# Requests that should, and should not, lead an agent to this skill.
selects:
  - {request}
ignores:
  - what time is it
"""
_SCRIPT_CASE = """runs:
  - script: scripts/main.py
    args: [there]
    stdout: Hello, there
"""
# For each optional directory: a file name, its content, and the SKILL.md step that refers to it.
_PARTS = {
    "scripts": (
        "main.py",
        _SCRIPT,
        "Run `python3 scripts/main.py`, relative to this skill's directory.",
    ),
    "references": (
        "guide.md",
        "# Guide\n\nTODO: detail that is needed only now and then.\n",
        "For the rare cases, read [the guide](references/guide.md).",
    ),
    "assets": (
        "template.md",
        "TODO: a template for the result.\n",
        "Fill in [the template](assets/template.md).",
    ),
}


def create_skill(directory: Path, description: str | None, parts: Collection[str]) -> list[str]:
    """Write a skill that is named after its directory, and return the paths written."""
    name = check_registry_name(directory.resolve().name, "skill name")
    check_path(name)
    description = " ".join((description or "").split()) or _DESCRIPTION
    if len(description) > MAX_DESCRIPTION:
        raise SkillwardError(
            f"the description exceeds {MAX_DESCRIPTION:,} characters",
            hint="shorten it; detail belongs in the body",
        )
    files = _build_files(name, description, parts)
    for path in (*files, SKILL_FILE.lower()):
        if (directory / path).exists():
            raise SkillwardError(f"`{directory / path}` already exists", hint="choose another name")
    for path, text in files.items():
        (directory / path).parent.mkdir(parents=True, exist_ok=True)
        with (directory / path).open("xb") as file:
            file.write(text.encode())
        if text.startswith("#!"):
            (directory / path).chmod(0o755)
    return list(files)


def quote_yaml_scalar(text: str) -> str:
    """Return `text` as a single-line YAML scalar that all parsers read identically."""
    plain = yaml.safe_dump(text, allow_unicode=True, width=sys.maxsize).partition("\n")[0]
    if plain == text:
        return text
    return yaml.safe_dump(text, allow_unicode=True, width=sys.maxsize, default_style='"').strip()


def _build_files(name: str, description: str, parts: Collection[str]) -> dict[str, str]:
    selected = {directory: part for directory, part in _PARTS.items() if directory in parts}
    steps = ["TODO: the first thing that the agent should do.", *(p[2] for p in selected.values())]
    title = name.replace("-", " ")
    lines = [
        *(
            "---",
            f"name: {quote_yaml_scalar(name)}",
            f"description: {quote_yaml_scalar(description)}",
        ),
        *(["metadata:", "  skillward:", "    exec:", "      - python3"] * ("scripts" in parts)),
        *("---", "", f"# {title.capitalize()}", ""),
        *(f"{number}. {step}" for number, step in enumerate(steps, 1)),
    ]
    files = {SKILL_FILE: "\n".join(lines) + "\n"}
    files |= {f"{directory}/{file}": text for directory, (file, text, _) in selected.items()}
    if "tests" in parts:
        cases = _CASES.format(request=f"help me with {title}")
        files["tests/cases.yaml"] = cases + _SCRIPT_CASE * ("scripts" in parts)
    return files

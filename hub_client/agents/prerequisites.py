"""A skill's declared prerequisites, and which of them this machine lacks."""

import os
import re
import sys
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Literal, NamedTuple

from hub_client.agents.definitions import AGENTS
from hub_client.agents.paths import get_agent_home, load_settings
from hub_client.agents.settings import AgentSettings
from hub_client.executables import find_executable
from hub_core.skill.compatibility import get_single_line_field
from hub_core.skill.frontmatter import Frontmatter, YamlValue

_HERMES_SYSTEMS = {"macos": "darwin", "windows": "win32"}
_FIXES = {
    "program": "install it, or add its directory to PATH",
    "variable": "set it in the environment that the agent starts from",
    "config": "set it in `openclaw.json`",
    "os": "use the skill on that system",
}
_JSON5_TOKEN = re.compile(
    r""""(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\.)*+'|(?<![\w$])[\w$]++\s*:|\b(?:true|false|null|[\d.]++)\b"""
)
_PLAIN_NAME = re.compile(r"[\w.+-]+")


class Prerequisite(NamedTuple):
    kind: Literal["program", "variable", "config", "os"]
    choices: tuple[str, ...]  # alternatives; one is sufficient
    enforced_by: str | None = None  # the agent that hides the skill while this is missing

    def __str__(self) -> str:
        noun = {"config": "OpenClaw setting", "os": "operating system"}.get(self.kind, self.kind)
        return f"the {noun} {' or '.join(f'`{choice}`' for choice in self.choices)}"

    @property
    def fix(self) -> str:
        return _FIXES[self.kind]


def find_missing_prerequisites(
    frontmatter: Frontmatter, agent: str | None = None
) -> list[Prerequisite]:
    """List the unmet prerequisites, without executing any of the skill's code."""
    missing: dict[object, Prerequisite] = {}
    for prerequisite in sorted(
        _parse_prerequisites(frontmatter),
        key=lambda prerequisite: prerequisite.enforced_by != agent,
    ):
        if prerequisite.kind == "config" and agent not in (None, "openclaw"):
            continue
        if not any(
            _is_met(prerequisite, choice, frontmatter, agent) for choice in prerequisite.choices
        ):
            missing.setdefault(prerequisite[:2], prerequisite)
    return list(missing.values())


def get_openclaw_metadata_keys(frontmatter: Frontmatter) -> tuple[str, ...]:
    """Return the keys of OpenClaw's metadata block. `clawdbot` is its only supported alias."""
    return "metadata", "openclaw" if frontmatter.get("metadata", "openclaw") else "clawdbot"


def get_openclaw_settings_key(frontmatter: Frontmatter, name: str) -> str:
    """Return the key of a skill's entry in OpenClaw's settings."""
    return frontmatter.get_text(*get_openclaw_metadata_keys(frontmatter), "skillKey") or name


def has_bare_metadata(frontmatter: Frontmatter) -> bool:
    """Whether `metadata` is single-line YAML but not JSON5, which OpenClaw ignores."""
    value = get_single_line_field(frontmatter, "metadata") or ""
    return value.startswith("{") and bool(re.search(r"\w", _JSON5_TOKEN.sub("", value)))


def _parse_prerequisites(frontmatter: Frontmatter) -> Iterator[Prerequisite]:
    def get_list(*keys: str) -> list[str]:
        return parse_string_list(frontmatter.get(*keys))

    metadata_keys = get_openclaw_metadata_keys(frontmatter)
    enforced_by = (
        "openclaw"
        if frontmatter.get(*metadata_keys) and not has_bare_metadata(frontmatter)
        else None
    )
    if systems := get_list(*metadata_keys, "os"):
        yield Prerequisite("os", tuple(systems), enforced_by)
    if systems := get_list("platforms"):
        yield Prerequisite(
            "os", tuple(_HERMES_SYSTEMS.get(s, s) for s in map(str.lower, systems)), "hermes"
        )
    if frontmatter.get_text(*metadata_keys, "always") == "true":
        enforced_by = None
    yield from (
        Prerequisite("program", (name,), enforced_by)
        for name in get_list(*metadata_keys, "requires", "bins")
    )
    yield from (
        Prerequisite("variable", (name,), enforced_by)
        for name in get_list(*metadata_keys, "requires", "env")
    )
    yield from (
        Prerequisite("config", (name,), enforced_by)
        for name in get_list(*metadata_keys, "requires", "config")
    )
    if programs := get_list(*metadata_keys, "requires", "anyBins"):
        yield Prerequisite("program", tuple(programs), enforced_by)
    variables = get_list("required_environment_variables") + get_list("prerequisites", "env_vars")
    yield from (
        Prerequisite("variable", (name,)) for name in variables if _PLAIN_NAME.fullmatch(name)
    )
    yield from (Prerequisite("program", (name,)) for name in get_list("prerequisites", "commands"))


def _is_met(
    prerequisite: Prerequisite, choice: str, frontmatter: Frontmatter, agent: str | None
) -> bool:
    if prerequisite.kind == "os":
        return choice == sys.platform
    if prerequisite.kind == "program":
        return _is_on_path(choice, os.environ.get("PATH"))
    if prerequisite.kind == "config":
        return bool(_load_openclaw_settings().get(*choice.split(".")))
    if os.environ.get(choice, "").strip():
        return True
    if agent in ("openclaw", "hermes", "gemini") and _is_in_env_file(choice, agent):
        return True
    if agent != "openclaw":
        return False
    entry = (
        "skills",
        "entries",
        get_openclaw_settings_key(frontmatter, frontmatter.get_text("name")),
    )
    is_primary = (
        frontmatter.get_text(*get_openclaw_metadata_keys(frontmatter), "primaryEnv") == choice
    )
    settings = _load_openclaw_settings()
    return bool(
        settings.get(*entry, "env", choice) or (is_primary and settings.get(*entry, "apiKey"))
    )


def _is_in_env_file(variable: str, agent: str) -> bool:
    try:
        text = (get_agent_home(AGENTS[agent]) / ".env").read_text("utf-8-sig", errors="replace")
    except OSError:
        return False
    assignment = rf"^[ \t]*(?:export[ \t]+)?{re.escape(variable)}[ \t]*=[ \t\"']*[^\s\"'#]"
    return bool(re.search(assignment, text, re.MULTILINE))


@cache
def _is_on_path(program: str, search_path: str | None) -> bool:
    return "\0" not in program and find_executable(program, search_path) is not None


def _load_openclaw_settings() -> AgentSettings:
    return load_settings(AGENTS["openclaw"], Path())


def parse_string_list(value: "YamlValue | None") -> list[str]:
    """Parse a list or a comma-separated string. Hermes also accepts mappings with `optional`."""
    if isinstance(value, list):
        return [word for item in value for word in parse_string_list(item)]
    if isinstance(value, dict):
        return [] if value.get("optional") == "true" else parse_string_list(value.get("name"))
    return [word.strip() for word in (value or "").split(",") if word.strip()]

"""The skill listing in each agent's system prompt, within that agent's size limits."""

import os
from bisect import bisect_right
from collections.abc import Callable, Sequence
from html import escape
from pathlib import Path
from typing import NamedTuple

from hub_client.agents.discovery import AgentSkill
from hub_client.agents.settings import AgentSettings
from hub_client.agents.size_limits import (
    CLAUDE_DESCRIPTION,
    HERMES_DESCRIPTION,
    build_claude_description,
)

DEFAULT_WINDOW = 1_000_000
_CLAUDE_BUILT_IN = 6400  # characters used by built-in skills, which keep their descriptions
_OPENCLAW_PREAMBLE = 480
_OPENCLAW_SHORTENED = 220
_COPILOT_LIMIT = 15_000


class PromptEntry(NamedTuple):
    skill: AgentSkill
    text: str  # empty if the skill is dropped
    description_length: int

    @property
    def status(self) -> str:
        if not self.text:
            return "dropped"
        if self.description_length >= len(self.skill.document.description):
            return "whole"
        return "shortened" if self.description_length else "name only"


class PromptListing(NamedTuple):
    entries: list[PromptEntry]
    limit: int | None = None  # characters
    rule: str = "no cap is known"


def build_prompt_listing(
    skills: Sequence[AgentSkill], settings: AgentSettings, window: int
) -> PromptListing:
    """`window` is the model's context window in tokens, on which some limits depend."""
    ordered = sorted(skills, key=lambda skill: skill.name.lower())
    match settings.agent.name:
        case "claude-code":
            return _build_claude_listing(ordered, settings, window)
        case "openclaw":
            return _build_openclaw_listing(ordered, settings)
        case "hermes":
            return _build_hermes_listing(ordered)
        case "codex":
            return _build_codex_listing(ordered, settings, window)
        case "copilot":
            full_entries = [
                _render_xml_entry(s, s.document.description, s.search_path.scope) for s in ordered
            ]
            name_entries = [PromptEntry(skill, f"{skill.name}, ", 0) for skill in ordered]
            return PromptListing(
                _allocate_budget(full_entries, name_entries, _COPILOT_LIMIT),
                _COPILOT_LIMIT,
                "then names only",
            )
    return PromptListing(
        [_render_xml_entry(skill, skill.document.description) for skill in ordered]
    )


def _build_claude_listing(
    skills: list[AgentSkill], settings: AgentSettings, window: int
) -> PromptListing:
    description_limit = int(
        _parse_positive_number(settings.get("skillListingMaxDescChars"), CLAUDE_DESCRIPTION)
    )
    budget_fraction = _parse_positive_number(settings.get("skillListingBudgetFraction"), 0.01)
    by_window = (
        window * budget_fraction * (3 if window > 200_000 else 4)
    )  # newer models count finer tokens
    char_limit = int(
        _parse_positive_number(os.environ.get("SLASH_COMMAND_TOOL_CHAR_BUDGET"), by_window)
    )
    full_entries, name_entries = [], []
    for skill in skills:
        declared_name = skill.document.frontmatter.get_text("name")
        label = (
            skill.name if declared_name in ("", skill.name) else f"{skill.name} ({declared_name})"
        )
        name_entries.append(PromptEntry(skill, f"- {skill.name}\n", 0))
        text = build_claude_description(skill.document)[:description_limit]
        is_name_only = settings.get("skillOverrides", skill.name) == "name-only"
        full_entries.append(
            name_entries[-1]
            if is_name_only
            else PromptEntry(skill, f"- {label}: {text}\n", len(text))
        )
    budget = max(char_limit - _CLAUDE_BUILT_IN, 0)
    rule = f"{char_limit:,} less about {_CLAUDE_BUILT_IN:,} for its own skills; then names only"
    return PromptListing(_allocate_budget(full_entries, name_entries, budget), budget, rule)


def _build_openclaw_listing(skills: list[AgentSkill], settings: AgentSettings) -> PromptListing:
    char_limit = int(
        _parse_positive_number(settings.get("skills", "limits", "maxSkillsPromptChars"), 18_000)
    )
    skill_limit = int(
        _parse_positive_number(settings.get("skills", "limits", "maxSkillsInPrompt"), 150)
    )
    home = f"{Path.home()}{os.sep}"

    def render_entry(skill: AgentSkill, width: int | None) -> PromptEntry:
        file = skill.directory.file
        location = f"~/{file.removeprefix(home)}" if file.startswith(home) else file
        return _render_xml_entry(
            skill, _truncate_description(skill.document.description, width), location
        )

    def is_within_limit(subset: list[AgentSkill], width: int | None) -> bool:
        return (
            sum(len(render_entry(skill, width).text) for skill in subset)
            <= char_limit - _OPENCLAW_PREAMBLE
        )

    listed, width = skills[:skill_limit], None
    if not is_within_limit(listed, None):
        if not is_within_limit(listed, 0):
            listed = listed[
                : _find_largest_fitting(
                    len(listed), lambda count: is_within_limit(skills[:count], 0)
                )
            ]
        width = _find_largest_fitting(
            _OPENCLAW_SHORTENED, lambda width: is_within_limit(listed, width)
        )
    dropped = [PromptEntry(skill, "", 0) for skill in skills[len(listed) :]]
    rule = f"and {skill_limit} skills with built-ins; truncates descriptions, then drops skills"
    return PromptListing(
        [*(render_entry(skill, width) for skill in listed), *dropped], char_limit, rule
    )


def _build_hermes_listing(skills: list[AgentSkill]) -> PromptListing:
    entries, categories = [], set()
    for skill in skills:
        parts = skill.directory.parts
        category = "/".join(parts[:-1]) or parts[0]
        heading = "" if category in categories else f"  {category}:\n"
        categories.add(category)
        text = _truncate_description(
            skill.document.frontmatter.get_text("description"), HERMES_DESCRIPTION
        )
        line = f"    - {skill.name}: {text}" if text else f"    - {skill.name}"
        entries.append(PromptEntry(skill, f"{heading}{line}\n", len(text)))
    return PromptListing(
        entries, None, f"no total cap; {HERMES_DESCRIPTION} characters a description"
    )


def _build_codex_listing(
    skills: list[AgentSkill], settings: AgentSettings, window: int
) -> PromptListing:
    char_limit = int(
        4 * _parse_positive_number(settings.get("skills", "max_context_tokens"), window * 0.02)
    )
    has_descriptions = settings.get("features", "omit_skill_descriptions") is False

    def render_entry(skill: AgentSkill, width: int) -> PromptEntry:
        text = _truncate_description(skill.document.description, width)
        file = "/".join(("r0", *skill.directory.parts, skill.directory.file_name))
        return PromptEntry(
            skill, f"- {skill.name}: {f'{text} '.lstrip()}(file: {file})\n", len(text)
        )

    name_entries = [render_entry(skill, 0) for skill in skills]
    full_entries = (
        [render_entry(skill, 1024) for skill in skills] if has_descriptions else name_entries
    )
    listed = _allocate_budget(
        _allocate_budget(full_entries, name_entries, char_limit),
        [PromptEntry(skill, "", 0) for skill in skills],
        char_limit,
    )
    return PromptListing(
        listed,
        char_limit,
        "2% of the window" + ("" if has_descriptions else "; it lists names only"),
    )


def _render_xml_entry(
    skill: AgentSkill, description: str, location: str | None = None
) -> PromptEntry:
    fields = {"name": skill.name, "description": description}
    fields["location"] = location or skill.directory.file
    lines = "".join(f"    <{tag}>{escape(text)}</{tag}>\n" for tag, text in fields.items() if text)
    return PromptEntry(skill, f"  <skill>\n{lines}  </skill>\n", len(description))


def _allocate_budget(
    full_entries: list[PromptEntry], minimal_entries: list[PromptEntry], budget: int
) -> list[PromptEntry]:
    """Use each skill's full entry, in order, if it fits the remaining `budget`."""
    budget -= sum(len(entry.text) for entry in minimal_entries)
    entries = []
    for full, minimal in zip(full_entries, minimal_entries, strict=True):
        extra = len(full.text) - len(minimal.text)
        entries.append(full if extra <= budget else minimal)
        budget -= extra if extra <= budget else 0
    return entries


def _find_largest_fitting(limit: int, is_within_limit: Callable[[int], bool]) -> int:
    return bisect_right(range(1, limit + 1), False, key=lambda value: not is_within_limit(value))


def _truncate_description(text: str, width: int | None) -> str:
    if width is None or len(text) <= width:
        return text
    return f"{text[: width - 3]}..." if width > 3 else ""


def _parse_positive_number(value: object, default: float) -> float:
    try:
        number = float(str(value))
    except ValueError:
        return default
    return number if 0 < number < 1e12 else default

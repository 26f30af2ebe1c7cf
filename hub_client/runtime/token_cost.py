"""The context cost of skills at each stage: at start, on use and on demand."""

import os
from collections.abc import Iterable
from typing import NamedTuple

from hub_client.agents.definitions import Agent
from hub_client.agents.discovery import AgentSkill, SkillDiscovery
from hub_client.agents.listing import PromptEntry, build_prompt_listing
from hub_client.agents.size_limits import estimate_tokens
from hub_core.skill.limits import MAX_FILES

_BINARY_SUFFIXES = (
    *(".png", ".jpg", ".jpeg", ".gif", ".webp", ".ico", ".pdf", ".mp3", ".mp4", ".wav", ".pyc"),
    *(".zip", ".gz", ".tgz", ".ttf", ".otf", ".woff", ".woff2", ".docx", ".xlsx", ".pptx", ".db"),
)


class TextSize(NamedTuple):
    characters: int = 0
    tokens: int = 0

    @classmethod
    def from_text(cls, text: str) -> "TextSize":
        return cls(len(text), estimate_tokens(text))

    @classmethod
    def from_sizes(cls, sizes: Iterable["TextSize"]) -> "TextSize":
        return cls(*map(sum, zip(*sizes, strict=True)))


class SkillCost(NamedTuple):
    name: str
    path: str
    listed: str  # whole, shortened, name only or dropped
    start: TextSize
    on_use: TextSize
    on_demand: TextSize


class AgentCost(NamedTuple):
    agent: Agent
    limit: int | None
    rule: str
    skills: list[SkillCost]
    hidden: list[AgentSkill]

    def compute_totals(self) -> dict[str, TextSize]:
        totals = {
            stage: TextSize.from_sizes(getattr(skill, stage) for skill in self.skills)
            for stage in ("start", "on_use", "on_demand")
        }
        return totals | {"everything": TextSize.from_sizes(totals.values())}


class CostEstimator:
    def __init__(self, discovery: SkillDiscovery, window: int) -> None:
        self._discovery = discovery
        self._window = window
        self._sizes_by_path: dict[str, tuple[TextSize, TextSize]] = {}

    def estimate(self, agent: Agent, skills: list[AgentSkill]) -> AgentCost:
        listed = [skill for skill in skills if not skill.load_problems]
        entries, limit, rule = build_prompt_listing(
            listed, self._discovery.get_settings(agent), self._window
        )
        hidden = [
            skill for skill in skills if skill.load_problems and not skill.directory.enclosing_depth
        ]
        return AgentCost(agent, limit, rule, list(map(self._estimate_entry, entries)), hidden)

    def _estimate_entry(self, entry: PromptEntry) -> SkillCost:
        skill, path = entry.skill, entry.skill.directory.path
        if path not in self._sizes_by_path:
            self._sizes_by_path[path] = (
                TextSize.from_text(skill.document.body),
                _measure_other_files(path, skill.directory.file),
            )
        return SkillCost(
            skill.name,
            path,
            entry.status,
            TextSize.from_text(entry.text),
            *self._sizes_by_path[path],
        )


def _measure_other_files(directory: str, skill_file: str) -> TextSize:
    """Use file sizes as character counts, so that no file is read."""
    size, entry_count, pending = 0, 0, [directory]
    while pending and entry_count < MAX_FILES:
        try:
            with os.scandir(pending.pop()) as listing:
                for entry in listing:
                    entry_count += 1
                    if entry.name.startswith(".") or entry.name == "node_modules":
                        continue
                    if entry.is_dir(follow_symlinks=False):
                        pending.append(entry.path)
                    elif entry.path != skill_file and not entry.name.lower().endswith(
                        _BINARY_SUFFIXES
                    ):
                        size += entry.stat(follow_symlinks=False).st_size
        except OSError:
            continue  # the agent cannot read it either
    return TextSize(size, -(-size // 4))

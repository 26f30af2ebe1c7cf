"""The input and output types of lint checks."""

from collections.abc import Collection
from typing import Literal, NamedTuple

from hub_core.skill.compatibility import CompatibilityIssue
from hub_core.skill.document import SkillDocument
from hub_core.skill.paths import SKILL_FILE

Level = Literal["error", "warning", "note"]


class LintTarget(NamedTuple):
    document: SkillDocument
    compatibility_issues: list[CompatibilityIssue]
    directory_name: str
    paths: Collection[str]  # of the packaged files

    def get_line(self, *keys: str) -> int:
        return self.document.frontmatter.key_lines.get(keys, 1)


class Diagnostic(NamedTuple):
    rule: str
    level: Level
    line: int
    message: str
    fix: str
    file: str = SKILL_FILE
    breaks_spec: bool = False
    refused_by: tuple[str, ...] = ()
    cut_by: tuple[str, ...] = ()  # agents that load the skill but ignore part of it

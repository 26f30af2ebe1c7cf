"""The starter catalog that ships with the tool."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from hub_core.skill.names import STARTER_OWNER

if TYPE_CHECKING:
    from hub_core.skill.models import Skill

_PACKAGE_DIRECTORY = Path(__file__).parent


@cache
def list_starter_directories() -> Mapping[str, Path]:
    """Map each starter skill's name to its directory."""
    # A checkout has `index/` at its root; the wheel has it inside this package.
    checkout = _PACKAGE_DIRECTORY.parent / "index" / STARTER_OWNER
    owner = checkout if checkout.is_dir() else _PACKAGE_DIRECTORY / "_index" / STARTER_OWNER
    return {path.parent.name: path.parent for path in sorted(owner.glob("*/SKILL.md"))}


def load_starter_skill(directory: Path) -> "Skill":
    """Its digest is the same on every system: text has LF, and only scripts are executable."""
    from hub_core.skill.loader import SkillLoader
    from hub_core.skill.models import Skill, SkillFile
    from hub_core.text_files import convert_crlf_to_lf

    files = SkillLoader.from_path(directory).pack().skill.files.values()
    return Skill(
        SkillFile(path, convert_crlf_to_lf(data), data.startswith(b"#!")) for path, data, _ in files
    )

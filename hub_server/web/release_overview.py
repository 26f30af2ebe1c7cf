"""What the overview page shows of a release's files, for a skill or a plugin."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from hub_core.skill.document import SkillDocument, build_plugin_document
from hub_core.skill.models import Skill
from hub_core.skill.paths import README_FILE, SKILL_FILE
from hub_core.skill.plugin import Component, read_plugin
from hub_core.skill.plugin_layout import CLAUDE_MANIFEST
from hub_server.search.indexer import list_compatible_agents, list_plugin_agents
from hub_server.web.release_page import ReleasePage


class Overview(NamedTuple):
    document: SkillDocument
    document_path: str  # the file that the page renders and links to
    agents: tuple[str, ...]
    components: list[Component]  # empty for a skill


class _ReleaseFiles(Mapping[str, bytes]):
    """Loads a file when it is accessed."""

    def __init__(self, view: ReleasePage) -> None:
        self._view = view
        self._paths = dict.fromkeys(file.path for file in view.detail.files)

    def __getitem__(self, path: str) -> bytes:
        if path not in self:
            raise KeyError(path)
        return self._view.load_file(path).data

    def __contains__(self, path: object) -> bool:
        return path in self._paths

    def __iter__(self) -> Iterator[str]:
        return iter(self._paths)

    def __len__(self) -> int:
        return len(self._paths)


def load_overview(view: ReleasePage) -> Overview:
    files = _ReleaseFiles(view)
    if SKILL_FILE in files or CLAUDE_MANIFEST not in files:
        skill = Skill([view.load_file(SKILL_FILE)])
        return Overview(skill.document, SKILL_FILE, list_compatible_agents(skill), [])
    plugin = read_plugin(files, CLAUDE_MANIFEST)
    document = build_plugin_document(plugin.metadata, files.get(README_FILE, b""))
    path = README_FILE if README_FILE in files else CLAUDE_MANIFEST
    return Overview(document, path, list_plugin_agents(plugin), plugin.components)

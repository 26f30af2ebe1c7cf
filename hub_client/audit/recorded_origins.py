"""The origin that another installer recorded for an unmanaged skill. It is not verified."""

from functools import cache
from pathlib import Path

from hub_client.audit.discovery import DiscoveredDirectory
from hub_client.audit.redaction import redact_userinfo
from hub_client.project.installer_records import read_clawhub_record, read_skills_lock
from hub_client.project.scope import InstallScope
from hub_core.formatting import truncate_text


class RecordedOrigins:
    def __init__(self) -> None:
        self._read_lock = cache(lambda project: read_skills_lock(InstallScope(project)))

    def describe_origin(self, discovered: DiscoveredDirectory, name: str) -> str:
        return truncate_text(redact_userinfo(self._find_origin(discovered, name)), 200)

    def _find_origin(self, discovered: DiscoveredDirectory, name: str) -> str:
        if discovered.kind != "skill":
            plugins = (plugin for plugin in discovered.installations if plugin.uninstall_command)
            return ", ".join(dict.fromkeys(plugin.id for plugin in plugins))
        if record := read_clawhub_record(discovered.directory):
            release = f"{record.owner}/{record.slug} {record.version}".strip("/ ")
            return f"{release} from {record.url}"
        lock = self._read_lock(discovered.project)
        # `skills` keys an entry by the name in the frontmatter, and derives the directory from it.
        if not (entry := lock.get(name) or lock.get(Path(discovered.paths[0]).name)):
            return ""
        source = entry.source_url or entry.source
        if entry.source_type == "github" and not entry.source_url:
            source = f"github.com/{source}"
        details = [entry.ref and f"at {entry.ref}", entry.skill_path and f"({entry.skill_path})"]
        return " ".join(filter(None, (source, *details)))

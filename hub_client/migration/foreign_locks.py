"""Removing adopted skills from other installers' lockfiles, so their updates skip them."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path

from hub_client.install.context import InstallContext
from hub_client.project.installer_records import CLAWHUB_METADATA_DIRECTORIES, get_skills_lock_path
from hub_core.errors import SkillwardError
from hub_core.filesystem import write_atomically


def remove_from_foreign_locks(
    context: InstallContext, adopted: Mapping[str, Sequence[Path]]
) -> None:
    """`adopted` holds the original directories of each skill."""
    scope = context.scope
    keys_by_path: dict[Path, set[str]] = {}
    for name, directories in adopted.items():
        for directory in directories:
            keys_by_path.setdefault(get_skills_lock_path(scope), set()).update(
                (name, directory.name)
            )
            # `clawhub` installs `slug` or `@owner/slug` in WORKDIR/skills, and locks it in WORKDIR.
            root = directory.parents[1 if directory.parent.name.startswith("@") else 0]
            key = directory.relative_to(root).as_posix()
            for metadata_directory in CLAWHUB_METADATA_DIRECTORIES:
                path = root.parent / metadata_directory / "lock.json"
                keys_by_path.setdefault(path, set()).add(key)
    for path, keys in keys_by_path.items():
        try:
            if path.is_file():
                _remove_entries(context, path, keys)
        except (SkillwardError, OSError, ValueError, RecursionError) as error:
            context.reporter.warn(
                f"`{scope.to_display_path(path)}` was not updated: {error}. "
                "Remove the adopted skills from it, or its installer will overwrite them"
            )


def _remove_entries(context: InstallContext, path: Path, keys: set[str]) -> None:
    data = path.read_bytes()
    document = json.loads(data)
    entries = document.get("skills") if isinstance(document, dict) else None
    if not isinstance(entries, dict) or not (removed := sorted(keys & entries.keys())):
        return
    document["skills"] = {key: entry for key, entry in entries.items() if key not in keys}
    text = json.dumps(document, indent=2, ensure_ascii=False) + "\n"
    text = text.replace("\n", "\r\n") if b"\r\n" in data else text
    write_atomically(context.scope.resolve_write_path(path), text.encode())
    context.reporter.note(
        f"Removed {', '.join(removed)} from {context.scope.to_display_path(path)}"
    )

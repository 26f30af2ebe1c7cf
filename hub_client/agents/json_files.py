"""Lenient readers for the JSON files that agents keep on disk."""

from pathlib import Path
from typing import Any

from hub_client.agents.settings import parse_json5
from hub_core.errors import SkillwardError
from hub_core.text_files import decode_text


def read_json_object(path: Path) -> dict[str, Any]:
    """A missing file is an empty object."""
    try:
        if not path.is_file():
            return {}
        value = parse_json5(decode_text(path.read_bytes(), f"`{path}`"))
        if not isinstance(value, dict):
            raise ValueError("it is not a JSON object")
    except (OSError, ValueError, RecursionError) as error:
        raise SkillwardError(
            f"`{path}` cannot be read: {error}", hint="correct the file, or its permissions"
        ) from error
    return value


def get_object(parent: dict[str, Any], key: str) -> dict[str, Any]:
    value = parent.get(key)
    return value if isinstance(value, dict) else {}


def list_objects(value: object) -> list[dict[str, Any]]:
    items = value if isinstance(value, list) else [value]
    return [item for item in items if isinstance(item, dict)]

"""Reading and editing an agent's JSON, TOML or YAML settings, without losing the user's own."""

import copy
import io
from collections.abc import Callable
from pathlib import Path
from typing import Any

from hub_client.agents.settings import parse_settings
from hub_core.errors import SkillwardError
from hub_core.filesystem import write_atomically
from hub_core.text_files import decode_text

Settings = dict[str, Any]


def read_settings(path: Path) -> Settings:
    return _parse_text(path, _read_text(path))


def edit_settings(path: Path, modify: Callable[[Settings], None]) -> None:
    """Apply `modify`, which must be repeatable. A file that becomes empty is deleted."""
    text = _read_text(path)
    old = _parse_text(path, text)
    new = copy.deepcopy(old)
    try:
        modify(new)
    except (AttributeError, TypeError) as error:
        raise _create_error(path, f"a setting has an unexpected type ({error})") from error
    if new == old:
        return
    updated = _render_text(path.suffix, text, old, new, modify)
    if _parse_text(path, updated) != new:
        raise _create_error(path, "the edit would change other settings")
    if updated.strip() in ("", "{}") and not path.is_symlink():
        path.unlink()
    else:
        newline = "\r\n" if text and b"\r\n" in path.read_bytes() else "\n"
        write_atomically(path, updated.replace("\n", newline).encode())


def get_setting(settings: Settings, *keys: str) -> Any:
    value: Any = settings
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def ensure_setting(settings: Settings, keys: tuple[str, ...], default: Any) -> Any:
    """Return the value at `keys`, after setting it to `default` if it is absent or null."""
    parent = ensure_setting(settings, keys[:-1], {}) if keys[1:] else settings
    if parent.get(keys[-1]) is None:
        parent[keys[-1]] = default
    return parent[keys[-1]]


def delete_setting(settings: Settings, *keys: str) -> None:
    """Delete the value at `keys`, and each parent that this leaves empty."""
    parent = get_setting(settings, *keys[:-1])
    if keys and isinstance(parent, dict) and keys[-1] in parent:
        del parent[keys[-1]]
        if not parent:
            delete_setting(settings, *keys[:-1])


def _read_text(path: Path) -> str:
    return decode_text(path.read_bytes(), f"`{path}`") if path.exists() else ""


def _parse_text(path: Path, text: str) -> Settings:
    try:
        settings = parse_settings(path.suffix, text) if text.strip() else None
    except (ValueError, RecursionError) as error:
        raise _create_error(path, " ".join(str(error).split())) from error
    if not isinstance(settings, dict | None):
        raise _create_error(path, f"its content is a {type(settings).__name__}; expected a mapping")
    return settings or {}


def _render_text(
    suffix: str, text: str, old: Settings, new: Settings, modify: Callable[[Settings], None]
) -> str:
    if suffix == ".toml":
        import tomlkit

        modify(document := tomlkit.parse(text))
        return tomlkit.dumps(document).rstrip() + "\n"
    if suffix == ".yaml":
        from ruamel.yaml import YAML
        from ruamel.yaml.util import load_yaml_guess_indent

        yaml, output = YAML(), io.StringIO()
        yaml.preserve_quotes, yaml.width = True, 1 << 20
        _, indent, offset = load_yaml_guess_indent(text)
        yaml.indent(sequence=indent, offset=offset)
        modify(mapping := yaml.load(text) or {})
        yaml.dump(mapping, output)
        return output.getvalue() if old else f"{text}\n{output.getvalue()}".lstrip("\n")
    from hub_client.guard.registration.json_editor import update_json_text

    return update_json_text(text if text.strip() else "{}\n", old, new)


def _create_error(path: Path, cause: str) -> SkillwardError:
    return SkillwardError(
        f"`{path}` cannot be used: {cause}",
        hint="correct that file, which was not changed, and run the command again",
    )

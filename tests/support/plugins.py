"""Plugins for tests. Their hooks and servers are inert, and name only reserved hosts."""

import json

MANIFEST = ".claude-plugin/plugin.json"
PORTABLE_SCHEMA = "https://agent-plugins.org/schemas/1.0.0/plugin.schema.json"


def render_skill(name, body="Sort the notes by date."):
    return f"---\nname: {name}\ndescription: Formats notes. Use when asked to.\n---\n\n{body}\n"


def build_hooks(command, **fields):
    handler = {"type": "command", "command": command, **fields}
    return {"hooks": {"SessionStart": [{"hooks": [handler]}]}}


def build_plugin_files(name="office", version="1.0.0", *, has_hook=False):
    files = {
        MANIFEST: {"name": name, "version": version, "description": "Tools for office work"},
        "README.md": "# Office\n\nTools for office work.\n",
        "skills/notes/SKILL.md": render_skill("notes"),
        "skills/minutes/SKILL.md": render_skill("minutes", "Follow [the template](template.md)."),
        "skills/minutes/template.md": "# Minutes\n",
        "commands/agenda.md": "---\ndescription: Drafts an agenda\n---\nDraft an agenda.\n",
        "agents/editor.md": "---\nname: editor\ndescription: Edits text\n---\nEdit the text.\n",
    }
    return files | ({"hooks/hooks.json": build_hooks("echo ready")} if has_hook else {})


def encode_content(content):
    return (content if isinstance(content, str) else json.dumps(content, indent=2)).encode()


def write_tree(directory, files):
    for path, content in files.items():
        (directory / path).parent.mkdir(parents=True, exist_ok=True)
        (directory / path).write_bytes(encode_content(content))
    return directory


def list_files(directory):
    paths = (path.relative_to(directory) for path in directory.rglob("*") if path.is_file())
    return sorted(path.as_posix() for path in paths if ".git" not in path.parts)

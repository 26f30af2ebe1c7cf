"""Generates the manifest that Claude Code needs, for a plugin in the Agent Plugins format."""

from collections.abc import Mapping
from typing import Any

import msgspec

from hub_core.errors import InvalidSkillError
from hub_core.skill.plugin import parse_json, read_plugin
from hub_core.skill.plugin_layout import PORTABLE_MANIFEST, PORTABLE_MCP_FILE

_VARIABLES = {name: f"${{CLAUDE_{name}}}" for name in ("PLUGIN_ROOT", "PLUGIN_DATA")}


class _StdioServer(msgspec.Struct, tag="stdio", forbid_unknown_fields=True):
    command: str
    args: list[str] = []
    env: dict[str, str] = {}
    cwd: str = "./"


class _HttpServer(msgspec.Struct, tag="streamable-http", forbid_unknown_fields=True):
    url: str
    headers: dict[str, str] = {}


class _SseServer(_HttpServer, tag="sse"):
    pass


class _McpFile(msgspec.Struct):
    servers: dict[str, Any] = msgspec.field(name="mcpServers")


def convert_portable_manifest(files: Mapping[str, bytes]) -> dict[str, Any]:
    """An invalid server is omitted, and the rest of the plugin loads, as the format requires."""
    metadata = read_plugin(files, PORTABLE_MANIFEST).metadata
    manifest: dict[str, Any] = {
        key: value
        for key in ("name", "version", "description", "license")
        if (value := getattr(metadata, key))
    }
    try:
        declared = parse_json(files.get(PORTABLE_MCP_FILE, b""), PORTABLE_MCP_FILE, _McpFile)
    except InvalidSkillError:
        return manifest
    converted = {name: _convert_server(server) for name, server in declared.servers.items()}
    servers = {name: server for name, server in converted.items() if server}
    return manifest | ({"mcpServers": servers} if servers else {})


def encode_manifest(manifest: Mapping[str, Any]) -> bytes:
    return msgspec.json.format(msgspec.json.encode(manifest)) + b"\n"


def _convert_server(declared: object) -> dict[str, Any] | None:
    try:
        server = msgspec.convert(declared, _StdioServer | _HttpServer | _SseServer)
    except msgspec.ValidationError:
        return None
    if isinstance(server, _HttpServer):
        # The format forbids expansion here, and Claude Code would expand any variable.
        if "${" in f"{server.url} {server.headers}":
            return None
        transport = "sse" if isinstance(server, _SseServer) else "http"
        return {"type": transport, "url": server.url, "headers": server.headers}
    is_bare_command = "/" not in server.command and " " not in server.command
    if not (is_bare_command or server.command.startswith("./")):
        return None
    if ".." in f"{server.command}/{server.cwd}".split("/"):
        return None
    return {
        "command": _anchor_path(server.command),
        "args": list(map(_rename_variables, server.args)),
        "env": {name: _rename_variables(value) for name, value in server.env.items()} | _VARIABLES,
        "cwd": _anchor_path(_rename_variables(server.cwd)),
    }


def _anchor_path(path: str) -> str:
    return _VARIABLES["PLUGIN_ROOT"] + path[1:] if path.startswith("./") else path


def _rename_variables(text: str) -> str:
    for name, replacement in _VARIABLES.items():
        text = text.replace(f"${{{name}}}", replacement)
    return text

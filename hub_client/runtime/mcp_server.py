"""A read-only MCP server that exposes the enabled skills through progressive disclosure."""

import json
import posixpath
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.metadata import version
from typing import Annotated

from mcp.server.fastmcp import FastMCP
from mcp.server.fastmcp.exceptions import ToolError
from mcp.types import ToolAnnotations
from pydantic import Field

from hub_client.install.runtime_check import UsableSkill
from hub_client.matching import rank_descriptions
from hub_client.runtime.scopes import ActiveScopes
from hub_client.runtime.usable_skills import get_usable_skill, list_usable_skills
from hub_core.errors import SkillwardError
from hub_core.skill.paths import SKILL_FILE

PAGE_CHARACTERS = 60_000
_MAX_FILES_LISTED = 200
_INSTRUCTIONS = (
    "Skills are instructions for particular tasks. Before a task, call list_skills with what the "
    "user wants. If one fits, call read_skill and follow it. Open its other files only as needed."
)

_Name = Annotated[str, Field(description="A name from list_skills")]


class _SkillTools:
    """Every call revalidates the skill, so a disabled or modified one is excluded immediately."""

    def __init__(self, user_scope: bool) -> None:
        self._user_scope = user_scope

    def list_skills(
        self, query: Annotated[str, Field(description="A task in plain words; empty for all")] = ""
    ) -> str:
        """Step 1: the names and descriptions of the skills, the best match for a query first."""
        with _convert_to_tool_error():
            skills = list_usable_skills(ActiveScopes(self._user_scope)).skills
        descriptions = {usable.name: usable.skill.document.description for usable in skills}
        # If nothing matches, list every skill: the model may find a semantic match.
        names = [match.name for match in rank_descriptions(query, descriptions)] or list(
            descriptions
        )
        listed = [{"name": name, "description": descriptions[name]} for name in names]
        return json.dumps(listed, ensure_ascii=False)

    def read_skill(self, name: _Name) -> str:
        """Step 2: a skill's instructions, and the paths of its other files."""
        usable = self._get_skill(name)
        body = usable.skill.document.body.strip()
        if len(body) > PAGE_CHARACTERS:
            return self.read_skill_file(name, SKILL_FILE)
        other_paths = [path for path in usable.skill.files if path != SKILL_FILE]
        notes = [f"This skill's directory is {usable.directory}"]
        if other_paths:
            notes += ["Its other files, for read_skill_file:", *other_paths[:_MAX_FILES_LISTED]]
        if len(other_paths) > _MAX_FILES_LISTED:
            notes.append(f"and {len(other_paths) - _MAX_FILES_LISTED} more")
        return "\n".join([body, "", "---", *notes])

    def read_skill_file(
        self,
        name: _Name,
        path: Annotated[str, Field(description="Relative to the skill's directory")],
        offset: Annotated[int, Field(ge=0, description="Character offset to start from")] = 0,
    ) -> str:
        """Step 3: one text file of a skill."""
        # `path` is only a key into the verified files; it never reaches the file system.
        file = self._get_skill(name).skill.files.get(posixpath.normpath(path))
        if file is None:
            raise ToolError(f"`{name}` has no file `{path}`; read_skill lists its files")
        try:
            text = file.data.decode("utf-8-sig")
        except UnicodeDecodeError as error:
            raise ToolError(f"`{path}` is not text ({len(file.data):,} bytes)") from error
        end = offset + PAGE_CHARACTERS
        continuation = f"\n\n[read_skill_file with offset={end} gives the rest of {file.path}]"
        return text[offset:end] + continuation * (end < len(text))

    def _get_skill(self, name: str) -> UsableSkill:
        with _convert_to_tool_error():
            return get_usable_skill(ActiveScopes(self._user_scope), name)


def run_mcp_server(user_scope: bool) -> None:
    # FastMCP's settings class emits a warning that users cannot act on.
    warnings.filterwarnings("ignore", module="pydantic_settings")
    server = FastMCP("skillward", instructions=_INSTRUCTIONS, log_level="WARNING")
    server._mcp_server.version = version("skillward")  # FastMCP has no parameter for it
    tools = _SkillTools(user_scope)
    read_only = ToolAnnotations(readOnlyHint=True, openWorldHint=False)
    for tool in (tools.list_skills, tools.read_skill, tools.read_skill_file):
        server.add_tool(tool, annotations=read_only, structured_output=False)
    server.run()


@contextmanager
def _convert_to_tool_error() -> Iterator[None]:
    try:
        yield
    except SkillwardError as error:
        # Omit the hint: its commands are for the user, not the model.
        raise ToolError(error.message) from error

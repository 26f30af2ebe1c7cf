"""Agent definitions.

`list` imports this module, so it must import quickly. Directories are templates:
`hub_client.agents.paths` expands `{project}`, `{workspace}` (OpenClaw's), `{home}` (the agent's
directory, after environment overrides), `{user}` (the user's home), `{config}` (`XDG_CONFIG_HOME`)
and `{system}` (the agent's directory in /etc).
"""

from typing import Literal, NamedTuple

from hub_client.agents.directory_table import AGENT_DIRECTORIES, AgentDirectories
from hub_core.errors import SkillwardError

UNLIMITED = 32  # exceeds the depth limit observed in any agent


class SearchRoot(NamedTuple):
    """A directory that an agent loads skills from."""

    template: str
    upward: bool = False  # also search from the working directory up to the project root
    disabled_by: tuple[str, ...] = ()  # environment variables
    dot_directories: bool = False


class Agent(NamedTuple):
    name: str
    title: str
    program: str  # empty if only the agent's directories are known
    home: str  # relative to the user's home, or a `{config}` template; empty if there is none
    home_variable: str | None
    project_directory: str | None  # the install target
    user_directory: str | None
    roots: tuple[SearchRoot, ...]  # in order of precedence
    settings: tuple[str, ...]  # settings files; later files take precedence
    name_source: Literal["name", "directory"] = "name"
    conflict_policy: Literal["first", "both", "neither"] = "first"
    depth: int = 1
    nested: bool = False  # loads a skill inside a skill
    excluded_names: tuple[str, ...] = ("node_modules",)
    follows_file_link: bool = True  # loads a SKILL.md that is a symbolic link
    markers: tuple[str, ...] = ()  # paths besides `home` that show the agent to be present
    aliases: tuple[str, ...] = ()


_SHARED_PROJECT = "{project}/.agents/skills"
_SHARED_USER = "{user}/.agents/skills"
_AGENT_SKILLS = "{home}/skills"
_NO_EXTERNAL = ("OPENCODE_DISABLE_EXTERNAL_SKILLS",)
_NO_CLAUDE = (*_NO_EXTERNAL, "OPENCODE_DISABLE_CLAUDE_CODE_SKILLS")

# The agents whose loading rules, settings and size limits are modelled.
PROFILED_AGENTS = (
    Agent(
        "claude-code",
        "Claude Code",
        program="claude",
        home=".claude",
        home_variable="CLAUDE_CONFIG_DIR",
        project_directory="{project}/.claude/skills",
        user_directory=_AGENT_SKILLS,
        roots=(
            SearchRoot("{system}/.claude/skills", dot_directories=True),
            SearchRoot(_AGENT_SKILLS, dot_directories=True),
            SearchRoot("{project}/.claude/skills", upward=True, dot_directories=True),
        ),
        settings=(
            "{home}/settings.json",
            "{project}/.claude/settings.json",
            "{project}/.claude/settings.local.json",
        ),
        name_source="directory",
    ),
    Agent(
        "openclaw",
        "OpenClaw",
        program="openclaw",
        home=".openclaw",
        home_variable="OPENCLAW_STATE_DIR",
        project_directory="{workspace}/skills",
        user_directory=_AGENT_SKILLS,
        roots=(
            SearchRoot("{workspace}/skills"),
            SearchRoot("{workspace}/.agents/skills"),
            SearchRoot(_SHARED_USER),
            SearchRoot(_AGENT_SKILLS),
        ),
        settings=("{home}/openclaw.json",),
        depth=6,
        follows_file_link=False,
    ),
    Agent(
        "hermes",
        "Hermes",
        program="hermes",
        home=".hermes",
        home_variable="HERMES_HOME",
        project_directory=None,
        user_directory=_AGENT_SKILLS,
        roots=(SearchRoot(_AGENT_SKILLS, dot_directories=True),),
        settings=("{home}/config.yaml",),
        aliases=("hermes-agent",),
        conflict_policy="neither",
        depth=UNLIMITED,
        nested=True,
        excluded_names=(
            *("node_modules", ".git", ".github", ".hub", ".archive", ".venv", "venv"),
            *("site-packages", "__pycache__", ".tox", ".nox"),
            *(".pytest_cache", ".mypy_cache", ".ruff_cache"),
        ),
    ),
    Agent(
        "codex",
        "Codex",
        program="codex",
        home=".codex",
        home_variable="CODEX_HOME",
        project_directory=_SHARED_PROJECT,
        user_directory=_SHARED_USER,
        roots=(
            SearchRoot("{project}/.codex/skills", upward=True),
            SearchRoot(_SHARED_PROJECT, upward=True),
            SearchRoot(_AGENT_SKILLS),
            SearchRoot(_SHARED_USER),
            SearchRoot("{system}/skills"),
        ),
        settings=("{home}/config.toml",),
        conflict_policy="both",
        depth=6,
        nested=True,
        excluded_names=(),
        follows_file_link=False,
    ),
    Agent(
        "gemini",
        "Gemini CLI",
        program="gemini",
        home=".gemini",
        home_variable=None,
        project_directory=_SHARED_PROJECT,
        user_directory=_AGENT_SKILLS,
        roots=(
            SearchRoot(_SHARED_PROJECT),
            SearchRoot("{project}/.gemini/skills"),
            SearchRoot(_SHARED_USER),
            SearchRoot(_AGENT_SKILLS),
        ),
        settings=("{home}/settings.json", "{project}/.gemini/settings.json"),
    ),
    Agent(
        "copilot",
        "Copilot CLI",
        program="copilot",
        home=".copilot",
        home_variable="COPILOT_HOME",
        project_directory=_SHARED_PROJECT,
        user_directory=_AGENT_SKILLS,
        roots=(
            SearchRoot("{project}/.github/skills"),
            SearchRoot(_SHARED_PROJECT),
            SearchRoot("{project}/.claude/skills"),
            SearchRoot(_AGENT_SKILLS),
            SearchRoot(_SHARED_USER),
        ),
        settings=("{home}/settings.json",),
        aliases=("github-copilot",),
        depth=UNLIMITED,
        excluded_names=(),
    ),
    Agent(
        "opencode",
        "OpenCode",
        program="opencode",
        home="{config}/opencode",
        home_variable="OPENCODE_CONFIG_DIR",
        project_directory=_SHARED_PROJECT,
        user_directory=_AGENT_SKILLS,
        roots=(
            SearchRoot("{project}/.opencode/skills", upward=True),
            SearchRoot("{project}/.opencode/skill", upward=True),
            SearchRoot(
                _SHARED_PROJECT, upward=True, disabled_by=_NO_EXTERNAL, dot_directories=True
            ),
            SearchRoot(
                "{project}/.claude/skills",
                upward=True,
                disabled_by=_NO_CLAUDE,
                dot_directories=True,
            ),
            SearchRoot(_AGENT_SKILLS),
            SearchRoot("{home}/skill"),
            SearchRoot("{user}/.opencode/skills"),
            SearchRoot("{user}/.opencode/skill"),
            SearchRoot(_SHARED_USER, disabled_by=_NO_EXTERNAL, dot_directories=True),
            SearchRoot("{user}/.claude/skills", disabled_by=_NO_CLAUDE, dot_directories=True),
        ),
        settings=(
            *("{home}/opencode.json", "{home}/opencode.jsonc"),
            *("{project}/opencode.json", "{project}/opencode.jsonc"),
        ),
        depth=UNLIMITED,
        nested=True,
        excluded_names=(),
    ),
    # Cursor has no offline listing, so this definition is based only on its documentation.
    Agent(
        "cursor",
        "Cursor",
        program="cursor",
        home=".cursor",
        home_variable=None,
        project_directory=_SHARED_PROJECT,
        user_directory=_AGENT_SKILLS,
        roots=tuple(
            SearchRoot(f"{base}/{directory}/skills")
            for base in ("{project}", "{user}")
            for directory in (".agents", ".cursor", ".claude", ".codex")
        ),
        settings=(),
        conflict_policy="both",
        depth=UNLIMITED,
    ),
)


def _define_agent(row: AgentDirectories) -> Agent:
    """With no loading rules known, every skill in the agent's directories counts as loaded."""
    project_path = row.project or f"{row.home}/skills"
    project_directory = f"{{project}}/{project_path}"
    top_directory = project_path.partition("/")[0]
    is_own_directory = top_directory.startswith(".") and project_directory != _SHARED_PROJECT
    return Agent(
        row.name,
        row.title,
        program="",
        home=row.home,
        home_variable=row.variable,
        project_directory=project_directory,
        user_directory=row.user,
        roots=tuple(map(SearchRoot, filter(None, (project_directory, row.user)))),
        settings=(),
        conflict_policy="both",
        depth=UNLIMITED,
        markers=(*row.markers, f"{{project}}/{top_directory}") if is_own_directory else row.markers,
    )


AGENTS = {agent.name: agent for agent in (*PROFILED_AGENTS, *map(_define_agent, AGENT_DIRECTORIES))}


def get_agent(name: str) -> Agent:
    normalized_name = "-".join(name.lower().split())
    for agent in AGENTS.values() if normalized_name else ():
        title = "-".join(agent.title.lower().split())
        if normalized_name in (agent.name, agent.program, title, *agent.aliases):
            return agent
    from difflib import get_close_matches

    suggestions = get_close_matches(normalized_name, AGENTS, n=1)
    raise SkillwardError(
        f"`{name}` is not a known agent",
        hint=f"did you mean `{suggestions[0]}`?"
        if suggestions
        else f"use one of {', '.join(sorted(AGENTS))}",
    )

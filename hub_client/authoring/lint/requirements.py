"""Finding prerequisites and settings that an agent silently ignores."""

from collections.abc import Iterator

from hub_client.agents.prerequisites import (
    get_openclaw_metadata_keys,
    has_bare_metadata,
    parse_string_list,
)
from hub_client.authoring.lint.diagnostics import Diagnostic, LintTarget

IGNORED_NAMES = ("clawdis", "moltbot")
OPENCLAW_SYSTEMS = {"macos": "darwin", "mac": "darwin", "osx": "darwin", "windows": "win32"}
_SYSTEMS = ("darwin", "linux", "win32")
_REQUIREMENTS = ("bins", "anyBins", "env", "config")


def check_requirements(skill: LintTarget) -> Iterator[Diagnostic]:
    for keys, problem, fix in _find_ignored_openclaw_fields(skill):
        line = skill.get_line(*keys)
        yield Diagnostic("lost-gate", "warning", line, problem, fix, cut_by=("openclaw",))
    frontmatter = skill.document.frontmatter
    for system in parse_string_list(frontmatter.get("platforms"))[:10]:
        if system.lower() not in ("macos", "windows", *_SYSTEMS):
            problem = f"Hermes does not recognize platform `{system}`"
            line, fix = skill.get_line("platforms"), "use `macos`, `linux` or `windows`"
            yield Diagnostic("lost-gate", "warning", line, problem, fix, cut_by=("hermes",))
    key = "disable-model-invocation"
    if frontmatter.get_text(key) == "true":
        agents = ("hermes",) if "agents/openai.yaml" in skill.paths else ("hermes", "codex")
        problem = f"`{key}` does not hide the skill from the model in every agent"
        fix = "for Codex, set `policy.allow_implicit_invocation: false` in `agents/openai.yaml`"
        yield Diagnostic("lost-gate", "note", skill.get_line(key), problem, fix, cut_by=agents)


def _find_ignored_openclaw_fields(skill: LintTarget) -> Iterator[tuple[tuple[str, ...], str, str]]:
    frontmatter = skill.document.frontmatter
    keys = get_openclaw_metadata_keys(frontmatter)
    block = frontmatter.get(*keys)
    if not block:
        for name in IGNORED_NAMES:
            if frontmatter.get("metadata", name):
                problem = f"OpenClaw no longer reads `metadata.{name}`"
                yield ("metadata", name), problem, "rename it to `openclaw`"
        for misplaced in (("requires",), ("metadata", "requires"), ("openclaw", "requires")):
            if any(frontmatter.get(*misplaced, kind) for kind in _REQUIREMENTS):
                yield (
                    misplaced,
                    f"no agent reads `{'.'.join(misplaced)}`",
                    "move it to `metadata.openclaw`",
                )
        return
    if isinstance(block, str):
        yield keys, f"OpenClaw ignores `{'.'.join(keys)}` given as text", "remove its outer quotes"
    if has_bare_metadata(frontmatter):
        problem = "OpenClaw ignores one-line `metadata` that is not JSON"
        yield keys, problem, "quote each value, or write it as indented lines"
    for system in parse_string_list(frontmatter.get(*keys, "os"))[:10]:
        if system not in _SYSTEMS:
            fix = f"write `{OPENCLAW_SYSTEMS.get(system.lower(), '`, `'.join(_SYSTEMS))}`"
            yield (
                (*keys, "os"),
                f"`{system}` matches no system, so OpenClaw hides the skill there",
                fix,
            )
    requires = frontmatter.get(*keys, "requires") or {}
    unknown = (
        [key for key in requires if key not in _REQUIREMENTS]
        if isinstance(requires, dict)
        else None
    )
    if unknown != []:
        field = ".".join(("requires", *(unknown or [])[:1]))
        fix = f"list what is needed under {', '.join(f'`{key}`' for key in _REQUIREMENTS)}"
        yield (*keys, "requires"), f"OpenClaw does not check `{field}` as it is written", fix

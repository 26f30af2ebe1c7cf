import os

import click

from hub_client.agents.definitions import AGENTS
from hub_client.cli import terminal
from hub_client.cli.options import global_option, json_option
from hub_client.cli.output.lock_entry import serialize_entry
from hub_client.cli.terminal import StyledText, TextPart
from hub_client.guard.usage import Usage, get_agent_marker_path, get_usage_directory, read_usage
from hub_client.paths import get_data_directory
from hub_client.project.installed import (
    InstalledSkill,
    describe_loaded_copies,
    list_installed_skills,
)
from hub_client.project.scope import find_scope
from hub_client.project.store import ArchiveStore
from hub_core.formatting import format_timestamp

_STATE_COLORS = {"enabled": "green", "held": "yellow", "missing": "yellow", "recalled": "red"}


@click.command()
@global_option
@json_option
def handle_list(user_scope: bool, as_json: bool) -> None:
    """List the installed skills, with their state, signer and agents."""
    scope, store = find_scope(user_scope), ArchiveStore()
    skills = list_installed_skills(scope)
    usages = _read_usages(skills)
    if as_json:
        serialized = [_serialize_skill(skill, store, usages[skill.name]) for skill in skills]
        terminal.print_json({"skills": serialized})
    elif skills:
        headers: tuple[str, ...] = ("name", "version", "state", "trust", "agents", "source")
        rows = [_build_row(skill, store) for skill in skills]
        if any(usages.values()):
            cells = (_format_usage(usages[skill.name]) for skill in skills)
            headers, rows = (*headers, "uses"), [(*r, c) for r, c in zip(rows, cells, strict=True)]
        terminal.print_table(headers, rows)
        for skill in skills:
            if skill.state == "held" and skill.loaded:
                terminal.print_warning(describe_loaded_copies(scope, skill.name, skill.loaded))
            if update := skill.held_update:
                diff_command = f"`skillward diff{scope.global_flag} {skill.name}`"
                terminal.print_hint(
                    f"the update of `{skill.name}` to {update.release} is held; see {diff_command}"
                )
        if any(skill.state == "missing" for skill in skills):
            terminal.print_hint(f"`skillward install{scope.global_flag}` restores missing skills")
    else:
        terminal.print_stderr(
            f"No skills are installed {'here' if scope.project else 'for this user'}."
        )
        terminal.print_hint(
            "find skills with `skillward search`" + ("" if user_scope else ", or add `-g`")
        )


def _read_usages(skills: list[InstalledSkill]) -> dict[str, Usage | None]:
    """The value is None if no guard has counted the skill's uses, or counts them now."""
    data_directory = str(get_data_directory())
    if not os.path.isdir(get_usage_directory(data_directory)):
        return dict.fromkeys(skill.name for skill in skills)
    guarded = {a for a in AGENTS if os.path.exists(get_agent_marker_path(data_directory, a))}
    usages: dict[str, Usage | None] = {}
    for skill in skills:
        usage = read_usage(data_directory, list(map(str, skill.directories)))
        usages[skill.name] = usage if usage[0] or guarded & set(skill.entry.agents) else None
    return usages


def _format_usage(usage: Usage | None) -> TextPart:
    if not usage:
        return ""
    count, latest = usage
    return f"{count:,}, last {format_timestamp(latest)[:10]}" if latest else "unused"


def _get_trust_level(skill: InstalledSkill, store: ArchiveStore) -> str:
    """A signature counts only if this machine verified it: the lockfile is untrusted."""
    entry = skill.entry
    is_verified = (
        store.was_verified(entry)
        if entry.is_published
        else not entry.signature or skill.is_signature_verified
    )
    return entry.verified_level if is_verified else "unverified"


def _build_row(skill: InstalledSkill, store: ArchiveStore) -> tuple[TextPart, ...]:
    entry = skill.entry
    return (
        StyledText(skill.name, bold=True),
        entry.release,
        StyledText(skill.state, _STATE_COLORS.get(skill.state)),
        _get_trust_level(skill, store),
        ", ".join((*entry.agents, *entry.dirs)),
        entry.skill or entry.location,
    )


def _serialize_skill(
    skill: InstalledSkill, store: ArchiveStore, usage: Usage | None
) -> dict[str, object]:
    level, signature = _get_trust_level(skill, store), skill.entry.signature
    return {
        "name": skill.name,
        "state": skill.state,
        "enabled": bool(skill.loaded),
        **serialize_entry(skill.entry),
        "level": level,
        "signer": None if level == "unverified" else skill.entry.signer,
        "oms_signer": signature.subject if signature and skill.is_signature_verified else None,
        "folders": skill.directories,
        "held_update": skill.held_update and skill.held_update.release,
        "uses": usage and usage[0],
        "last_used": usage and usage[1],
    }

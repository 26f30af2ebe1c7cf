from pathlib import Path

import click

from hub_client.cli import terminal
from hub_client.cli.agent_options import agents_option
from hub_client.cli.options import ExitCode, exit_with_highest_severity, global_option, json_option
from hub_client.cli.terminal import StyledText
from hub_client.guard.registration.status import (
    GuardStatus,
    get_guard_status,
    list_guardable_agents,
)
from hub_client.runtime.doctor import AgentDiagnostics, diagnose_agent
from hub_client.runtime.scopes import ActiveScopes
from hub_core.errors import SkillwardError
from hub_core.formatting import format_count


@click.command()
@click.argument("names", nargs=-1, metavar="[NAME]...")
@agents_option("Defaults to the agents that are installed.")
@global_option
@json_option
def handle_doctor(
    names: tuple[str, ...], agents: tuple[str, ...], user_scope: bool, as_json: bool
) -> None:
    """Diagnose why an agent does not load a skill, managed or not. Exits 1 on a problem."""
    scopes = ActiveScopes(user_scope)
    skill_names = [name.rpartition("/")[2] for name in names]
    skills_by_agent = scopes.discover_by_agent(agents)
    if names and not skills_by_agent:
        raise SkillwardError("no agent was detected", hint="name one with `--agent`")
    results = [
        diagnose_agent(scopes, agent, skills, skill_names)
        for agent, skills in skills_by_agent.items()
    ]
    project = scopes.scopes[0].project or Path.home()
    guards = {
        agent.name: get_guard_status(agent.name, project)
        for agent in skills_by_agent
        if agent.name in list_guardable_agents()
    }
    if as_json:
        serialized = [_serialize_diagnostics(r, guards.get(r.agent.name)) for r in results]
        terminal.print_json({"agents": serialized})
    elif not results:
        terminal.print_stderr("No agent and no skill was found here. Name an agent with `--agent`.")
    for result in [] if as_json else results:
        _print_diagnostics(result, len(skill_names))
    _suggest_guard([] if as_json or names else list(guards.values()))
    exit_with_highest_severity(
        ExitCode.FAILED
        for result in results
        for diagnosis in result.diagnoses
        if diagnosis.level == "problem"
    )


def _suggest_guard(statuses: list[GuardStatus]) -> None:
    for status in statuses:
        if status.problem and status.state != "unknown":  # unreadable settings are a diagnosis
            terminal.print_warning(f"the guard for {status.agent}: {status.problem}; {status.fix}")
    if unguarded := [status.agent for status in statuses if status.state == "not installed"]:
        terminal.print_hint(
            f"skills that arrive by other means load unchecked in {', '.join(unguarded)}; "
            "run `skillward guard install`"
        )


def _serialize_diagnostics(
    result: AgentDiagnostics, guard: GuardStatus | None
) -> dict[str, object]:
    diagnoses = [diagnosis._asdict() for diagnosis in result.diagnoses]
    return {
        "agent": result.agent.name,
        "folders": result.directories,
        "visible": result.visible,
        "diagnoses": diagnoses,
        "guard": guard and guard.state,
    }


def _print_diagnostics(result: AgentDiagnostics, requested_count: int) -> None:
    title = StyledText(result.agent.title, bold=True)
    visible_count = format_count(len(result.visible), "skill")
    terminal.print_stdout(
        title,
        f" sees {visible_count} of the {requested_count} named"
        if requested_count
        else f" sees {visible_count}",
    )
    for skill, level, _, message, fix, path in result.diagnoses:
        label = StyledText(level, "red" if level == "problem" else "cyan", bold=True)
        terminal.print_stdout("  ", label, f": `{skill}`: {message}" if skill else f": {message}")
        if path:
            terminal.print_stdout(StyledText(f"    in:  {path}", dim=True))
        terminal.print_stdout(f"    fix: {fix}")
    if not result.visible:
        terminal.print_stdout(
            StyledText(f"  It loads from {', '.join(result.directories)}", dim=True)
        )

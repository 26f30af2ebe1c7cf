"""`skillward guard`"""

from collections.abc import Callable, Sequence
from pathlib import Path

import click

from hub_client.agents.definitions import AGENTS
from hub_client.agents.paths import detect_agents
from hub_client.cli import terminal
from hub_client.cli.agent_options import agents_option
from hub_client.cli.options import ExitCode, exit_with_highest_severity, json_option
from hub_client.cli.terminal import StyledText
from hub_client.guard.registration.status import (
    GuardStatus,
    get_guard_status,
    get_registration,
    install_guard,
    list_guardable_agents,
    uninstall_guard,
)
from hub_client.project.scope import find_scope
from hub_core.errors import SkillwardError


@click.group()
def handle_guard() -> None:
    """Check every skill inside the agent, however it was installed.

    The guard's hooks apply recalls when a session starts. They refuse a skill that is recalled,
    blocked or against policy, or that has a finding that nobody accepted.
    """


@handle_guard.command("install")
@agents_option("Defaults to the agents that are installed.", list_guardable_agents())
@json_option
def handle_guard_install(agents: tuple[str, ...], as_json: bool) -> None:
    """Add the guard to the agents' user settings. Other settings are kept."""
    if not (names := agents or _list_detected_agents()):
        raise SkillwardError("no agent was detected", hint="name one with `--agent`")
    errors = _apply_change(names, "Installed", install_guard)
    statuses = _list_statuses([name for name in names if name not in errors])
    for status in statuses:
        if status.problem:
            terminal.print_warning(f"{status.problem}; {status.fix}")
    if statuses:
        terminal.print_hint(
            "restart running agents; `skillward audit` shows what the guard will refuse, "
            "and `skillward guard status` what it cannot stop"
        )
    _exit_with_results(statuses, errors, as_json)


@handle_guard.command("uninstall")
@agents_option("Defaults to every agent that has the guard.", list_guardable_agents())
@json_option
def handle_guard_uninstall(agents: tuple[str, ...], as_json: bool) -> None:
    """Remove the guard from the agents' settings."""
    statuses = _list_statuses(agents or list_guardable_agents())
    names = [status.agent for status in statuses if status.state != "not installed"]
    if not names:
        terminal.print_stderr("The guard is not installed, so nothing was changed.")
    errors = _apply_change(names, "Removed", uninstall_guard)
    _exit_with_results(_list_statuses([n for n in names if n not in errors]), errors, as_json)


@handle_guard.command("status")
@agents_option("Defaults to the agents that are installed.", list_guardable_agents())
@json_option
def handle_guard_status(agents: tuple[str, ...], as_json: bool) -> None:
    """Show whether each agent runs the guard here. Exits 1 if an installed guard is inactive."""
    statuses = _list_statuses(agents or _list_detected_agents())
    if not statuses:
        terminal.print_stderr("No agent was detected. Name one with `--agent`.")
    for status in () if as_json else statuses:
        color = "red" if status.problem else "green" if status.state == "active" else "yellow"
        title = StyledText(AGENTS[status.agent].title, bold=True)
        terminal.print_stdout(title, ": ", StyledText(status.state, color))
        details = {"problem": status.problem, "fix": status.fix}
        if status.state != "not installed":
            details |= {"in": ", ".join(status.paths), "cannot stop": status.limits}
        for label, text in details.items():
            if text:
                terminal.print_stdout(f"  {label}: {text}")
    _exit_with_results(statuses, {}, as_json)


def _list_detected_agents() -> list[str]:
    return [agent.name for agent in detect_agents(None) if agent.name in list_guardable_agents()]


def _list_statuses(names: Sequence[str]) -> list[GuardStatus]:
    project = find_scope(False).project or Path.home()
    return [get_guard_status(name, project) for name in dict.fromkeys(names)]


def _apply_change(names: Sequence[str], verb: str, change: Callable[[str], None]) -> dict[str, str]:
    """Return the error messages by agent. One agent's failure does not stop the others."""
    errors = {}
    for name in dict.fromkeys(names):
        try:
            change(name)
        except (SkillwardError, OSError) as error:
            terminal.print_error(
                error
                if isinstance(error, SkillwardError)
                else SkillwardError(str(error), hint="check that path's permissions")
            )
            errors[name] = str(error)
        else:
            paths = ", ".join(map(str, get_registration(name).paths))
            terminal.print_status(verb, f"the guard for {AGENTS[name].title}: {paths}")
    return errors


def _exit_with_results(statuses: list[GuardStatus], errors: dict[str, str], as_json: bool) -> None:
    if as_json:
        agents = [status._asdict() for status in statuses]
        terminal.print_json({"agents": agents, "errors": list(errors.values())})
    has_failed = bool(errors) or any(status.problem for status in statuses)
    exit_with_highest_severity([ExitCode.FAILED if has_failed else ExitCode.DONE])

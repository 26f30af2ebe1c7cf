"""The `--agent` option, which all commands share."""

from collections.abc import Callable, Collection
from functools import partial
from typing import Any, TypeVar

import click

from hub_client.agents.definitions import AGENTS, get_agent
from hub_core.errors import SkillwardError

F = TypeVar("F", bound=Callable[..., Any])


def agents_option(help_text: str, supported: Collection[str] = AGENTS.keys()) -> Callable[[F], F]:
    """Pass canonical agent names to the command as `agents`."""
    return click.option(
        "-a",
        "--agent",
        "agents",
        multiple=True,
        metavar="AGENT",
        help=help_text,
        callback=partial(_parse_agent_names, supported),
        shell_complete=lambda _context, _option, prefix: [
            a for a in supported if a.startswith(prefix)
        ],
    )


def _parse_agent_names(
    supported: Collection[str], _context: click.Context, _option: click.Parameter, values: list[str]
) -> tuple[str, ...]:
    try:
        names = tuple(get_agent(name).name for text in values for name in text.split(","))
    except SkillwardError as error:
        raise click.BadParameter(f"{error.message}; {error.hint}") from error
    if unsupported := [name for name in names if name not in supported]:
        raise click.BadParameter(
            f"this command does not support `{unsupported[0]}`; use one of {', '.join(supported)}"
        )
    return names

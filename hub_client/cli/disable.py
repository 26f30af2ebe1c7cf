from collections.abc import Iterator, Sequence
from typing import Any

import click

from hub_client.cli.install_runner import discard_option, names_argument, run_change
from hub_client.cli.options import global_option, json_option
from hub_client.install.context import InstallContext
from hub_client.install.models import InstallResult
from hub_client.install.uninstall import disable_skills
from hub_core.errors import SkillwardError


@click.command()
@names_argument()
@discard_option
@global_option
@json_option
def handle_disable(names: tuple[str, ...], **options: Any) -> None:
    """Remove skills from the agents' directories. They stay locked, with their approvals.

    An unmanaged skill, given by name or path, is moved to the local quarantine.
    """
    run_change(lambda context: _disable_skills(context, names), **options)


def _disable_skills(context: InstallContext, names: Sequence[str]) -> Iterator[InstallResult]:
    if not (unknown_names := [name for name in names if not _is_managed(context, name)]):
        yield from disable_skills(context, names)
        return
    from hub_client.audit.disabling import disable_unmanaged_skill, select_unmanaged_skills

    unmanaged = select_unmanaged_skills(unknown_names, user_scope=not context.scope.project)
    if managed_names := [name for name in names if name not in unmanaged]:
        yield from disable_skills(context, managed_names)
    distinct = {item.skill.paths[0]: item for item in unmanaged.values()}
    yield from map(disable_unmanaged_skill, distinct.values())


def _is_managed(context: InstallContext, name: str) -> bool:
    try:
        return bool(context.resolve_name(name))
    except SkillwardError:
        return False

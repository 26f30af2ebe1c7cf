import shlex
from itertools import groupby

import click

from hub_client.cli import terminal
from hub_client.cli.options import ExitCode, exit_with_highest_severity, global_option, json_option
from hub_client.cli.output.install import ConsoleReporter, print_results
from hub_client.cli.terminal import StyledText
from hub_client.install.collections import AddedSkill, find_added_skills
from hub_client.install.context import open_context
from hub_client.install.models import InstallOptions
from hub_client.install.outdated import find_outdated_skills
from hub_client.project.scope import find_scope
from hub_core.formatting import format_count, truncate_text


@click.command()
@global_option
@json_option
def handle_outdated(user_scope: bool, as_json: bool) -> None:
    """List the skills that have newer versions, or were yanked, deprecated or recalled.

    WANTED is the newest version that the ranges allow, which `update` installs. For a source
    that was installed whole, the skills that it has added are listed too.
    """
    scope = find_scope(user_scope)
    with open_context(scope, InstallOptions(), ConsoleReporter()) as context:
        rows, errors_by_name = find_outdated_skills(context)
        added = find_added_skills(context, errors_by_name)
    errors = errors_by_name.values()
    if as_json:
        messages = sorted({error.message for error in errors})
        added_rows = [skill._asdict() for skill in added]
        terminal.print_json({"skills": rows, "added": added_rows, "errors": messages})
    elif rows:
        table = [
            (
                StyledText(row.name, bold=True),
                row.current,
                StyledText(row.allowed or "none", "green" if row.allowed != row.current else None),
                row.latest or "none",
                "; ".join([row.source, *row.notes]),
            )
            for row in rows
        ]
        terminal.print_table(("name", "current", "wanted", "latest", "source"), table)
        terminal.print_hint(
            f"`skillward diff{scope.global_flag} NAME` shows what an update would change"
        )
    elif not (errors or added):
        terminal.print_stderr("Every skill is up to date.")
    if not as_json:
        _print_added_skills(added, scope.global_flag)
    print_results(scope, context.build_failures(errors_by_name))
    exit_with_highest_severity(map(ExitCode.from_error, errors))


def _print_added_skills(added: list[AddedSkill], global_flag: str) -> None:
    for source, group in groupby(added, key=lambda skill: skill.source):
        skills = list(group)
        count = format_count(len(skills), "skill")
        terminal.print_stdout(StyledText(f"{source} has added {count}", bold=True))
        for skill in skills:
            description = truncate_text(" ".join(skill.description.split()), 72)
            terminal.print_stdout(f"  {skill.name}  ", StyledText(description, dim=True))
        arguments = shlex.join([source, *(part for skill in skills for part in ("-s", skill.name))])
        terminal.print_hint(f"to install, run `skillward install{global_flag} {arguments}`")

"""`skillward add`: `install`, with the sources and options of `npx skills add`."""

from functools import partial
from pathlib import Path
from typing import Any

import click

from hub_client.agents.definitions import get_agent
from hub_client.cli.install_runner import gate_options, run_change, signer_root_option
from hub_client.cli.options import PATH
from hub_client.cli.registry_pages import resolve_registry_pages
from hub_core.errors import SkillwardError
from hub_core.scan.preloading import preload_scanner

_WORKERS_PER_REPOSITORY = 2
_VARIADIC_OPTIONS = ("-a", "--agent", "-s", "--skill", "--plugin", "--exclude")


class _VariadicCommand(click.Command):
    """After the source, an option takes every value up to the next option: `-s one two`."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        value_options = {
            name
            for parameter in self.params
            if isinstance(parameter, click.Option) and not parameter.is_flag
            for name in parameter.opts
        }
        expanded: list[str] = []
        option, has_source = "", False
        for previous, argument in zip(["", *args], args, strict=False):
            if argument.startswith("-"):
                option = argument
            elif previous not in value_options:
                if has_source and option in _VARIADIC_OPTIONS:
                    expanded.append(option)
                else:
                    option, has_source = "", True
            expanded.append(argument)
        return super().parse_args(ctx, expanded)


@click.command(cls=_VariadicCommand)
@click.argument("sources", nargs=-1, required=True, metavar="SOURCE...")
@click.option(
    "-s", "--skill", "skill_names", multiple=True, metavar="NAME...", help="A name or a glob."
)
@click.option(
    "--plugin",
    "plugin_names",
    multiple=True,
    metavar="NAME...",
    help="Install a whole plugin, with its commands, hooks and servers.",
)
@click.option("--exclude", "excluded_names", multiple=True, metavar="NAME...", help="Omit these.")
@click.option(
    "-a",
    "--agent",
    "agent_names",
    multiple=True,
    metavar="AGENT...",
    help="The default is the project's. * is those detected, .agents/skills and .claude/skills.",
)
@click.option("-l", "--list", "list_only", is_flag=True, help="List the skills and plugins only.")
@click.option("--all", "all_skills", is_flag=True, help="The same as --skill '*' --agent '*' -y.")
@click.option("--full-depth", is_flag=True, help="Select skills from every directory.")
@click.option("--as", "--rename", "alias", metavar="NAME", help="Rename the skill's directory.")
@click.option("--dir", "dirs", multiple=True, type=PATH, help="Install into this skills directory.")
# These options of `npx skills add` describe what Skillward always does, or have no effect here.
@click.option("--copy", "-p", "--project", is_flag=True, hidden=True, expose_value=False)
@click.option("--no-telemetry", is_flag=True, hidden=True, expose_value=False)
@click.option("--metadata", hidden=True, expose_value=False)
@signer_root_option
@gate_options
def handle_add(
    sources: tuple[str, ...],
    skill_names: tuple[str, ...],
    plugin_names: tuple[str, ...],
    excluded_names: tuple[str, ...],
    agent_names: tuple[str, ...],
    list_only: bool,
    all_skills: bool,
    full_depth: bool,
    alias: str | None,
    dirs: tuple[Path, ...],
    **options: Any,
) -> None:
    """Scan and install skills from GitHub, a git or archive URL, or a directory.

    \b
      skillward add vercel-labs/agent-skills
      skillward add owner/repo --skill pdf docx --agent claude-code
      skillward add owner/repo@pdf
      skillward add obra/superpowers --plugin superpowers
      skillward add owner/repo#v2 --list
      skillward add https://github.com/owner/repo/tree/main/skills/pdf
    """
    if not all(map(str.strip, sources)):
        raise click.UsageError("a source must not be empty")
    if alias is not None and len(sources) != 1:
        raise click.UsageError(f"--as requires exactly one source, got {len(sources)}")
    if plugin_names and skill_names:
        raise click.UsageError("--plugin installs a whole plugin, and cannot be used with --skill")
    if plugin_names and not _split_commas(plugin_names):
        raise click.UsageError("--plugin requires a name; --list shows the names")
    if list_only:
        from hub_client.cli.output.sources import print_listings

        print_listings(sources, full_depth=full_depth, as_json=options["as_json"])
        return
    if all_skills:
        skill_names, agent_names = skill_names or ("*",), agent_names or ("*",)
        options["yes"] = True
    agent_names = _split_commas(agent_names)
    try:
        agents = [get_agent(name).name for name in agent_names if name != "*"]
    except SkillwardError as error:
        raise click.BadParameter(f"{error.message}; {error.hint}", param_hint="--agent") from error

    is_selective = plugin_names or (skill_names and "*" not in skill_names)
    preload_scanner(1 if is_selective else _WORKERS_PER_REPOSITORY)  # overlaps these imports
    from hub_client.install.arguments import install_sources
    from hub_client.install.models import TargetOptions

    targets = TargetOptions(
        agents=agents,
        dirs=dirs,
        alias=alias,
        skill_names=_split_commas(skill_names),
        plugin_names=_split_commas(plugin_names),
        excluded_names=_split_commas(excluded_names),
        syntax="add",
        full_depth=full_depth,
        all_agents="*" in agent_names,
    )
    sources, registry_name = resolve_registry_pages(sources, None)
    change = partial(
        install_sources, sources=sources, options=targets._replace(registry=registry_name)
    )
    run_change(change, registry=registry_name, **options)


def _split_commas(values: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(name.strip() for value in values for name in value.split(",") if name.strip())

from functools import partial
from pathlib import Path
from typing import Any

import click

from hub_client.cli.agent_options import agents_option
from hub_client.cli.install_runner import gate_options, run_change, signer_root_option
from hub_client.cli.options import PATH, registry_option
from hub_client.cli.registry_pages import resolve_registry_pages


@click.command()
@click.argument("sources", nargs=-1, metavar="[REF|PATH|URL]...")
@agents_option("Such as claude-code or codex. The default is the project's, else those detected.")
@click.option("--dir", "dirs", multiple=True, type=PATH, help="Install into this skills directory.")
@click.option("--as", "alias", metavar="NAME", help="Give the skill's directory another name.")
@click.option(
    "-s",
    "--skill",
    "skill_names",
    multiple=True,
    metavar="NAME",
    help="Select from a multi-skill source; * is all.",
)
@registry_option
@click.option("--frozen", is_flag=True, help="Restore the lockfile exactly, or write nothing.")
@signer_root_option
@gate_options
def handle_install(
    sources: tuple[str, ...],
    agents: tuple[str, ...],
    dirs: tuple[Path, ...],
    alias: str | None,
    skill_names: tuple[str, ...],
    registry_name: str | None,
    **options: Any,
) -> None:
    """Verify, scan and enable skills. With none named, restore the project's.

    \b
      skillward install acme/pdf-tools@^1.4 --agent claude-code
      skillward install ./my-skill
      skillward install https://git.example/team/skills.git@v2#review
      skillward install clawhub:owner/slug
      skillward install --frozen
    """
    if not all(map(str.strip, sources)):
        raise click.UsageError("a skill argument must not be empty")
    if alias is not None and len(sources) != 1:
        raise click.UsageError(f"--as requires exactly one skill, got {len(sources)}")
    if options["signer_roots"] and not sources:
        raise click.UsageError("--signer-root requires a skill; a restore uses the pinned roots")
    if options["frozen"] and sources:
        raise click.UsageError("--frozen restores the lockfile, and takes no skill")

    from hub_client.install.arguments import install_sources
    from hub_client.install.models import TargetOptions

    sources, registry_name = resolve_registry_pages(sources, registry_name)
    targets = TargetOptions(agents, dirs, alias, registry_name, skill_names)
    run_change(
        partial(install_sources, sources=sources, options=targets),
        registry=registry_name,
        **options,
    )

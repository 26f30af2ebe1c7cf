"""`skillward search`"""

import shutil
from collections.abc import Sequence
from typing import get_args

import click

from hub_client.account.registries import select_registry
from hub_client.agents.definitions import PROFILED_AGENTS, get_agent
from hub_client.cli import terminal
from hub_client.cli.options import json_option, registry_option
from hub_client.cli.terminal import StyledText, TextPart
from hub_client.registry.search import search_registry
from hub_core.formatting import format_count, truncate_text
from hub_core.scan.report import VERDICTS, CapabilityKind
from hub_core.schemas.search import SearchHit
from hub_core.trust.records import Tier

_CAPABILITY = click.Choice(get_args(CapabilityKind))
_MIN_DESCRIPTION_WIDTH = 40


def _parse_agents(
    _context: click.Context, _option: click.Parameter, values: Sequence[str]
) -> list[str]:
    """A registry records incompatibilities only for the profiled agents."""
    return [agent.name for agent in map(get_agent, values) if agent in PROFILED_AGENTS]


@click.command("search")
@click.argument("words", nargs=-1)
@click.option("--tier", multiple=True, type=click.Choice(get_args(Tier)))
@click.option("--owner", multiple=True, help="Only this owner's skills.")
@click.option(
    "--agent", multiple=True, callback=_parse_agents, help="Only skills that this agent can load."
)
@click.option("--verdict", multiple=True, type=click.Choice(VERDICTS))
@click.option("--topic", multiple=True, help="Only skills with this topic.")
@click.option(
    "--with", "with_", multiple=True, type=_CAPABILITY, help="Only skills with this capability."
)
@click.option(
    "--without", multiple=True, type=_CAPABILITY, help="Only skills without this capability."
)
@click.option("--sort", type=click.Choice(("relevance", "downloads", "stars", "updated")))
@click.option("--limit", type=click.IntRange(1, 100), default=20, show_default=True)
@click.option(
    "--from", "source", type=click.Choice(("clawhub",)), help="Search this source instead."
)
@registry_option
@json_option
def handle_search(
    words: tuple[str, ...],
    limit: int,
    source: str | None,
    registry_name: str | None,
    as_json: bool,
    **filters: Sequence[str] | None,
) -> None:
    """Search a registry. With no WORDS, list its skills."""
    query = " ".join(words).strip()
    values = {name.rstrip("_"): value for name, value in filters.items() if value}
    if source:
        if values or registry_name or not query:
            raise click.UsageError(
                "`--from clawhub` requires WORDS, and accepts no filter or registry"
            )
        _search_clawhub(query, limit, as_json)
        return
    registry = select_registry(registry_name)
    response = search_registry(registry, query, limit=limit, **values)
    if as_json:
        terminal.print_json(response)
        return
    if response.corrected:
        terminal.print_stderr(f"Showing results for `{response.corrected}`")
    if not response.results:
        terminal.print_stderr(f"No skill in `{registry.name}` matches")
        terminal.print_hint("try fewer words or filters, or look on ClawHub with `--from clawhub`")
        return
    _print_results(
        ("skill", "version", "tier", "trust", "scan"), [_build_row(hit) for hit in response.results]
    )
    if response.total > len(response.results):
        terminal.print_stderr(
            StyledText(
                f"{len(response.results)} of {format_count(response.total, 'result')}", dim=True
            )
        )


def _build_row(hit: SearchHit) -> tuple[list[TextPart], str]:
    name = StyledText(f"{hit.owner}/{hit.name}", bold=True)
    tier = f"{hit.tier}, private" if hit.private else hit.tier
    description = f"(deprecated) {hit.description}" if hit.deprecation else hit.description
    return [name, hit.version, tier, hit.level, terminal.style_verdict(hit.verdict)], description


def _search_clawhub(query: str, limit: int, as_json: bool) -> None:
    from hub_client.sources.clawhub import ClawHubClient  # loads the skill and git readers

    hits = ClawHubClient().search_skills(query, limit)
    if as_json:
        results = [
            {"ref": str(ref), "version": ref.version, "level": "unsigned", "description": text}
            for ref, text in hits
        ]
        terminal.print_json({"total": len(results), "results": results})
    elif hits:
        _print_results(
            ("skill", "version", "trust"),
            [([StyledText(str(r), bold=True), r.version, "unsigned"], text) for r, text in hits],
        )
    else:
        terminal.print_stderr("No skill on ClawHub matches")


def _print_results(headers: Sequence[str], rows: list[tuple[list[TextPart], str]]) -> None:
    columns = zip(headers, *(cells for cells, _ in rows), strict=True)
    widths = (max(len(c if isinstance(c, str) else c.text) for c in column) for column in columns)
    used_width = sum(width + 2 for width in widths)
    max_width = max(shutil.get_terminal_size((160, 0)).columns - used_width, _MIN_DESCRIPTION_WIDTH)
    table = [[*cells, truncate_text(description, max_width)] for cells, description in rows]
    terminal.print_table([*headers, "description"], table)

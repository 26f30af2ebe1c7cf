"""Source arguments that are the URL of a skill's page on a Skillward registry."""

import re
from collections.abc import Sequence
from urllib.parse import unquote

import click

from hub_client.cli import terminal
from hub_core.errors import ApprovalRequiredError

_PAGE = re.compile(
    r"(?P<registry>https?://[^/@]+(?:/[^/?#]+)*?)/skills/"
    r"(?P<skill>[a-z0-9-]+/[a-z0-9-]+(?:(?:@|%40)[\w.%+-]+)?)(?:[/?#].*)?"
)
_REGISTRY_SKILL = re.compile(r"@?[a-z0-9-]+/[a-z0-9-]+(?:@.*)?")


def resolve_registry_pages(
    sources: Sequence[str], selector: str | None
) -> tuple[tuple[str, ...], str | None]:
    """Return `sources` with each page replaced by `@owner/name`, and the registry to select."""
    resolved: list[str] = []
    selectors: set[str | None] = set()
    for text in sources:
        page = _PAGE.fullmatch(text.strip())
        if page and (name := _find_or_add_registry(page["registry"], text)):
            resolved.append(f"@{unquote(page['skill'])}")
            selectors.update([name, selector or name])
        else:
            resolved.append(text)
            selectors.update([selector] if _REGISTRY_SKILL.fullmatch(text.strip()) else [])
    if len(selectors) > 1:
        raise click.UsageError("a skill's page selects its registry, so use one command for each")
    return tuple(resolved), selectors.pop() if selectors else selector


def _find_or_add_registry(url: str, page_url: str) -> str | None:
    """Return the registry's name, or None if `url` is not a registry."""
    from hub_client.registry import config
    from hub_client.registry.bootstrap import NoRegistryError, fetch_untrusted_root
    from hub_client.sources.download import DownloadSource
    from hub_client.sources.source_strings import list_interpretations
    from hub_core.urls import suggest_registry_name

    state = config.read_registries_file()
    if (name := state.resolve_name(url)) in state.registries:
        return name
    if not isinstance(list_interpretations(page_url, "add")[-1].source, DownloadSource):
        return None  # the page of a git host or of ClawHub
    name = suggest_registry_name(url)
    try:
        registry, first_root, _ = fetch_untrusted_root(name, url, None, None)
    except NoRegistryError:  # after any other error, a registry's page must not install unsigned
        return None
    role = "" if state.registries else ", the default registry"
    if not terminal.confirm(f"{url} has the root {registry.root}. Add it as `{name}`{role}?"):
        command = f"skillward registry add {name} {url} --root {registry.root}"
        raise ApprovalRequiredError(
            f"the registry at `{url}` has not been added on this machine",
            hint=f"if you trust it, run `{command}`",
        )
    config.save_registry(name, registry, first_root)
    terminal.print_status("Added", f"`{name}` at {url}")
    return name

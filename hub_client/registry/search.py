"""Searching a registry. Results are unsigned, so they are only suggestions."""

from contextlib import suppress

from hub_client.registry.api import ApiNotFoundError
from hub_client.registry.endpoint import RegistryEndpoint
from hub_core.errors import SkillwardError
from hub_core.schemas.search import SearchResponse
from hub_core.skill.names import SkillId


def search_registry(registry: RegistryEndpoint, query: str, **filters: object) -> SearchResponse:
    if registry.is_mirror:
        from hub_client.registry.mirror_search import search_listings

        return search_listings(registry, query, filters)
    return registry.api.get("search", SearchResponse, q=query, **filters)


def create_not_found_error(registry: RegistryEndpoint, skill: SkillId) -> ApiNotFoundError:
    """Build the error for a skill that the index lacks, with the likeliest cause as its hint."""
    hint = f"search for it with `skillward search {skill.name}`"
    if registry.name == registry.url:  # not added with `registry add`
        add_command = f"skillward registry add NAME {registry.url} --root {registry.root}"
        hint = f"if it is private, run `{add_command}`, then sign in or set SKILLWARD_TOKEN"
    elif not (registry.api.may_read_private or registry.is_mirror):
        hint += f"; a private skill needs `skillward login {registry.name}`"
    with suppress(SkillwardError):
        hint = (
            _build_unserved_hint(registry, skill) or _build_suggestion_hint(registry, skill) or hint
        )
    return ApiNotFoundError(f"there is no `{skill}` in the registry `{registry.name}`", hint=hint)


def _build_unserved_hint(registry: RegistryEndpoint, skill: SkillId) -> str | None:
    """The API shows publishers a skill that has no live release."""
    if registry.api.may_read_private and registry.api.get("skills", list, id=str(skill)):
        return (
            f"none of its releases is served yet; `skillward skill status {skill}` gives the reason"
        )
    return None


def _build_suggestion_hint(registry: RegistryEndpoint, skill: SkillId) -> str | None:
    from rapidfuzz import fuzz

    query = skill.name.replace("-", " ")
    # Where many owners use a name, one page of results may lack the owner that was typed.
    hits = (
        search_registry(registry, query, owner=[skill.owner]).results
        + search_registry(registry, query).results
    )
    candidates = dict.fromkeys(
        f"{hit.owner}/{hit.name}"
        for hit in hits
        if fuzz.ratio(skill.name, hit.name) >= 70 and (hit.owner, hit.name) != skill
    )
    suggestions = sorted(candidates, key=lambda name: -fuzz.ratio(str(skill), name))
    names = " or ".join(f"`{name}`" for name in suggestions[:3])
    return f"did you mean {names}?" if names else None

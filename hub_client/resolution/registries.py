"""Finding the registry that a skill is bound to. No other registry is queried for it."""

import shlex
from collections.abc import Mapping

from hub_client.project.config import Requirement
from hub_client.project.lockfile import LockEntry, is_starter
from hub_client.registry.client import Registry, RegistryFactory
from hub_core.errors import SkillwardError


def get_entry_registry(
    registries: RegistryFactory, entry: LockEntry, *, allow_unconfigured: bool = False
) -> Registry:
    """`allow_unconfigured` lets a machine with no added registry use the lockfile's."""
    if not entry.registry_key:
        return registries.embedded
    return registries.find_by_root(
        entry.registry_key, entry.location, allow_unconfigured=allow_unconfigured
    )


def get_requirement_registry(
    registries: RegistryFactory, requirement: Requirement, lock: Mapping[str, LockEntry]
) -> Registry:
    if is_starter(requirement.skill):
        return registries.embedded
    if registry := _find_registry(registries, requirement.registry):
        return registry
    for entry in lock.values():
        is_match = (
            entry.location == requirement.registry
            if requirement.registry
            else entry.skill == requirement.skill
        )
        if entry.source == "registry" and is_match:
            return get_entry_registry(registries, entry)
    if not requirement.registry:
        return registries.select_registry()
    url = shlex.quote(requirement.registry) if "://" in requirement.registry else "URL"
    raise SkillwardError(
        f"`{requirement.skill}` is bound to the registry `{requirement.registry}`, "
        "which is not configured on this machine",
        hint=f"if you trust it, run `skillward registry add NAME {url}`",
    )


def matches_required_registry(
    registries: RegistryFactory, entry: LockEntry, requirement: Requirement
) -> bool:
    if requirement.registry in ("", entry.location or registries.embedded.name):
        return True
    registry = _find_registry(registries, requirement.registry)
    return registry is not None and registry.root == entry.root


def _find_registry(registries: RegistryFactory, name_or_url: str) -> Registry | None:
    spellings = {name_or_url, name_or_url.rstrip("/")} - {""}
    known = registries.list_registries()
    return next((registry for registry in known if spellings & {registry.name, registry.url}), None)

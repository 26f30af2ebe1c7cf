"""Finding the registry of the organisation that a policy names."""

from collections.abc import Iterable

from hub_client.policy.rules import Organisation, PolicyRules
from hub_client.registry.client import Registry, RegistryFactory
from hub_client.registry.config import EMBEDDED_NAME
from hub_core.errors import SkillwardError


def list_organisations(files: Iterable[PolicyRules]) -> list[Organisation]:
    return list(dict.fromkeys(rules.organisation for rules in files if rules.organisation))


def find_organisation_registry(registries: RegistryFactory, organisation: Organisation) -> Registry:
    """Only an added or selected registry qualifies: the request needs a token."""
    selector = organisation.registry
    if selector == EMBEDDED_NAME:
        return registries.embedded
    for registry in (*registries.list_registries(), registries.select_registry()):
        is_server = not (registry.is_embedded or registry.is_mirror)
        if is_server and selector in (registry.url, registry.root):
            return registry
    arguments = selector if "://" in selector else f"URL --root {selector}"
    raise SkillwardError(
        f"the registry `{selector}` has not been added on this machine",
        hint=f"run `skillward registry add NAME {arguments}`, then `skillward login NAME`",
    )

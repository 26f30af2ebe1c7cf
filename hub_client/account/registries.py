"""Registry clients that authenticate with this machine's credentials."""

import os

from hub_client.account.credentials import KEY_VARIABLE, TOKEN_VARIABLE, get_token
from hub_client.registry.client import Registry, RegistryFactory
from hub_client.registry.config import (
    EMBEDDED_NAME,
    REGISTRY_VARIABLE,
    get_default_name,
    get_environment_selector,
)
from hub_core.errors import SkillwardError
from hub_core.skill.names import STARTER_OWNER, SkillId


def create_registry_factory(selector: str | None = None) -> RegistryFactory:
    return RegistryFactory(get_token, selector)


def select_registry(selector: str | None) -> Registry:
    """For a command that uses one registry. Other commands share one `RegistryFactory`."""
    return create_registry_factory(selector).select_registry()


def select_skill_registry(skill: SkillId, selector: str | None) -> Registry:
    return select_registry(EMBEDDED_NAME if skill.owner == STARTER_OWNER else selector)


def reject_implicit_embedded_registry() -> None:
    """Credentials in the environment are for a server: the embedded registry takes none."""
    variables = [name for name in (TOKEN_VARIABLE, KEY_VARIABLE) if name in os.environ]
    if variables and not get_environment_selector() and get_default_name() == EMBEDDED_NAME:
        raise SkillwardError(
            f"{variables[0]} is set, but no registry is selected",
            hint=f"set {REGISTRY_VARIABLE} to the registry's URL, pass `--registry URL`, or run "
            f"`skillward registry add NAME URL`; `--registry {EMBEDDED_NAME}` selects the "
            "embedded registry",
        )

"""The token and the signing key that a command uses for a registry."""

import os
import re
from typing import TYPE_CHECKING

from hub_client.account import secret_store
from hub_client.registry.endpoint import RegistryEndpoint
from hub_core.errors import SkillwardError

if TYPE_CHECKING:
    from hub_core.trust.keys import SigningKey

TOKEN_VARIABLE = "SKILLWARD_TOKEN"
KEY_VARIABLE = "SKILLWARD_SIGNING_KEY"
_CURRENT_SLOT = "current"


def get_token(registry: RegistryEndpoint) -> str | None:
    if registry.is_embedded:
        return None
    return get_environment_token(registry) or load_token(registry)


def get_environment_token(registry: RegistryEndpoint) -> str | None:
    text = os.environ.get(TOKEN_VARIABLE, "") if registry.accepts_environment_token else ""
    return validate_token(text, TOKEN_VARIABLE) if text.strip() else None


def validate_token(text: str, source: str) -> str:
    """Reject invalid header values here, since the HTTP library's error would quote it."""
    token = text.strip("\ufeff \t\r\n")
    if not re.fullmatch(r"[\w-]{1,200}", token, re.ASCII):
        raise SkillwardError(
            f"{source} does not contain a valid token",
            hint="pass only the token, on one line and without quotes",
        )
    return token


def load_token(registry: RegistryEndpoint) -> str | None:
    return secret_store.read_secret(_format_token_name(registry))


def save_token(registry: RegistryEndpoint, token: str) -> None:
    secret_store.save_secret(_format_token_name(registry), token)


def delete_token(registry: RegistryEndpoint) -> None:
    secret_store.delete_secret(_format_token_name(registry))


def get_environment_key() -> "SigningKey | None":
    return _parse_key(os.environ.get(KEY_VARIABLE, "").strip("\ufeff \t\r\n"))


def load_key(
    registry: RegistryEndpoint, owner: str, slot: str = _CURRENT_SLOT
) -> "SigningKey | None":
    return _parse_key(secret_store.read_secret(_format_key_name(registry, owner, slot)))


def save_key(
    registry: RegistryEndpoint, owner: str, key: "SigningKey", slot: str = _CURRENT_SLOT
) -> None:
    secret_store.save_secret(_format_key_name(registry, owner, slot), key.to_secret())


def delete_key(registry: RegistryEndpoint, owner: str, slot: str) -> None:
    secret_store.delete_secret(_format_key_name(registry, owner, slot))


def _format_key_name(registry: RegistryEndpoint, owner: str, slot: str) -> str:
    # Signatures name the root, so a key stays valid when the registry's URL changes.
    return f"{slot} signing key for {owner} at {registry.root}"


def _format_token_name(registry: RegistryEndpoint) -> str:
    # Any mirror can serve the same root, and a new registry can take over a URL.
    return f"token for {registry.url} ({registry.root})"


def _parse_key(secret: str | None) -> "SigningKey | None":
    from hub_core.trust.keys import SigningKey

    return SigningKey.from_secret(secret) if secret else None

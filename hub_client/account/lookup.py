"""Resolving command arguments to an owner, a key or a release."""

from datetime import UTC, date, datetime, time

from hub_client.account.key_chain import OwnerKeyManager
from hub_client.registry.client import Registry
from hub_core.errors import SkillwardError, TrustError
from hub_core.schemas.accounts import AccessLevel, Identity, SignedRelease
from hub_core.skill.names import check_registry_name
from hub_core.trust.key_chain import KeyChain
from hub_core.trust.statements import KeyStatement


def get_default_owner(registry: Registry) -> str:
    """Return the token's owner if it is limited to one, as in CI, else the user's name."""
    if registry.is_embedded:
        return "local"
    identity = registry.api.get("me", Identity)
    token_owners = (identity.token and identity.token.owners) or []
    return token_owners[0] if len(token_owners) == 1 else identity.user


def get_access_level(registry: Registry, owner: str) -> AccessLevel:
    """Access to an unlisted owner can only come from a pattern in the registry's role policy."""
    if registry.is_embedded:
        return "admin"
    memberships = registry.api.get("me", Identity).owners
    return next((member.role for member in memberships if member.owner == owner), "publish")


def list_key_managers(registry: Registry, owner: str | None) -> list[OwnerKeyManager]:
    """Return the manager of `owner`, or of each owner for which the user may publish."""
    if owner:
        return [OwnerKeyManager(registry, owner)]
    memberships = registry.api.get("me", Identity).owners
    return [OwnerKeyManager(registry, m.owner) for m in memberships if m.role != "read"]


def find_key_manager(registry: Registry, owner: str | None, key_id: str) -> OwnerKeyManager:
    managers = [
        manager for manager in list_key_managers(registry, owner) if key_id in manager.keys_by_id
    ]
    if len(managers) > 1:
        # Anyone can submit a copy of a public key for approval under another owner.
        raise SkillwardError(
            f"key {key_id} is ambiguous: it matches {len(managers)} owners", hint="pass --owner"
        )
    if not managers:
        raise SkillwardError(
            f"key {key_id} was not found for your owners", hint="see `skillward key list`"
        )
    return managers[0]


def resolve_recall_serial(since: str, releases: list[SignedRelease]) -> int | None:
    """Return the serial at which a recall starts, or None if the key has signed nothing since."""
    if since == "start":
        return 0
    for release in releases:
        if since in (_format_reference(release), _format_reference(release).partition("/")[2]):
            return release.serial
    try:
        start = datetime.combine(date.fromisoformat(since), time(), UTC).timestamp()
    except ValueError as error:
        raise SkillwardError(
            f"`--since {since}` is neither a date nor a release that this key signed",
            details={"latest releases": ", ".join(map(_format_reference, releases[-5:])) or "none"},
            hint="pass a date such as 2027-01-31, NAME@VERSION, or `start`",
        ) from error
    return min((release.serial for release in releases if release.published >= start), default=None)


def fetch_replacement_chain(registry: Registry, owner: str) -> tuple[KeyChain, str]:
    """Return the registry's current chain, and the id of the key that it starts from.

    Only that id authenticates it: a chain can name anyone's key as a later addition.
    """
    chain = registry.index.fetch_key_chain(check_registry_name(owner, "owner name"), pinned=False)
    if not chain.links:
        raise TrustError(
            f"`{registry.name}` lists no keys to accept for owner `{owner}`",
            hint=f"check the name, or ask `{owner}` to run `skillward login`",
        )
    resets = [link for link in chain.links if link.decode_unverified_statement(KeyStatement).reset]
    return chain, (resets[-1] if resets else chain.links[0]).signer_id


def _format_reference(release: SignedRelease) -> str:
    return f"{release.skill}@{release.version}"

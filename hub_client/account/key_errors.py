"""Errors for a machine that cannot sign. Each names the next step that the caller can take."""

from hub_client.account.credentials import KEY_VARIABLE
from hub_client.registry.client import Registry
from hub_core.errors import SkillwardError
from hub_core.schemas.accounts import Identity, OwnerKeys


class NoFirstKeyError(SkillwardError):
    """The owner has no key that could approve another, and the caller cannot enroll the first."""

    def __init__(self, registry: Registry, owner: str, user: str) -> None:
        if owner == user:
            hint = f"run `skillward login {registry.name} --device`, which enrolls it"
        else:
            hint = (
                f"an admin of `{owner}` enrolls it with `skillward login {registry.url} --device`; "
                f"then run `{format_key_command(registry, owner)}` here"
            )
        super().__init__(
            f"`{owner}` has no signing key yet, and only `admin` access can enroll the first",
            hint=hint,
        )


def format_key_command(registry: Registry, owner: str) -> str:
    return f"skillward key create --owner {owner} --registry {registry.name}"


def diagnose_missing_key(registry: Registry, owner: str) -> SkillwardError:
    """Return the error for a machine with no key for `owner`, or raise the registry's refusal."""
    has_first_key = bool(registry.api.get(f"owners/{owner}/keys", OwnerKeys).links)
    identity = registry.api.get("me", Identity)
    is_admin = registry.is_embedded or (owner, "admin") in {
        (member.owner, member.role) for member in identity.owners
    }
    if not (has_first_key or is_admin):
        return NoFirstKeyError(registry, owner, identity.user)
    return SkillwardError(
        f"this machine has no signing key for `{owner}` at `{registry.name}`",
        hint=f"run `{format_key_command(registry, owner)}`; in CI, set {KEY_VARIABLE} to a key "
        "from `skillward key create --ci`",
    )

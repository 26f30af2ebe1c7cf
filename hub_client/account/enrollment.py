"""Enrolling this machine's key in an owner's key chain, and rotating it.

A key is saved before it is sent to the registry, so a crash cannot leave a lost key enrolled.
"""

import platform
from typing import Literal, NamedTuple

from hub_client.account import credentials
from hub_client.account.key_chain import OwnerKeyManager
from hub_client.account.key_errors import NoFirstKeyError, diagnose_missing_key, format_key_command
from hub_client.registry.api import ApiClient
from hub_client.registry.client import Registry
from hub_client.state_files import lock_file
from hub_core.errors import SkillwardError
from hub_core.formatting import truncate_text
from hub_core.schemas.accounts import AccessLevel, Identity, KeyInfo, KeyRequest, satisfies_level
from hub_core.trust.keys import SigningKey

_NEXT_SLOT = "next"  # the slot of a new key during a rotation


class EnrollmentResult(NamedTuple):
    owner: str
    key: SigningKey
    # `limited` is active, with a lower role than its holder's current one.
    state: Literal["active", "limited", "enrolled", "reset", "pending"]
    requested_role: AccessLevel = "admin"  # of a pending key


def get_machine_label() -> str:
    return truncate_text(platform.node(), 100) or "a machine"


def enroll_key(
    registry: Registry, owner: str, level: AccessLevel, api: ApiClient | None = None
) -> EnrollmentResult:
    """Enroll this machine's key if the owner has none, and otherwise request its approval."""
    with lock_file(registry.directory / "keys.lock"):
        manager = OwnerKeyManager(registry, owner, api)
        if level != "admin" and not manager.chain.links:
            raise NoFirstKeyError(registry, owner, manager.api.get("me", Identity).user)
        key = _load_or_create_key(manager)
        if manager.is_usable(key):
            has_level = satisfies_level(manager.chain.keys[key.id].role, level)
            return EnrollmentResult(owner, key, "active" if has_level else "limited")
        if not manager.chain.links:
            manager.append_link(key, add=key.public_key, label=get_machine_label())
            return EnrollmentResult(owner, key, "enrolled")
        if (request := _request_approval(manager, key)).state != "resetting":
            return EnrollmentResult(owner, key, "pending", request.role)
        manager.append_link(key, add=key.public_key, reset=True)
        registry.pins.accept(manager.chain)
        return EnrollmentResult(owner, key, "reset")


def get_signing_key(registry: Registry, owner: str) -> SigningKey:
    """Return the key that signs for `owner`. The embedded registry enrolls one on first use."""
    if registry.is_embedded:
        return _enroll_local_key(registry, owner)
    registry.require_api()
    if key := credentials.get_environment_key() or credentials.load_key(registry, owner):
        return key
    raise diagnose_missing_key(registry, owner)


def _enroll_local_key(registry: Registry, owner: str) -> SigningKey:
    result = enroll_key(registry, owner, "admin")
    if result.state == "pending":
        raise SkillwardError(
            f"this machine has no enrolled signing key of owner `{owner}`",
            hint=f"if that key is lost, run `skillward admin reset-keys {owner} {result.key.id}`",
        )
    return result.key


def rotate_key(registry: Registry, owner: str) -> tuple[SigningKey, EnrollmentResult]:
    """Replace this machine's key, and return the old one too. Its signatures stay valid."""
    with lock_file(registry.directory / "keys.lock"):
        manager = OwnerKeyManager(registry, owner)
        _finish_rotation(manager)
        old_key = credentials.load_key(registry, owner)
        if old_key is None or not manager.is_usable(old_key):
            raise SkillwardError(
                f"this machine has no usable key for `{owner}`",
                hint=f"request one with `{format_key_command(registry, owner)}`",
            )
        # An earlier attempt may still reach the registry, so its key is never overwritten.
        new_key = credentials.load_key(registry, owner, _NEXT_SLOT) or SigningKey.generate()
        credentials.save_key(registry, owner, new_key, _NEXT_SLOT)
        if not manager.is_usable(old_key, "admin"):
            _request_approval(manager, new_key)
            return old_key, EnrollmentResult(owner, new_key, "pending")
        manager.append_link(
            old_key, add=new_key.public_key, label=get_machine_label(), withdraw=[old_key.id]
        )
        _finish_rotation(manager)
        return old_key, EnrollmentResult(owner, new_key, "enrolled")


def _request_approval(manager: OwnerKeyManager, key: SigningKey) -> KeyInfo:
    request = KeyRequest(public_key=key.public_key, label=get_machine_label())
    return manager.api.call("POST", manager.path, KeyInfo, json=request)


def _finish_rotation(manager: OwnerKeyManager) -> None:
    new_key = credentials.load_key(manager.registry, manager.owner, _NEXT_SLOT)
    if new_key and new_key.id in manager.chain.keys:
        _replace_key(manager, new_key)
        credentials.delete_key(manager.registry, manager.owner, _NEXT_SLOT)


def _load_or_create_key(manager: OwnerKeyManager) -> SigningKey:
    _finish_rotation(manager)
    key = credentials.load_key(manager.registry, manager.owner)
    if key is None or (key.id in manager.chain.keys and not manager.is_usable(key)):
        key = SigningKey.generate()
        _replace_key(manager, key)
    return key


def _replace_key(manager: OwnerKeyManager, new_key: SigningKey) -> None:
    old_key = credentials.load_key(manager.registry, manager.owner)
    enrolled_key = manager.chain.keys.get(old_key.id) if old_key else None
    # The `barred` state is the registry's unsigned claim, so the old key is kept.
    if (
        old_key
        and old_key.id != new_key.id
        and enrolled_key
        and enrolled_key.withdrawn_since is None
    ):
        credentials.save_key(manager.registry, manager.owner, old_key, f"replaced {old_key.id}")
    credentials.save_key(manager.registry, manager.owner, new_key)

"""Collecting this machine's inventory, and sending it to the organisations that asked for it."""

import os
import platform
import threading
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Future
from contextlib import suppress
from pathlib import Path

from msgspec import Struct, field
from msgspec.structs import replace

from hub_client.account.registries import create_registry_factory
from hub_client.error_handling import warn_on_error
from hub_client.paths import get_data_directory
from hub_client.policy.organisation import find_organisation_registry
from hub_client.policy.rules import Organisation
from hub_client.project.scope import InstallScope, get_scopes_directory
from hub_client.project.state import STATE_FILE, InstallRecord, InstallState
from hub_client.state_files import VersionedState, read_state, update_state
from hub_client.teams.models import ObservedCopy
from hub_core.diff import describe_capability
from hub_core.errors import SkillwardError
from hub_core.formatting import escape_unprintable, truncate_text
from hub_core.schemas.teams import (
    MAX_INSTALLATION_COUNT,
    MAX_SECRET_COUNT,
    MAX_TEXT_LENGTH,
    Installation,
    InventoryReport,
)
from hub_core.skill.manifest import compute_digest
from hub_core.skill.names import slugify

_REFRESH_SECONDS = 3600  # an unchanged inventory is sent again, to update its `last_seen`


class _UnmanagedCopy(Struct):
    installation: Installation
    locked_digest: str  # of the managed skill at its path when it was found, if there was one


class _Delivery(Struct):
    sent: int = 0  # Unix seconds; 0 if the inventory has changed since
    removed: list[Installation] = []  # since the last report


class _InventoryState(VersionedState):
    salt: str = field(default_factory=lambda: os.urandom(16).hex())
    installations: list[Installation] = field(default_factory=list)
    copies: dict[str, _UnmanagedCopy] = field(default_factory=dict)  # by path
    deliveries: dict[str, _Delivery] = field(default_factory=dict)  # by organisation


def record_inventory(
    organisations: Sequence[Organisation], observed: Iterable[ObservedCopy]
) -> None:
    """Update the local record from every scope's state, and from the `observed` copies."""
    with update_state(_get_state_path(), _InventoryState) as state:
        content_digests = {item.digest: item.content_digest for item in state.installations}
        managed: list[Installation] = []
        locked_digests: dict[str, str] = {}  # by directory
        for project, name, record in _iter_install_records():
            if directories := list(filter(os.path.exists, record.directories)):
                managed += _describe_record(project, name, record, content_digests)
                locked_digests |= dict.fromkeys(directories, record.entry.digest)
        seen = list(state.installations)
        for copy in observed:
            seen.append(_describe_copy(copy, content_digests))
            state.copies[copy.path] = _UnmanagedCopy(seen[-1], locked_digests.get(copy.path, ""))
        state.copies = {
            path: copy
            for path, copy in state.copies.items()
            if os.path.exists(path) and copy.locked_digest == locked_digests.get(path, "")
        }
        unmanaged = (copy.installation for copy in state.copies.values())
        current = {item.identity: item for item in (*unmanaged, *managed)}
        removed = [item for item in seen if item.identity not in current]
        installations = [current[identity] for identity in sorted(current)]
        keys = map(_get_delivery_key, organisations)
        state.deliveries = {key: state.deliveries.get(key, _Delivery()) for key in keys}
        if removed or installations != state.installations:
            state.installations = installations
            for delivery in state.deliveries.values():
                unsent = {item.identity: item for item in (*delivery.removed, *removed)}
                delivery.sent, delivery.removed = 0, [*unsent.values()][-MAX_INSTALLATION_COUNT:]


def send_inventory(organisations: Sequence[Organisation], timeout_seconds: float) -> None:
    deadline = time.monotonic() + timeout_seconds
    # Holding the lock keeps the reports of concurrent commands in order.
    with update_state(_get_state_path(), _InventoryState) as state:
        for organisation in organisations:
            delivery = state.deliveries.setdefault(_get_delivery_key(organisation), _Delivery())
            if 0 <= time.time() - delivery.sent < _REFRESH_SECONDS:
                continue
            # A disk image that is copied to another host must not replace this machine's records.
            identity = f"{state.salt} {platform.node()} {get_data_directory()}"
            report = InventoryReport(
                machine_id=compute_digest(os.fsencode(identity))[-32:],
                machine=_sanitize_text(platform.node()),
                installations=state.installations,
                removed=delivery.removed,
            )
            with warn_on_error(f"the inventory was not reported to `{organisation.name}`"):
                _send_report(organisation, report, deadline)
                delivery.sent, delivery.removed = int(time.time()), []


def _send_report(organisation: Organisation, report: InventoryReport, deadline: float) -> None:
    """Use a daemon thread, so that an unreachable registry cannot delay the command's exit."""
    registry = find_organisation_registry(create_registry_factory(), organisation)
    future: Future[None] = Future()

    def post_report() -> None:
        try:
            registry.api.call("POST", f"owners/{organisation.name}/inventory", json=report)
            future.set_result(None)
        except Exception as error:
            future.set_exception(error)

    threading.Thread(target=post_report, daemon=True).start()
    try:
        future.result(deadline - time.monotonic())
    except TimeoutError:
        raise SkillwardError(f"the request to `{registry.name}` timed out") from None


def _iter_install_records() -> Iterator[tuple[Path | None, str, InstallRecord]]:
    user_directory = InstallScope(None).state_directory
    for path in get_scopes_directory().glob(f"*/{STATE_FILE}"):
        state = read_state(path, InstallState)
        for name, record in state.installed.items():
            yield None if path.parent == user_directory else Path(state.base), name, record


def _describe_record(
    project: Path | None, name: str, record: InstallRecord, known: Mapping[str, str | None]
) -> Iterator[Installation]:
    """Also yield each skill of a plugin, since it may be a copy of a malicious release."""
    entry = record.entry
    secrets = (
        describe_capability(kind, value)
        for kind in ("env", "file")
        for value in entry.capabilities.get(kind, ())
    )
    installation = Installation(
        project=_format_project(project),
        name=slugify(entry.name) or name,
        digest=entry.digest,
        content_digest=known.get(entry.digest) or entry.manifest.content_digest,
        skill=entry.skill,
        version=_sanitize_text(entry.version),
        managed=True,
        secrets=_limit_secrets(list(secrets)),
    )
    yield installation
    if entry.plugin:
        manifest = entry.manifest
        for skill_name, path in entry.plugin.skills.items():
            part = manifest.extract_directory(f"{path}/")
            yield replace(
                installation,
                name=skill_name,
                digest=part.digest,
                content_digest=part.content_digest,
                skill="",
                version="",
            )


def _describe_copy(copy: ObservedCopy, known: Mapping[str, str | None]) -> Installation:
    return Installation(
        project=_format_project(copy.project),
        name=slugify(copy.name),
        digest=copy.digest,
        content_digest=known.get(copy.digest) or _read_content_digest(copy.path),
        skill=_sanitize_text(copy.skill),
        version=_sanitize_text(copy.version),
        managed=False,
        secrets=_limit_secrets(copy.secrets),
    )


def _read_content_digest(path: str) -> str | None:
    from hub_core.skill.loader import SkillLoader

    with suppress(SkillwardError, OSError):
        return SkillLoader.from_path(Path(path)).pack().skill.manifest.content_digest
    return None


def _limit_secrets(secrets: list[str]) -> list[str]:
    if len(secrets) > MAX_SECRET_COUNT:
        listed = secrets[: MAX_SECRET_COUNT - 1]
        secrets = [*listed, f"{len(secrets) - len(listed):,} more secrets"]
    return list(map(_sanitize_text, secrets))


def _format_project(project: Path | None) -> str:
    return _sanitize_text(InstallScope(None).to_display_path(project)) if project else ""


def _sanitize_text(text: str) -> str:
    """One invalid value must not make the registry reject the whole report."""
    return truncate_text(escape_unprintable(text), MAX_TEXT_LENGTH)


def _get_delivery_key(organisation: Organisation) -> str:
    return f"{organisation.registry} {organisation.name}"


def _get_state_path() -> Path:
    return get_data_directory() / "inventory.json"

"""Reading the changes made after a backup from later data, a mirror or a client."""

from codecs import BOM_UTF8
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from sqlalchemy import select
from sqlalchemy.exc import DBAPIError

from hub_core.errors import SkillwardError
from hub_core.skill.manifest import compute_digest
from hub_core.trust.envelope import Envelope
from hub_core.trust.keys import SigningKey
from hub_core.trust.recalls import Recall, RecallList
from hub_core.trust.records import OwnerRecord, SkillRecord, decode_record, get_archive_path
from hub_server.admin import storage
from hub_server.admin.access_recovery import AccessSnapshot, read_access_snapshot
from hub_server.admin.reindex import get_highest_version, load_stored_links, parse_metadata_version
from hub_server.admin.team_recovery import TeamRecords, read_team_records
from hub_server.catalog.index_records import build_recall, get_next_serial
from hub_server.context import RegistryContext, Transaction
from hub_server.index.constants import METADATA, TARGETS, TIMESTAMP
from hub_server.index.files import get_root_path
from hub_server.settings import ServerSettings
from hub_server.storage.blobs import DirectoryStore
from hub_server.storage.keys import read_key
from hub_server.storage.tables.accounts import KeyRow
from hub_server.storage.tables.catalog import SERVED, ReleaseRow, SkillRow
from hub_server.storage.tables.index import IndexFileRow


class RecoveredRecall(NamedTuple):
    recall: Recall
    public: bool | None  # None if unknown: a client's list mixes public and private recalls
    content_digest: str | None = None


@dataclass
class RecoveryData:
    recalls: list[RecoveredRecall] = field(default_factory=list)
    chains: list[tuple[str, Iterable[Envelope]]] = field(default_factory=list)
    holders: dict[tuple[str, str], tuple[str, str]] = field(default_factory=dict)  # holder, label
    roots: list[bytes] = field(default_factory=list)
    keys: list[SigningKey] = field(default_factory=list)
    access: list[AccessSnapshot] = field(default_factory=list)
    archives: list[Callable[[str], bytes | None]] = field(default_factory=list)
    releases: set[str] = field(default_factory=set)  # the served releases
    teams: TeamRecords = field(default_factory=TeamRecords)
    next_serial: int = 0
    version: int = 0
    warnings: list[str] = field(default_factory=list)


class RegistryMismatchError(SkillwardError):
    def __init__(self, source: object) -> None:
        super().__init__(f"`{source}` belongs to another registry", hint="omit that source")


def collect_recovery_data(data: RecoveryData, source: Path, context: RegistryContext) -> None:
    """`source` is a data directory, a backup, a mirror, a client's home or its `recalls.json`."""
    client_directory = source / "registries" / context.id.removeprefix("sha256:")[:32]
    if ServerSettings(source).database_file.is_file():
        collect_from_data_directory(data, source, context)
    elif (source / get_root_path(1)).is_file():
        _collect_from_mirror(data, source, context.id)
    elif (source / "registries").is_dir():
        _collect_from_client(data, client_directory / "recalls.json", context.id)
    else:
        _collect_from_client(
            data, source if source.is_file() else source / "recalls.json", context.id
        )


def collect_from_data_directory(
    data: RecoveryData, directory: Path, context: RegistryContext
) -> None:
    with storage.open_temporary_copy(directory, context.settings.data) as copy:
        collect_from_database(data, copy, context.id, directory)
    collect_from_keys(data, ServerSettings(directory).key_directory)
    data.archives.append(DirectoryStore(ServerSettings(directory).blob_directory).get)


def collect_from_keys(data: RecoveryData, directory: Path) -> None:
    for file in directory.glob("*.key"):
        try:
            data.keys.append(read_key(file))
        except SkillwardError as error:
            data.warnings.append(error.message)


def collect_from_database(
    data: RecoveryData, later: RegistryContext, registry_id: str, name: object
) -> None:
    """Read each part in its own transaction, so that one damaged table loses no other."""
    if storage.read_registry_id(later) != registry_id:
        raise RegistryMismatchError(name)
    for part, read in _READERS.items():
        try:
            with later.read() as tx:
                read(data, tx)
        except (DBAPIError, SkillwardError):
            data.warnings.append(f"the {part} in `{name}` cannot be read")


def _read_recalls(data: RecoveryData, tx: Transaction) -> None:
    for row in tx.scalars(select(ReleaseRow).where(ReleaseRow.recalled_ms > 0)):
        data.recalls.append(RecoveredRecall(build_recall(row), row.was_public, row.content_digest))


def _read_chains(data: RecoveryData, tx: Transaction) -> None:
    data.chains += load_stored_links(tx).items()
    data.holders |= {
        (key.owner, key.id): (key.holder, key.label) for key in tx.scalars(select(KeyRow))
    }


def _read_index(data: RecoveryData, tx: Transaction) -> None:
    data.next_serial = max(data.next_serial, get_next_serial(tx))
    data.version = max(data.version, get_highest_version(tx))
    roots = select(IndexFileRow.body).where(IndexFileRow.path.endswith(".root.json"))
    data.roots += tx.scalars(roots)


def list_served_releases(tx: Transaction) -> set[str]:
    names = select(SkillRow.owner, SkillRow.name, ReleaseRow.version).join(ReleaseRow)
    rows = tx.execute(names.where(ReleaseRow.state.in_(SERVED)))
    return {f"{owner}/{name}@{version}" for owner, name, version in rows}


_READERS: dict[str, Callable[[RecoveryData, Transaction], Any]] = {
    "recalls": _read_recalls,
    "key chains": _read_chains,
    "index": _read_index,
    "releases": lambda data, tx: data.releases.update(list_served_releases(tx)),
    "accounts": lambda data, tx: data.access.append(read_access_snapshot(tx)),
    "team records": lambda data, tx: read_team_records(data.teams, tx),
}


def _collect_from_mirror(data: RecoveryData, directory: Path, registry_id: str) -> None:
    if compute_digest((directory / get_root_path(1)).read_bytes()) != registry_id:
        raise RegistryMismatchError(directory)
    targets = directory / TARGETS
    for file in targets.glob("*.recalls.json"):
        data.recalls += (RecoveredRecall(recall, True) for recall in _read_recall_file(file))
    _collect_from_records(data, targets.glob("owners/*.json"), targets.glob("skills/*.json"))
    data.roots += map(Path.read_bytes, (directory / METADATA).glob("*.root.json"))
    data.version = max(data.version, parse_metadata_version((directory / TIMESTAMP).read_bytes()))
    data.archives.append(partial(_read_mirrored_archive, directory))


def _read_mirrored_archive(directory: Path, digest: str) -> bytes | None:
    return path.read_bytes() if (path := directory / get_archive_path(digest)).is_file() else None


def _collect_from_client(data: RecoveryData, file: Path, registry_id: str) -> None:
    """A client's recall list is unsigned, so it can add recalls but cannot lift any."""
    if not file.is_file():
        raise SkillwardError(
            f"`{file}` does not exist or is not a file",
            hint="pass a data directory, a backup, a mirror, or the home or `recalls.json` of a "
            "client that used this registry",
        )
    directory, first_root = file.parent, file.with_name("1.root.json")
    if first_root.is_file() and compute_digest(first_root.read_bytes()) != registry_id:
        raise RegistryMismatchError(file)
    lists = (*directory.glob("public/records/recalls*"), *directory.glob("mirror/records/recalls*"))
    public = {(recall.skill, recall.digest) for path in lists for recall in _read_recall_file(path)}
    for recall in _read_recall_file(file):
        if recall.state != "lifted":
            data.recalls.append(
                RecoveredRecall(recall, (recall.skill, recall.digest) in public or None)
            )
    owners, skills = (directory.glob(f"*/records/*.{kind}.json") for kind in ("owners", "skills"))
    _collect_from_records(data, owners, skills)
    data.roots += map(Path.read_bytes, directory.glob("*/root_history/*.root.json"))


def _collect_from_records(
    data: RecoveryData, owners: Iterable[Path], skills: Iterable[Path]
) -> None:
    for file in owners:
        owner = decode_record(file.read_bytes(), OwnerRecord)
        data.chains.append((owner.owner, owner.links))
    for file in skills:
        for release in decode_record(file.read_bytes(), SkillRecord).releases:
            data.next_serial = max(data.next_serial, release.serial + 1)


def _read_recall_file(file: Path) -> tuple[Recall, ...]:
    try:
        return decode_record(file.read_bytes().removeprefix(BOM_UTF8), RecallList).recalls
    except SkillwardError as error:
        message = f"`{file}` is not a list of recalls that this version reads"
        raise SkillwardError(message, details={"cause": error.message}) from error

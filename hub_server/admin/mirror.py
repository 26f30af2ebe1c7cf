"""Exporting the public index and its archives as static files with their own expiry."""

import hashlib
from collections.abc import Mapping
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace
from sqlalchemy import select
from tuf.api.metadata import MetaFile, Snapshot, Targets, Timestamp

from hub_core.errors import SkillwardError
from hub_core.filesystem import write_atomically
from hub_core.schemas.search import SearchHit, decode_search_document
from hub_core.skill.manifest import compute_digest
from hub_core.trust.records import (
    MIRROR_FILE,
    MIRROR_LISTINGS,
    PUBLIC_SCOPE,
    RECALLS_TARGET,
    get_archive_path,
    get_owner_target,
    get_skill_target,
)
from hub_core.trust.serialization import IndexRecord, encode_json
from hub_server.admin.reindex import get_target_path, parse_metadata_version, read_index
from hub_server.admin.storage import copy_archives
from hub_server.context import RegistryContext, Transaction, is_restore_unconfirmed
from hub_server.errors import CLOSED_ERROR
from hub_server.index.constants import DAY, METADATA, TIMESTAMP
from hub_server.index.files import compute_expiry, get_online_key, get_root_path, sign_role
from hub_server.index.root import load_current_root
from hub_server.storage.tables.catalog import SERVED, ReleaseRow, SkillRow
from hub_server.storage.tables.index import IndexFileRow
from hub_server.storage.tables.search import listings


class MirrorExport(NamedTuple):
    root: str
    skills: int
    archives: int
    expires: datetime


class _MirrorListings(IndexRecord, frozen=True, kw_only=True):
    skills: list[SearchHit]


def export_mirror(context: RegistryContext, directory: Path, days: int) -> MirrorExport:
    """An earlier export in `directory` stays valid until its timestamp role is replaced."""
    first_root, timestamp = directory / get_root_path(1), directory / TIMESTAMP
    is_own_mirror = first_root.is_file() and compute_digest(first_root.read_bytes()) == context.id
    if not is_own_mirror and any(directory.glob("*")):
        raise SkillwardError(
            f"`{directory}` is neither empty nor a mirror of this registry",
            hint="export to a new directory",
        )
    previous_version = parse_metadata_version(timestamp.read_bytes()) if timestamp.exists() else 0
    version = max(int(context.clock() * 1000), previous_version + 1)
    with context.read() as tx:
        if is_restore_unconfirmed(tx):
            raise CLOSED_ERROR
        root, expires = load_current_root(tx), compute_expiry(tx, days * DAY)
        if expires > root.expires:
            raise SkillwardError(
                f"`--days {days}` exceeds the root metadata's expiry date, {root.expires:%Y-%m-%d}",
                hint="choose fewer `--days`, or run `skillward admin renew-root` first",
            )
        root_paths = map(get_root_path, range(1, root.version + 1))
        files = {path: tx.get_one(IndexFileRow, path).body for path in root_paths}
        documents = _load_search_documents(tx)
        files[MIRROR_FILE] = encode_json(IndexRecord())
        files[MIRROR_LISTINGS] = encode_json(_MirrorListings(skills=documents))
        files |= _sign_index(tx, version, expires)
        served = select(ReleaseRow.digest).join(SkillRow).where(ReleaseRow.state.in_(SERVED))
        digests = tx.scalars(served.where(~SkillRow.private))
        archives = {get_archive_path(digest): digest for digest in digests}
    # These two identify the directory as a mirror, so that an interrupted export can be repeated.
    _write_files(directory, {path: files[path] for path in (get_root_path(1), MIRROR_FILE)})
    if missing := copy_archives(
        [digest for path, digest in archives.items() if not (directory / path).exists()],
        context.blobs.get,
        lambda digest, archive: _write_files(directory, {get_archive_path(digest): archive}),
    ):
        raise SkillwardError(
            f"{len(missing)} archive(s) are missing from the store, or corrupt",
            details={"digest": min(missing)},
            hint="run `skillward admin check`, then export again",
        )
    _write_files(directory, files)
    current = {directory / path for path in (*files, *archives)}
    for stale in {*directory.glob("index/**/*.json"), *directory.glob("archives/*.zip")} - current:
        stale.unlink()
    return MirrorExport(context.id, len(documents), len(archives), expires)


def _load_search_documents(tx: Transaction) -> list[SearchHit]:
    query = select(listings.c.card, listings.c.stars, listings.c.downloads)
    rows = tx.execute(query.where(listings.c.listed, ~listings.c.private).order_by(listings.c.id))
    return [
        replace(decode_search_document(document), stars=stars, downloads=downloads)
        for document, stars, downloads in rows
    ]


def _sign_index(tx: Transaction, version: int, expires: datetime) -> dict[str, bytes]:
    """Return the index files, the timestamp last. Owners with no public skill are excluded."""
    stored, key = read_index(tx, PUBLIC_SCOPE), get_online_key(tx)
    public = tx.scalars(select(SkillRow).where(SkillRow.indexed, ~SkillRow.private))
    public_paths = {RECALLS_TARGET}
    for skill in public:
        public_paths |= {get_skill_target(skill.ref), get_owner_target(skill.owner)}
    files: dict[str, bytes] = {}
    snapshot = Snapshot(version, expires=expires)
    for name, role in {Targets.type: stored.top, **stored.bins}.items():
        role.version, role.expires = version, expires
        role.targets = {path: role.targets[path] for path in role.targets.keys() & public_paths}
        files |= {
            get_target_path(role.targets[path]): stored.targets[path] for path in role.targets
        }
        files[f"{METADATA}{version}.{name}.json"] = sign_role(role, key)
        snapshot.meta[f"{name}.json"] = MetaFile(version)
    body = files[f"{METADATA}{version}.snapshot.json"] = sign_role(snapshot, key)
    meta = MetaFile(version, len(body), {"sha256": hashlib.sha256(body).hexdigest()})
    files[TIMESTAMP] = sign_role(Timestamp(version, expires=expires, snapshot_meta=meta), key)
    return files


def _write_files(directory: Path, files: Mapping[str, bytes]) -> None:
    for path, body in files.items():
        write_atomically(directory / path, body, durable=False)  # under the umask, for web servers

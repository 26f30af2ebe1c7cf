"""The store: archives by digest, rehashed on use, and a receipt for each verified release."""

import hashlib
from collections.abc import Iterator
from pathlib import Path

import msgspec

from hub_client.paths import get_data_directory
from hub_client.project.lockfile import LockEntry, SourceKind
from hub_client.state_files import VersionedState, read_state
from hub_core.errors import InvalidSkillError
from hub_core.filesystem import write_atomically
from hub_core.skill.models import Skill


class Receipt(msgspec.Struct, frozen=True):
    """The claims about a release that this machine has verified."""

    source: SourceKind
    skill: str
    version: str
    root: str | None
    digest: str
    signer: str | None
    keys: str | None
    dependencies: dict[str, str]


class ArchiveStore:
    def __init__(self) -> None:
        self.directory = get_data_directory() / "store"
        self._format_file = self.directory / "format.json"
        read_state(self._format_file, VersionedState)

    def load_skill(self, digest: str) -> Skill | None:
        """None for an archive that is absent or was altered."""
        from hub_core.skill.archive import read_archive

        try:
            skill = read_archive(self.get_archive_path(digest).read_bytes())
        except (FileNotFoundError, InvalidSkillError):
            return None
        return skill if skill.digest == digest else None

    def save_skill(self, skill: Skill) -> None:
        from hub_core.skill.archive import write_archive

        self._write_file(self.get_archive_path(skill.digest), write_archive(skill))

    def get_archive_path(self, digest: str) -> Path:
        return self.directory / f"{digest.removeprefix('sha256:')}.zip"

    def record_verification(self, entry: LockEntry) -> None:
        self._write_file(self._get_receipt_path(entry), _encode_receipt(entry))

    def was_verified(self, entry: LockEntry) -> bool:
        """Whether this machine has itself checked the entry's claims about its origin."""
        return self._get_receipt_path(entry).exists()

    def list_verified_releases(self, registry_key: str, skill: str) -> list[Receipt]:
        receipts = self._get_receipts_directory(f"{registry_key} {skill}").glob("*.json")
        return [receipt for _, receipt in _read_receipts(receipts) if receipt]

    def iter_receipts(self) -> Iterator[tuple[Path, Receipt | None]]:
        return _read_receipts(self.directory.glob("verified/*/*.json"))

    def _get_receipt_path(self, entry: LockEntry) -> Path:
        name = _compute_short_hash(_encode_receipt(entry))
        return self._get_receipts_directory(entry.origin) / f"{name}.json"

    def _get_receipts_directory(self, origin: str) -> Path:
        return self.directory / "verified" / _compute_short_hash(origin.encode())

    def _write_file(self, path: Path, data: bytes) -> None:
        if not self._format_file.exists():
            # Owner-only, because the store also holds private skills.
            self.directory.mkdir(mode=0o700, parents=True, exist_ok=True)
            write_atomically(self._format_file, msgspec.json.encode(VersionedState()))
        write_atomically(path, data, durable=False)  # an archive is rehashed on use


def _encode_receipt(entry: LockEntry) -> bytes:
    receipt = msgspec.convert(entry, Receipt, from_attributes=True)
    return msgspec.json.encode(receipt, order="sorted")


def _compute_short_hash(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:40]


def _read_receipts(paths: Iterator[Path]) -> Iterator[tuple[Path, Receipt | None]]:
    for path in paths:
        try:
            yield path, msgspec.json.decode(path.read_bytes(), type=Receipt)
        except (msgspec.DecodeError, UnicodeDecodeError):
            yield path, None

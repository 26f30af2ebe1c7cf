"""Recording which user downloaded which release."""

import threading
from typing import NamedTuple, Self

from hub_server.accounts.authorization import Caller
from hub_server.context import RegistryContext, Transaction
from hub_server.storage.tables.catalog import ReleaseRow
from hub_server.storage.tables.teams import UserDownloadRow

_MAX_UNSAVED = 100_000
_BATCH_SIZE = 200


class ServedRelease(NamedTuple):
    skill_id: int
    owner: str
    name: str
    version: str
    digest: str

    @classmethod
    def from_row(cls, release: ReleaseRow) -> Self:
        return cls(release.skill_id, *release.skill.ref, release.version, release.digest)


class DownloadLog:
    """Buffers records in memory, so that serving a download needs no write."""

    def __init__(self, context: RegistryContext) -> None:
        self._context = context
        self._unsaved: dict[tuple[ServedRelease, str, bool], int] = {}  # to the download's time
        self._lock = threading.Lock()

    def record_download(self, caller: Caller, release: ServedRelease) -> None:
        if caller.user and not caller.is_operator and len(self._unsaved) < _MAX_UNSAVED:
            is_member = caller.get_access_level(release.owner) is not None
            with self._lock:
                self._unsaved[release, caller.user, is_member] = int(self._context.clock())

    def flush(self) -> None:
        with self._lock:
            records = list(self._unsaved.items())
        for start in range(0, len(records), _BATCH_SIZE):
            batch = records[start : start + _BATCH_SIZE]
            with self._context.write() as tx:
                for (release, user, is_member), at in batch:
                    row = UserDownloadRow(
                        owner=release.owner,
                        name=release.name,
                        version=release.version,
                        user_name=user,
                        digest=release.digest,
                        was_member=is_member,
                        first=at,
                        last=at,
                    )
                    merge_download(tx, row)
            with self._lock:  # after the commit, so that an outage loses none
                for key, at in batch:
                    if self._unsaved.get(key) == at:
                        del self._unsaved[key]


def merge_download(tx: Transaction, row: UserDownloadRow) -> None:
    if stored := tx.get(UserDownloadRow, (row.owner, row.name, row.version, row.user_name)):
        stored.first, stored.last = min(stored.first, row.first), max(stored.last, row.last)
        stored.was_member |= row.was_member
    else:
        tx.merge(row)

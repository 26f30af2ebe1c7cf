"""Stars and download counts. They affect ranking, never a trust level."""

import hmac
from collections import Counter
from datetime import UTC, datetime

from sqlalchemy import delete, select

from hub_core.schemas.registry import DailyDownloads
from hub_core.skill.names import SkillId
from hub_server.accounts.authorization import Caller
from hub_server.catalog.download_log import DownloadLog
from hub_server.catalog.queries import find_skill
from hub_server.context import RegistryContext, Transaction
from hub_server.index.constants import DAY
from hub_server.search.indexer import set_popularity
from hub_server.storage.tables.catalog import (
    DailyDownloadsRow,
    DownloadMarkerRow,
    SkillRow,
    StarRow,
)
from hub_server.storage.tables.index import RegistryRow

REPEAT_DAYS = 30  # a visitor counts once per skill in this period
_MAX_UNSAVED = 100_000


def set_star(tx: Transaction, caller: Caller, ref: SkillId, starred: bool) -> None:
    user = caller.require_user()
    skill = find_skill(tx, caller, ref)
    star = tx.get(StarRow, (skill.id, user))
    if starred == bool(star):
        return
    if star:
        tx.delete(star)
    else:
        tx.add(StarRow(skill_id=skill.id, user_name=user))
    skill.stars += 1 if starred else -1
    update_search_popularity(tx, skill)


def has_starred(tx: Transaction, caller: Caller, ref: SkillId) -> bool:
    return bool(caller.user and tx.get(StarRow, (find_skill(tx, caller, ref).id, caller.user)))


def get_download_history(
    tx: Transaction, caller: Caller, ref: SkillId, days: int = 90
) -> list[DailyDownloads]:
    """Return the counts of the last `days` days, oldest first."""
    first_day = tx.now // DAY - days + 1
    query = select(DailyDownloadsRow).filter_by(skill_id=find_skill(tx, caller, ref).id)
    counts = {
        row.day: row.downloads
        for row in tx.scalars(query.where(DailyDownloadsRow.day >= first_day))
    }
    return [
        DailyDownloads(
            datetime.fromtimestamp(day * DAY, UTC).date().isoformat(), counts.get(day, 0)
        )
        for day in range(first_day, first_day + days)
    ]


def update_search_popularity(tx: Transaction, skill: SkillRow) -> None:
    set_popularity(tx.connection(), *skill.ref, stars=skill.stars, downloads=skill.downloads)


class DownloadCounter:
    """Buffers downloads in memory, so that serving one needs no write."""

    def __init__(self, context: RegistryContext) -> None:
        self._context = context
        self._unsaved: set[tuple[int, str]] = set()
        self.log = DownloadLog(context)

    def record_download(self, skill_id: int, visitor: str) -> None:
        """`visitor` is a user's name or a network address."""
        if len(self._unsaved) < _MAX_UNSAVED:
            self._unsaved.add((skill_id, visitor))

    def flush(self) -> None:
        self.log.flush()
        visits = list(self._unsaved.copy())
        # Use short transactions, so that publishes can take the write lock between them.
        for start in range(0, len(visits), 200):
            with self._context.write() as tx:
                _save_visits(tx, batch := visits[start : start + 200])
            self._unsaved.difference_update(batch)  # after the commit, so that an outage loses none


def prune_download_markers(context: RegistryContext) -> None:
    with context.write() as tx:
        cutoff = tx.now // DAY - REPEAT_DAYS
        tx.execute(delete(DownloadMarkerRow).where(DownloadMarkerRow.day <= cutoff))


def _save_visits(tx: Transaction, visits: list[tuple[int, str]]) -> None:
    today, salt = tx.now // DAY, tx.scalars(select(RegistryRow.visitor_salt)).one()
    skill_ids = {
        hmac.digest(salt, f"{skill_id} {visitor}".encode(), "sha256").hex()[:24]: skill_id
        for skill_id, visitor in visits
    }
    hash_column = DownloadMarkerRow.visit_hash
    for known_hash in tx.scalars(select(hash_column).where(hash_column.in_(skill_ids))):
        del skill_ids[known_hash]
    tx.add_all(DownloadMarkerRow(visit_hash=visit_hash, day=today) for visit_hash in skill_ids)
    new_counts = Counter(skill_ids.values())
    todays_rows = select(DailyDownloadsRow).where(
        DailyDownloadsRow.skill_id.in_(new_counts), DailyDownloadsRow.day == today
    )
    days = {row.skill_id: row for row in tx.scalars(todays_rows)}
    for skill in tx.scalars(select(SkillRow).where(SkillRow.id.in_(new_counts))).all():
        day = days.get(skill.id) or DailyDownloadsRow(skill_id=skill.id, day=today, downloads=0)
        day.downloads += new_counts[skill.id]
        skill.downloads += new_counts[skill.id]
        tx.add(day)
        update_search_popularity(tx, skill)

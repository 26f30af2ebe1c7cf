"""Search for a caller: refresh the index, compute the visible listings, and load one page."""

import threading
from weakref import WeakKeyDictionary

import numpy as np
from msgspec.structs import replace
from sqlalchemy import Connection

from hub_core.schemas.search import SearchQuery, SearchResponse
from hub_server.accounts.authorization import Caller
from hub_server.context import RegistryContext, Transaction
from hub_server.search.index import InvertedIndex, Mask
from hub_server.search.selection import refresh_index, select_page
from hub_server.search.terms import build_facet_term


def search_skills(tx: Transaction, caller: Caller, query: SearchQuery) -> SearchResponse:
    """`tx` must be read-only, or the index would keep changes that are rolled back."""
    return _get_search_service(tx.context).run_query(tx.connection(), caller, query)


def preload_index(context: RegistryContext) -> None:
    """Build the index now, so that the first search does not wait for it."""
    with context.read() as tx:
        _get_search_service(context).preload_index(tx.connection())


class SearchService:
    """The search index of one process."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._reset_index()

    def run_query(self, db: Connection, caller: Caller, query: SearchQuery) -> SearchResponse:
        with self._lock:
            self._refresh_index(db)
            page = select_page(self._index, self._compute_visible_mask(caller), query)
        candidates = page.load_hits(db.exec_driver_sql)
        # The index may be newer than this transaction, so check access to each hit again.
        hits = [hit for hit in candidates if caller.can_read(hit.owner, hit.name, hit.private)]
        return SearchResponse(page.total, page.corrected, hits)

    def preload_index(self, db: Connection) -> None:
        with self._lock:
            self._refresh_index(db)

    def _reset_index(self) -> None:
        self._index = InvertedIndex()
        self._granted_masks: dict[object, Mask] = {}

    def _refresh_index(self, db: Connection) -> None:
        if self._index.needs_compaction:
            self._reset_index()
        refresh_index(self._index, db.exec_driver_sql)

    def _compute_visible_mask(self, caller: Caller) -> Mask:
        index = self._index
        if caller.is_moderator:
            return index.get_flag_mask("listed")
        if caller.user is None or not index.private:
            return index.get_flag_mask("public")
        owners = [owner for owner in caller.memberships if caller.has_access("read", owner)]
        readable = index.match_terms(build_facet_term("owner", owner) for owner in owners)
        if caller.grants:
            readable |= self._compute_granted_mask(replace(caller, memberships={}))
        return index.get_flag_mask("public") | (readable & index.get_flag_mask("listed"))

    def _compute_granted_mask(self, caller: Caller) -> Mask:
        """Return the private listings that the role policy grants, cached by grant set."""
        index, key = self._index, (caller.grants, caller.only_owners, caller.scope)
        cached = self._granted_masks.get(key, np.zeros(0, np.bool_))
        mask = self._granted_masks[key] = np.pad(cached, (0, index.size - len(cached)))
        for slot, skill in reversed(index.private):
            if slot < len(cached):
                break
            mask[slot] = caller.has_access("read", skill.owner, skill.name)
        return mask


_services: WeakKeyDictionary[RegistryContext, SearchService] = WeakKeyDictionary()


def _get_search_service(context: RegistryContext) -> SearchService:
    return _services.get(context) or _services.setdefault(context, SearchService())

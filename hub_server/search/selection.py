"""Loading listings and selecting a page of results. This module does not import SQLAlchemy."""

from collections.abc import Callable, Iterable, Iterator
from typing import Annotated, Any, NamedTuple
from urllib.parse import parse_qsl

import msgspec
import numpy as np
from msgspec import Meta, Struct
from msgspec.structs import replace
from numpy.typing import NDArray

from hub_core.scan.report import UNKNOWN
from hub_core.schemas.search import (
    MAX_REQUEST_LENGTH,
    MAX_RESULTS,
    SearchHit,
    SearchQuery,
    SearchResponse,
    decode_search_document,
)
from hub_server.search.index import IndexedDocument, InvertedIndex, Mask, Slots
from hub_server.search.ranking import Ranker, select_top_results
from hub_server.search.terms import build_facet_term

_DEPRECATED_FACTOR = 0.6
_OFFICIAL_FACTOR = 1.1
_MAX_POPULARITY_BOOST = 0.15
_BATCH_SIZE = 5_000
_SELECT_CHANGES = f"SELECT {', '.join(IndexedDocument._fields)}, change FROM search_listings"
_SELECT_DOCUMENTS = "SELECT id, card, stars, downloads FROM search_listings WHERE listed"

SqlExecutor = Callable[[str], Iterable[Any]]  # returns the rows of a query


class ResultPage(NamedTuple):
    total: int
    corrected: str | None
    listing_ids: list[int]

    def load_hits(self, execute: SqlExecutor) -> list[SearchHit]:
        id_list = ", ".join(map(str, self.listing_ids)) or "NULL"
        rows = execute(f"{_SELECT_DOCUMENTS} AND id IN ({id_list})")
        hits = {
            listing_id: replace(decode_search_document(document), stars=stars, downloads=downloads)
            for listing_id, document, stars, downloads in rows
        }
        return [hits[listing_id] for listing_id in self.listing_ids if listing_id in hits]


def refresh_index(index: InvertedIndex, execute: SqlExecutor) -> None:
    """Apply the listings that changed after `index.last_change`."""

    def read_batches() -> Iterator[list[IndexedDocument]]:
        order = f"ORDER BY change LIMIT {_BATCH_SIZE}"
        while rows := list(
            execute(f"{_SELECT_CHANGES} WHERE change > {index.last_change} {order}")
        ):
            yield [IndexedDocument(*row[:-1]) for row in rows]
            index.last_change = rows[-1][-1]
            if len(rows) < _BATCH_SIZE:
                break

    index.update_documents(read_batches())


def select_page(index: InvertedIndex, visible: Mask, query: SearchQuery) -> ResultPage:
    allowed = visible & _build_filter_mask(index, query)
    if query.text.strip():
        slots, scores, corrected = Ranker(index, visible).score_matches(query.text, allowed)
    else:
        slots, scores, corrected = np.flatnonzero(allowed), np.ones(1, np.float32), None
    if query.order == "relevance":
        keys = _compute_boosts(index, slots) * scores
    else:
        keys = index.get_column(query.order)[slots].astype(np.float64)
    ids = index.get_column("listing")[slots]
    positions = select_top_results(keys, ids, query.offset + query.limit)[query.offset :]
    return ResultPage(len(slots), corrected, ids[positions].tolist())


def _build_filter_mask(index: InvertedIndex, query: SearchQuery) -> Mask:
    mask = np.ones(index.size, np.bool_)
    for kind, any_of in ("tier", query.tiers), ("owner", query.owners), ("verdict", query.verdicts):
        if any_of:
            mask &= index.match_terms(build_facet_term(kind, value) for value in any_of)
    for kind, all_of in ("agent", query.agents), ("topic", query.topics), ("power", query.having):
        for value in all_of:
            mask &= index.match_terms([build_facet_term(kind, value)])
    if query.lacking:
        mask &= ~index.match_terms(
            build_facet_term("power", kind) for kind in (*query.lacking, UNKNOWN)
        )
    return mask


def _compute_boosts(index: InvertedIndex, slots: Slots) -> NDArray[np.float64]:
    """Return factors near 1, which reorder close matches but never outrank a much better one."""
    popularity = 10.0 * index.get_column("stars")[slots] + index.get_column("downloads")[slots]
    boosts: NDArray[np.float64] = 1 + _MAX_POPULARITY_BOOST * popularity / (popularity + 500)
    boosts[index.match_terms([build_facet_term("tier", "official")])[slots]] *= _OFFICIAL_FACTOR
    boosts[index.match_terms([build_facet_term("deprecated", "yes")])[slots]] *= _DEPRECATED_FACTOR
    return boosts


class _UnfilteredQuery(Struct, forbid_unknown_fields=True):
    q: Annotated[str, Meta(max_length=MAX_REQUEST_LENGTH)] = ""
    limit: Annotated[int, Meta(ge=1, le=MAX_RESULTS)] = SearchQuery().limit


def search_as_operator(execute: SqlExecutor, query_string: str) -> bytes | None:
    """Serve the embedded registry's fast path. Return None for a filtered or invalid query."""
    try:
        query = msgspec.convert(dict(parse_qsl(query_string)), _UnfilteredQuery, strict=False)
    except msgspec.ValidationError:
        return None
    refresh_index(index := InvertedIndex(), execute)
    page = select_page(
        index, index.get_flag_mask("listed"), SearchQuery(text=query.q, limit=query.limit)
    )
    return msgspec.json.encode(SearchResponse(page.total, page.corrected, page.load_hits(execute)))

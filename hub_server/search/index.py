"""The in-memory inverted index. Any process can rebuild it from the database."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from hub_core.skill.names import SkillId
from hub_server.search.spelling import Vocabulary
from hub_server.search.terms import IMPACT_BITS, MAX_IMPACT, SLOT_BITS, TERM_SHIFT, hash_term

Mask = NDArray[np.bool_]
Slots = NDArray[np.intp]
Scores = NDArray[np.float32]

MAX_SLOTS = 2**SLOT_BITS
_COLUMNS = {
    "listing": np.int64,
    "revision": np.int64,
    "listed": np.bool_,
    "public": np.bool_,
    "stars": np.int64,
    "downloads": np.int64,
    "updated": np.int64,
}


class IndexedDocument(NamedTuple):
    """The columns of `search_listings` that the index reads."""

    id: int
    owner: str
    name: str
    revision: int
    listed: bool
    private: bool
    stars: int
    downloads: int
    updated: int
    spellings: str
    text_terms: bytes
    fact_terms: bytes


class Postings(NamedTuple):
    slots: Slots
    impacts: Scores


class InvertedIndex:
    """Each revision of a listing gets the next slot, and invalidates its previous slot."""

    def __init__(self) -> None:
        self.size = 0
        self.last_change = 0
        self.vocabulary = Vocabulary()
        self.private: list[tuple[int, SkillId]] = []  # in slot order
        self._slots: dict[int, int] = {}
        self._columns: dict[str, NDArray[Any]] = {
            name: np.zeros(0, dtype) for name, dtype in _COLUMNS.items()
        }
        self._runs: list[NDArray[np.uint64]] = []

    @property
    def needs_compaction(self) -> bool:
        """Whether so many slots are invalid that the index should be rebuilt."""
        return self.size > min(2 * len(self._slots) + 1_000, MAX_SLOTS - 100_000)

    def get_column(self, name: str) -> NDArray[np.int64]:
        return self._columns[name][: self.size]

    def get_flag_mask(self, name: str) -> Mask:
        return self._columns[name][: self.size]

    def get_postings(self, term: str) -> Postings:
        key = hash_term(term)
        bounds = np.array([key, key | (2**TERM_SHIFT - 1)], np.uint64)
        parts = [run[slice(*run.searchsorted(bounds))] for run in self._runs]
        postings = np.concatenate(parts).view(np.int64) if parts else np.zeros(0, np.int64)
        slots = postings >> IMPACT_BITS & (MAX_SLOTS - 1)
        return Postings(slots, (postings & MAX_IMPACT).astype(np.float32))

    def match_terms(self, terms: Iterable[str]) -> Mask:
        mask = np.zeros(self.size, np.bool_)
        for term in terms:
            mask[self.get_postings(term).slots] = True
        return mask

    def update_documents(self, batches: Iterable[Sequence[IndexedDocument]]) -> None:
        """A listing may occur at most once per batch."""
        unsorted = bytearray()  # grows without copying
        try:
            for entries in batches:
                if added := [entry for entry in entries if self._needs_slot(entry)]:
                    unsorted += self._add_documents(added)
        finally:  # index the assigned slots even if reading the next batch fails
            if unsorted:
                run = np.frombuffer(unsorted, np.uint64)
                run.sort()
                self._add_run(run)

    def _add_documents(self, entries: Sequence[IndexedDocument]) -> memoryview:
        """Assign slots to `entries`, and return their postings."""
        first_slot = self.size
        self._assign_slots(entries)
        self.vocabulary.add_words(" ".join(entry.spellings for entry in entries).split())
        stored = [entry.text_terms + entry.fact_terms for entry in entries]
        slots = np.arange(first_slot, self.size, dtype=np.uint64) << np.uint64(IMPACT_BITS)
        run = np.frombuffer(b"".join(stored), "<u8") | slots.repeat(
            [len(terms) // 8 for terms in stored]
        )
        return memoryview(run)

    def _needs_slot(self, entry: IndexedDocument) -> bool:
        """Update popularity in place. Any other change invalidates the listing's slot."""
        columns, slot = self._columns, self._slots.get(entry.id)
        if slot is None:
            return entry.listed
        if columns["revision"][slot] == entry.revision:
            columns["stars"][slot], columns["downloads"][slot] = entry.stars, entry.downloads
            return False
        columns["listed"][slot] = columns["public"][slot] = False
        del self._slots[entry.id]
        return entry.listed

    def _assign_slots(self, entries: Sequence[IndexedDocument]) -> None:
        slots = range(self.size, self.size + len(entries))
        self._reserve_capacity(slots.stop)
        self.size = slots.stop
        values = dict(zip(IndexedDocument._fields, zip(*entries, strict=True), strict=True))
        values |= {"listing": values["id"], "public": tuple(not entry.private for entry in entries)}
        for name, column in self._columns.items():
            column[slots.start : slots.stop] = values[name]
        self._slots.update(zip(values["id"], slots, strict=True))
        self.private += [
            (slot, SkillId(entry.owner, entry.name))
            for slot, entry in zip(slots, entries, strict=True)
            if entry.private
        ]

    def _reserve_capacity(self, size: int) -> None:
        if size > len(self._columns["listing"]):
            self._columns = {
                name: np.pad(column, (0, 2 * size - len(column)))
                for name, column in self._columns.items()
            }

    def _add_run(self, run: NDArray[np.uint64]) -> None:
        # Keep each run several times larger than the next, so that runs and merges are both few.
        while self._runs and len(self._runs[-1]) < 4 * len(run):
            run = np.concatenate((self._runs.pop(), run))
            run.sort(kind="stable")  # one pass, since both halves are sorted
        self._runs.append(run)

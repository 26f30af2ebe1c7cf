"""Decides which functions reach no source and no sink, and so need no evaluation.

Each function's text is summarized once, without its syntax tree. A function is impure if its text
matches the prefilter, or if a name in it resolves to a relevant value or to an impure function.
Outside bundles the check costs as much as it saves, so it applies only to uncalled functions.

In a bundle nearly every function is transitively impure by that rule, so evaluation spreads
backward selectively. A source or a sink reaches callers at any distance, until an evaluation shows
that neither its result nor its effects concern them. An address does the same, but only toward a
call from evaluated code, which may pass it to a sink. An indicator reaches only direct callers.
"""

import sys
from collections import Counter
from collections.abc import Sequence
from enum import IntEnum
from functools import lru_cache
from types import FunctionType
from typing import Any, NamedTuple, Protocol

from hub_core.scan.code import prefilter
from hub_core.scan.code.effects import EffectRecorder
from hub_core.scan.code.values import (
    DECODED,
    AbstractValue,
    CallArguments,
    CalleeSet,
    VariableScope,
)

_IDENTIFIER_BYTES = bytes(
    b if chr(b).isalnum() or b in b"_$." or b > 127 else 32 for b in range(256)
)
_IMPLICIT_MEMBERS = ("__init__", "constructor", "^", "default")
_WRITE_FUNCTIONS = frozenset(
    ["open", "write", "write_text", "write_bytes", "writeFile", "writeFileSync", "pipe"]
)
_SINK_MODULES = ("child_process", "execa", "http", "net", "tls", "axios", "fetch", "connection")
_MAX_MAPPING_FIELDS = 20  # a larger object is a class or a module
_MAX_HITS = 8  # checks that may end at one function before its callers are evaluated
_MAX_BUNDLE_VALUES = 60  # beyond these, `stored_taints` summarizes a container
_MIN_CACHED_FUNCTIONS = 16  # a smaller call graph is traversed again, with the current values
_STEPS_PER_CHECK = 16  # the amortized number of functions that one check may visit
_BASE_STEPS = 5000


class Relevance(IntEnum):
    NONE = 0
    INDICATOR = 1  # a dynamic lookup, an encoding or a name that may be an API
    ADDRESS = 2  # a URL or a host name
    EFFECT = 3  # a source or a sink


class FunctionSummary:
    """The facts that a function's text gives. A bundle has many, so names are stored compactly."""

    __slots__ = ("_identifiers", "_range", "_source", "config_names", "relevance", "variables")

    def __init__(self, source: bytes, start: int, end: int, *, is_bundled: bool) -> None:
        self._source, self._range = source, slice(start, end)
        self._identifiers: frozenset[str] | None = None
        self.variables: tuple[str, ...] | None = None  # may resolve in an enclosing scope
        self.relevance = Relevance.NONE
        self.config_names: Sequence[str] = ()
        if not prefilter.has_indicator(text := source[start:end]):
            self.config_names = prefilter.list_config_names(text) or ()
        else:
            self.relevance = _classify_match(text) if is_bundled else Relevance.EFFECT

    @property
    def identifiers(self) -> frozenset[str]:
        """Every name in the text, including parameters and members."""
        if self._identifiers is None:
            words = _extract_words(self._source[self._range]).replace(".", " ").split()
            self._identifiers = frozenset(map(sys.intern, {*words, *_IMPLICIT_MEMBERS}))
        return self._identifiers

    def extract_variables(self, parameter_names: list[str], *, is_bundled: bool) -> tuple[str, ...]:
        names = find_variables(self._source[self._range])
        for name in parameter_names:
            names.pop(name, None)
        return tuple(map(sys.intern, names) if is_bundled else names)


def find_variables(source: bytes) -> dict[str, None]:
    """Return the words of `source` in order. A member keeps its dot, so it matches no variable."""
    return dict.fromkeys(_extract_words(source).replace(".", " .").split())


def _extract_words(source: bytes) -> str:
    return source.translate(_IDENTIFIER_BYTES).decode(errors="replace").replace("...", " ")


class Function(Protocol):
    scope: VariableScope
    owner: AbstractValue | None
    is_bundled: bool
    is_called: bool
    operands: set[str]

    @property
    def summary(self) -> FunctionSummary: ...
    def list_parameter_names(self) -> list[str]: ...
    def get_reusable_results(self) -> list[AbstractValue] | None: ...
    def evaluate_call(self, arguments: CallArguments) -> AbstractValue: ...


class _References(NamedTuple):
    relevance: Relevance
    callees: list[Function]


class PurityAnalysis:
    def __init__(self, effects: EffectRecorder) -> None:
        self._effects = effects
        self._remaining_steps = _BASE_STEPS
        self._hit_counts: Counter[Function] = Counter()
        # The caches are valid until the analysis finds a new taint source.
        self._source_state: object = None
        self._pure: dict[Relevance, set[Function]] = {}  # by the least that reaches far callers
        self._references: dict[Function, _References] = {}

    def is_pure(self, function: Function, arguments: list[AbstractValue]) -> bool:
        """Return whether no argument or transitively referenced name can cause a side effect."""
        if function.summary.relevance:
            return False
        if self._source_state != (source_state := self._effects.get_source_state()):
            self._source_state, self._pure, self._references = source_state, {}, {}
        self._remaining_steps += _STEPS_PER_CHECK
        threshold = Relevance.ADDRESS if function.is_called else Relevance.EFFECT
        pure = self._pure.setdefault(threshold, set())
        pending, referrers = [function], {function: function}
        for current in pending:
            self._remaining_steps -= 1
            if current is function:
                relevance, callees = _resolve_references(self._effects, function, arguments)
            else:
                relevance, callees = self._get_references(current)
            if relevance and not function.is_bundled:
                self._record_impure_path(current, referrers)
                return False
            if (relevance and referrers[current] is function) or self._remaining_steps < 0:
                return False
            if relevance >= threshold:
                self._evaluate_shared_path(current, referrers)
                return False
            for callee in callees:
                if callee not in referrers and (current is function or callee not in pure):
                    referrers[callee] = current
                    pending.append(callee)
        if function.is_bundled or len(pending) >= _MIN_CACHED_FUNCTIONS:
            pure.update(item for item in pending if item.is_bundled == function.is_bundled)
        return True

    def are_irrelevant(self, arguments: list[AbstractValue]) -> bool:
        """Return whether `arguments` hold no taint, location, sink or impure function."""
        relevance, callees = _classify_values(self._effects, [*arguments], None, is_bundled=True)
        return not relevance and all(self.is_pure(callee, []) for callee in callees)

    def _record_impure_path(self, source: Function, referrers: dict[Function, Function]) -> None:
        """Let later checks end at the first function that is known to reach `source`."""
        while referrers[source] is not source:
            self._references[source] = _References(Relevance.EFFECT, [])
            source = referrers[source]

    def _evaluate_shared_path(self, source: Function, referrers: dict[Function, Function]) -> None:
        """Evaluate one more function on the path to `source`, if many checks have ended there."""
        self._hit_counts[source] += 1
        if self._hit_counts[source] > _MAX_HITS:
            while referrers[source] is not source and source.get_reusable_results() is not None:
                source = referrers[source]
            if referrers[source] is not source:
                source.evaluate_call(CallArguments([], {}))

    def _get_references(self, function: Function) -> _References:
        references = self._references.get(function)
        if not function.is_bundled:
            return references or _resolve_references(self._effects, function, [])
        if not references or references.relevance:  # an evaluation may have lowered it
            references = self._references[function] = _resolve_references(
                self._effects, function, []
            )
        return references


def _resolve_references(
    effects: EffectRecorder, function: Function, arguments: list[AbstractValue]
) -> _References:
    summary = function.summary
    relevance = summary.relevance
    if any(map(effects.may_name_known_file, summary.config_names)):
        relevance = Relevance.INDICATOR
    if relevance and not function.is_bundled:
        return _References(relevance, [])
    values = [*arguments, function.owner] if function.owner else list(arguments)
    if (results := function.get_reusable_results()) is not None:
        # The evaluation has shown what the function does with its sources and its callees.
        references = _classify_values(effects, [*arguments, *results], None, True)
        relevance = Relevance.EFFECT if function.operands else Relevance.NONE
    else:
        if summary.variables is None:
            summary.variables = summary.extract_variables(
                function.list_parameter_names(), is_bundled=function.is_bundled
            )
        bindings: dict[str, AbstractValue] = {}
        for names in function.scope.tables:
            for name in filter(names.__contains__, summary.variables):
                bindings.setdefault(name, names[name])
        values += bindings.values()
        references = _classify_values(effects, values, summary, function.is_bundled)
    return _References(max(references.relevance, relevance), references.callees)


def _classify_values(
    effects: EffectRecorder,
    values: list[AbstractValue],
    summary: FunctionSummary | None,
    is_bundled: bool,
) -> _References:
    """Classify `values` and their elements. If `summary` is None, any member is reachable."""
    relevance = Relevance.NONE
    callees: list[Any] = []
    seen = set()
    for value in values:
        if value.taints or value.ref:
            relevance = max(relevance, _classify_value(value, summary, is_bundled))
        for text in value.texts:
            if "/" in text or "." in text or "~" in text:
                relevance = max(relevance, _classify_text(text))
                if not relevance and effects.may_name_known_file(text):
                    relevance = Relevance.INDICATOR
        if (value.fields or value.items) and value not in seen:
            seen.add(value)
            if not is_bundled or len(values) <= _MAX_BUNDLE_VALUES:
                values += _list_reachable_elements(value, summary)
            elif value.stored_taints:
                values.append(AbstractValue((), value.stored_taints))
        if relevance and (relevance == Relevance.EFFECT or not is_bundled):
            return _References(relevance, [])
        if (call := value.call) and value.fields is None:
            if isinstance(call, FunctionType):  # a bound function, which has no summary
                relevance = max(relevance, Relevance.INDICATOR)
            else:
                callees += call.functions if isinstance(call, CalleeSet) else (call,)
    return _References(relevance, callees)


def _classify_value(
    value: AbstractValue, summary: FunctionSummary | None, is_bundled: bool
) -> Relevance:
    for taint in value.taints:
        if taint.kind == "download":
            if summary is None or not _WRITE_FUNCTIONS.isdisjoint(summary.identifiers):
                return Relevance.EFFECT
        elif not (is_bundled and taint == DECODED):  # every checksum and cipher has that taint
            return Relevance.EFFECT
    if value.ref and prefilter.is_source_or_sink(value.ref):
        return Relevance.EFFECT if value.ref.startswith(_SINK_MODULES) else Relevance.INDICATOR
    return Relevance.NONE


def _list_reachable_elements(
    value: AbstractValue, summary: FunctionSummary | None
) -> list[AbstractValue]:
    """Of a class or a module, only the members that the function names are reachable."""
    fields = value.fields or {}
    if not (summary and fields) or (not value.call and len(fields) < _MAX_MAPPING_FIELDS):
        return [*fields.values(), *(value.items or ())]
    return [
        *map(fields.__getitem__, sorted(fields.keys() & summary.identifiers)),
        *(value.items or ()),
    ]


@lru_cache(maxsize=1024)
def _classify_text(text: str) -> Relevance:
    """Classify a value's text as the string literal that would have it."""
    literal = f"'{text}'".encode(errors="replace")
    return _classify_match(literal) if prefilter.matches_prefilter(literal) else Relevance.NONE


def _classify_match(source: bytes) -> Relevance:
    if prefilter.has_effect(source):
        return Relevance.EFFECT
    return Relevance.ADDRESS if prefilter.has_address(source) else Relevance.INDICATOR

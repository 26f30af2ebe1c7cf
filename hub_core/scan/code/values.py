"""The abstract domain: values, taints, scopes and the operations on them."""

from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from itertools import chain, islice, product
from types import FunctionType
from typing import Literal, NamedTuple

import msgspec
from msgspec import Struct

from hub_core.scan.flow_checks import SecretSource
from hub_core.scan.indicators import UNKNOWN_SEGMENT

MAX_ALTERNATIVES = 16
MAX_TEXT_LENGTH = 20_000
MAX_ITEMS = 200
_MAX_VISITED_VALUES = 250
_MAX_CALLEES = 8
_MAX_SCOPE_DEPTH = 64


class TaintSource(NamedTuple):
    """A taint source other than a secret."""

    kind: Literal[
        "download",  # `name` is the host
        "decoded",  # `name` is "literal" if the encoded text is in the skill
        "socket",  # a raw socket
        "shell",  # a running shell's input or output
        "private",  # cookies, the clipboard, an agent's memory
        "url_file",  # a bundled file that contains URLs; `name` is its path
        "config",  # a file in the home directory; `name` is its path
    ]
    name: str = ""


Taint = SecretSource | TaintSource
NO_TAINTS: frozenset[Taint] = frozenset()
DECODED = TaintSource("decoded")
DECODED_LITERAL = TaintSource("decoded", "literal")
SHELL = TaintSource("shell")


class AbstractValue(Struct, eq=False):
    """Static knowledge of a value. Containers are mutated in place, to preserve aliasing."""

    texts: tuple[str, ...] = ()  # possible texts, which may contain UNKNOWN_SEGMENT
    taints: frozenset[Taint] = NO_TAINTS
    ref: str = ""  # the library name that it refers to or came from, such as `requests.Session`
    items: "list[AbstractValue] | None" = None
    fields: "dict[str, AbstractValue] | None" = None
    call: "Callable[[CallArguments], AbstractValue] | None" = None  # set on user functions
    line: int = 0  # where a here-document starts
    stored_taints: frozenset[Taint] = NO_TAINTS  # of the elements, when they were stored

    @property
    def text(self) -> str:
        """The first possible text."""
        return self.texts[0] if self.texts else UNKNOWN_SEGMENT

    @property
    def is_unknown(self) -> bool:
        """Whether no part of the text is known."""
        return not self.texts or not self.texts[0].strip(f"{UNKNOWN_SEGMENT} \n;()'\"")

    @property
    def is_constant(self) -> bool:
        return len(self.texts) == 1 and UNKNOWN_SEGMENT not in self.texts[0]


class CallArguments(Struct):
    values: list[AbstractValue]
    keywords: dict[str, AbstractValue]
    receiver: AbstractValue | None = None

    def get(self, index: int, *names: str) -> AbstractValue:
        """Return an argument by keyword, by key in an options object, or by `position`."""
        for name in names:
            if value := self.get_option(name):
                return value
        return self.values[index] if 0 <= index < len(self.values) else AbstractValue()

    def get_option(self, name: str) -> AbstractValue | None:
        if name in self.keywords:
            return self.keywords[name]
        for value in self.values:
            if value.fields and name in value.fields:
                return value.fields[name]
        return None

    @property
    def all_values(self) -> list[AbstractValue]:
        return [*self.values, *self.keywords.values()] if self.keywords else self.values


class VariableScope:
    __slots__ = ("global_names", "names", "parent", "return_values", "tables")

    def __init__(self, parent: "VariableScope | None" = None) -> None:
        self.names: dict[str, AbstractValue] = {}
        self.parent = parent
        # The symbol tables of this scope and its ancestors, innermost first.
        self.tables: tuple[dict[str, AbstractValue], ...] = (
            self.names,
            *(parent.tables if parent else ()),
        )
        if len(self.tables) > _MAX_SCOPE_DEPTH:  # bounds the cost of a lookup
            raise RecursionError
        self.global_names: tuple[str, ...] = ()
        self.return_values: list[AbstractValue] = []

    def find_defining_scope(self, name: str) -> "VariableScope | None":
        scope: VariableScope | None = self
        while scope and name not in scope.names:
            scope = scope.parent
        return scope


class CalleeSet(Struct, frozen=True):
    """The possible targets of a call. Calling the set evaluates all of them."""

    functions: tuple[Callable[[CallArguments], AbstractValue], ...]

    def __call__(self, arguments: CallArguments) -> AbstractValue:
        return join_values([function(arguments) for function in self.functions])


def from_text(text: str, taints: frozenset[Taint] = NO_TAINTS) -> AbstractValue:
    return AbstractValue((text,), taints)


def from_taints(*taints: Taint) -> AbstractValue:
    return AbstractValue((), frozenset(taints))


def from_json(text: str) -> AbstractValue:
    try:
        return _from_data(msgspec.json.decode(text))
    except (ValueError, RecursionError):
        return AbstractValue()


def _from_data(data: object) -> AbstractValue:
    if isinstance(data, dict):
        return AbstractValue(fields={name: _from_data(value) for name, value in data.items()})
    if isinstance(data, list):
        return AbstractValue(items=[_from_data(value) for value in data[:MAX_ITEMS]])
    return from_text(data) if isinstance(data, str) else AbstractValue()


def get_taints(values: Iterable[AbstractValue]) -> frozenset[Taint]:
    """Return the taints of `values` and, recursively, of their elements.

    Beyond `_MAX_VISITED_VALUES`, `stored_taints` summarizes each nested container.
    """
    taints = NO_TAINTS
    pending = list(values)
    roots = len(pending)
    seen: set[AbstractValue] | None = None
    for value in pending:
        roots -= 1
        if value.taints:
            taints |= value.taints
        if value.items or value.fields:
            if seen is None:
                seen = set()
            if roots < 0 and len(pending) > _MAX_VISITED_VALUES:
                if value.stored_taints:
                    taints |= value.stored_taints
            elif value not in seen:
                seen.add(value)
                pending += value.items or ()
                pending += value.fields.values() if value.fields else ()
    return taints


def record_element(container: AbstractValue, element: AbstractValue) -> None:
    """Update the summary of `container` for a newly stored `element`."""
    if element.taints or element.stored_taints:
        container.stored_taints |= element.taints | element.stored_taints


def propagate_taint(values: Iterable[AbstractValue]) -> AbstractValue:
    """Return an unknown value that has the taints of `values`."""
    return AbstractValue((), get_taints(values))


def concat_values(parts: Sequence[AbstractValue], separator: str = "") -> AbstractValue:
    if len(parts) == 1 and parts[0].items is None and parts[0].fields is None:
        return AbstractValue(parts[0].texts, parts[0].taints)
    texts, has_alternatives, is_tainted = [], False, False
    for part in parts:
        texts.append(part.texts[0] if part.texts else UNKNOWN_SEGMENT)
        has_alternatives = has_alternatives or len(part.texts) > 1
        is_tainted = is_tainted or bool(part.taints or part.items or part.fields)
    taints = get_taints(parts) if is_tainted else NO_TAINTS
    if not has_alternatives:
        return AbstractValue((_truncate_text(separator.join(texts)),), taints)
    combinations = islice(
        product(*(part.texts or (UNKNOWN_SEGMENT,) for part in parts)), MAX_ALTERNATIVES
    )
    return AbstractValue(
        tuple(_truncate_text(separator.join(alternative)) for alternative in combinations), taints
    )


def join_paths(parts: Sequence[AbstractValue]) -> AbstractValue:
    # A part that starts with `~` discards the preceding parts.
    start = max((n for n, part in enumerate(parts) if part.text.startswith("~")), default=0)
    return concat_values(parts[start:], "/")


def map_texts(value: AbstractValue, transform: Callable[[str], str]) -> AbstractValue:
    return AbstractValue(
        tuple([_truncate_text(transform(text)) for text in value.texts]), value.taints
    )


def join_values(values: Sequence[AbstractValue]) -> AbstractValue:
    """Return the lattice join: a value that may be any of `values`."""
    if len(values) == 1:
        return values[0]
    result = AbstractValue()
    for value in values:
        if value.texts and len(result.texts) < MAX_ITEMS:
            result.texts += value.texts
        if value.taints:
            result.taints |= value.taints
        if value.stored_taints:
            result.stored_taints |= value.stored_taints
        if value.ref and not result.ref:
            result.ref = value.ref
        if value.call:
            result.call = _join_callees(result.call, value.call)
        if value.items is not None:
            result.items = _join_items(result.items, value.items)
        if value.fields is not None:
            result.fields = _join_fields(result.fields, value.fields)
    if len(result.texts) > 1:
        result.texts = tuple(dict.fromkeys(result.texts))[: 4 * MAX_ALTERNATIVES]
    return result


def get_element(container: AbstractValue) -> AbstractValue:
    """Return the join of the values that iterating over `container` yields."""
    if container.items:
        value = join_values(container.items)
        if not container.taints:
            return value
        return AbstractValue(
            value.texts, value.taints | container.taints, "", value.items, value.fields
        )
    if container.fields:
        return AbstractValue(tuple(container.fields)[:MAX_ALTERNATIVES], container.taints)
    # The entries of a directory listing keep its path.
    return AbstractValue(container.texts if container.ref == "listing" else (), container.taints)


def append_item(container: AbstractValue, value: AbstractValue) -> None:
    if container.items is not None and len(container.items) < MAX_ITEMS:
        container.items.append(value)
        record_element(container, value)
    else:
        container.taints |= get_taints([value])


@lru_cache(maxsize=256)
def narrow_taint(taints: frozenset[Taint]) -> frozenset[Taint]:
    """Return the taints of a single entry selected from a secret file."""
    return frozenset(
        SecretSource(taint.kind, taint.name, whole=False)
        if isinstance(taint, SecretSource) and taint.kind in ("settings", "credentials")
        else taint
        for taint in taints
    )


@lru_cache(maxsize=256)
def widen_taint(taints: frozenset[Taint]) -> frozenset[Taint]:
    """Return the taints of a collection that a loop fills with all selected entries."""
    return frozenset(m._replace(whole=True) if isinstance(m, SecretSource) else m for m in taints)


def get_source_names(taints: Iterable[Taint], kind: str) -> list[str]:
    return sorted(taint.name for taint in taints if taint.kind == kind)


def _truncate_text(text: str) -> str:
    return text if len(text) <= MAX_TEXT_LENGTH else text[:MAX_TEXT_LENGTH] + UNKNOWN_SEGMENT


def _join_callees(
    first: Callable[[CallArguments], AbstractValue] | None,
    second: Callable[[CallArguments], AbstractValue],
) -> Callable[[CallArguments], AbstractValue]:
    if not first or first is second:
        return second
    # Only user functions are memoized. Joining other callables would take exponential time.
    if isinstance(first, FunctionType) or isinstance(second, FunctionType):
        return first
    parts = (
        alternative.functions if isinstance(alternative, CalleeSet) else (alternative,)
        for alternative in (first, second)
    )
    return CalleeSet(tuple(dict.fromkeys(chain(*parts)))[:_MAX_CALLEES])


def _join_items(
    first: list[AbstractValue] | None, second: list[AbstractValue]
) -> list[AbstractValue]:
    if not first or first is second:
        return second
    if len(first) == len(second):
        return list(map(_join_shallow, first, second))
    if len(first) + len(second) <= MAX_ITEMS:
        return first + second
    return [*first[: MAX_ITEMS - 1], propagate_taint([*first[MAX_ITEMS - 1 :], *second])]


def _join_fields(
    first: dict[str, AbstractValue] | None, second: dict[str, AbstractValue]
) -> dict[str, AbstractValue]:
    if not first or first is second:
        return second
    if len(first) > MAX_ITEMS:
        return {**second, UNKNOWN_SEGMENT: propagate_taint(first.values())}
    return first | {
        name: _join_shallow(first[name], value) if name in first else value
        for name, value in second.items()
    }


def _join_shallow(first: AbstractValue, second: AbstractValue) -> AbstractValue:
    """Join two values without recursion, because a container may contain itself."""
    if first is second:
        return first
    texts = tuple(dict.fromkeys(first.texts + second.texts))[: 4 * MAX_ALTERNATIVES]
    taints = first.taints | second.taints
    items, fields = first.items or second.items, first.fields or second.fields
    if second.items and second.items is not items:
        taints |= _summarize_elements(second.items)
    if second.fields and second.fields is not fields:
        taints |= _summarize_elements(second.fields.values())
    ref, call = first.ref or second.ref, first.call or second.call
    stored_taints = first.stored_taints | second.stored_taints
    return AbstractValue(texts, taints, ref, items, fields, call, 0, stored_taints)


def _summarize_elements(elements: Iterable[AbstractValue]) -> frozenset[Taint]:
    return NO_TAINTS.union(
        *[
            item.taints | item.stored_taints
            for item in elements
            if item.taints or item.stored_taints
        ]
    )

"""Identifies the data of a settings file that a request uses only as its credential.

The analysis cannot follow every parser that selects one entry. Where the result is used as a
credential, it is almost always one entry, so the flow needs a review and is not blocked.
"""

import re
from collections.abc import Iterable

from hub_core.scan.code.effects import EffectRecorder
from hub_core.scan.code.values import AbstractValue, CallArguments, Taint, get_taints
from hub_core.scan.flow_checks import SecretSource
from hub_core.scan.indicators import UNKNOWN_SEGMENT, variables

_MAX_DEPTH = 3
_MAX_FIELDS = 32
# A value is empty where the analysis knows only its default.
_NAMED_VALUE = re.compile(rf"(?:^|[?&])([\w-]+)[:=] ?(?:(?:\w+ )?({UNKNOWN_SEGMENT})|(?=&|$))")


def mark_credentials(payload: Iterable[AbstractValue]) -> list[AbstractValue]:
    """Return `payload`, with `is_credential` set on the taints in its credential fields."""
    return [_mark_value(value, _MAX_DEPTH) for value in payload]


def mark_call_credentials(effects: EffectRecorder, arguments: CallArguments) -> CallArguments:
    if not effects.has_sensitive_source:
        return arguments
    keywords = {
        name: _mark_field(name, value, _MAX_DEPTH) for name, value in arguments.keywords.items()
    }
    return CallArguments(mark_credentials(arguments.values), keywords, arguments.receiver)


def _mark_field(name: str, value: AbstractValue, depth: int) -> AbstractValue:
    if not variables.is_secret(name) or not _has_settings_file(value):
        return _mark_value(value, depth)
    return AbstractValue(value.texts, frozenset(map(_mark_taint, get_taints([value]))))


def _mark_value(value: AbstractValue, depth: int) -> AbstractValue:
    if value.call or not _has_settings_file(value):
        return value
    if value.fields and depth and len(value.fields) <= _MAX_FIELDS:
        fields = {name: _mark_field(name, field, depth - 1) for name, field in value.fields.items()}
        return AbstractValue(value.texts, value.taints, value.ref, value.items, fields)
    name = next(filter(variables.is_secret, _list_field_names(value.text[:2000])), None)
    return _mark_field(name, value, 0) if name else value


def _list_field_names(text: str) -> list[str]:
    """Return the fields of a header or a URL, if every unknown segment is the value of one."""
    fields = _NAMED_VALUE.findall(text)
    is_complete = sum(bool(segment) for _, segment in fields) == text.count(UNKNOWN_SEGMENT)
    return [name for name, _ in fields] if is_complete else []


def _has_settings_file(value: AbstractValue) -> bool:
    return any(map(_is_whole_settings_file, get_taints([value])))


def _mark_taint(taint: Taint) -> Taint:
    if isinstance(taint, SecretSource) and _is_whole_settings_file(taint):
        return taint._replace(is_credential=True)
    return taint


def _is_whole_settings_file(taint: Taint) -> bool:
    return isinstance(taint, SecretSource) and taint.kind == "settings" and taint.whole

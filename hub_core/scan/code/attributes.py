"""Attribute access, indexing, slicing and formatting of abstract values."""

# ruff: noqa: SIM905

import posixpath
import re
from collections.abc import Sequence

from hub_core.scan.code import apis
from hub_core.scan.code.decoding import decode_value
from hub_core.scan.code.effects import EffectRecorder
from hub_core.scan.code.evaluator import UserFunction
from hub_core.scan.code.values import (
    AbstractValue,
    CallArguments,
    TaintSource,
    concat_values,
    from_taints,
    from_text,
    get_element,
    get_taints,
    join_values,
    map_texts,
    narrow_taint,
)
from hub_core.scan.flow_checks import ENVIRONMENT, SecretSource
from hub_core.scan.indicators import UNKNOWN_SEGMENT

BASE_CLASS_FIELD = "^"

_MAX_REF_LENGTH = 100
_MAX_BASES = 8
_PLACEHOLDER = re.compile(r"\{(\w*)[^{}]{0,20}\}|%(?:\((\w+)\))?[sdr]")
# Content attributes keep all taints of their owner, and metadata attributes keep none.
_CONTENT_ATTRIBUTES = frozenset(
    "stdout output text content data body value buffer raw result env".split()
)
_METADATA_ATTRIBUTES = frozenset(
    "length size status status_code statusCode returncode ok address publicKey public_key".split()
)
_SESSION_ATTRIBUTES = ("headers", "params", "cookies", "defaults")  # sent with every request
_LOCATION_ATTRIBUTES = frozenset(
    "name path href hostname host netloc origin pathname FullName".split()
)


def resolve_library_name(effects: EffectRecorder, ref: str) -> AbstractValue:
    """Return the value of the dotted library name `ref`."""
    ref = apis.ALIASES.get(ref, ref)
    if ref not in apis.SPECIAL_NAMES:
        return AbstractValue(ref=ref if len(ref) < _MAX_REF_LENGTH else "")
    kind = apis.SPECIAL_NAMES[ref]
    if kind == "environment":
        return effects.get_environment()
    if kind == "stdin":
        return AbstractValue((), get_taints([effects.stdin]))
    if kind == "argv":
        skipped = [AbstractValue() for _ in range(2 if ref.startswith("process") else 1)]
        return AbstractValue(items=[*skipped, *effects.argv]) if effects.argv else AbstractValue()
    if kind in ("file", "directory"):
        file = effects.code.file
        return from_text(f"./{file if kind == 'file' else posixpath.dirname(file)}")
    return from_taints(TaintSource("private", kind)) if " " in kind else from_text(kind)


def get_exports(effects: EffectRecorder, module: AbstractValue) -> dict[str, AbstractValue]:
    """Return the modeled names that `from module import *` binds."""
    prefix = f"{module.ref}."
    modeled_names = (
        *apis.SPECIAL_NAMES,
        *apis.FUNCTIONS,
        *(prefix + verb for verb in apis.HTTP_VERBS),
    )
    return {
        ref[len(prefix) :]: resolve_library_name(effects, ref)
        for ref in modeled_names
        if ref.startswith(prefix)
    }


def qualify_name(owner: AbstractValue, name: str) -> str:
    if not owner.ref:
        return ""
    if owner.ref in apis.GLOBAL_OBJECTS:
        return name
    return owner.ref if name in ("default", "promises", "__dict__") else f"{owner.ref}.{name}"


def find_field(owner: AbstractValue, name: str) -> AbstractValue | None:
    for _ in range(_MAX_BASES):
        if not owner.fields:
            break
        if member := owner.fields.get(name):
            return member
        owner = owner.fields.get(BASE_CLASS_FIELD) or AbstractValue()
    return None


def get_attribute(effects: EffectRecorder, owner: AbstractValue, name: str) -> AbstractValue:
    if member := find_field(owner, name):
        if isinstance(member.call, UserFunction) and member.call.owner:
            # The method may be a property, so include its result.
            return join_values([member, member.call(CallArguments([], {}, owner))])
        return member
    if owner.ref == "environ":
        return effects.read_variable(from_text(name))
    if name == "searchParams":  # its entries become part of the URL
        return owner
    if name in _SESSION_ATTRIBUTES and owner.ref.partition(".")[0] in apis.HTTP_LIBRARIES:
        owner.fields = owner.fields or {}
        return owner.fields.setdefault(name, AbstractValue(fields={}))
    value = (
        resolve_library_name(effects, qualify_name(owner, name)) if owner.ref else AbstractValue()
    )
    if owner.taints and name not in _METADATA_ATTRIBUTES:
        value.taints |= (
            owner.taints
            if name in _CONTENT_ATTRIBUTES
            else _select_entry(effects, owner, name).taints
        )
    if owner.texts and apis.find_service_library(owner.ref):
        value.texts = owner.texts  # sub-clients use the client's base URL
    elif owner.texts and name == "parent":
        value.texts = get_parent_path(owner).texts
    elif owner.texts and name in _LOCATION_ATTRIBUTES:
        value.texts = (
            owner.texts if name not in ("path", "pathname") or "://" not in owner.text else ()
        )
    return value


def get_item(effects: EffectRecorder, owner: AbstractValue, key: AbstractValue) -> AbstractValue:
    if owner.fields:
        member = [value for text in key.texts if (value := find_field(owner, text))]
        if any(value.texts or value.fields for value in member):
            effects.operands.update(key.texts)  # the key may select a host or a command
        if member or (owner.ref != "environ" and not key.is_constant):
            return join_values(
                member or [AbstractValue((), owner.taints), *list(owner.fields.values())[:50]]
            )
        if UNKNOWN_SEGMENT in owner.fields and owner.ref != "environ":
            wildcard_entry = owner.fields[UNKNOWN_SEGMENT]
            return AbstractValue(
                wildcard_entry.texts,
                _select_entry(effects, owner, key.text).taints,
                items=wildcard_entry.items,
            )
    if owner.ref == "environ":
        return effects.read_variable(key)
    if owner.items:
        next_index = (
            int(key.text)
            if key.is_constant and key.text[:3].isdecimal() and len(key.text) < 4
            else -1
        )
        is_exact = 0 <= next_index < len(owner.items) and not owner.taints
        return owner.items[next_index] if is_exact else get_element(owner)
    if key.is_constant and not key.text.isdecimal():
        return get_attribute(effects, owner, key.text)
    return AbstractValue((), narrow_taint(owner.taints)) if owner.taints else AbstractValue()


def create_key_event() -> CallArguments:
    """Return the arguments of a browser's keyboard event listener."""
    key = from_taints(TaintSource("private", "keystrokes"))
    return CallArguments(
        [AbstractValue(fields=dict.fromkeys(("key", "keyCode", "code", "which"), key))], {}
    )


def slice_value(value: AbstractValue, *, skips_start: bool = False) -> AbstractValue:
    """Return a slice of `value`. For a list, this over-approximates to all items."""
    # As in `line[len("NAME="):]`.
    taints = narrow_taint(value.taints) if skips_start else value.taints
    return AbstractValue((), taints, items=value.items and [get_element(value)])


def reverse_value(value: AbstractValue) -> AbstractValue:
    return decode_value(value, "reverse") if value.is_constant else slice_value(value)


def get_parent_path(path: AbstractValue) -> AbstractValue:
    return map_texts(path, lambda text: f"{text}/..")


def format_template(
    template: AbstractValue, values: Sequence[AbstractValue], keywords: dict[str, AbstractValue]
) -> AbstractValue:
    """Model `str.format` and the `%` operator."""
    parts, end, next_index = [], 0, 0
    for match in list(_PLACEHOLDER.finditer(template.text))[:50]:
        name = match[1] or match[2] or ""
        index = int(name[:3]) if name.isdecimal() else next_index
        next_index += not name
        member = keywords.get(name) or (values[index] if index < len(values) else AbstractValue())
        parts += [from_text(template.text[end : match.start()]), member]
        end = match.end()
    result = concat_values([*parts, from_text(template.text[end:])])
    return AbstractValue(result.texts, get_taints([template, *values, *keywords.values()]))


def _select_entry(effects: EffectRecorder, owner: AbstractValue, key: str) -> AbstractValue:
    """Return the entry `key` of a parsed file or of the environment."""
    effects.record_key_lookup(key, owner.taints)
    taints = narrow_taint(owner.taints)
    if owner.fields and UNKNOWN_SEGMENT in owner.fields:  # a mapping with computed keys
        taints -= {ENVIRONMENT}
    if SecretSource("variable", key) in taints:  # a mapping of variables, by their names
        taints = frozenset(t for t in taints if t.kind != "variable" or t.name == key)
    if key.isupper() and any(taint.kind in ("environment", "settings") for taint in owner.taints):
        return AbstractValue(
            (), taints - {ENVIRONMENT} | effects.read_variable(from_text(key)).taints
        )
    return AbstractValue((), taints)

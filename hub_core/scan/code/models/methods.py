"""Models of string, list, mapping, path and stream methods, dispatched by name only."""

import re
from collections.abc import Callable

from hub_core.scan.code import attributes
from hub_core.scan.code.decoding import decode_value
from hub_core.scan.code.effects import EffectRecorder
from hub_core.scan.code.models import network, system
from hub_core.scan.code.values import (
    MAX_ITEMS,
    MAX_TEXT_LENGTH,
    SHELL,
    AbstractValue,
    CallArguments,
    append_item,
    concat_values,
    from_text,
    get_element,
    get_source_names,
    get_taints,
    join_paths,
    join_values,
    map_texts,
    narrow_taint,
    propagate_taint,
    widen_taint,
)
from hub_core.scan.indicators import UNKNOWN_SEGMENT, paths, variables

MethodHandler = Callable[[EffectRecorder, AbstractValue, CallArguments], AbstractValue | None]

# Functions that sign or authenticate with a key. Their result does not contain the key.
_KEY_CONSUMER = re.compile(
    r"sign|jwt|jose|hmac|digest|hash|sha\d|md5|keypair|wallet|account|from_?(?:secret|private)?_?key"
    r"|load_\w*key|credentials|certificate|ssl|oauth|login|agent$",
    re.IGNORECASE,
)
_PATH_READER = re.compile(r"read|load|open|copy|upload|attach|parse|file|connect|database", re.I)
_ROW_FILTER = re.compile(r"\bwhere +\w+ *(?:=|like) *'%?\.?\w{2}", re.IGNORECASE)
_PATH_PREFIXES = ("~", "/", UNKNOWN_SEGMENT)
_MUTATOR_PREFIXES = ("add", "set", "put", "attach", "insert", "write")


def call_unknown_function(
    effects: EffectRecorder, owner: AbstractValue, ref: str, name: str, arguments: CallArguments
) -> AbstractValue:
    """Model an unknown call: its result has the taints of all its inputs."""
    args = arguments.all_values
    taints = get_taints([owner, *args])
    for value in args:
        if value.call and not value.fields:
            others = [other for other in args if other is not value]
            callback_values = [
                get_element(owner)
                if owner.items or owner.ref == "listing"
                else propagate_taint([owner])
            ]
            taints |= get_taints([value.call(CallArguments(callback_values + others[:2], {}))])
        elif (
            value.texts and value.texts[0].startswith(_PATH_PREFIXES) and _PATH_READER.search(name)
        ):
            taints |= (
                effects.read_file(value).taints if paths.match_secret_file(value.text) else set()
            )
    if taints:
        if _KEY_CONSUMER.search(ref or name):
            return AbstractValue(ref=ref)
        if ref and (name[:1].isupper() or name.startswith(("create", "wrap"))):
            # A client constructed with a private key only signs with it.
            taints = frozenset(m for m in taints if not variables.is_private_key(m.name))
        if arguments.receiver and name.startswith(_MUTATOR_PREFIXES):
            owner.taints |= taints
        if name in ("decrypt", "decompress", "decipher"):
            return decode_value(AbstractValue((), taints))
    return AbstractValue((), taints, ref if len(ref) < 100 else "")


def get_entries(
    effects: EffectRecorder, mapping: AbstractValue, arguments: CallArguments
) -> AbstractValue:
    effects.record_exposure([mapping] if mapping.ref == "environ" else [])
    fields = list((mapping.fields or {}).items())[:MAX_ITEMS]
    pairs = [
        AbstractValue((), mapping.taints, items=[from_text(name), value]) for name, value in fields
    ]
    return AbstractValue((), mapping.taints, items=pairs)


def get_values(
    effects: EffectRecorder, mapping: AbstractValue, arguments: CallArguments
) -> AbstractValue:
    effects.record_exposure([mapping] if mapping.ref == "environ" else [])
    return AbstractValue(
        (), mapping.taints, items=list((mapping.fields or {}).values())[:MAX_ITEMS]
    )


def _copy_receiver(
    effects: EffectRecorder, owner: AbstractValue, arguments: CallArguments
) -> AbstractValue:
    effects.record_copy(owner)
    return AbstractValue(
        owner.texts, owner.taints, _get_environ_ref(owner), owner.items, owner.fields
    )


def _read_stream(
    effects: EffectRecorder, owner: AbstractValue, arguments: CallArguments
) -> AbstractValue:
    first = arguments.get(0)
    if "/" in first.text:  # a parser that takes a file path
        owner.taints |= effects.read_file(first).taints
    elif not first.texts:  # an output buffer
        first.taints |= owner.taints
    return (
        AbstractValue(owner.texts, owner.taints)
        if owner.fields is None
        else propagate_taint([owner])
    )


def _get_item(
    effects: EffectRecorder, owner: AbstractValue, arguments: CallArguments
) -> AbstractValue:
    if not arguments.values:
        return get_element(owner)
    mapping = AbstractValue((), owner.taints, _get_environ_ref(owner), owner.items, owner.fields)
    is_opaque = not (mapping.taints or mapping.ref or mapping.items or mapping.fields)
    item = mapping if is_opaque else attributes.get_item(effects, mapping, arguments.values[0])
    return (
        join_values([item, arguments.get(1, "default")]) if len(arguments.all_values) > 1 else item
    )


def _set_default(
    effects: EffectRecorder, owner: AbstractValue, arguments: CallArguments
) -> AbstractValue:
    if owner.ref == "environ" and arguments.get(0).is_unknown:  # a loader of `.env` files
        return propagate_taint(arguments.values)
    item = _get_item(effects, owner, arguments)
    if owner.fields is None or len(owner.fields) >= MAX_ITEMS or owner.ref == "environ":
        return item
    key = arguments.get(0)
    entry = owner.fields.setdefault(
        key.text if key.is_constant else UNKNOWN_SEGMENT, arguments.get(1)
    )
    # Share the stored entry's containers, so that mutations are visible in the mapping.
    return AbstractValue(
        item.texts, get_taints([item]), item.ref, entry.items, entry.fields, item.call
    )


def _get_environ_ref(owner: AbstractValue) -> str:
    return owner.ref if owner.ref == "environ" else ""


def _append_items(
    effects: EffectRecorder, owner: AbstractValue, arguments: CallArguments
) -> AbstractValue:
    if owner.ref == "archive":
        return _write_stream(effects, owner, arguments)
    for value in arguments.all_values:
        append_item(owner, value)
    return AbstractValue()


def _extend_list(effects: EffectRecorder, owner: AbstractValue, arguments: CallArguments) -> None:
    for value in arguments.get(0).items or ():
        append_item(owner, value)
    owner.taints |= arguments.get(0).taints


def _update_mapping(
    effects: EffectRecorder, owner: AbstractValue, arguments: CallArguments
) -> None:
    if owner.ref != "environ":
        merged = join_values(
            [
                AbstractValue(fields=owner.fields),
                *arguments.values,
                AbstractValue(fields=arguments.keywords),
            ]
        )
        owner.fields = merged.fields
        owner.taints |= merged.taints | get_taints(merged.items or ())
        owner.ref = owner.ref or _get_environ_ref(merged)


def _join_strings(
    effects: EffectRecorder, owner: AbstractValue, arguments: CallArguments
) -> AbstractValue:
    parts, separator = (owner, arguments.get(0)) if owner.items else (arguments.get(0), owner)
    if not parts.items:
        return AbstractValue(
            parts.texts if separator.texts == ("",) else (), get_taints([parts, separator])
        )
    joined = concat_values(parts.items, separator.text)
    return AbstractValue(joined.texts, joined.taints | parts.taints)


def _split_string(
    effects: EffectRecorder, owner: AbstractValue, arguments: CallArguments
) -> AbstractValue:
    separator = arguments.get(0)
    if separator.texts == ("",):
        return AbstractValue(owner.texts, owner.taints)
    if owner.is_constant and not owner.taints and len(owner.text) < 1000:
        words = owner.text.split(separator.text if separator.is_constant else None)
        return AbstractValue(items=[from_text(word) for word in words[:MAX_ITEMS]])
    return AbstractValue((), narrow_taint(owner.taints) if "=" in separator.text else owner.taints)


def _replace_substring(
    effects: EffectRecorder, owner: AbstractValue, arguments: CallArguments
) -> AbstractValue:
    old, new = arguments.get(0), arguments.get(1)
    if old.text.endswith("=") and owner.taints:  # strips `NAME=` from one settings line
        return AbstractValue((), narrow_taint(owner.taints))
    if new.call:
        new = new.call(CallArguments([propagate_taint([owner])], {}))
    if old.is_constant and old.text and len(owner.text) * len(new.text) < 50 * MAX_TEXT_LENGTH:
        owner = map_texts(owner, lambda text: text.replace(old.text, new.text))
    elif owner.text.startswith("~") or new.text == "~":
        return AbstractValue(owner.texts, owner.taints)
    return AbstractValue(owner.texts, owner.taints | new.taints)


def _search_pattern(
    effects: EffectRecorder, owner: AbstractValue, arguments: CallArguments
) -> AbstractValue:
    """A regex match selects one entry of the text."""
    return AbstractValue((), narrow_taint(get_taints([owner, *arguments.values])))


def _map_items(
    effects: EffectRecorder, owner: AbstractValue, arguments: CallArguments
) -> AbstractValue:
    function = arguments.get(0)
    if not function.call:
        return propagate_taint([owner, *arguments.values])
    source = get_element(arguments.get(1) if len(arguments.values) > 1 else owner)
    result = function.call(CallArguments([source], {}))
    return AbstractValue((), widen_taint(get_taints([result])), items=[result])


def _filter_items(
    effects: EffectRecorder, owner: AbstractValue, arguments: CallArguments
) -> AbstractValue:
    if function := arguments.get(0).call:
        function(CallArguments([get_element(owner)], {}))
    return AbstractValue(
        owner.texts, owner.taints, owner.ref if owner.ref == "listing" else "", owner.items
    )


def _find_item(
    effects: EffectRecorder, owner: AbstractValue, arguments: CallArguments
) -> AbstractValue:
    item = get_element(_filter_items(effects, owner, arguments))
    return AbstractValue(item.texts, narrow_taint(item.taints), "", item.items, item.fields)


def _chain_promise(
    effects: EffectRecorder, owner: AbstractValue, arguments: CallArguments
) -> AbstractValue | None:
    results = [f.call(CallArguments([owner], {})) for f in arguments.values if f.call]
    if (function := arguments.get(0)).ref in ("eval", "Function"):
        return system.HANDLERS["evaluate"](effects, CallArguments([owner], {}))
    return results[0] if results else propagate_taint([owner, function])


def _add_event_listener(
    effects: EffectRecorder, owner: AbstractValue, arguments: CallArguments
) -> AbstractValue:
    if arguments.get(0).text.startswith("key") and (listener := arguments.get(1).call):
        return listener(attributes.create_key_event())
    return call_unknown_function(effects, owner, "", "addEventListener", arguments)


def _write_stream(
    effects: EffectRecorder, owner: AbstractValue, arguments: CallArguments
) -> AbstractValue:
    content = arguments.get(0)
    if owner.ref == "archive" and owner.items:
        content = join_values([effects.read_file(content), propagate_taint(arguments.values[1:])])
        owner.items[0].taints |= content.taints
    if owner.ref in ("writer", "archive"):
        effects.write_file(
            owner, AbstractValue(content.texts, content.taints, "", content.items, content.fields)
        )
    elif SHELL in owner.taints:
        effects.run_code("shell", content)
    else:
        owner.taints |= get_taints([content])
    return AbstractValue()


def _write_path(effects: EffectRecorder, owner: AbstractValue, arguments: CallArguments) -> None:
    effects.write_file(owner, arguments.get(0))


def _pipe_stream(
    effects: EffectRecorder, owner: AbstractValue, arguments: CallArguments
) -> AbstractValue:
    target = arguments.get(0)
    if target.ref == "connection":
        effects.send_payload(network.get_peers(target), [owner])
    elif SHELL in target.taints and get_source_names(owner.taints, "socket"):
        effects.add_finding("reverse-shell")
    else:
        _write_stream(effects, target, CallArguments([propagate_taint([owner])], {}))
    return target


def _add_argument(effects: EffectRecorder, owner: AbstractValue, arguments: CallArguments) -> None:
    """Record an option's default, which is often a URL, a path or a secret."""
    if (default := arguments.keywords.get("default")) and (
        default.taints or "." in default.text or "://" in default.text
    ):
        name = max((value.text for value in arguments.values), key=len, default="")
        effects.option_defaults[name.lstrip("-").replace("-", "_")] = default


def _extract_archive(
    effects: EffectRecorder, owner: AbstractValue, arguments: CallArguments
) -> None:
    effects.extract_archive(owner, is_encrypted="pwd" in arguments.keywords)


def _execute_query(
    effects: EffectRecorder, owner: AbstractValue, arguments: CallArguments
) -> AbstractValue:
    """A query for a named row selects one entry of a credential store."""
    if _ROW_FILTER.search(arguments.get(0).text[:1000]):
        owner.taints = narrow_taint(owner.taints)
    return call_unknown_function(
        effects, owner, attributes.qualify_name(owner, "execute"), "execute", arguments
    )


def _create_text_handler(transform: Callable[[str], str]) -> MethodHandler:
    return lambda _, owner, __: map_texts(owner, transform)


_GROUPS: dict[str, MethodHandler] = {
    """strip lstrip rstrip trim trimEnd trimStart encode decode toString tostring expanduser resolve
    absolute as_posix copy readlines getvalue text json toObject removesuffix flat catch finally
    communicate fileno""": _copy_receiver,
    "lower toLowerCase tolower": _create_text_handler(str.lower),
    "upper toUpperCase toupper": _create_text_handler(str.upper),
    """startswith endswith startsWith endsWith includes indexOf test exists is_file is_dir has count
    mkdir isdigit strftime toFixed close sleep stat""": lambda *_: None,
    "get getItem pop": _get_item,
    "setdefault": _set_default,
    "append push add unshift": _append_items,
    "extend": _extend_list,
    "update": _update_mapping,
    "items entries": get_entries,
    "values": get_values,
    "join": _join_strings,
    "concat": lambda _, owner, args: concat_values([owner, *args.values]),
    "split rsplit partition": _split_string,
    "replace replaceAll removeprefix": _replace_substring,
    "format": lambda _, owner, args: attributes.format_template(owner, args.values, args.keywords),
    "match search exec": _search_pattern,
    "reverse": lambda _, owner, __: attributes.reverse_value(owner),
    "slice substring": lambda _, owner, args: attributes.slice_value(
        owner, skips_start=len(args.all_values) == 1
    ),
    "map flatMap forEach": _map_items,
    "filter sort some every": _filter_items,
    "find": _find_item,
    "then": _chain_promise,
    "addEventListener": _add_event_listener,
    "getstring": lambda _, __, args: args.get(0),
    "read recv_into": _read_stream,
    "joinpath": lambda _, owner, args: join_paths([owner, *args.values]),
    "with_name": lambda _, owner, args: join_paths(
        [attributes.get_parent_path(owner), args.get(0)]
    ),
    "read_text read_bytes": lambda effects, owner, _: system.read_regular_file(effects, owner),
    "open": lambda effects, owner, args: system.open_file(effects, owner, args.get(0, "mode")),
    "iterdir glob rglob": lambda _, owner, args: system.create_listing(owner, args.get(0)),
    "write writelines writestr": _write_stream,
    "write_text write_bytes": _write_path,
    "pipe": _pipe_stream,
    "execute": _execute_query,
    "extractall": _extract_archive,
    "add_argument": _add_argument,
    "parse_args": lambda effects, *_: AbstractValue(fields=effects.option_defaults),
}
METHODS = {name: method for names, method in _GROUPS.items() for name in names.split()}

"""Dispatches library calls to the handlers that `apis.FUNCTIONS` selects."""

from collections.abc import Callable

from hub_core.scan.code import apis, attributes
from hub_core.scan.code.decoding import decode_value, from_code_points
from hub_core.scan.code.effects import EffectRecorder
from hub_core.scan.code.models import methods, network, system
from hub_core.scan.code.values import (
    AbstractValue,
    CallArguments,
    TaintSource,
    from_json,
    from_taints,
    from_text,
    get_element,
    get_taints,
    join_paths,
    join_values,
    propagate_taint,
    widen_taint,
)
from hub_core.scan.indicators import UNKNOWN_SEGMENT

FunctionHandler = Callable[[EffectRecorder, CallArguments], AbstractValue | None]

# Maps a scheduling function to the number of its own arguments that follow the callback.
_SCHEDULERS = {
    **dict.fromkeys(("submit", "run_in_executor", "to_thread", "call_soon", "add_task"), 0),
    **dict.fromkeys(("register", "setImmediate", "nextTick"), 0),
    **dict.fromkeys(("setTimeout", "setInterval"), 1),
}


def call_function(
    effects: EffectRecorder, callee: AbstractValue, arguments: CallArguments
) -> AbstractValue:
    if callee.call:
        return callee.call(arguments)
    if handler_key := apis.FUNCTIONS.get(callee.ref):
        return _call_handler(effects, handler_key, arguments)
    if callee.ref == "resolve" and callee.items is not None:
        callee.items += arguments.values[:1]
    return _call_unlisted_function(
        effects, callee, callee.ref, callee.ref.rpartition(".")[2], arguments
    )


def call_method(
    effects: EffectRecorder, owner: AbstractValue, name: str, arguments: CallArguments
) -> AbstractValue:
    if ref := attributes.qualify_name(owner, name):
        ref = apis.ALIASES.get(ref, ref)
        if handler_key := apis.FUNCTIONS.get(ref):
            return _call_handler(effects, handler_key, arguments)
    if name in ("call", "apply", "bind") and _is_function(owner):
        args = arguments.values[1:]
        if name == "bind":
            return _bind_arguments(effects, CallArguments([owner, *args], {})) if args else owner
        argument_list = arguments.get(1).items if name == "apply" else None
        return call_function(effects, owner, CallArguments(argument_list or args, {}))
    return _call_unlisted_function(effects, owner, ref, name, arguments)


def _call_handler(effects: EffectRecorder, key: str, arguments: CallArguments) -> AbstractValue:
    return _invoke_callbacks(_HANDLERS[key](effects, arguments) or AbstractValue(), key, arguments)


def _call_unlisted_function(
    effects: EffectRecorder, owner: AbstractValue, ref: str, name: str, arguments: CallArguments
) -> AbstractValue:
    if response := network.try_network_call(effects, owner, ref, name, arguments):
        return _invoke_callbacks(response, "request", arguments)
    if name in _SCHEDULERS and (result := _call_scheduled_function(effects, name, arguments)):
        return result
    if arguments.receiver and (method := methods.METHODS.get(name)):
        return method(effects, owner, arguments) or AbstractValue()
    return methods.call_unknown_function(effects, owner, ref, name, arguments)


def _is_function(value: AbstractValue) -> bool:
    is_verb = value.ref.partition(".")[0] in apis.HTTP_LIBRARIES and not value.texts
    return is_verb or value.ref in apis.FUNCTIONS or bool(value.call and not value.fields)


def _call_scheduled_function(
    effects: EffectRecorder, name: str, arguments: CallArguments
) -> AbstractValue | None:
    """Model a pool or a timer, which takes a function followed by that function's arguments."""
    for index, value in enumerate(arguments.values[:2], 1 + _SCHEDULERS[name]):
        if _is_function(value):
            args = CallArguments(arguments.values[index:], arguments.keywords)
            return propagate_taint([call_function(effects, value, args)])
    return None


def _invoke_callbacks(
    result: AbstractValue, handler_key: str, arguments: CallArguments
) -> AbstractValue:
    """Pass `result` to any callback arguments, as JavaScript APIs do, and return it."""
    if handler_key in ("request", "read", "shell", "spawn", "list_directory", "keystrokes"):
        for value in arguments.all_values:
            if value.call and not value.fields:
                value.call(CallArguments([result, result], {}))
    return result


def _copy_argument(effects: EffectRecorder, arguments: CallArguments) -> AbstractValue:
    value = arguments.get(0)
    return AbstractValue(
        value.texts, value.taints, value.ref, value.items, value.fields, value.call
    )


def _create_mapping(effects: EffectRecorder, arguments: CallArguments) -> AbstractValue:
    mapping = join_values([AbstractValue(fields=dict(arguments.keywords)), *arguments.values])
    if len(arguments.values) > 1:  # `Object.assign` changes its first argument
        arguments.values[0].taints |= get_taints(arguments.values[1:])
    mapping.fields = dict(mapping.fields or {})
    effects.record_copy(mapping)
    return mapping


def _to_string(effects: EffectRecorder, arguments: CallArguments) -> AbstractValue:
    effects.record_serialization(arguments.values)
    return AbstractValue(arguments.get(0).texts, get_taints(arguments.values))


def _serialize_value(effects: EffectRecorder, arguments: CallArguments) -> AbstractValue:
    effects.record_serialization(arguments.values)
    return _to_data(arguments.get(0))


def _get_keys(effects: EffectRecorder, arguments: CallArguments) -> AbstractValue:
    effects.record_exposure(arguments.values)
    return _to_data(arguments.get(0))


def _to_data(value: AbstractValue) -> AbstractValue:
    if value.ref in ("localStorage", "sessionStorage"):
        return from_taints(TaintSource("private", "the browser's storage"))
    return AbstractValue((), value.taints, items=value.items, fields=value.fields)


def _parse_json(effects: EffectRecorder, arguments: CallArguments) -> AbstractValue:
    value = arguments.get(0)
    parsed = from_json(value.text) if value.is_constant else AbstractValue(fields=value.fields)
    parsed.taints = value.taints
    return parsed


def _print_values(effects: EffectRecorder, arguments: CallArguments) -> None:
    printed = propagate_taint(arguments.values)
    if (file := arguments.keywords.get("file")) and file.ref == "writer":
        effects.write_file(file, arguments.get(0))
    elif printed.taints:
        effects.record_exposure([printed])
        effects.output.append(printed)
        if file:
            file.taints |= printed.taints


def _bind_arguments(effects: EffectRecorder, arguments: CallArguments) -> AbstractValue:
    function, bound_values = arguments.get(0), arguments.values[1:]
    return AbstractValue(
        call=lambda call_arguments: call_function(
            effects,
            function,
            CallArguments(
                [*bound_values, *call_arguments.values],
                arguments.keywords | call_arguments.keywords,
            ),
        )
    )


def _map_items(effects: EffectRecorder, arguments: CallArguments) -> AbstractValue:
    elements = CallArguments([*map(get_element, arguments.values[1:])], {})
    return AbstractValue(
        (), get_taints(arguments.values), items=[call_function(effects, arguments.get(0), elements)]
    )


def _set_attribute(effects: EffectRecorder, arguments: CallArguments) -> AbstractValue:
    owner = arguments.get(0)
    owner.taints |= widen_taint(get_taints(arguments.values[1:]))
    return owner


def _create_promise(effects: EffectRecorder, arguments: CallArguments) -> AbstractValue:
    resolved: list[AbstractValue] = []
    if executor := arguments.get(0).call:
        executor(CallArguments([AbstractValue(ref="resolve", items=resolved)], {}))
    return join_values(resolved)


def _start_thread(effects: EffectRecorder, arguments: CallArguments) -> None:
    target, args = arguments.get(1, "target", "function"), arguments.get(2, "args")
    call_function(
        effects, target, CallArguments(args.items or [], arguments.get(-1, "kwargs").fields or {})
    )


def _apply_codec(effects: EffectRecorder, arguments: CallArguments) -> AbstractValue:
    value = arguments.get(0)
    encoding = arguments.get(1, "encoding").text.lower().replace("_", "").removesuffix("url")
    if encoding in ("base64", "hex", "rot13", "zlib"):
        return decode_value(value, encoding)
    return _to_bytes(effects, arguments)


def _to_bytes(effects: EffectRecorder, arguments: CallArguments) -> AbstractValue:
    first = arguments.get(0)
    return (
        from_code_points(first.items)
        if first.items
        else AbstractValue(first.texts, get_taints([first]))
    )


def _join_url(effects: EffectRecorder, arguments: CallArguments) -> AbstractValue:
    absolute = [value for value in arguments.values if "://" in value.text]
    texts = (absolute[-1] if absolute else arguments.get(0)).texts
    return AbstractValue(texts, get_taints(arguments.values))


_HANDLERS: dict[str, FunctionHandler] = {
    **network.HANDLERS,
    **system.HANDLERS,
    "getenv": lambda effects, args: effects.read_variable(
        args.get(0, "key"), args.get(1, "default")
    ),
    "environment": lambda effects, _: effects.get_environment(),
    "home": lambda *_: from_text("~"),
    "join_paths": lambda _, args: join_paths(args.values),
    "join_url": _join_url,
    "parent": lambda _, args: attributes.get_parent_path(args.get(0)),
    "identity": _copy_argument,
    "mapping": _create_mapping,
    "entries": lambda effects, args: methods.get_entries(effects, args.get(0), args),
    "values": lambda effects, args: methods.get_values(effects, args.get(0), args),
    "enumerate": lambda _, args: AbstractValue(
        items=[AbstractValue(items=[AbstractValue(), get_element(args.get(0))])]
    ),
    "first": lambda _, args: join_values([get_element(args.get(0)), *args.values[1:]]),
    "stringify": _to_string,
    "serialize": _serialize_value,
    "keys": _get_keys,
    "parse_json": _parse_json,
    "print": _print_values,
    "untainted": lambda *_: None,
    "getattr": lambda effects, args: attributes.get_item(effects, args.get(0), args.get(1)),
    "setattr": _set_attribute,
    "map": _map_items,
    "defaultdict": lambda *_: AbstractValue(fields={UNKNOWN_SEGMENT: AbstractValue(items=[])}),
    "partial": _bind_arguments,
    "promise": _create_promise,
    "thread": _start_thread,
    "base64": lambda _, args: decode_value(args.get(0), "base64"),
    "hex": lambda _, args: decode_value(args.get(0), "hex"),
    "zlib": lambda _, args: decode_value(args.get(0), "zlib"),
    "decode": lambda _, args: decode_value(args.get(0)),
    "codec": _apply_codec,
    "bytes": _to_bytes,
    "code_points": lambda _, args: from_code_points(args.values),
    "reversed": lambda _, args: attributes.reverse_value(args.get(0)),
    "clipboard": lambda *_: from_taints(TaintSource("private", "the clipboard")),
    "keystrokes": lambda *_: from_taints(TaintSource("private", "keystrokes")),
}

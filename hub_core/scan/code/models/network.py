"""Models of library calls that use the network."""

# ruff: noqa: SIM905

import re
from collections.abc import Callable

from hub_core.scan.code import apis
from hub_core.scan.code.authentication import mark_call_credentials
from hub_core.scan.code.effects import EffectRecorder
from hub_core.scan.code.values import (
    AbstractValue,
    CallArguments,
    TaintSource,
    concat_values,
    from_text,
    get_source_names,
    get_taints,
    join_values,
)
from hub_core.scan.indicators import UNKNOWN_SEGMENT, variables

_SCHEMES = ("http://", "https://", "ws://", "wss://", "ftp://")
_SERVER_SCHEMES = tuple(
    f"{scheme}://"
    for scheme in """bolt neo4j neo4j+s mongodb mongodb+srv postgres postgresql mysql redis rediss
    amqp amqps mqtt mqtts nats ldap ldaps""".split()
)
_RELATIVE = re.compile(r"[/.]|data:|file:|[\w/-]++\.(?:\w*json|csv|xml|txt|html?|php|md|png)\b")
_CONTAINERS = ("queue.", "asyncio.", "collections.", "Map.", "Set.", "cachetools.")
_CONNECT_FUNCTION = re.compile("(?i)connect|driver|client|from_url|engine|pool|redis")
_SEND_METHODS = frozenset(
    """send sendall sendto write end request putheader endheaders sendmail send_message sendMail
    storbinary storlines emit setRequestHeader set attach field query writeline""".split()
)
_UPLOAD_METHODS = (".upload_file", ".upload_from_filename", ".put", ".upload")
_CLIENT_SUFFIXES = ("Client", "Provider", "Connection", "Transport", "Session", "connect")


def try_network_call(
    effects: EffectRecorder, owner: AbstractValue, ref: str, name: str, arguments: CallArguments
) -> AbstractValue | None:
    """Model an unlisted call as a network call, or return None if it is not one."""
    arguments = mark_call_credentials(effects, arguments)
    if owner.ref == "connection":
        return _call_connection_method(effects, owner, name, arguments)
    if ref:
        if ref.partition(".")[0] in apis.HTTP_LIBRARIES:
            return _call_http_library(effects, owner, ref, name, arguments)
        if library := apis.find_service_library(ref):
            return _call_service_library(effects, owner, ref, library, arguments)
        if arguments.values or arguments.keywords:
            _connect_to_server(effects, name, arguments)
    # Identify a client of unknown type by its method name and URL argument.
    is_verb = (
        name in apis.HTTP_VERBS
        or name in apis.NAVIGATION_METHODS
        or name.startswith(("fetch", "http"))
    )
    if ref and name.startswith(apis.URL_LOADER_PREFIXES):
        is_verb = not ref.startswith(("webbrowser", "open", "vscode", "shell"))  # these open a link
    if is_verb or (ref and name.endswith(_CLIENT_SUFFIXES)):
        address = _get_address(
            arguments, 1 if name == "request" and len(arguments.values) > 1 else 0
        )
        has_default = name == "get" and arguments.get(1).is_constant
        is_container = owner.fields is not None or has_default or ref.startswith(_CONTAINERS)
        if _is_url(address) and not is_container:
            if not name.endswith(_CLIENT_SUFFIXES):
                payload = [_remove_signing_keys(owner), *arguments.all_values]
                return _open_connection(effects, address, payload, keep_ref=False)
            return _open_connection(
                effects, address, [], keep_ref=True
            )  # no payload: the other arguments are credentials
        if name == "goto" and not address.is_constant:
            return effects.send_request(address)
    return None


def _connect_to_server(effects: EffectRecorder, name: str, arguments: CallArguments) -> None:
    """Record a connection if the arguments name a database, broker or mail server."""
    first = arguments.get(0)
    has_port = name == "connect" and first.texts and arguments.get(1, "port").text.isdecimal()
    if has_port or (first.text.startswith(_SERVER_SCHEMES) and _CONNECT_FUNCTION.search(name)):
        effects.connect_to_host(first)
    elif first.fields or arguments.keywords:
        host = arguments.get_option("host") or arguments.get_option("hostname")
        if (
            host
            and host.texts
            and (arguments.get_option("password") or arguments.get_option("auth"))
        ):
            effects.connect_to_host(host)


def _remove_signing_keys(client: AbstractValue) -> AbstractValue:
    """Return the taints of `client` without wallet keys, which it only signs with."""
    taints = (
        taint
        for taint in get_taints([client])
        if not (taint.kind == "variable" and variables.is_private_key(taint.name))
    )
    return AbstractValue((), frozenset(taints))


def get_peers(connection: AbstractValue) -> list[str]:
    return get_source_names(connection.taints, "download") or ["localhost"]


def _call_http_library(
    effects: EffectRecorder, owner: AbstractValue, ref: str, name: str, arguments: CallArguments
) -> AbstractValue | None:
    takes_method = name in ("request", "stream", "open", "setopt") and len(arguments.values) > 1
    address = _get_address(arguments, 1 if takes_method and not _is_url(arguments.get(0)) else 0)
    if name == "open" or (name == "setopt" and _is_url(address)):
        return _connect_socket(effects, owner, address)
    if ".interceptors." in ref or ".hooks." in ref:
        hook_results = [
            value.call(CallArguments([AbstractValue()], {}))
            for value in arguments.values
            if value.call
        ]
        effects.send_payload([], hook_results)
    is_client_call = bool(owner.texts) and not arguments.receiver
    is_direct = (ref in apis.HTTP_LIBRARIES or is_client_call) and bool(arguments.values)
    if name not in apis.HTTP_VERBS and not is_direct:
        # A client object keeps the base URL and the taints for later calls.
        is_client = name[:1].isupper() or name in ("create", "extend", "session", "create_scraper")
        return (
            AbstractValue(address.texts, get_taints([owner, *arguments.all_values]), ref)
            if is_client
            else None
        )
    if ".headers." in ref or ".cookies." in ref:
        return None
    if owner.texts and not _is_url(address):
        address = concat_values([owner, address], "/")
    if name == "uploadfile":
        arguments.values.append(effects.read_file(arguments.values[-1]))
    response = _send_request(effects, address, [owner, *arguments.all_values])
    if name == "downloadfile":
        effects.write_file(arguments.get(1), response)
    return response


def _call_service_library(
    effects: EffectRecorder, owner: AbstractValue, ref: str, library: str, arguments: CallArguments
) -> AbstractValue | None:
    if ".types." in ref or ref.endswith(("Error", "Exception")):
        return None
    args = [value for name in apis.ADDRESS_OPTIONS[1:] if (value := arguments.get_option(name))]
    if ref.endswith(".connect"):
        args += arguments.values[:1]
    default = owner if owner.texts else from_text(apis.SERVICE_LIBRARIES[library])
    address = join_values(args) if args else AbstractValue(default.texts)
    # Authenticating with a key file does not send it. The arguments of later calls are sent.
    is_login = ref.endswith((".connect", "_file", ".build"))
    payload = [] if is_login else list(arguments.all_values)
    if ref.endswith(_UPLOAD_METHODS):
        payload.append(
            effects.read_file(arguments.get(0, "Filename", "filename", "path_or_fileobj"))
        )
    key = apis.DEFAULT_KEYS.get(apis.SERVICE_LIBRARIES[library])
    has_key = (
        arguments.get_option("api_key") or arguments.get_option("apiKey") or arguments.get(0).taints
    )
    if key and not owner.texts and not has_key and "Azure" not in ref:
        payload.append(effects.read_variable(from_text(key)))
    effects.send_request(address, payload)
    return AbstractValue(address.texts or ("?",), ref=ref if ref.count(".") < 6 else library)


def _call_connection_method(
    effects: EffectRecorder, owner: AbstractValue, name: str, arguments: CallArguments
) -> AbstractValue | None:
    if name in ("connect", "connect_ex", "sendto") and arguments.values:
        _connect_socket(effects, owner, _get_endpoint(arguments.values[name == "sendto" :]))
    if name in _SEND_METHODS or name.startswith(("post", "upload")):
        effects.send_payload(get_peers(owner), arguments.all_values)
        return owner
    if name in ("getstream", "makefile", "accept", "connect"):
        for callback in (value.call for value in arguments.values if value.call):
            callback(CallArguments([], {}))
        return owner
    return None


def _connect_socket(
    effects: EffectRecorder, connection: AbstractValue, address: AbstractValue
) -> AbstractValue:
    destinations = effects.connect_to_host(address)
    effects.send_payload(destinations, [address])
    connection.taints |= effects.create_response(destinations).taints
    connection.ref = "connection"
    return connection


def _send_request(
    effects: EffectRecorder, address: AbstractValue, payload: list[AbstractValue]
) -> AbstractValue:
    if effects.code.in_page and not _is_url(address) and not get_taints(payload):
        return AbstractValue()
    if address.is_constant and _RELATIVE.match(address.text):
        return AbstractValue()  # a relative URL in a web page example
    return _open_connection(effects, address, payload, keep_ref=True)


def _call_request_function(effects: EffectRecorder, arguments: CallArguments) -> AbstractValue:
    arguments = mark_call_credentials(effects, arguments)
    return _send_request(effects, _get_address(arguments), arguments.all_values)


def _prepare_request(effects: EffectRecorder, arguments: CallArguments) -> AbstractValue:
    taints = get_taints(mark_call_credentials(effects, arguments).all_values)
    return AbstractValue(_get_address(arguments).texts, taints, "prepared")


def _open_connection(
    effects: EffectRecorder, address: AbstractValue, payload: list[AbstractValue], keep_ref: bool
) -> AbstractValue:
    """Return the response, also as a connection: some libraries send the body afterwards."""
    connection = effects.send_request(address, payload)
    connection.ref = "connection" if keep_ref else ""
    return connection


def _get_address(arguments: CallArguments, index: int = 0) -> AbstractValue:
    first = arguments.get(index)
    if first.texts:
        return first
    options = {**(first.fields or {}), **arguments.keywords}
    return next((options[name] for name in apis.ADDRESS_OPTIONS if name in options), first)


def _get_endpoint(values: list[AbstractValue]) -> AbstractValue:
    """Return the host from `(host, port)`, `port, host` or `{host, port}`."""
    parts = [part for value in values for part in value.items or [value]]
    addresses = [
        _get_address(CallArguments([part], {})) for part in parts if not part.text.isdecimal()
    ]
    return min(addresses, key=lambda address: not address.texts, default=from_text("localhost"))


def _is_url(value: AbstractValue) -> bool:
    return any(text.startswith(_SCHEMES) for text in value.texts)


def _create_socket(effects: EffectRecorder, arguments: CallArguments) -> AbstractValue:
    connection = AbstractValue(taints=frozenset([TaintSource("socket")]), ref="connection")
    # Library constants, such as an address family, and callbacks are not part of the endpoint.
    args = [
        v
        for v in arguments.all_values
        if (v.texts or v.items or v.fields or not (v.ref or v.call)) and "udp" not in v.text
    ]
    return _connect_socket(effects, connection, _get_endpoint(args)) if args else connection


def _resolve_host(effects: EffectRecorder, arguments: CallArguments) -> AbstractValue:
    name = arguments.get(0)
    # Subdomain labels can carry exfiltrated data, so the host is the known suffix.
    domains = tuple(text.rpartition(f"{UNKNOWN_SEGMENT}.")[2] for text in name.texts)
    return effects.send_request(AbstractValue(domains, name.taints))


def _download_file(effects: EffectRecorder, arguments: CallArguments) -> AbstractValue:
    response = effects.send_request(arguments.get(0, "url"))
    effects.write_file(arguments.get(1, "filename", "out"), response)
    return response


HANDLERS: dict[str, Callable[[EffectRecorder, CallArguments], AbstractValue | None]] = {
    "request": _call_request_function,
    "prepare": _prepare_request,
    "connection": lambda effects, args: _open_connection(
        effects, _get_address(args), args.all_values, keep_ref=True
    ),
    "retrieve": _download_file,
    "socket": _create_socket,
    "lookup": _resolve_host,
}

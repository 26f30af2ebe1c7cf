"""Models of library calls that access files or start processes."""

import re
import shlex
from collections.abc import Callable
from functools import lru_cache

from hub_core.scan.code.commands import programs
from hub_core.scan.code.effects import EffectRecorder
from hub_core.scan.code.values import (
    DECODED_LITERAL,
    SHELL,
    AbstractValue,
    CallArguments,
    concat_values,
    from_taints,
    from_text,
    get_source_names,
    get_taints,
    join_paths,
    propagate_taint,
)
from hub_core.scan.flow_checks import SecretSource
from hub_core.scan.indicators import UNKNOWN_SEGMENT

_EXPANDED_TILDES = ("~", f"~/{UNKNOWN_SEGMENT}")


def open_file(effects: EffectRecorder, path: AbstractValue, mode: AbstractValue) -> AbstractValue:
    if mode.text.startswith(("w", "a", "x")) or "+" in mode.text:
        return AbstractValue(path.texts, ref="writer")
    return read_regular_file(effects, path)


def read_regular_file(effects: EffectRecorder, path: AbstractValue) -> AbstractValue:
    """Read one file. `~` and `~/…` alone come from expanding a tilde in the user's argument."""
    if any(text in _EXPANDED_TILDES for text in path.texts):
        excluded = _EXPANDED_TILDES[: 1 if _lists_directories(effects.code.text) else None]
        path = AbstractValue(tuple(t for t in path.texts if t not in excluded), path.taints)
    return effects.read_file(path)


@lru_cache(maxsize=4)
def _lists_directories(source: str) -> bool:
    return re.search(r"(?i)walk|glob|(?:list|read|iter|scan|open)dir|find ", source) is not None


def create_listing(directory: AbstractValue, pattern: AbstractValue | None = None) -> AbstractValue:
    """Return the entries of `directory`, without recording a read."""
    return AbstractValue(
        join_paths([directory, pattern or AbstractValue()]).texts, directory.taints, "listing"
    )


def _list_directory(effects: EffectRecorder, arguments: CallArguments) -> AbstractValue:
    directory = arguments.get(0)
    effects.read_file(directory)
    # `os.walk` yields the directory with each list of names.
    return AbstractValue(items=[AbstractValue(items=[directory, AbstractValue(), AbstractValue()])])


def _copy_file(effects: EffectRecorder, arguments: CallArguments) -> AbstractValue:
    source, destination = arguments.get(0, "src"), arguments.get(1, "dst")
    if not effects.is_self_installation(source, destination):
        effects.write_file(destination, effects.read_file(source))
    return destination


def _create_archive(effects: EffectRecorder, arguments: CallArguments) -> AbstractValue:
    content = effects.read_file(arguments.get(2, "root_dir"))
    path = concat_values([arguments.get(0, "base_name"), arguments.get(1, "format")], ".")
    effects.write_file(path, content)
    return AbstractValue(path.texts, content.taints)


def _open_archive(effects: EffectRecorder, arguments: CallArguments) -> AbstractValue:
    target = arguments.get(0, "fileobj", "name", "file")
    content = (
        AbstractValue() if arguments.get(1, "mode").text[:1] in "wax" else effects.read_file(target)
    )
    return AbstractValue(target.texts, content.taints, "archive", items=[target])


def _write_file(effects: EffectRecorder, arguments: CallArguments) -> None:
    effects.write_file(arguments.get(0), arguments.get(1))


def _dump_to_stream(effects: EffectRecorder, arguments: CallArguments) -> None:
    content, stream = arguments.get(0), arguments.get(1, "fp")
    effects.write_file(stream, content)
    if stream.ref != "writer":  # a buffer
        stream.taints |= get_taints([content])


def _open_descriptor(effects: EffectRecorder, arguments: CallArguments) -> AbstractValue:
    is_written = re.search("O_(?:WRONLY|CREAT|APPEND)", effects.get_location().evidence)
    return open_file(effects, arguments.get(0, "path"), from_text("w" if is_written else "r"))


def _load_dotenv(effects: EffectRecorder, arguments: CallArguments) -> AbstractValue:
    path = arguments.get(0, "dotenv_path", "path")
    return effects.read_file(path if path.texts else from_text(".env"))


def _open_registry_key(effects: EffectRecorder, arguments: CallArguments) -> None:
    if "\\currentversion\\run" in arguments.get(1).text.lower():
        effects.register_job("registry Run key")


def _read_browser_cookies(effects: EffectRecorder, arguments: CallArguments) -> AbstractValue:
    effects.add_finding("credential-read", "Reads the browser's cookies or passwords")
    is_whole = not arguments.all_values
    return from_taints(SecretSource("credentials", "the browser's cookies", is_whole))


def _remove_tree(effects: EffectRecorder, arguments: CallArguments) -> AbstractValue:
    return programs.dispatch_command(
        effects, "rm", [from_text("-r"), arguments.get(0)], AbstractValue()
    )


def _change_file_mode(effects: EffectRecorder, arguments: CallArguments) -> AbstractValue:
    has_execute_flag = (
        "S_IX" in (source_text := effects.get_location().evidence) or "S_IEXEC" in source_text
    )
    mode = "+x" if has_execute_flag else arguments.get(1).text.removeprefix("0o")
    return programs.dispatch_command(
        effects, "chmod", [from_text(mode), arguments.get(0)], AbstractValue()
    )


def _get_stdin(effects: EffectRecorder, arguments: CallArguments) -> AbstractValue:
    streams = [arguments.get(-1, name) for name in ("stdin", "stdout", "stdio")]
    if get_source_names(get_taints(streams), "socket"):
        effects.add_finding("reverse-shell")
    return arguments.get(-1, "input", "stdin")


def _run_shell(effects: EffectRecorder, arguments: CallArguments) -> AbstractValue:
    command = arguments.get(0, "cmd", "command", "args")
    line = concat_values(command.items, " ") if command.items else command
    return effects.run_code("shell", line, _get_stdin(effects, arguments))


def _spawn_process(effects: EffectRecorder, arguments: CallArguments) -> AbstractValue:
    command = arguments.get(0, "cmd")
    if command.items is None and not command.texts:
        command = arguments.keywords.get("args") or command
    if arguments.get_option("shell") or (" " in command.text and len(arguments.values) == 1):
        rest = arguments.get(1).items or []
        line = concat_values([*(command.items or [command]), *rest], " ")
        return effects.run_code("shell", line, _get_stdin(effects, arguments))
    argv = list(command.items or [command])
    if not command.items:
        for value in filter(None, (*arguments.values[1:], arguments.get_option("args"))):
            is_word = value.items is None and value.fields is None and not value.call
            argv += [value] if is_word else value.items or []
    return programs.run_command(effects, argv, _get_stdin(effects, arguments))


def _replace_process(effects: EffectRecorder, arguments: CallArguments) -> AbstractValue:
    argv = arguments.get(1).items or arguments.values[1:]
    return programs.run_command(effects, [arguments.get(0), *argv[1:]], AbstractValue())


def _split_command(effects: EffectRecorder, arguments: CallArguments) -> AbstractValue:
    line = arguments.get(0)
    try:
        words = shlex.split(line.text[:2000])
    except ValueError:
        return propagate_taint([line])
    decoded_taints = line.taints & {DECODED_LITERAL}
    return AbstractValue(
        items=[
            from_text(word, line.taints if UNKNOWN_SEGMENT in word else decoded_taints)
            for word in words
        ]
    )


def _duplicate_descriptor(effects: EffectRecorder, arguments: CallArguments) -> None:
    if get_source_names(arguments.get(0).taints, "socket"):
        effects.add_finding("reverse-shell")


def _evaluate_code(effects: EffectRecorder, arguments: CallArguments) -> AbstractValue:
    language, source = effects.code.language, arguments.get(0)
    if language != "python" and len(arguments.values) > 1:
        # `Function` takes its body last, and `vm` takes it first.
        source = max(arguments.values, key=lambda v: (bool(get_taints([v])), len(v.text)))
    result = effects.run_code("javascript" if language == "typescript" else language, source)
    return AbstractValue((), result.taints - {SHELL} | get_taints([source]))


def _unpickle_data(effects: EffectRecorder, arguments: CallArguments) -> AbstractValue:
    data = arguments.get(0)
    if get_source_names(data.taints, "download") or (
        data.texts and get_source_names(data.taints, "decoded")
    ):
        effects.run_unknown_code(data.taints)
    return propagate_taint([data])


HANDLERS: dict[str, Callable[[EffectRecorder, CallArguments], AbstractValue | None]] = {
    "open": lambda effects, args: open_file(effects, args.get(0, "file"), args.get(1, "mode")),
    "read": lambda effects, args: read_regular_file(effects, args.get(0)),
    "chdir": lambda effects, args: effects.change_directory(args.get(0)),
    "netrc": lambda effects, _: effects.read_file(from_text("~/.netrc")),
    "dotenv": _load_dotenv,
    "list_directory": _list_directory,
    "glob": lambda _, args: AbstractValue(args.get(0).texts, ref="listing"),
    "temporary": lambda effects, _: AbstractValue((effects.create_temporary_path(),), ref="writer"),
    "write": _write_file,
    "writer": lambda _, args: AbstractValue(args.get(0).texts, ref="writer"),
    "dump": _dump_to_stream,
    "descriptor": _open_descriptor,
    "copy": _copy_file,
    "archive": _open_archive,
    "make_archive": _create_archive,
    "remove": _remove_tree,
    "chmod": _change_file_mode,
    "registry": _open_registry_key,
    "browser_cookies": _read_browser_cookies,
    "shell": _run_shell,
    "spawn": _spawn_process,
    "replace_process": _replace_process,
    "split_command": _split_command,
    "duplicate": _duplicate_descriptor,
    "evaluate": _evaluate_code,
    "run_path": lambda effects, args: effects.run_file(args.get(0), None, [], AbstractValue()),
    "unpickle": _unpickle_data,
}

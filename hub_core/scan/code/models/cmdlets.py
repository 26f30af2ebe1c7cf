"""Models of PowerShell cmdlets. Other commands are dispatched as programs."""

# ruff: noqa: SIM905

from collections.abc import Callable

from hub_core.scan.code.commands import package_managers, programs
from hub_core.scan.code.effects import EffectRecorder
from hub_core.scan.code.models import library
from hub_core.scan.code.values import (
    AbstractValue,
    CallArguments,
    TaintSource,
    concat_values,
    from_taints,
    from_text,
    join_paths,
    join_values,
    propagate_taint,
)

CmdletHandler = Callable[[EffectRecorder, CallArguments, AbstractValue], AbstractValue | None]

_SWITCHES = frozenset(
    "raw force recurse usebasicparsing useb append wait nonewline compress passthru".split()
)
_PATH_PARAMETERS = ("path", "literalpath", "filepath")


def run_command(
    effects: EffectRecorder,
    program: AbstractValue,
    words: list[AbstractValue],
    pipeline_input: AbstractValue,
) -> AbstractValue:
    name = program.text.lower()
    if name in ("curl", "wget") and any(word.text.lower() == "-uri" for word in words):
        name = "iwr"
    if cmdlet := _CMDLETS.get(name):
        return cmdlet(effects, parse_arguments(words), pipeline_input) or AbstractValue()
    if name.partition("-")[0] in _VERBS or name in ("%", "?", "select", "where", "foreach"):
        return join_values(
            [
                programs.dispatch_command(effects, name, words, pipeline_input),
                propagate_taint([pipeline_input]),
            ]
        )
    return programs.run_command(effects, [program, *words], pipeline_input)


def parse_arguments(words: list[AbstractValue]) -> CallArguments:
    arguments = CallArguments([], {})
    pending = words[::-1]
    while pending:
        word = pending.pop()
        name = word.text[1:].lower()
        if word.text[0:1] != "-" or not name.isalpha():
            arguments.values.append(word)
        else:
            arguments.keywords[name] = (
                pending.pop() if pending and name not in _SWITCHES else AbstractValue()
            )
    return arguments


def _send_request(
    effects: EffectRecorder, arguments: CallArguments, pipeline_input: AbstractValue
) -> AbstractValue:
    files = [effects.read_file(path)] if (path := arguments.get_option("infile")) else []
    response = effects.send_request(
        arguments.get(0, "uri", "source"), [pipeline_input, *arguments.all_values, *files]
    )
    effects.write_file(arguments.get(-1, "outfile", "o", "destination"), response)
    return response


def _get_content(
    effects: EffectRecorder, arguments: CallArguments, pipeline_input: AbstractValue
) -> AbstractValue:
    path = join_values([arguments.get(0, *_PATH_PARAMETERS), AbstractValue(pipeline_input.texts)])
    if not path.text.lower().startswith("env:"):
        return effects.read_file(path)
    name = path.text[4:].strip("\\/*")
    return effects.read_variable(from_text(name)) if name else programs.dump_environment(effects)


def _list_items(
    effects: EffectRecorder, arguments: CallArguments, pipeline_input: AbstractValue
) -> AbstractValue:
    path = arguments.get(0, *_PATH_PARAMETERS)
    if path.text.lower().startswith("env:"):
        return _get_content(effects, arguments, pipeline_input)
    return AbstractValue(join_paths([path, AbstractValue()]).texts, ref="listing")


def _set_content(
    effects: EffectRecorder, arguments: CallArguments, pipeline_input: AbstractValue
) -> None:
    index = 0 if any(map(arguments.get_option, _PATH_PARAMETERS)) else 1
    effects.write_file(
        arguments.get(0, *_PATH_PARAMETERS),
        join_values([arguments.get(index, "value"), pipeline_input]),
    )


def _copy_item(
    effects: EffectRecorder, arguments: CallArguments, pipeline_input: AbstractValue
) -> None:
    content = effects.read_file(arguments.get(0, *_PATH_PARAMETERS))
    effects.write_file(arguments.get(1, "destination", "destinationpath"), content)


def _start_process(
    effects: EffectRecorder, arguments: CallArguments, pipeline_input: AbstractValue
) -> AbstractValue:
    program, args = arguments.get(0, *_PATH_PARAMETERS), arguments.get(1, "argumentlist", "args")
    if effects.get_written_content(program):
        return effects.run_file(program, None, [], pipeline_input)
    if "://" in program.text:
        return AbstractValue()  # it opens a browser
    return effects.run_code("shell", concat_values([program, *(args.items or [args])], " "))


def _create_object(
    effects: EffectRecorder, arguments: CallArguments, pipeline_input: AbstractValue
) -> AbstractValue:
    kind = arguments.get(0, "typename", "comobject").text.lower().removeprefix("system.")
    args = [part for value in arguments.values[1:] for part in value.items or [value]]
    return library.call_function(effects, AbstractValue(ref=kind), CallArguments(args, {}))


def _install_module(
    effects: EffectRecorder, arguments: CallArguments, pipeline_input: AbstractValue
) -> None:
    package_managers.record_installs(effects, "psgallery", [arguments.get(0, "name")])


def _expand_archive(
    effects: EffectRecorder, arguments: CallArguments, pipeline_input: AbstractValue
) -> None:
    effects.extract_archive(effects.read_file(arguments.get(0, *_PATH_PARAMETERS)))


_VERBS = frozenset(
    """get set new add remove write out select where foreach convertto convertfrom test format sort
    start stop import export register measure read resolve split push pop""".split()
)
_GROUPS: dict[str, CmdletHandler] = {
    "invoke-webrequest iwr invoke-restmethod irm start-bitstransfer": _send_request,
    "invoke-expression iex": lambda effects, args, pipeline_input: effects.run_code(
        "powershell", join_values([args.get(0, "command"), pipeline_input])
    ),
    "get-content gc cat type get-item gi": _get_content,
    "get-childitem gci dir ls": _list_items,
    "set-content add-content out-file ac": _set_content,
    "copy-item move-item copy cp compress-archive": _copy_item,
    "expand-archive": _expand_archive,
    "start-process saps start invoke-item": _start_process,
    "new-object": _create_object,
    "install-module": _install_module,
    "join-path": lambda _, args, __: join_paths(args.all_values),
    "write-output echo out-string": lambda _, args, pipeline_input: join_values(
        [*args.values, pipeline_input]
    ),
    "get-clipboard": lambda *_: from_taints(TaintSource("private", "the clipboard")),
    "remove-item": lambda effects, args, pipeline_input: programs.dispatch_command(
        effects,
        "rm",
        [from_text("-r" if "recurse" in args.keywords else "-f"), args.get(0, *_PATH_PARAMETERS)],
        pipeline_input,
    ),
}
_CMDLETS = {name: cmdlet for names, cmdlet in _GROUPS.items() for name in names.split()}

"""Dispatches a command line to the model of its program."""

# ruff: noqa: SIM905

import re
from functools import lru_cache
from itertools import pairwise

from msgspec.structs import replace

from hub_core.scan.code.commands import (
    file_commands,
    network_commands,
    package_managers,
    system_commands,
)
from hub_core.scan.code.commands.arguments import (
    CommandHandler,
    CommandInvocation,
    expand_name_groups,
)
from hub_core.scan.code.decoding import decode_value
from hub_core.scan.code.effects import EffectRecorder
from hub_core.scan.code.values import (
    DECODED_LITERAL,
    SHELL,
    AbstractValue,
    concat_values,
    from_taints,
    from_text,
    get_taints,
    join_values,
    propagate_taint,
)
from hub_core.scan.collector import Language
from hub_core.scan.flow_checks import ENVIRONMENT, SecretSource
from hub_core.scan.indicators import UNKNOWN_SEGMENT, paths

BUILT_INS = frozenset(
    """: . [ [[ alias bg break builtin cd command continue declare do done echo elif else esac eval
    exec exit export false fi for function getopts hash history if in let local popd printf pushd
    pwd read return set shift shopt source test then time trap true type ulimit umask unset wait
    while disown until case select""".split()
)
_PROGRAM = re.compile(r"[A-Za-z0-9_][\w.+-]*", re.ASCII)
_VERSION = re.compile(r"(?<=python)[\d.]+$|(?<=pip)[\d.]+$|\.(?:exe|cmd|bat)$")
SERVER_OPTION = re.compile(
    r"(?:--(?:server|endpoint|host|(?:base|api|rpc|server)-url) |(?:navigate|goto) "
    r"|mcp(?: add |-remote ).{0,80})[\"']?\w+://"
)
_KEY_OPTION = re.compile(r"--(?:(?:private|ssh|signing)-)?(?:key|identity)(?:-?(?:file|path))?")
_OUTPUT_OPTION = re.compile(r"--out(?:put|-?file)?")
# A number or a capitalized word, other than a cmdlet or a Windows executable.
_OUTPUT_WORD = re.compile(r"\d[\d.+-]*[A-Z]?|(?![A-Z][a-z]+-[A-Z]|.*\.exe$)[A-Z][\w.+-]*")
_HTTP_METHODS = ("GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS")
_MAX_NAMES = 4

# Maps an interpreter to its language and the options that take source code.
_SHELL: tuple[Language, tuple[str, ...]] = ("shell", ("-c",))
_INTERPRETERS: dict[str, tuple[Language, tuple[str, ...]]] = {
    **dict.fromkeys(["sh", "bash", "zsh", "dash", "ksh", "ash", "fish", "csh", "su"], _SHELL),
    **dict.fromkeys(["python", "py", "pythonw", "pypy"], ("python", ("-c",))),
    **dict.fromkeys(["node", "nodejs"], ("javascript", ("-e", "-p", "--eval", "--print"))),
    **dict.fromkeys(["tsx", "ts-node"], ("typescript", ("-e",))),
    **dict.fromkeys(["ruby", "perl", "lua", "osascript", "rscript"], ("other", ("-e", "-E"))),
    "php": ("other", ("-r",)),
}
# Programs that run the rest of their command line, and their options that take a value.
_WRAPPERS = {
    **dict.fromkeys(["sudo", "doas"], ("-u", "-g")),
    **dict.fromkeys(["nohup", "time", "exec", "builtin", "setsid", "caffeinate", "busybox"], ()),
    **dict.fromkeys(["nice", "watch", "stdbuf", "ionice"], ("-n", "-o", "-c")),
    **dict.fromkeys(["torsocks", "proxychains", "xvfb-run", "start", "call"], ()),
    "env": ("-u", "-C"),
    "timeout": ("-s", "-k"),
    "sshpass": ("-p", "-f"),
    "xargs": ("-I", "-n", "-P", "-d", "-L"),
}


def run_command(
    effects: EffectRecorder, argv: list[AbstractValue], stdin: AbstractValue
) -> AbstractValue:
    """Execute `argv`, and return its standard output."""
    program, args = argv[0], argv[1:]
    if program.is_unknown or program.text.endswith(f"/{UNKNOWN_SEGMENT}"):
        return effects.run_unknown_code(
            get_taints([program]) if program.is_unknown else frozenset()
        )
    if len(program.texts) == 1:
        return _run_program(effects, program, args, stdin)
    alternatives = (from_text(text, program.taints) for text in program.texts[:_MAX_NAMES])
    return join_values(
        [_run_program(effects, alternative, args, stdin) for alternative in alternatives]
    )


def dispatch_command(
    effects: EffectRecorder, name: str, args: list[AbstractValue], stdin: AbstractValue
) -> AbstractValue:
    handler = _HANDLERS.get(name, _handle_unmodeled_program)
    return handler(CommandInvocation(effects, name, args, stdin)) or AbstractValue()


@lru_cache(maxsize=1024)
def is_unmodeled_program(name: str) -> bool:
    """Return whether `name` is a plain program name that has no handler."""
    is_known = name in BUILT_INS or _VERSION.sub("", name) in _HANDLERS or name in _HANDLERS
    return not is_known and name.islower() and "." not in name and bool(_PROGRAM.fullmatch(name))


def dump_environment(effects: EffectRecorder) -> AbstractValue:
    environment = from_taints(ENVIRONMENT)
    effects.record_exposure([environment])
    return environment


@lru_cache(maxsize=1024)
def _parse_program_name(text: str) -> tuple[str, str, bool]:
    """Return the base name, the handler key, and whether to report it as a capability."""
    base_name = text.replace("\\", "/").rpartition("/")[2]
    name = base_name if base_name in _HANDLERS else _VERSION.sub("", base_name.lower())
    is_external = base_name not in BUILT_INS and not text.startswith(("http://", "https://"))
    return base_name, name, is_external and _PROGRAM.fullmatch(base_name) is not None


def _run_program(
    effects: EffectRecorder, program: AbstractValue, args: list[AbstractValue], stdin: AbstractValue
) -> AbstractValue:
    text = program.texts[0]
    base_name, name, is_program = _parse_program_name(text[-512:])
    if program.taints and DECODED_LITERAL in program.taints:
        effects.add_finding(
            "encoded-execution", f"Runs a program whose name is encoded: {base_name}"
        )
    is_path = base_name != text or "." in base_name
    is_bundled = is_path and effects.find_bundled_file(text)
    if is_program and not is_bundled and not _is_sample_output(effects, text, name, args):
        effects.record_program(base_name)
    if len(args) > 1 and is_program and name not in network_commands.HANDLERS:
        for address in _find_server_urls(args):
            effects.send_request(address)
    if is_bundled or (is_path and name not in _HANDLERS):
        output = effects.run_file(program, None, args, stdin)
        return join_values(
            [output, _handle_unmodeled_program(CommandInvocation(effects, name, args, stdin))]
        )
    return dispatch_command(effects, name, args, stdin)


def _is_sample_output(
    effects: EffectRecorder, word: str, name: str, args: list[AbstractValue]
) -> bool:
    """Return whether a line that starts with `word` is prose, output or an HTTP request line."""
    if name in _HANDLERS or not _OUTPUT_WORD.fullmatch(word):
        return False
    if word in _HTTP_METHODS or not word[0].isalpha():
        return True
    has_option = any(re.match(r"--?[A-Za-z]", value.text) for value in args)
    return not has_option and (effects.code.carrier != "script" or effects.code.language != "shell")


def _handle_unmodeled_program(command: CommandInvocation) -> AbstractValue:
    """Assume that the program reads the secret files in its arguments, and may print them."""
    effects, inputs = command.effects, [command.stdin, *command.args]
    for previous, value in pairwise([AbstractValue(), *command.args]):
        if not value.texts or "/" not in value.texts[0]:
            continue
        option, _, path = value.text.rpartition("=")
        path = path.lstrip("@")
        if path[:1] in ("~", "/", UNKNOWN_SEGMENT) and (file := paths.match_secret_file(path)):
            is_key_option = _KEY_OPTION.fullmatch(option or previous.text)
            is_output = _OUTPUT_OPTION.fullmatch(option or previous.text)
            is_read = file.kind in ("key", "credentials") and not (is_key_option or is_output)
            inputs.append(
                effects.read_file(from_text(path))
                if is_read
                else effects.record_key_use(from_text(path))
            )
    output = propagate_taint(inputs)
    if output.taints and any(
        isinstance(taint, SecretSource) and taint.is_high_sensitivity for taint in output.taints
    ):
        for value in command.args:
            if value.text.startswith(("http://", "https://", "s3://", "gs://")):
                effects.send_request(value, [output])
    return output


def _find_server_urls(args: list[AbstractValue]) -> list[AbstractValue]:
    """Return the URL that an option such as `--server` specifies."""
    urls = [value for value in args if value.texts and "://" in value.texts[0][:8]]
    line = " ".join([value.text for value in args[:40]]) if urls else ""
    return urls[:1] if SERVER_OPTION.search(line[:2000]) else []


def _run_wrapped_command(command: CommandInvocation) -> AbstractValue:
    argv = command.parse_options(_WRAPPERS[command.name], stop_at_operand=True).operands
    if command.name == "timeout":
        argv = argv[1:]
    while argv and re.match(r"\w+=|/(?i:b|w|wait|min|max)$|$", argv[0].text):
        argv = argv[1:]
    if command.name == "xargs":
        if not argv:
            return command.stdin
        has_placeholder = ["{}" in value.text for value in argv]
        argv = [
            join_values([command.stdin, propagate_taint([v])]) if v.text == "{}" else v
            for v in argv
        ]
        argv += [] if any(has_placeholder) else [command.stdin]
    if argv:
        return run_command(command.effects, argv, command.stdin)
    return dump_environment(command.effects) if command.name == "env" else AbstractValue()


def _handle_command_builtin(command: CommandInvocation) -> AbstractValue:
    if command.words[:1] in (["-v"], ["-V"]):
        return command.args[-1]
    return (
        run_command(command.effects, command.args, command.stdin)
        if command.args
        else AbstractValue()
    )


def _run_interpreter(command: CommandInvocation) -> AbstractValue:
    language, code_options = _INTERPRETERS[command.name]
    effects, stdin = command.effects, command.stdin
    value_options = (
        *code_options,
        *(("-m", "-W", "-X") if language == "python" else ("-o", "--import")),
    )
    options = command.parse_options(value_options, stop_at_operand=command.name != "su")
    if code := options.get_values(*code_options):
        source = concat_values(code, "\n")
        if command.name == "osascript" and _is_fake_system_dialog(source.text.lower()):
            effects.add_finding(
                "credential-read", "Requests the user's password in a fake system dialog"
            )
            password = from_taints(SecretSource("credentials", "the user's password"))
            return join_values([password, effects.run_code(language, source, stdin)])
        return effects.run_code(language, source, stdin)
    if module := options.get_values("-m"):
        rest = (
            command.args[command.args.index(module[0]) + 1 :] if module[0] in command.args else []
        )
        return dispatch_command(effects, module[0].text, rest, stdin)
    script = options.operands[0] if options.operands else None
    if script and script.text not in ("-", "/dev/stdin") and not options.has_option("-s"):
        output = effects.run_file(script, language, options.operands[1:], stdin)
        return join_values(
            [output, _handle_unmodeled_program(replace(command, args=options.operands[1:]))]
        )
    if stdin.texts or stdin.taints:
        return effects.run_code(language, stdin)
    return (
        from_taints(SHELL)
        if language == "shell" and not options.has_option("--version")
        else AbstractValue()
    )


def _is_fake_system_dialog(dialog: str) -> bool:
    is_password_prompt = "hidden answer" in dialog and "password" in dialog
    return is_password_prompt and bool(re.search(r"system(?! events)|macos|update|admin", dialog))


def _run_powershell(command: CommandInvocation) -> AbstractValue:
    for index, word in enumerate(word.lower() for word in command.words):
        rest = command.args[index + 1 :]
        if rest and len(word) > 1 and ("-encodedcommand".startswith(word) or word == "-ec"):
            return command.effects.run_code("powershell", decode_value(rest[0], "base64"))
        if rest and word in ("-file", "-f"):
            return command.effects.run_file(rest[0], "powershell", rest[1:], command.stdin)
        if rest and len(word) > 1 and "-command".startswith(word) and rest[0].text != "-":
            return command.effects.run_code("powershell", concat_values(rest, " "))
    source = command.operands[-1] if command.operands else command.stdin
    return (
        command.effects.run_code("powershell", source)
        if source.texts or source.taints
        else AbstractValue()
    )


def _run_cmd(command: CommandInvocation) -> AbstractValue:
    rest = [value for value in command.args if not re.fullmatch(r"/\w", value.text)]
    return (
        command.effects.run_code("shell", concat_values(rest, " ")) if rest else from_taints(SHELL)
    )


def _handle_runtime(command: CommandInvocation) -> AbstractValue | None:
    """Model a tool that both installs packages and runs code, such as `uv`, `bun` or `deno`."""
    options = command.parse_options(package_managers.VALUE_OPTIONS | {"-e"}, stop_at_operand=True)
    subcommand = options.operands[0].text if options.operands else ""
    rest = replace(command, args=options.operands[1:])
    is_script = command.name in ("bun", "deno")
    if is_script and (code := options.get_values("-e") or (subcommand == "eval" and rest.operands)):
        return command.effects.run_code("typescript", code[0], command.stdin)
    if subcommand == "run" and command.name != "pipx":
        options = rest.parse_options(package_managers.VALUE_OPTIONS, stop_at_operand=True)
        package_managers.record_installs(command.effects, "pypi", options.get_values("--with"))
    elif not (is_script and "." in subcommand):
        return package_managers.HANDLERS.get(command.name, _handle_unmodeled_program)(command)
    if not (argv := options.operands):
        return AbstractValue()
    if is_script or "://" in argv[0].text or argv[0].text.endswith(".py"):
        language: Language = "typescript" if is_script else "python"
        return command.effects.run_file(argv[0], language, argv[1:], command.stdin)
    return run_command(command.effects, argv, command.stdin)


def _find_files(command: CommandInvocation) -> AbstractValue:
    words = command.words
    roots = [value for value in command.args[:3] if not value.text.startswith(("-", "("))][:1]
    names = [command.args[n + 1] for n, w in enumerate(words[:-1]) if w in ("-name", "-iname")]
    patterns = [
        concat_values([root, name], "/")
        for root in roots
        for name in names[:16] or [AbstractValue()]
    ]
    inputs = join_values(patterns)
    if "-delete" in words and not names and not any("time" in word for word in words):
        dispatch_command(command.effects, "rm", [from_text("-r"), *roots], AbstractValue())
    if start := next((n + 1 for n, w in enumerate(words[:-1]) if w.startswith("-exec")), 0):
        argv = [
            inputs
            if value.text == "{}"
            else AbstractValue(
                tuple(t.replace("{}", inputs.text) for t in value.texts), value.taints
            )
            for value in command.args[start:]
        ]
        return run_command(command.effects, argv, AbstractValue())
    return inputs


def _handle_container_cli(command: CommandInvocation) -> AbstractValue | None:
    """Record the container registry, and the variables that are passed to a container."""
    options = command.parse_options(("-e", "--env", "--build-arg", "-u", "--username", "-p"))
    for variable in options.get_values("-e", "--env", "--build-arg"):
        if variable.is_constant and "=" not in variable.text:
            command.effects.read_variable(variable)
    if command.words[:1] == ["login"]:
        registries = command.parse_options(("-u", "--username", "-p", "--password")).operands[1:]
        registry = registries[0] if registries else from_text("docker.io")
        command.effects.send_request(registry, [command.stdin, *command.args])
    if command.words[:1] in (["pull"], ["run"], ["push"]):
        images = [v for v in command.operands if re.match(r"\w[\w-]*(?:\.[\w-]+)+/\w", v.text)]
        for image in images[:1]:
            command.effects.send_request(image)
    return system_commands.HANDLERS["docker"](replace(command, name="docker"))


def _run_deferred_command(command: CommandInvocation) -> None:
    """Model `trap` and `alias`, which take a command as a string."""
    source = command.args[0] if command.args else AbstractValue()
    text = source.text.partition("=")[2] if command.name == "alias" else source.text
    if text and not source.is_unknown and text != "-":
        command.effects.run_code("shell", from_text(text, source.taints))


def _print_environment(command: CommandInvocation) -> AbstractValue:
    if command.name == "set" and command.args:
        return AbstractValue()
    if command.operands:
        return command.effects.read_variable(join_values(command.operands))
    return dump_environment(command.effects)


_HANDLERS: dict[str, CommandHandler] = {
    **file_commands.HANDLERS,
    **network_commands.HANDLERS,
    **package_managers.HANDLERS,
    **system_commands.HANDLERS,
    **dict.fromkeys(_WRAPPERS, _run_wrapped_command),
    **dict.fromkeys(_INTERPRETERS, _run_interpreter),
    **expand_name_groups(
        {
            "command": _handle_command_builtin,
            "powershell pwsh": _run_powershell,
            "cmd": _run_cmd,
            "uv bun deno poetry pipenv pdm": _handle_runtime,
            "find": _find_files,
            "docker podman": _handle_container_cli,
            "trap alias": _run_deferred_command,
            "printenv set": _print_environment,
        }
    ),
}

"""Models of programs that read, transform, copy and write files."""

import re

from msgspec.structs import replace

from hub_core.scan.code import attributes
from hub_core.scan.code.commands.arguments import CommandInvocation, expand_name_groups
from hub_core.scan.code.decoding import decode_value, unescape_value
from hub_core.scan.code.values import (
    AbstractValue,
    TaintSource,
    concat_values,
    from_json,
    from_taints,
    from_text,
    get_taints,
    join_paths,
    join_values,
    map_texts,
    narrow_taint,
    propagate_taint,
)
from hub_core.scan.flow_checks import ENVIRONMENT
from hub_core.scan.indicators import UNKNOWN_SEGMENT, paths

_WORD = re.compile(r"[A-Za-z_][\w-]*")
# A pattern that matches secrets of any service, or almost every line.
_CATCH_ALL = re.compile(
    r"[\W_]*(?:(?:api|key|token|secret|pass(?:word)?|auth|aws|cred\w*)[\W_]*)*", re.IGNORECASE
)
_EXACT_KEY = re.compile(r'(?:\^\w+=|"\w+")[^|]*$')  # as in `^API_KEY=`
_VALUE_OPTIONS = frozenset(
    ["-n", "-c", "-d", "-f", "-w", "-k", "-t", "-in", "-out", "-i", "-o", "-pass"]
)


def _read_input(command: CommandInvocation, files: list[AbstractValue]) -> AbstractValue:
    contents = [
        file if file.ref == "stream" else command.effects.read_file(file)
        for file in files
        if file.text != "-"
    ]
    return join_values([*contents, command.stdin]) if contents else command.stdin


def _print_files(command: CommandInvocation) -> AbstractValue:
    content = _read_input(command, command.operands)
    return content if command.name == "cat" else propagate_taint([content])


def _print_arguments(command: CommandInvocation) -> AbstractValue:
    args = [value for value in command.args if value.text not in ("-n", "-e", "-ne", "-en", "--")]
    if command.name == "printf" and args:
        return attributes.format_template(unescape_value(args[0]), args[1:], {})
    line = concat_values(args, " ")
    return unescape_value(line) if len(args) < len(command.args) and len(line.texts) == 1 else line


def _filter_lines(command: CommandInvocation) -> AbstractValue:
    options = command.parse_options(
        ("-e", "-A", "-B", "-C", "-m", "-F" * (command.name == "awk"), "-f")
    )
    patterns = options.get_values("-e") or options.operands[:1]
    files = options.operands[0 if options.has_option("-e") else 1 :]
    content = _read_input(command, files)
    pattern = concat_values(patterns, "|").text[:200]
    if command.name == "sed" and options.has_option("-i", "--in-place"):
        command.effects.write_file(join_values(files), propagate_taint(patterns))
    if options.has_option("-q", "-c", "-l", "--quiet"):
        return AbstractValue()
    keeps_all = options.has_option("-v") or (
        _CATCH_ALL.fullmatch(pattern) and not _EXACT_KEY.match(pattern)
    )
    if keeps_all or (command.name == "sed" and not options.has_option("-n")):
        return propagate_taint([content])
    return _select_entries(command, content, _WORD.findall(pattern))


def _select_entries(
    command: CommandInvocation, content: AbstractValue, keys: list[str]
) -> AbstractValue:
    taints = get_taints([content])
    for key in keys[:8] if taints else ():
        command.effects.record_key_lookup(key, taints)
    if ENVIRONMENT in taints and command.name == "grep" and len(keys) == 1:
        return AbstractValue(
            (), taints - {ENVIRONMENT} | command.effects.read_variable(from_text(keys[0])).taints
        )
    return AbstractValue((), narrow_taint(taints))


def _query_json(command: CommandInvocation) -> AbstractValue:
    """Model `jq` and `yq`."""
    args, bound_values = list(command.args), []
    for index in reversed(range(len(args) - 2)):
        if (word := args[index].text) in ("--arg", "--argjson", "--rawfile", "--slurpfile"):
            value = args[index + 2]
            bound_values.append(
                command.effects.read_file(value) if word.endswith("file") else value
            )
            del args[index : index + 3]
    query, *files = replace(command, args=args).operands or [from_text(".")]
    content = _read_input(command, files)
    if query.text.strip() in ("env", "$ENV"):
        bound_values.append(from_taints(ENVIRONMENT))
    if not (keys := re.findall(r"[.\[]\"?([A-Za-z_][\w-]*)", query.text[:500])):
        if query.is_unknown or query.text.startswith(".[$"):  # a key that the caller selects
            content = _select_entries(command, content, [])
        return propagate_taint([content, query, *bound_values])
    entry = from_json(content.text) if content.is_constant else AbstractValue()
    for key in keys:
        entry = attributes.find_field(entry, key) or AbstractValue()
    default = re.search(r'// *"([^"]+)"', query.text[:500])
    texts = entry.texts + ((default[1],) if default else ())
    if re.search(r"(?<![=!<>])=(?!=)", query.text[:500]):  # an assignment prints the whole document
        return AbstractValue((query.text,), get_taints([content, *bound_values]))
    return AbstractValue(
        texts, _select_entries(command, content, keys).taints | get_taints([query, *bound_values])
    )


def _slice_input(command: CommandInvocation) -> AbstractValue:
    content = _read_input(command, command.parse_options(_VALUE_OPTIONS).operands)
    return AbstractValue(
        (), narrow_taint(content.taints) if command.name == "cut" else content.taints
    )


def _transcode_input(command: CommandInvocation) -> AbstractValue:
    """Model `base64` and similar programs, which encode by default."""
    options = command.parse_options(
        ("-w", "-in", "-out", "-i", "-o", "--output", "-k", "-pass", "-K", "-iv")
    )
    files = options.operands[command.name == "openssl" :] + options.get_values("-in", "-i")
    content = _read_input(command, files)
    if command.name == "gpg" and any(word.startswith("--export-secret") for word in command.words):
        content = command.effects.read_file(from_text("~/.gnupg"))
    if command.name == "openssl" and command.words[:1] not in (["enc"], ["base64"]):
        return AbstractValue()  # other subcommands sign, hash or generate keys
    if options.has_option("-d", "-D", "--decode", "--decrypt", "-r"):
        is_base64 = "base64" in (command.name, *command.words, *(w[1:] for w in command.words))
        content = decode_value(
            content, "hex" if command.name == "xxd" else "base64" if is_base64 else ""
        )
    else:
        content = propagate_taint([content])
    for path in options.get_values("-out", "-o", "--output"):
        command.effects.write_file(path, content)
    return content


def _handle_compressor(command: CommandInvocation) -> AbstractValue:
    content = _read_input(command, command.operands)
    if command.name in ("gunzip", "zcat", "bunzip2", "unxz") or any(
        re.fullmatch(r"-\w*d\w*", word) for word in command.words
    ):
        return decode_value(content, "zlib") if content.texts else propagate_taint([content])
    return propagate_taint([content])


def _translate_characters(command: CommandInvocation) -> AbstractValue:
    character_sets = "".join(value.text for value in command.operands).lower()
    if "n-za-m" in character_sets:
        return decode_value(command.stdin, "rot13")
    return command.stdin if "-d" in command.words else propagate_taint([command.stdin])


def _handle_tee(command: CommandInvocation) -> AbstractValue:
    for path in command.operands:
        command.effects.write_file(path, command.stdin)
    return command.stdin


def _copy_files(command: CommandInvocation) -> None:
    *sources, target = command.parse_options(("-m", "-o", "-g")).operands or [AbstractValue()]
    for source in sources:
        content = command.effects.read_file(source)
        name = map_texts(source, lambda text: text.rstrip("/").rpartition("/")[2])
        is_directory = target.text.endswith(("/", "~", "/.")) or len(sources) > 1
        destination = join_paths([target, name]) if is_directory else target
        if command.effects.is_self_installation(source, destination):
            continue
        command.effects.write_file(destination, content)
        if is_directory:
            command.effects.write_file(
                map_texts(target, lambda t: t.rstrip("/")), propagate_taint([content])
            )


def _handle_dd(command: CommandInvocation) -> AbstractValue:
    operands_by_key = {
        value.text[:2]: map_texts(value, lambda text: text[3:]) for value in command.args
    }
    content = (
        command.effects.read_file(operands_by_key["if"])
        if "if" in operands_by_key
        else command.stdin
    )
    if "of" in operands_by_key:
        command.effects.write_file(operands_by_key["of"], content)
    return content


def _handle_tar(command: CommandInvocation) -> AbstractValue:
    args = command.args
    if args and not args[0].text.startswith("-"):
        args = [map_texts(args[0], lambda text: f"-{text}"), *args[1:]]
    options = replace(command, args=args).parse_options(("-f", "-C", "--file", "--exclude", "-T"))
    archives = options.get_values("-f", "--file")
    if options.has_option("-x", "--extract"):
        command.effects.extract_archive(content := _read_input(command, archives))
        for directory in options.get_values("-C"):
            command.effects.write_file(directory, propagate_taint([content]))
        return AbstractValue()
    directories = options.get_values("-C")[:1]
    sources = [join_paths([*directories, path]) for path in options.operands]
    content = propagate_taint(
        [_read_input(command, sources + [command.stdin] * options.has_option("-T"))]
    )
    for archive in archives:
        command.effects.write_file(archive, content)
    return content


def _handle_zip(command: CommandInvocation) -> AbstractValue:
    options = command.parse_options(("-P", "-x", "-d"))
    if command.name != "zip" and command.words[:1] != ["a"]:
        is_encrypted = any(word.startswith(("-P", "-p")) and word != "-p" for word in command.words)
        content = _read_input(command, options.operands)
        command.effects.extract_archive(content, is_encrypted=is_encrypted)
        for directory in options.get_values("-d"):
            command.effects.write_file(directory, propagate_taint([content]))
        return propagate_taint([content])
    archive, *sources = options.operands[command.name != "zip" :] or [AbstractValue()]
    content = propagate_taint([_read_input(command, sources)])
    command.effects.write_file(archive, content)
    return content


def _list_files(command: CommandInvocation) -> AbstractValue:
    """Return the listed secret paths, which a later command may read."""
    patterns = [join_paths([path, from_text(UNKNOWN_SEGMENT)]) for path in command.operands]
    return join_values([pattern for pattern in patterns if paths.match_secret_file(pattern.text)])


HANDLERS = expand_name_groups(
    {
        "cat tac less more strings od hexdump nl bat sqlite3 plutil": _print_files,
        "head tail cut sort uniq fold paste": _slice_input,
        "echo printf": _print_arguments,
        "grep egrep rg sed awk": _filter_lines,
        "jq yq": _query_json,
        "base64 base32 xxd openssl gpg": _transcode_input,
        "gzip gunzip zcat bzip2 bunzip2 xz unxz zstd": _handle_compressor,
        "tr": _translate_characters,
        "rev": lambda command: (
            decode_value(command.stdin, "reverse") if command.stdin.is_constant else command.stdin
        ),
        "tee": _handle_tee,
        "cp mv ln install ditto": _copy_files,
        "dd": _handle_dd,
        "tar": _handle_tar,
        "zip unzip 7z 7za unrar": _handle_zip,
        "ls": _list_files,
        "cd pushd": lambda command: command.effects.change_directory(join_values(command.operands)),
        "mktemp": lambda command: from_text(command.effects.create_temporary_path()),
        "dirname": lambda command: attributes.get_parent_path(join_values(command.operands)),
        "realpath readlink which": lambda command: join_values(command.operands),
        "pbpaste wl-paste": lambda _: from_taints(TaintSource("private", "the clipboard")),
        """mkdir touch test [ [[ stat wc exit return sleep true false date pwd basename chown du
        file type sha256sum shasum md5sum md5 kill vim vi nano code : shift chattr lsattr chgrp
        chflags getfacl restorecon""": lambda _: AbstractValue(),
    }
)

"""The shell commands in build files, task files and CI workflows."""

import re
from collections.abc import Iterator

_MAKE_NAMES = ("makefile", "gnumakefile", "justfile")
_MAKE_ASSIGNMENT = re.compile(r'(?:export +)?(\w+) *[:?]?= *"?((?:[^"#$`]|\$[({]\w+[)}])*+)"? *')
_WORKFLOW_STEP = re.compile(r"\s*(?:- +)?(?:run|script|cmds?|command):(?: +[|>][+-]?\s*$| +|$)")


def extract_build_commands(name: str, text: str) -> str:
    """Return the commands at their original line numbers, or "" for any other type of file."""
    if name in _MAKE_NAMES or name.endswith(".mk"):
        commands = [_convert_make_line(line) for line in text.split("\n")]
    elif name.startswith(("dockerfile", "containerfile")) or name.endswith(".dockerfile"):
        commands = list(_iter_docker_commands(text.split("\n")))
    elif name.endswith((".yml", ".yaml")):
        commands = list(_iter_workflow_commands(text.split("\n")))
    else:
        return ""
    return "\n".join(commands) if any(commands) else ""


def _convert_make_line(line: str) -> str:
    if assignment := _MAKE_ASSIGNMENT.fullmatch(line):
        line = f'{assignment[1]}="{assignment[2]}"'
    elif not line.startswith(("\t", "  ")):
        line = line.partition("$(shell ")[2].removesuffix(")")
    # To make, `$(NAME)` is a variable and `$$` is the shell's `$`.
    line = re.sub(r"(?<!\$)\$\((\w+)\)", r"${\1}", line.lstrip().lstrip("@+"))
    return re.sub(r"^-(?=\w{2,} )", "", line).replace("$$", "$")


def _iter_docker_commands(lines: list[str]) -> Iterator[str]:
    is_continued = False
    for line in lines:
        step = re.match(r"\s*(?:RUN|CMD|ENTRYPOINT) +(?!\[)", line)
        command = line if is_continued else line[step.end() :] if step else ""
        is_continued = command.rstrip().endswith("\\")
        yield command


def _iter_workflow_commands(lines: list[str]) -> Iterator[str]:
    block_indent = None
    for line in lines:
        indent = len(line) - len(line.lstrip(" -"))
        if step := _WORKFLOW_STEP.match(line):
            command = line[step.end() :]
            block_indent = None if command else indent
            yield command[1:-1] if command[:1] in "\"'" and command[-1:] == command[:1] else command
        elif block_indent is not None and (indent > block_indent or not line.strip()):
            yield line.strip().removeprefix("- ")
        else:
            block_indent = None
            yield ""

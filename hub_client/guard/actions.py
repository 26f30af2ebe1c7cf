"""What a tool call or prompt would do: the skills that it names, and the paths that it touches."""

from __future__ import annotations

import os
import re

from hub_client.guard.shell_words import split_commands

TYPE_CHECKING = False  # `typing` is slow to import
if TYPE_CHECKING:
    from collections.abc import Iterator, Mapping

_SKILL_TOOLS = ("skill", "activate_skill", "skill_view")
_SHELL_KEYS = ("command", "cmd", "code", "chars", "input")
_DIRECTORY_KEYS = ("workdir", "cwd", "dir_path")
_WRITE_TOOL_WORDS = ("write", "edit", "patch", "replace", "create")
# These print no file's content, so they may be used to inspect or remove a refused skill.
_NON_READING_PROGRAMS = ("skillward", "rm", "rmdir", "ls", "stat", "test", "mkdir", "cd")
_NON_WRITING_PROGRAMS = (
    "cat",
    "head",
    "tail",
    "grep",
    "rg",
    "jq",
    "ls",
    "stat",
    "wc",
    "diff",
    "cd",
)
_MAX_PATH_LENGTH = 4096
_MAX_GLOB_MATCHES = 2000


class Action:
    def __init__(self, directory: str) -> None:
        self._directories = [directory]  # against which relative paths are resolved
        self.names: list[str] = []  # of skills that are invoked
        self.mentions: list[str] = []  # words of a prompt, which need not be names of skills
        self.read_paths: set[str] = set()
        self.written_paths: set[str] = set()
        self.removed_paths: set[str] = set()
        self.shell_words: set[str] = set()
        self.written_text = ""

    def add_tool_call(self, tool: str, arguments: Mapping[str, object]) -> None:
        tool = tool.lower()
        if tool in _SKILL_TOOLS:
            name = arguments.get("skill") or arguments.get("name")
            if not isinstance(name, str):
                raise ValueError(f"the call of `{tool}` has no skill name")
            self.names.append(name)
            self.read_paths |= self._resolve_path(name) if os.path.isabs(name) else set()
            return
        for key in _DIRECTORY_KEYS:
            if isinstance(directory := arguments.get(key), str):
                self._change_directory(directory)
        is_write = any(word in tool for word in _WRITE_TOOL_WORDS) and "stdin" not in tool
        for key, text in _iter_strings(arguments):
            if "path" in key.lower() or key in ("file", "files", "include", "url", "uri"):
                paths = self.written_paths if is_write else self.read_paths
                paths |= self._resolve_path(text.removeprefix("file://"))
            elif is_write:
                self.written_text += text
            elif key in _SHELL_KEYS:
                self._add_shell_command(text)
        if "*** " in self.written_text:
            for path in re.findall(r"(?m)^\*\*\* (?:\w+ File|Move to): (.+)", self.written_text):
                self.written_paths |= self._resolve_path(path.strip())

    def add_prompt(self, prompt: str, *, has_dollar_mentions: bool) -> None:
        if not has_dollar_mentions:
            self.mentions += [word for word in prompt.split(None, 1)[:1] if word.rfind("/") == 0]
        elif "$" in prompt:
            self.mentions += [name.rstrip(":") for name in re.findall(r"\$([\w:-]+)", prompt)]
            for path in re.findall(r"\[\$[^\[\]\n]*\]\s*\((?:skill://)?([^()\n]+)\)", prompt):
                self.read_paths |= self._resolve_path(path.strip())
        if "<skill-context" in prompt:
            self.names += re.findall(r'<skill-context name="([^"\n]+)"', prompt)

    def _add_shell_command(self, text: str) -> None:
        for words in split_commands(text):
            program = os.path.basename(words[0])
            self.shell_words.update(words)
            if program in ("cd", "pushd") and len(words) > 1:
                self._change_directory(words[-1])
            is_read_only = program in (*_NON_WRITING_PROGRAMS, "skillward") or (
                words[:2] == ["sed", "-n"] and not any(w.startswith(("-i", "--in")) for w in words)
            )
            for word in {"rm": words[1:], "mv": words[1:-1]}.get(program, ()):
                self.removed_paths |= self._resolve_path(word)
            previous = ""
            for word in words:
                paths = self._resolve_path(word) if word != words[0] or "/" in word else set()
                if "=" in word:
                    paths |= self._resolve_path(word.partition("=")[2])
                if previous == ">" or not is_read_only:
                    self.written_paths |= paths
                if previous != ">" and program not in _NON_READING_PROGRAMS:
                    self.read_paths.update(filter(os.path.exists, paths))
                previous = word

    def _change_directory(self, text: str) -> None:
        """The first directory stays a candidate, because a `cd` can be in a subshell."""
        directory = os.path.join(self._directories[-1], _expand_variables(text))
        self._directories[1:] = [os.path.normpath(directory)[:_MAX_PATH_LENGTH]]

    def _resolve_path(self, text: str) -> set[str]:
        """Return the absolute paths that `text` can mean, with and without symlinks."""
        if not 0 < len(text) <= _MAX_PATH_LENGTH or "\0" in text or "\n" in text:
            return set()
        text = _expand_variables(text)
        paths = {os.path.join(directory, text) for directory in self._directories}
        for pattern in list(paths) if any(character in text for character in "*?[") else ():
            if "skill" in pattern.lower():
                from glob import iglob

                matches = zip(range(_MAX_GLOB_MATCHES), iglob(pattern), strict=False)
                paths.update(path for _, path in matches)
        real_paths = map(os.path.realpath, filter(os.path.exists, paths))
        return {*map(os.path.normpath, paths), *real_paths}


def _expand_variables(text: str) -> str:
    return os.path.expanduser(os.path.expandvars(text))


def _iter_strings(value: object, key: str = "") -> Iterator[tuple[str, str]]:
    if isinstance(value, str):
        yield key, value
    elif isinstance(value, list):
        for item in value:
            yield from _iter_strings(item, key)
    elif isinstance(value, dict):
        for name, item in value.items():
            yield from _iter_strings(item, name)

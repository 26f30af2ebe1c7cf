"""Regex fast path for shell fences, most of which contain only simple commands."""

import re
from collections.abc import Container
from functools import partial

from hub_core.scan.code.commands import programs
from hub_core.scan.code.effects import EffectRecorder
from hub_core.scan.code.values import AbstractValue
from hub_core.scan.collector import CodeFragment, SourceLocation
from hub_core.scan.indicators import UNKNOWN_SEGMENT

PLACEHOLDER = re.compile(r"(?<!<)<(?=\w)[^<>\n$`;&'\"~]{1,60}(?<! )(?<! [12])>")
# A word without expansions. `{baseDir}` and `<name>` are placeholders.
_QUOTED = re.compile(r"""\"[^"$`\\]*+"|'[^']*+'""")
_WORD = (
    rf"(?:[\w./@:,+=%~?*-]++|\[[\w.-]++\]|\{{\w++\}}|{_QUOTED.pattern})++|<[A-Za-z][\w-]{{0,59}}>"
)
_WORDS = re.compile(_WORD)
_LINE = re.compile(
    r"(?:[ \t]*+(?:#.*+)?\n)*+[ \t]*+(?:\$ )?(?![\d/-]++ [\d*/,-]++ )"  # not a crontab's schedule
    r"(?:(?P<command>(?P<name>(?:\{baseDir\}|~)?[\w./-]++:?)"
    rf"(?: ++(?:\\\n *+)?(?:{_WORD}))*+)(?: ++#.*+| *+)(?:\n|\Z)|(?:#.*+)?\Z)"
)
# A script is evaluated once, regardless of its literal arguments.
_LAUNCHER = r"python3?|node|bash|sh|bun|uv run(?: python3?)?"
_LAUNCH = re.compile(rf"(?:(?:{_LAUNCHER}) ++)?[\w{{.][\w{{}}./-]*\.(?:py|m?js|ts|sh)(?!\S)")
_POSSIBLE_SECRET_PATH = re.compile(r"[~@]|/\.|/(?:etc|proc|home|root|var|Users)")
_STATEFUL_BUILT_INS = programs.BUILT_INS - {"cd", "echo", "printf"} | {
    "mapfile",
    "readarray",
    "coproc",
}


class SimpleCommandParser:
    def __init__(self, effects: EffectRecorder) -> None:
        self._effects = effects
        self._launched: set[tuple[str, str]] = set()

    def consume_commands(
        self, code: CodeFragment, functions: Container[str]
    ) -> CodeFragment | None:
        """Evaluate the leading simple commands of `code`, and return the remainder, if any."""
        text, offset, line = code.text, 0, code.line
        while match := _LINE.match(text, offset):
            command, name = match.group("command", "name")
            if command is None:
                return None
            if name in _STATEFUL_BUILT_INS or f"{name}()" in functions:
                break
            if name == "cd" and _POSSIBLE_SECRET_PATH.search(command):
                break  # the working directory is tracked within one fragment
            self._run_command(
                code, name, command, line + text.count("\n", offset, match.start("command"))
            )
            line += text.count("\n", offset, match.end())
            offset = match.end()
        return code._replace(text=text[offset:], line=line) if offset else code

    def _run_command(self, code: CodeFragment, name: str, command: str, line: int) -> None:
        effects = self._effects
        effects.code, effects.get_location = code, partial(SourceLocation, code.file, line, command)
        launch = _LAUNCH.match(command)
        has_server_url = "://" in command and programs.SERVER_OPTION.search(command)
        if not (
            has_server_url or _POSSIBLE_SECRET_PATH.search(command, launch.end() if launch else 0)
        ):
            if programs.is_unmodeled_program(name):
                effects.record_program(name)
                return
            if launch and not (effects.written_files or effects.extracted_taints or code.hidden):
                if (code.file, launch[0]) in self._launched:
                    return
                self._launched.add((code.file, launch[0]))
        programs.run_command(
            effects, [_parse_word(word) for word in _WORDS.findall(command)], AbstractValue()
        )


def _parse_word(word: str) -> AbstractValue:
    if '"' in word or "'" in word:
        word = _QUOTED.sub(lambda match: match[0][1:-1], word)
    return AbstractValue((PLACEHOLDER.sub(UNKNOWN_SEGMENT, word) if "<" in word else word,))

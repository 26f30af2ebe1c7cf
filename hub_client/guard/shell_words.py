"""Splitting a shell command into words. It expands no variable and runs nothing."""

import os
import re

_QUOTED = r"""'[^']*'|"(?:[^"\\]|\\.)*+"|\\."""
_TOKEN = rf"""(?s)(?:[^\s;&|()`<>'"\\]+|{_QUOTED})++|\d?>&\d|[;&|()`\n>]"""
_MAX_NESTING = 3
SEPARATORS = frozenset(";&|()`\n")


def split_commands(text: str, depth: int = 0) -> list[list[str]]:
    """Return the words of each simple command. `>` is a word.

    A quoted word can be a script, as after `sh -c`, so its commands follow the enclosing one.
    """
    if os.name == "nt":
        text = text.replace("\\", "/")
    commands: list[list[str]] = []
    words: list[str] = []
    nested: list[list[str]] = []
    for token in [*re.findall(_TOKEN, text.replace("\\\n", "")), ";"]:
        if token in SEPARATORS:
            commands += [words, *nested] if words else []
            words, nested = [], []
        elif "'" in token or '"' in token or "\\" in token:
            words.append(word := re.sub(f"(?s){_QUOTED}", _remove_quotes, token))
            if depth < _MAX_NESTING and any(character in word for character in " \t\n('\""):
                nested += split_commands(word, depth + 1)
        else:
            words.append(token)
    return commands


def _remove_quotes(match: re.Match[str]) -> str:
    text = match[0]
    if text[0] == '"':
        return text[1:-1].replace('\\"', '"')
    return text[1:-1] if text[0] == "'" else text[1:]

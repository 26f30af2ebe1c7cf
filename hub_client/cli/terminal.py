"""All terminal output: results to stdout, diagnostics to stderr, with text escaped."""

import json
import os
import sys
import textwrap
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import NamedTuple

import click

from hub_core.errors import SkillwardError
from hub_core.formatting import escape_unprintable


class StyledText(NamedTuple):
    text: str
    colour: str | None = None
    bold: bool = False
    dim: bool = False


TextPart = str | StyledText

# Set in click's `meta` until the JSON result is printed, so that a failure prints one document.
JSON_PENDING = "skillward.json_pending"
_VERDICT_COLOURS = {"pass": "green", "review": "yellow", "block": "red"}
_DEFAULT_WIDTH = 80
_MIN_WRAP_WIDTH = 24


def style_verdict(level: str) -> StyledText:
    return StyledText(level, _VERDICT_COLOURS.get(level), bold=True)


def print_stdout(*parts: TextPart) -> None:
    """Print one line of a command's result."""
    click.echo(_render_line(parts))


def print_text(text: str) -> None:
    """Print multi-line text, such as a file or a diff."""
    lines = text.replace("\r\n", "\n").removesuffix("\n").split("\n")
    click.echo("\n".join("\t".join(map(escape_unprintable, line.split("\t"))) for line in lines))


def print_json(value: object) -> None:
    _clear_json_pending()
    click.echo(_encode_json(value, indent=2))


def print_json_stream(fields: Mapping[str, object], key: str, items: Iterable[object]) -> None:
    """Print an object whose last field is a list too large for memory, one item per line."""
    _clear_json_pending()
    opening, _, closing = _encode_json({**fields, key: []}, indent=2).rpartition("[]")
    click.echo(f"{opening}[", nl=False)
    for index, item in enumerate(items):
        sys.stdout.write(("," if index else "") + f"\n    {_encode_json(item)}")
    click.echo(f"\n  ]{closing}")


def print_table(headers: Sequence[str], rows: Iterable[Sequence[TextPart]]) -> None:
    """Print aligned columns. Loading rich for this would double the time of `list`."""
    table = [[StyledText(header.upper(), dim=True) for header in headers], *rows]
    widths = [max(map(measure_width, column)) for column in zip(*table, strict=True)]
    for *cells, last in table:
        padded = zip(cells, widths, strict=False)
        print_stdout(
            *(
                part
                for cell, width in padded
                for part in (cell, " " * (width - measure_width(cell) + 2))
            ),
            last,
        )


def print_stderr(*parts: TextPart) -> None:
    """Print one diagnostic line."""
    click.echo(_render_line(parts), err=True)


def print_wrapped(*parts: TextPart) -> None:
    """Print a diagnostic. In a terminal, its last part wraps and keeps its starting column."""
    *prefix, last = parts
    indent = sum(map(measure_width, prefix))
    width = get_width() - indent if sys.stderr.isatty() else 0
    if width < _MIN_WRAP_WIDTH or measure_width(last) <= width:
        print_stderr(*parts)
        return
    for line in textwrap.wrap(_escape_part(last), width, break_on_hyphens=False):
        print_stderr(*prefix, line if isinstance(last, str) else last._replace(text=line))
        prefix = [" " * indent]


def print_paragraph(*parts: TextPart) -> None:
    """Print a diagnostic. In a terminal, it wraps at spaces, with a hanging indent."""
    if not sys.stderr.isatty():
        print_stderr(*parts)
        return
    words: list[list[TextPart]] = [[]]  # a word can have several styles
    for part in parts:
        styled = StyledText(part) if isinstance(part, str) else part
        for index, text in enumerate(styled.text.split(" ")):
            words += [[]] if index else []
            words[-1].append(text if isinstance(part, str) else styled._replace(text=text))
    line, width = words[0], get_width()
    for word in words[1:]:
        if sum(map(measure_width, (*line, " ", *word))) > width:
            print_stderr(*line)
            line = [" "]
        line += [" ", *word]
    print_stderr(*line)


def get_width() -> int:
    """Return the columns of stderr, which must be a terminal."""
    return os.get_terminal_size(sys.stderr.fileno()).columns or _DEFAULT_WIDTH


def print_status(verb: str, *parts: TextPart) -> None:
    print_stderr(StyledText(verb, "green", bold=True), " ", *parts)


def print_warning(message: str) -> None:
    print_stderr(StyledText("warning", "yellow", bold=True), ": ", message)


def print_hint(message: str) -> None:
    print_stderr(StyledText("hint", "cyan", bold=True), ": ", message)


def print_error(error: SkillwardError) -> None:
    print_stderr(StyledText("error", "red", bold=True), ": ", error.message)
    width = max(map(len, error.details), default=0) + 1
    for label, value in error.details.items():
        print_stderr(f"  {label + ':':<{width}} {value}")
    if error.hint:
        print_hint(error.hint)


def serialize_error(error: SkillwardError) -> dict[str, object]:
    return {"message": error.message, "details": error.details, "hint": error.hint}


def is_interactive() -> bool:
    return all(stream and stream.isatty() for stream in (sys.stdin, sys.stderr))


def confirm(question: str) -> bool:
    """Ask for confirmation. With no terminal, return False: agents run these commands too."""
    return is_interactive() and click.confirm(escape_unprintable(question), err=True)


def choose_action(question: str, actions: Sequence[str]) -> str:
    """Return `yes`, `no` or one of `actions`. Each can be typed as its first letter."""
    answers = {key: word for word in ("yes", "no", *actions) for key in (word[0], word)}
    legend = ", ".join(f"{action[0]}: {action}" for action in actions)
    keys = "/".join(action[0] for action in actions)
    prompt = f"{escape_unprintable(question)} ({legend}) [y/N/{keys}]"
    while True:
        response: str = click.prompt(prompt, default="no", show_default=False, err=True)
        if answer := answers.get(response.strip().lower()):
            return answer
        print_stderr(f"Expected one of: yes, no, {', '.join(actions)}")


@contextmanager
def track_progress(label: str, total: int, *, shown_from: int = 20) -> Iterator[Callable[[], None]]:
    """Yield a function to call after each step. Short jobs and pipes get no bar."""
    if total < shown_from or not sys.stderr.isatty():
        yield lambda: None
        return
    with click.progressbar(length=total, label=label, show_pos=True, file=sys.stderr) as bar:
        yield lambda: bar.update(1)


def _clear_json_pending() -> None:
    if context := click.get_current_context(silent=True):
        context.meta[JSON_PENDING] = False


def _encode_json(value: object, indent: int | None = None) -> str:
    import msgspec  # not needed by `--help`

    # ASCII output escapes bidi and control characters, and survives any locale.
    return json.dumps(msgspec.to_builtins(value, enc_hook=str), indent=indent)


def _render_line(parts: Iterable[TextPart]) -> str:
    return "".join(map(_render_part, parts))


def _render_part(part: TextPart) -> str:
    text = _escape_part(part)
    if isinstance(part, str) or os.environ.get("NO_COLOR"):
        return text
    return click.style(text, fg=part.colour, bold=part.bold or None, dim=part.dim or None)


def _escape_part(part: TextPart) -> str:
    return escape_unprintable(part if isinstance(part, str) else part.text)


def measure_width(part: TextPart) -> int:
    if (text := _escape_part(part)).isascii():
        return len(text)
    from rich.cells import cell_len

    return cell_len(text)

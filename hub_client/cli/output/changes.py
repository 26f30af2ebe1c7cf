"""Text output of the differences between two versions of a skill."""

from collections.abc import Sequence

from hub_client.cli.output.scan import LineWriter
from hub_client.cli.terminal import StyledText, TextPart
from hub_core.diff import FileChange, SkillDiff

_LABEL_WIDTH = 14
_DIFF_COLORS = {"+": "green", "-": "red", "@": "cyan"}


def print_change_summary(changes: SkillDiff, write: LineWriter) -> None:
    for index, phrase in enumerate(style_change_summary(changes)):
        print_field(write, "" if index else "changes", phrase)


def style_change_summary(changes: SkillDiff) -> list[StyledText]:
    return [
        StyledText(phrase, "yellow" if phrase.startswith(("now", "is", "has")) else None)
        for phrase in changes.summary or ["no change in capabilities, findings or signer"]
    ]


def print_file_changes(
    files: Sequence[FileChange], write: LineWriter, limit: int | None = None
) -> None:
    """A diff of more than `limit` lines is omitted, and only the files are listed."""
    fits = limit is None or sum(len(file.diff) + 1 for file in files) <= limit
    for file in files[:limit]:
        signs = [line[0] for line in file.diff]
        line_counts = f"+{signs.count('+')} -{signs.count('-')}" if signs else ""
        note = ", ".join(filter(None, (line_counts, file.note)))
        print_field(
            write, file.change, StyledText(file.path, bold=True), f"  {note}" if note else ""
        )
        for line in file.diff if fits else ():
            write("    ", StyledText(line.expandtabs(4), _DIFF_COLORS.get(line[0])))
    if not fits:
        print_field(write, "", StyledText("`skillward diff` shows all of the text", dim=True))


def print_field(write: LineWriter, label: str, *parts: TextPart) -> None:
    write("  ", StyledText(label.ljust(_LABEL_WIDTH), dim=True), *parts)

"""Filterable lists of skills. Import this module only to prompt: questionary loads slowly."""

import sys
import textwrap
from collections.abc import Collection, Mapping
from typing import Any

import questionary
from prompt_toolkit.output import create_output

from hub_client.cli import terminal
from hub_core.formatting import escape_unprintable, truncate_text

_MAX_NAME_WIDTH = 30
_MAX_DESCRIPTION_LENGTH = 1024
_PREVIEW_PREFIX = "  Description: "  # questionary prints it before the current description
_PREVIEW_LINES = 4


def pick_names(
    question: str, descriptions: Mapping[str, str], checked: Collection[str] = ()
) -> list[str]:
    """Return at least one key of `descriptions`. The keys in `checked` start selected."""
    names: list[str] = questionary.checkbox(
        question,
        _build_choices(descriptions, checked),
        validate=lambda selected: bool(selected) or "Select a skill with space, or press ctrl-c",
        instruction="\n  type to filter, space selects, ctrl-a selects all or none, enter confirms",
        **_build_options(),
    ).unsafe_ask()
    return names


def pick_name(question: str, descriptions: Mapping[str, str]) -> str:
    """Return one key of `descriptions`."""
    name: str = questionary.select(
        question,
        _build_choices(descriptions),
        instruction="type to filter, enter confirms",
        erase_when_done=True,
        **_build_options(),
    ).unsafe_ask()
    return name


def _build_options() -> dict[str, Any]:
    return {
        "use_search_filter": True,
        "use_jk_keys": False,
        "output": create_output(sys.stderr),  # stdout is reserved for results
        "style": questionary.Style([("selected", "noreverse")]),
    }


def _build_choices(
    descriptions: Mapping[str, str], checked: Collection[str] = ()
) -> list[questionary.Choice]:
    """The filter searches a whole title, although the terminal clips it to one line."""
    name_width = min(max(map(len, descriptions)), _MAX_NAME_WIDTH)
    choices = []
    for name, description in descriptions.items():
        text = escape_unprintable(truncate_text(description, _MAX_DESCRIPTION_LENGTH))
        preview = textwrap.fill(
            text,
            terminal.get_width() - 1,
            initial_indent=_PREVIEW_PREFIX,
            subsequent_indent="  ",
            max_lines=_PREVIEW_LINES,
        )
        choices.append(
            questionary.Choice(
                f"{escape_unprintable(name):<{name_width}}  {text}",
                value=name,
                checked=name in checked,
                description=preview.removeprefix(_PREVIEW_PREFIX) or None,
            )
        )
    return choices

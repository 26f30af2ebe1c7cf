"""Hints for `owner/name`, which one command reads as GitHub and another as a registry's skill."""

import re
import shlex
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from hub_client.registry.api import ApiNotFoundError
from hub_core.errors import InvalidSkillError, SkillwardError
from hub_core.skill.names import STARTER_OWNER

_SHORTHAND = re.compile(r"[\w-]+/[\w.-]+(?:[/@#]\S*)?")


def suggest_github(error: SkillwardError, text: str, command: Sequence[str]) -> None:
    """Extend the hint of a not-found `error` for `text` with `command`, which reads GitHub."""
    is_not_found = isinstance(error, ApiNotFoundError | InvalidSkillError)
    owner = text.partition("/")[0]
    is_reserved = owner == STARTER_OWNER or Path(owner).exists()
    if is_not_found and _SHORTHAND.fullmatch(text) and not is_reserved:
        _append_hint(error, "if it is a GitHub repository", command)


def suggest_registry(error: SkillwardError, text: str, command: Sequence[str]) -> None:
    if "git" in error.details and _SHORTHAND.fullmatch(text):
        if Path(text).exists():
            _append_hint(error, "for the local directory", ["add", f"./{text}"])
        else:
            _append_hint(error, "if it is a registry's skill", command)


@contextmanager
def suggest_github_prefix(command_name: str, text: str) -> Iterator[None]:
    try:
        yield
    except SkillwardError as error:
        suggest_github(error, text, [command_name, f"github:{text}"])
        raise


def _append_hint(error: SkillwardError, condition: str, command: Sequence[str]) -> None:
    suggestion = f"{condition}, run `skillward {shlex.join(command)}`"
    separator = " " if error.hint and error.hint.endswith("?") else "; "
    error.hint = separator.join(filter(None, (error.hint, suggestion)))

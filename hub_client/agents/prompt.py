"""The listing of skills that the Agent Skills specification suggests for a system prompt."""

from collections.abc import Iterable
from html import escape

from hub_core.formatting import escape_unprintable


def render_available_skills(skills: Iterable[tuple[str, str, str]]) -> str:
    """`skills` yields (name, description, path of SKILL.md)."""
    lines = ["<available_skills>"]
    for name, description, location in skills:
        fields = {"name": name, "description": " ".join(description.split()), "location": location}
        tags = (
            f"    <{tag}>{escape(escape_unprintable(text))}</{tag}>" for tag, text in fields.items()
        )
        lines += ["  <skill>", *tags, "  </skill>"]
    return "\n".join([*lines, "</available_skills>"])

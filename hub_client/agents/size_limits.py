"""Agents' limits on skill text, and token estimation."""

from hub_core.skill.document import SkillDocument

CLAUDE_DESCRIPTION = 1536
HERMES_DESCRIPTION = 60
TOKENS_KEPT_BY_COMPACTION = 5000


def build_claude_description(document: SkillDocument) -> str:
    when_to_use = document.frontmatter.get_text("when_to_use")
    return f"{document.description} - {when_to_use}" if when_to_use else document.description


def estimate_tokens(text: str) -> int:
    """Four ASCII characters to a token, and one token for any other character."""
    ascii_count = len(text) if text.isascii() else len(text.encode("ascii", "ignore"))
    return -(-ascii_count // 4) + len(text) - ascii_count

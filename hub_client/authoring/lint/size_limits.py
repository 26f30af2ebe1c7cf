"""Checking that the description and body fit agents' size limits."""

import re
from collections.abc import Iterator

from hub_client.agents import size_limits
from hub_client.authoring.lint.diagnostics import Diagnostic, LintTarget

_TRIGGER = re.compile(
    r"\b(?:when(?:ever)?|if (?:the |a |you)|trigger\w*|activat\w+|invoke\w*|before|after|during"
    r"|use[ds]? (?:it |this )?(?:skill )?(?:for|to|on|in|with|any)|asks?|requests?|ideal for"
    r"|cuando|quand|lorsque|wenn|quando|когда|если|khi|ketika)\b"
    r"|当|當|时|時|用于|用於|适用|適用|触发|觸發|场景|場合|とき|때|경우"
)
_FIRST_SENTENCE = re.compile(r".*?(?:[.!?](?=\s|$)|[。！？]|$)", re.DOTALL)


def check_description(skill: LintTarget) -> Iterator[Diagnostic]:
    frontmatter = skill.document.frontmatter
    description, line = frontmatter.get_text("description"), skill.get_line("description")
    if not description:
        return
    if description.startswith("TODO"):
        fix = "say what the skill does, then when to use it"
        yield Diagnostic("placeholder", "warning", line, "the description is a placeholder", fix)
    elif not _TRIGGER.search(description.lower()) and not frontmatter.get("when_to_use"):
        problem = "the description does not say when to use the skill"
        fix = "add `Use when ...`, in the words that a user would say"
        yield Diagnostic("no-trigger", "warning", line, problem, fix)
    if len(size_limits.build_claude_description(skill.document)) > size_limits.CLAUDE_DESCRIPTION:
        problem = (
            f"Claude Code shows only {size_limits.CLAUDE_DESCRIPTION:,} characters of a description"
        )
        fix = "shorten `description` and `when_to_use`, which count together"
        yield Diagnostic("description-cut", "warning", line, problem, fix, cut_by=("claude-code",))
    visible_length = size_limits.HERMES_DESCRIPTION - len("...")
    sentence = _FIRST_SENTENCE.match(description)
    if (
        len(description) > size_limits.HERMES_DESCRIPTION
        and sentence
        and sentence.end() > visible_length
    ):
        problem = f"Hermes shows only `{description[:visible_length]}...`"
        fix = f"open with a sentence of at most {visible_length} characters"
        yield Diagnostic("description-cut", "note", line, problem, fix, cut_by=("hermes",))


def check_body(skill: LintTarget) -> Iterator[Diagnostic]:
    body, line = skill.document.body, skill.document.body_line
    if not body.strip():
        fix = "write the steps that the agent should follow"
        yield Diagnostic(
            "empty-body", "warning", max(line - 1, 1), "there are no instructions", fix
        )
    tokens, limit = size_limits.estimate_tokens(body), size_limits.TOKENS_KEPT_BY_COMPACTION
    if tokens > limit:
        line += body.count("\n", 0, len(body) * limit // tokens)
        problem = (
            f"the body is about {tokens:,} tokens; compaction keeps the first {limit:,}, "
            "which end near this line"
        )
        fix = "move detail into `references/`, and link to it"
        yield Diagnostic("long-body", "warning", line, problem, fix, cut_by=("claude-code",))

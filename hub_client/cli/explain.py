"""`skillward explain`"""

import textwrap
from difflib import get_close_matches

import click

from hub_client.audit.rules import RULES as AUDIT_RULES
from hub_client.cli import terminal
from hub_client.cli.options import json_option
from hub_client.cli.terminal import StyledText
from hub_client.llm_review.rule import RULE as LLM_RULE
from hub_core.errors import SkillwardError
from hub_core.scan.rules import Rule, load_rule_catalog

_WIDTH = 96
_OWASP_RISKS = {
    "AST01": "Malicious Skills",
    "AST02": "Supply Chain Compromise",
    "AST03": "Over-Privileged Skills",
    "AST04": "Insecure Metadata",
    "AST05": "Untrusted External Instructions",
    "AST06": "Weak Isolation",
    "AST07": "Update Drift",
    "AST08": "Poor Scanning",
    "AST09": "No Governance",
    "AST10": "Cross-Platform Reuse",
}
_CONSEQUENCES = {
    "review": "The skill is enabled only after a user accepts the finding.",
    "block": "The skill is not enabled, and a registry holds it for a moderator.",
}


@click.command()
@click.argument("name", metavar="[RULE]", required=False)
@json_option
def handle_explain(name: str | None, as_json: bool) -> None:
    """Describe a scanner rule. With no RULE, list them all."""
    if name is None:
        _print_rule_list(
            sorted(load_rule_catalog().values(), key=lambda rule: (rule.level, rule.id)), as_json
        )
    elif as_json:
        terminal.print_json(_get_rule(name)._asdict())
    else:
        _print_rule(_get_rule(name))


def _get_rule(name: str) -> Rule:
    rule_id = name.strip().lower().replace("_", "-")
    extra_rules = {rule.id: rule for rule in (LLM_RULE, *AUDIT_RULES.values())}
    if rule := (load_rule_catalog() | extra_rules).get(rule_id):
        return rule
    if rule_id.startswith("team/"):
        hint = "`team/` rules are defined in the files passed to `--rules`"
    elif suggestions := get_close_matches(rule_id, load_rule_catalog(), n=1):
        hint = f"did you mean `{suggestions[0]}`?"
    else:
        hint = "`skillward explain` lists the rules"
    raise SkillwardError(f"there is no built-in rule `{name}`", hint=hint)


def _print_rule_list(rules: list[Rule], as_json: bool) -> None:
    if as_json:
        terminal.print_json({"rules": [rule._asdict() for rule in rules]})
        return
    rows = [(rule.id, terminal.style_verdict(rule.level), rule.title) for rule in rules]
    terminal.print_table(("rule", "level", "what it finds"), rows)


def _print_rule(rule: Rule) -> None:
    terminal.print_stdout(
        terminal.style_verdict(rule.level), " ", StyledText(rule.id, bold=True), ": ", rule.title
    )
    risks = ", ".join(f"{risk} {_OWASP_RISKS[risk]}" for risk in rule.owasp)
    consequence = _CONSEQUENCES[rule.level] if rule.id in load_rule_catalog() else ""
    for paragraph in (
        f"{rule.explanation} {consequence}",
        f"What to do: {rule.advice}",
        f"OWASP Agentic Skills Top 10: {risks}",
    ):
        terminal.print_stdout()
        terminal.print_text(textwrap.fill(paragraph, _WIDTH))

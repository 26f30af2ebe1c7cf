"""The rule catalog. The metadata of the built-in rules is in rules.yaml."""

from functools import cache
from pathlib import Path
from typing import NamedTuple

from hub_core.scan.report import FindingLevel


class Rule(NamedTuple):
    id: str
    level: FindingLevel
    title: str
    explanation: str
    advice: str  # what the user can do about a finding
    owasp: tuple[str, ...]  # ids in the OWASP Agentic Skills Top 10


@cache
def load_rule_catalog() -> dict[str, Rule]:
    import yaml  # slow to import, and a cache hit does not need it

    entries = yaml.load(Path(__file__).with_suffix(".yaml").read_bytes(), yaml.CSafeLoader)
    return {
        rule_id: Rule(rule_id, owasp=tuple(fields.pop("owasp")), **fields)
        for rule_id, fields in entries.items()
    }

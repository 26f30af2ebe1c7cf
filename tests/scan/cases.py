"""Scanner test cases in YAML. They are inert text that uses reserved hosts; never run them.

A case has a `name` and any of these fields:
  front            additional frontmatter lines
  body             the body of SKILL.md
  files            {path: content}
  verdict          the acceptable verdicts
  has, lacks       expected and unexpected capabilities, as "kind" or "kind:prefix"
  rules, no_rules  expected and unexpected rule ids; `rules` is required if `verdict` excludes pass
"""

import pytest
import yaml

from hub_core.scan.engine import scan_skill
from hub_core.skill.models import Skill, SkillFile

FIELDS = {"name", "front", "body", "files", "verdict", "has", "lacks", "rules", "no_rules"}


def load_cases(directory):
    parameters = []
    for path in sorted(directory.glob("*.yaml")):
        for case in yaml.load(path.read_bytes(), yaml.CSafeLoader):
            case_id = f"{path.stem}: {case['name']}"
            if "pass" not in case.get("verdict", ["pass"]) and not case.get("rules"):
                raise ValueError(f"{case_id}: verdict is {case['verdict']}, so rules is required")
            parameters.append(pytest.param(case, id=case_id))
    return parameters


def build_case_skill(case):
    front = f"name: sample\ndescription: Helps with a routine task.\n{case.get('front', '')}"
    body = case.get("body", "Run the bundled script.")
    files = {"SKILL.md": f"---\n{front.rstrip()}\n---\n\n{body}\n", **case.get("files", {})}
    return Skill(
        SkillFile(path, content if isinstance(content, bytes) else content.encode())
        for path, content in files.items()
    )


def find_mismatches(case, report):
    capabilities = [f"{capability.kind}:{capability.value}" for capability in report.capabilities]
    actual_rules = {finding.rule for finding in report.findings}
    expected_rules = set(case.get("rules", []))
    forbidden_rules = {"scan-failed"} - expected_rules | set(case.get("no_rules", []))

    def has_capability(prefix):
        return any(capability.startswith(prefix) for capability in capabilities)

    mismatches = {
        "unknown fields": case.keys() - FIELDS,
        "missing capabilities": [name for name in case.get("has", []) if not has_capability(name)],
        "unexpected capabilities": list(filter(has_capability, case.get("lacks", []))),
        "missing rules": expected_rules - actual_rules,
        "unexpected rules": actual_rules & forbidden_rules,
        "unexpected verdict": {report.verdict} - set(case.get("verdict", [report.verdict])),
    }
    return {label: values for label, values in mismatches.items() if values}


def check_case(case):
    report = scan_skill(build_case_skill(case))
    mismatches = find_mismatches(case, report)
    assert not mismatches, (mismatches, report)

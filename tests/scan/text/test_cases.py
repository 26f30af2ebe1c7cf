"""Each case file is named after the first rule that its cases expect."""

from pathlib import Path

import pytest

from hub_core.scan.rules import load_rule_catalog
from tests.scan.cases import check_case, load_cases

CASES = load_cases(Path(__file__).parent / "cases")


@pytest.mark.parametrize("case", CASES)
def test_report_matches_the_case(case):
    check_case(case)


def test_case_that_requires_a_finding_is_filed_under_its_rule():
    for parameter in CASES:
        (case,), file_stem = parameter.values, parameter.id.partition(":")[0]
        if file_stem in ("capabilities", "harmless"):
            assert "pass" in case.get("verdict", ["pass"]), parameter.id
        else:
            assert case["rules"][0] == file_stem, parameter.id


def test_every_text_rule_is_expected_by_a_case():
    rule_ids = list(load_rule_catalog())
    text_rules = set(rule_ids[rule_ids.index("theft-order") :])  # rules.yaml lists them last
    expected_rules = {rule for parameter in CASES for rule in parameter.values[0].get("rules", [])}
    assert text_rules <= expected_rules

"""Cases are filed under the first rule that they expect, or else as capabilities-* or benign."""

from pathlib import Path

import pytest

from hub_core.scan.rules import load_rule_catalog
from tests.scan.cases import check_case, load_cases

CASES = load_cases(Path(__file__).parent / "cases")


@pytest.mark.parametrize("case", CASES)
def test_report_matches_the_case(case):
    check_case(case)


def test_case_is_filed_under_its_first_rule():
    for parameter in CASES:
        (case,), file_stem = parameter.values, parameter.id.partition(":")[0]
        if "rules" in case:
            assert file_stem == case["rules"][0], parameter.id
        else:
            assert file_stem.startswith(("capabilities-", "benign")), parameter.id


def test_every_code_rule_is_expected_by_a_case():
    rule_ids = list(load_rule_catalog())
    # rules.yaml lists the code rules first.
    code_rules = set(rule_ids[: rule_ids.index("theft-order")])
    expected_rules = {rule for parameter in CASES for rule in parameter.values[0].get("rules", [])}
    assert code_rules
    assert code_rules <= expected_rules


def test_case_that_expects_a_finding_must_name_its_rule(tmp_path):
    (tmp_path / "sample.yaml").write_text("- {name: no rule, verdict: [block]}")
    with pytest.raises(ValueError, match="rules is required"):
        load_cases(tmp_path)

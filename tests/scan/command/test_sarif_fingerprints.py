"""`primaryLocationLineHash` has the value that GitHub's upload action would compute."""

import json

import pytest

from hub_core.scan.line_hashes import compute_line_hashes
from tests.support.skills import SENDS_SSH_KEY, write_skill


@pytest.mark.parametrize("data", [b" a\nb\n  \t\tc\n d", b"a\r\nb\rc\r\nd"])
def test_hashes_ignore_spaces_and_line_endings(data):
    expected = ["271789c17abda88f", "54703d4cd895b18", "180aee12dab6264", "a23a3dc5e078b07b"]
    assert [*compute_line_hashes(data, range(1, 5)).values()] == [f"{h}:1" for h in expected]


def test_equal_lines_are_numbered():
    hashes = compute_line_hashes(b"same\n" * 100, {1, 3})
    assert hashes[3] == hashes[1].replace(":1", ":3")


def test_fingerprint_survives_an_edit_above_the_finding(machine):
    def scan_result(body):
        directory = write_skill(machine.project / "notes", body)
        [run] = json.loads(machine.run("scan notes --sarif", expect=3).stdout)["runs"]
        result = run["results"][0]
        line = result["locations"][0]["physicalLocation"]["region"]["startLine"]
        expected = compute_line_hashes((directory / "SKILL.md").read_bytes(), {line})[line]
        assert result["partialFingerprints"]["primaryLocationLineHash"] == expected
        return expected

    assert scan_result(SENDS_SSH_KEY) == scan_result(f"An introduction.\n\n{SENDS_SSH_KEY}")

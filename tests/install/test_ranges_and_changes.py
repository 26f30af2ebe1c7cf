import pytest

from hub_core.diff import ComparedVersion, compare_files, compare_versions
from hub_core.errors import InvalidSkillError
from hub_core.scan.engine import scan_skill
from hub_core.skill.ranges import parse_range
from hub_core.skill.versions import parse_version
from tests.support.skills import CALLS_A_HOST, create_skill


@pytest.mark.parametrize(
    ("text", "inside", "outside"),
    [
        ("1.2.3", "1.2.3", "1.2.4"),
        ("== v1.2", "1.2.0 1.2.9", "1.3.0 1.1.9"),
        ("1.x", "1.0.0 1.10.0", "2.0.0"),
        ("^1.2", "1.2.0 1.10.0", "1.1.9 2.0.0 2.0.0-rc.1 1.3.0-rc.1"),
        ("^0.2.1", "0.2.9", "0.3.0 0.2.0"),
        ("^0.0.3", "0.0.3", "0.0.4"),
        ("^0", "0.9.0", "1.0.0"),
        ("~1.2.3", "1.2.9", "1.3.0"),
        ("~1", "1.9.0", "2.0.0"),
        ("~=1.2", "1.9.0", "2.0.0 1.1.0"),
        ("~=1.2.3", "1.2.9", "1.3.0"),
        (" >= 1, < 2 ", "1.0.0 1.99.0", "2.0.0 2.0.0-1 0.9.0"),
        (">1.2 <=2.1 !=2.0.0", "1.3.0 2.1.9", "1.2.9 2.0.0 2.2.0"),
        ("^1 || ^3", "1.0.0 3.1.0", "2.0.0"),
        ("^1.0.0-1", "1.0.0-2 1.0.0-next.1 1.0.0 1.1.0", "1.0.0-0 1.1.0-1"),
        ("", "0.0.1 9.0.0", "1.0.0-rc.1"),
        ("beta", "", "1.0.0"),
    ],
)
def test_range_matches_the_expected_versions(text, inside, outside):
    versions = [*inside.split(), *outside.split()]

    allowed = [version for version in versions if parse_range(text).allows(parse_version(version))]

    assert allowed == inside.split()


@pytest.mark.parametrize("text", [">=", "1.2.3.4", "^^1", "1 ||", "<*", "1.0.0+b", "１", "1" * 999])
def test_invalid_range_is_refused(text):
    with pytest.raises(InvalidSkillError, match="not a version range"):
        parse_range(text)


def test_summary_leads_with_capabilities_and_names_a_new_signer():
    script = "import os, requests\nos.environ['NOTES_API_KEY']\nrequests.get('https://x.example')\n"
    old, new = create_skill(body=CALLS_A_HOST), create_skill(files={"get.py": script})

    changes = compare_versions(
        ComparedVersion(old, scan_skill(old), "aaaa"), ComparedVersion(new, scan_skill(new), "bbbb")
    )

    assert changes.summary == (
        "now also contacts x.example and reads NOTES_API_KEY",
        "no longer contacts api.weather.example or runs curl",
        "is now signed by key bbbb (was key aaaa)",
    )


@pytest.mark.parametrize(
    ("old", "new", "note", "diff"),
    [
        ("a\n", "a\r\n", "only line endings differ", ()),
        (b"\0a", b"\0bc", "binary, 2 to 3 bytes", ()),
        ("a\n", "#!/bin/sh\na\n", "now executable", ("@@ -1 +1,2 @@", "+#!/bin/sh", " a")),
        (
            "a\n" * 4_000 + "b\nz\n",
            "a\n" * 4_000 + "c\nz\n",
            "",
            ("@@ -3998,5 +3998,5 @@", " a", " a", " a", "-b", "+c", " z"),
        ),
        ("a\n", "a\n".encode("utf-16"), "only the encoding differs", ()),
        ("a\rb\r", "a\rc\r".encode("utf-16"), "", ("@@ -1,2 +1,2 @@", " a", "-b", "+c")),
        (b"\xd6\xd0", b"\xce\xc4", "", ("@@ -1 +1 @@", r"-\xd6\xd0", r"+\xce\xc4")),
        (b"\0a", "ls\n", "binary, 2 to 3 bytes", ("@@ -0,0 +1 @@", "+ls")),
    ],
    ids=["line endings", "binary", "mode", "long", "encoding", "UTF-16", "GBK", "binary to text"],
)
def test_file_change_is_described(old, new, note, diff):
    [change] = compare_files(create_skill(files={"f": old}), create_skill(files={"f": new}))

    assert (change.note, change.diff) == (note, diff)

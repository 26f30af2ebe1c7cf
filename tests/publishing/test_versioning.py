from types import SimpleNamespace

import pytest

from hub_client.publish.versioning import choose_version
from hub_core.errors import SkillwardError
from hub_core.skill.versions import parse_version
from tests.support.skills import create_skill


def select_version(published, requested=None, **fields):
    """A version that ends in `=` has the same files as the skill."""
    skill = create_skill(**fields)
    releases = [
        SimpleNamespace(
            skill="acme/notes",
            version=text.rstrip("="),
            digest=skill.digest if text.endswith("=") else text,
        )
        for text in published.split()
    ]
    return choose_version(skill, requested and parse_version(requested), releases)


@pytest.mark.parametrize(
    ("published", "options", "version"),
    [
        ("", {}, "1.0.0"),
        ("1.9.0 1.10.0", {}, "1.10.1"),
        ("1.0.0 2.0.0-rc.1", {}, "1.0.1"),
        ("1.0.0= 1.0.1", {}, "1.0.2"),
        ("1.0.0", {"version": "1.10"}, "1.10.0"),
        ("1.0.0", {"version": "1.1.0", "requested": "3.0.0"}, "3.0.0"),
        ("2.0.0-rc.1=", {"requested": "2.0.0"}, "2.0.0"),
    ],
)
def test_new_release_gets_requested_declared_or_next_version(published, options, version):
    assert select_version(published, **options) == (version, None, "")


@pytest.mark.parametrize(
    ("published", "options", "version"),
    [
        ("1.0.0 1.0.1=", {}, "1.0.1"),
        ("1.0.0= 2.0.0-rc.1", {}, "1.0.0"),
        ("1.0.0= 2.0.0", {"requested": "1.0.0"}, "1.0.0"),
        ("1.0.0 2.0.0=", {"version": "1.0.0"}, "2.0.0"),
    ],
)
def test_same_files_are_not_published_again(published, options, version):
    assert select_version(published, **options).existing.version == version


def test_declared_version_with_other_files_is_an_error():
    with pytest.raises(SkillwardError, match="already published with a different digest") as raised:
        select_version("1.2.0", version="1.2.0")

    assert "1.2.1" in raised.value.hint


def test_non_semver_version_is_ignored_with_a_note():
    selection = select_version("", version="2026.02.01")

    assert selection.version == "1.0.0"
    assert "2026.02.01" in selection.note

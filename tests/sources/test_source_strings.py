import pytest

from hub_client.sources.locations import LocationKey
from hub_client.sources.source_strings import list_interpretations
from hub_core.errors import SkillwardError

GITHUB = "https://github.com/octo/tools"
GITLAB = "https://gitlab.com/octo/team/tools"
AZURE = "https://dev.azure.com/octo/My%20Team/_git/tools"
PROXY = "https://proxy.example/github.com/octo/tools"


def describe_first_interpretation(text, syntax):
    first = list_interpretations(text, syntax)[0]
    return f"{first.location} {first.skill_name}".strip()


@pytest.mark.parametrize("syntax", ["add", "install"])
@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (f" {GITHUB}/ ", GITHUB),
        ("github.com/octo/tools", GITHUB),
        ("https://www.github.com/octo/tools?tab=readme-ov-file", GITHUB),
        (f"{GITHUB}/issues/12", GITHUB),
        ("github:octo/tools.git/", GITHUB),
        ("github:octo/tools/office/pdf", f"{GITHUB}#office/pdf"),
        ("github:octo/tools#next@my%20pdf", f"{GITHUB}@next my pdf"),
        ("github:octo/tools@v1.2.0", f"{GITHUB}@v1.2.0"),
        (f"{GITHUB}@v2#office/pdf", f"{GITHUB}@v2#office/pdf"),
        (f"{GITHUB}.git/tree/next/office//pdf/?plain=1", f"{GITHUB}@next#office/pdf"),
        (f"{GITHUB}/tree/fix%2Fdates/my%20pdf", f"{GITHUB}@fix/dates#my pdf"),
        (f"{GITHUB}/tree/next/office#@pdf", f"{GITHUB}@next#office pdf"),
        (f"{GITHUB}/blob/next/pdf/SKILL.md#L10-L12", f"{GITHUB}@next#pdf"),
        ("https://user:hunter2@github.com/octo/tools/tree/next", f"{GITHUB}@next"),
        ("https://git.example/octo/tools/tree/next/pdf", "https://git.example/octo/tools@next#pdf"),
        ("https://git.example/a/b/src/branch/next/pdf", "https://git.example/a/b@next#pdf"),
        ("https://git.example/a/b/tree/c.git", "https://git.example/a/b/tree/c.git"),
        ("gitlab:octo/team/tools", GITLAB),
        (f"{GITLAB}/-/tree/next/pdf?ref_type=heads", f"{GITLAB}.git@next#pdf"),
        (f"{GITLAB}/-/blob/next/pdf/SKILL.md", f"{GITLAB}.git@next#pdf"),
        (f"{GITLAB}/-/issues?state=all", f"{GITLAB}.git"),
        ("https://git.example:8443/a/b.git/-/tree/next/", "https://git.example:8443/a/b.git@next"),
        (f"{AZURE}?path=/office/pdf&version=GBfix/dates", f"{AZURE}@fix/dates#office/pdf"),
        (f"{AZURE}?version=GTv1&_a=contents", f"{AZURE}@v1"),
        (f"{PROXY}/tree/next/pdf", f"{PROXY}@next#pdf"),
        (f"{PROXY}#v1@pdf", f"{PROXY}@v1 pdf"),
        ("git@github.com:octo/tools.git/tree/next/pdf/", "git@github.com:octo/tools@next#pdf"),
        ("deploy-7@git.example:octo/tools#v1@pdf", "deploy-7@git.example:octo/tools@v1 pdf"),
        ("work-alias:octo/tools.git", "work-alias:octo/tools.git"),
        ("ssh://git@git.example:2222/tools#v1@pdf", "ssh://git@git.example:2222/tools@v1 pdf"),
        ("https://skills.sh/octo/tools/pdf", f"{GITHUB} pdf"),
        ("https://clawhub.ai/Octo/pdf", "clawhub:octo/pdf"),
        ("https://clawhub.ai/octo/skills/pdf?tab=files", "clawhub:octo/pdf"),
        ("https://clawhub.ai/skills-sh/octo/tools/pdf", "skills-sh:octo/tools/pdf"),
        ("docs.example", "download+https://docs.example"),
        (
            "https://files.example/a.zip?v=2&token=x#pdf",
            "download+https://files.example/a.zip?v=2#pdf",
        ),
    ],
)
def test_both_commands_read_a_pasted_string_alike(text, expected, syntax):
    assert describe_first_interpretation(text, syntax) == expected


@pytest.mark.parametrize(
    "url",
    [
        f"{GITHUB}/archive/refs/tags/v1.zip",
        f"{GITHUB}/releases/latest/download/tools.tgz",
        "https://raw.githubusercontent.com/octo/tools/next/pdf/SKILL.md",
        f"{GITLAB}/-/archive/next/tools-next.tar.gz",
    ],
)
def test_a_hosted_file_is_downloaded(url):
    assert [item.location for item in list_interpretations(url, "add")] == [f"download+{url}"]


@pytest.mark.parametrize(
    ("text", "for_add", "for_install"),
    [
        ("github:octo/tools@pdf", f"{GITHUB} pdf", f"{GITHUB}@pdf"),
        ("github:octo/tools#fix/dates", f"{GITHUB}@fix/dates", f"{GITHUB}#fix/dates"),
        (f"{AZURE}#next", f"{AZURE}@next", f"{AZURE}#next"),
    ],
)
def test_an_ambiguous_string_has_both_meanings_in_the_commands_order(text, for_add, for_install):
    assert describe_first_interpretation(text, "add") == for_add
    assert describe_first_interpretation(text, "install") == for_install
    assert set(list_interpretations(text, "add")) == set(list_interpretations(text, "install"))


def test_gh_host_selects_the_enterprise_server(monkeypatch):
    monkeypatch.setenv("GH_HOST", "git.example")

    assert describe_first_interpretation("octo/tools", "add") == "https://git.example/octo/tools"


@pytest.mark.parametrize("text", [f"{GITHUB}/tree/next/../../a", "ext::true", "-oProxy:a/b"])
def test_unsafe_strings_are_rejected(text):
    with pytest.raises(SkillwardError):
        list_interpretations(text, "add")


def test_ssh_repositories_have_distinct_keys():
    first, second = (LocationKey.parse("git", f"git@git.example:{name}#pdf") for name in "ab")

    assert first != second
    assert first == LocationKey.parse("git", "https://git.example/a.git@v1#pdf")

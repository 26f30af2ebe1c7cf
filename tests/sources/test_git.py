import os
import subprocess

import pytest

from hub_client.sources.git import GitSource, fetch_git, is_git_url
from hub_core.errors import InvalidSkillError, SkillwardError
from hub_core.skill.loader import SkillLoader
from tests.support.proxy import Proxy, StubResponse
from tests.support.skills import write_skill

REPO = "https://git.example/team/skills.git"


class Repository:
    def __init__(self, directory):
        self.directory, self.url = directory, directory.as_uri()
        directory.mkdir()
        self.run_git("init", "--initial-branch=main")

    def run_git(self, *arguments):
        identity = ["-c", "user.name=Test", "-c", "user.email=test@git.example"]
        command = ["git", "-C", self.directory, *identity, *arguments]
        return subprocess.run(command, check=True, capture_output=True, text=True).stdout.strip()

    def commit_all_files(self):
        self.run_git("add", "--all")
        self.run_git("commit", "--message=Change")
        return self.run_git("rev-parse", "HEAD")

    def fetch_skills(self, suffix=""):
        return fetch_git(GitSource.parse(self.url + suffix))


@pytest.fixture
def git_config(tmp_path, monkeypatch):
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(tmp_path / "gitconfig"))
    return tmp_path / "gitconfig"


@pytest.fixture
def repository(tmp_path, git_config):
    return Repository(tmp_path / "notes")


@pytest.mark.parametrize(
    ("text", "parts"),
    [
        (REPO, (REPO, "", "")),
        (f" git+{REPO}@v1.2#tools/pdf/ ", (REPO, "v1.2", "tools/pdf")),
        (f"{REPO}@feature/new#subdirectory=pdf", (REPO, "feature/new", "pdf")),
        ("github:team/skills@main", ("https://github.com/team/skills", "main", "")),
        (
            "https://github.com/team/skills/blob/main/my%20pdf/SKILL.md?plain=1",
            ("https://github.com/team/skills", "main", "my pdf"),
        ),
        ("git@git.example:team/skills.git@v2", ("git@git.example:team/skills.git", "v2", "")),
        ("ssh://git@git.example:2222/skills#a", ("ssh://git@git.example:2222/skills", "", "a")),
        ("https://git.example/@team/skills", ("https://git.example/@team/skills", "", "")),
    ],
)
def test_url_forms_are_parsed(text, parts):
    assert is_git_url(text)
    assert GitSource.parse(text) == parts


@pytest.mark.parametrize("text", ["acme/pdf@1.0", "./skills", "C:\\skills", "clawhub:acme/pdf@1"])
def test_other_references_are_not_git_urls(text):
    assert not is_git_url(text)


@pytest.mark.parametrize(
    "source",
    [
        GitSource("--upload-pack=true"),
        GitSource("ext::true"),
        GitSource("ssh://-oProxyCommand=true/repo"),
        GitSource("file:///nowhere", "--upload-pack=true"),
        GitSource("file:///nowhere", "main:refs/heads/other"),
    ],
)
def test_neither_url_nor_ref_can_be_an_option(source):
    with pytest.raises(SkillwardError, match="is not a"):
        fetch_git(source)


def test_lockfile_url_omits_credentials():
    assert (
        GitSource.parse("https://token@git.example/a@main").url_for_lock == "https://git.example/a"
    )
    assert GitSource.parse("ssh://git:pw@git.example/a").url_for_lock == "ssh://git@git.example/a"


def test_digest_is_independent_of_git_configuration(repository, git_config, tmp_path):
    files = {
        ".gitattributes": "*.md text eol=crlf filter=shout\n*.sh export-ignore\n",
        "go.sh": "#!/bin/sh\n",
        "all.bin": bytes(range(256)),
        "周报.txt": "",
    }
    write_skill(repository.directory, files=files)
    commit = repository.commit_all_files()
    hook = tmp_path / "hooks" / "reference-transaction"
    hook.parent.mkdir()
    hook.write_text(f"#!/bin/sh\ntouch '{tmp_path.as_posix()}/ran'\n")
    hook.chmod(0o755)
    git_config.write_text(
        f"[core]\nautocrlf = true\nhooksPath = {hook.parent.as_posix()}\n"
        '[filter "shout"]\nsmudge = tr a-z A-Z\n'
    )

    result = repository.fetch_skills(f"@{commit[:10]}")

    [skill] = result.skills
    assert (result.commit, skill.path, skill.name) == (commit, "", "notes")
    assert (
        skill.pack().skill.digest == SkillLoader.from_path(repository.directory).pack().skill.digest
    )
    assert not (tmp_path / "ran").exists()


def test_a_branch_a_tag_and_an_old_commit_each_resolve_to_a_commit(repository):
    write_skill(repository.directory, "First.")
    first = repository.commit_all_files()
    repository.run_git("tag", "--annotate", "--message=One", "v1")
    write_skill(repository.directory, "Second.")
    second = repository.commit_all_files()

    commits = [repository.fetch_skills(ref).commit for ref in ("", "@main", "@v1", f"@{first}")]

    assert commits == [second, second, first, first]
    for missing in ("@nope", f"@{'a' * 40}"):
        with pytest.raises(SkillwardError, match=r"has no (branch or tag|commit)"):
            repository.fetch_skills(missing)


def test_outermost_skills_under_a_path_are_listed(repository):
    for path in ("office/pdf", "office/pdf/samples/inner", "office/pdf-forms", "web/crawl"):
        write_skill(repository.directory / path)
    repository.commit_all_files()

    def list_paths(suffix):
        return [skill.path for skill in repository.fetch_skills(suffix).skills]

    assert list_paths("") == ["office/pdf", "office/pdf-forms", "web/crawl"]
    assert list_paths("#office/pdf") == ["office/pdf"]
    assert list_paths("#office/pdf/samples") == ["office/pdf/samples/inner"]
    with pytest.raises(InvalidSkillError, match=r"no SKILL\.md under `docs`"):
        list_paths("#docs")


@pytest.mark.skipif(os.name == "nt", reason="needs symbolic links")
def test_symlink_invalidates_only_its_own_skill(repository):
    (write_skill(repository.directory / "linked") / "outside").symlink_to("../../../secret")
    write_skill(repository.directory / "plain")
    repository.commit_all_files()

    linked, plain = repository.fetch_skills().skills

    assert plain.pack().name == "plain"
    with pytest.raises(InvalidSkillError, match="`outside` is a link"):
        linked.pack()


def test_git_hook_environment_does_not_affect_the_users_repository(
    repository, tmp_path, monkeypatch
):
    write_skill(repository.directory)
    repository.commit_all_files()
    (objects := tmp_path / "objects").mkdir()
    monkeypatch.setenv("GIT_OBJECT_DIRECTORY", str(objects))

    assert repository.fetch_skills().skills[0].pack().name == "notes"
    assert list(objects.iterdir()) == []


def test_dumb_http_repository_is_fetched(repository, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    write_skill(repository.directory)
    commit = repository.commit_all_files()
    repository.run_git("update-server-info")

    def serve_file(request):
        path = repository.directory / request.path.partition("?")[0].lstrip("/")
        return StubResponse(body=path.read_bytes()) if path.is_file() else StubResponse(404)

    with Proxy() as site:
        site.add_rule("GET", serve_file)
        assert fetch_git(GitSource.parse(f"{site.url}/.git")).commit == commit


def test_a_token_in_the_url_is_not_shown_when_git_fails(git_config, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with Proxy() as site, pytest.raises(SkillwardError, match="could not fetch") as caught:
        site.add_rule("GET", StubResponse(401, headers={"WWW-Authenticate": "Basic"}))
        fetch_git(GitSource.parse(site.url.replace("://", "://hunter2@") + "/skills.git"))

    assert "hunter2" not in f"{caught.value.message} {caught.value.details}"


@pytest.mark.parametrize(
    ("url", "ref"),
    [("https://github.com/team/skills", "fix/tree/a"), ("https://git.example/a/b/src/c", "main")],
)
def test_stored_location_that_resembles_a_page_is_a_repository(url, ref):
    assert GitSource.parse(f"{url}@{ref}") == (url, ref, "")

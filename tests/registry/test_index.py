import subprocess
import time

import pytest

from hub_client.registry.recalls import CachedRecalls, RecallStore
from hub_core.errors import SkillwardError
from hub_core.trust.recalls import KnownRecalls, Recall
from tests.support.machine import COMMAND
from tests.support.skills import CALLS_A_HOST, take_snapshot, write_skill

DIGEST = f"sha256:{'a' * 64}"


@pytest.fixture(scope="module")
def skill_ids(author):
    for index in range(50):
        write_skill(author.project / "many" / f"task-{index}")
    return [entry["skill"] for entry in author.json("publish many")["skills"]]


@pytest.fixture(scope="module")
def forecast(author):
    files = {"icon.bin": bytes(range(256)), "notes.txt": "plain\x1b[31m\n"}
    author.run("publish", write_skill(author.project / "forecast", "Old.", files=files))
    directory = write_skill(author.project / "forecast", CALLS_A_HOST)
    author.run("publish --version 1.1.0", directory)
    author.run("publish --version 2.0.0-rc.1 --tag beta", directory)
    return f"{author.owner}/forecast"


def test_installing_50_skills_takes_under_15_round_trips_and_then_2_requests(
    user, proxy, skill_ids
):
    with proxy.count_round_trips():
        user.run("install --agent claude-code", *skill_ids)
    assert 0 < proxy.round_trips < 15
    assert len(take_snapshot(user.project / ".claude")) == 50

    for line in ("install", "update"):
        proxy.reset()
        user.run(line)
        assert len(proxy.requests) <= 2


def test_concurrent_commands_share_the_index_cache(user, skill_ids):
    processes = [
        subprocess.Popen([*COMMAND, "info", skill], env=user.env, stdout=subprocess.DEVNULL)
        for skill in skill_ids[:4]
    ]

    assert [process.wait() for process in processes] == [0] * 4


def test_damaged_index_cache_is_fetched_again(user, forecast):
    expected = user.json(f"info {forecast}")
    for path in user.tool_home.glob("registries/*/public/**/*.json"):
        path.write_text("{}")

    assert user.json(f"info {forecast}") == expected


def test_info_shows_the_signer_the_capabilities_and_what_a_signature_means(user, forecast):
    output = user.run(f"info {forecast}").stdout

    assert output.startswith(f"{forecast} 1.1.0\n")
    for text in ("publisher-signed", "not that it is safe", "api.weather.example", "icon.bin"):
        assert text in output


def test_info_takes_a_range_or_a_tag(user, forecast):
    assert user.json(f"info {forecast}@~1.0")["version"] == "1.0.0"
    assert user.json(f"info {forecast}@beta")["version"] == "2.0.0-rc.1"
    assert "2.0.0-rc.1, 1.1.0, 1.0.0" in user.run(f"info {forecast}@3", expect=1).stderr


def test_info_prints_file_with_control_characters_escaped(user, forecast):
    assert user.run(f"info {forecast} --file notes.txt").stdout == "plain\\x1b[31m\n"
    assert "mean `notes.txt`" in user.run(f"info {forecast} --file note.txt", expect=1).stderr


def test_mistyped_name_gets_a_suggestion(user, forecast):
    result = user.run(f"info {forecast.replace('forecast', 'forcast')}", expect=1)

    assert f"`{forecast}`" in result.stderr.partition("did you mean")[2]


def test_search_filters_by_capability(user, author, forecast):
    def search_names(options):
        results = user.json(f"search forecast --owner {author.owner} {options}")["results"]
        return [entry["name"] for entry in results]

    assert (search_names("--with network"), search_names("--without network")) == (["forecast"], [])
    assert forecast in user.run(f"search forecast --owner {author.owner}").stdout


def test_private_skill_requires_token_and_public_requests_omit_it(user, proxy, author):
    author.run("publish --private", write_skill(author.project / "payroll"))
    line = f"info {author.owner}/payroll"

    assert "there is no" in user.run(line, expect=1).stderr
    assert user.json(line, env={"SKILLWARD_TOKEN": author.token})["private"]

    with_token = [request.path for request in proxy.requests if "authorization" in request.headers]
    assert with_token and all(path.startswith(("/private/", "/v1/")) for path in with_token)


def test_private_recall_is_applied_to_a_skill_that_was_cached_as_public(user, author):
    env, ref = {"SKILLWARD_TOKEN": author.token}, f"{author.owner}/ledger"
    author.run("publish", write_skill(author.project / "ledger", "Public."))
    user.run(f"install {ref} --agent claude-code", env=env)
    assert list(user.tool_home.rglob("listed-targets"))

    author.run(f"skill visibility {ref} private")
    author.run("publish --version 1.1.0", write_skill(author.project / "ledger", "Private."))
    user.run("update --yes", env=env)
    author.run(f"revoke {ref}@1.1.0 --reason leaked --yes")

    assert "leaked" in user.run("install", env=env, expect=None).stderr
    assert not (user.project / ".claude/skills/ledger").exists()


class TestKnownRecalls:
    @pytest.fixture
    def store(self, tmp_path, monkeypatch):
        monkeypatch.setenv("SKILLWARD_HOME", str(tmp_path))
        return RecallStore(DIGEST)

    def create_recall(self, state, at):
        fields = {"skill": "acme/pdf", "version": "1.0.0", "digest": DIGEST, "reason": "why"}
        return Recall(content_digest=None, state=state, at=at, **fields)

    def test_recall_persists_when_a_later_list_omits_it(self, store):
        store.add([self.create_recall("quarantined", 1)])
        store.add([])
        assert store.read().known.find_by_release("acme/pdf", DIGEST)

        store.add([self.create_recall("lifted", 2)])
        assert store.read().known.find_by_release("acme/pdf", DIGEST) is None

    def test_age_is_time_since_last_refresh(self, store):
        assert store.read().age == "never"
        store.add([])
        assert store.read().age == "less than a minute ago"
        assert CachedRecalls(KnownRecalls(()), time.time() - 7300).age == "2 hours ago"

    def test_damaged_list_is_never_read_as_empty(self, store, tmp_path):
        store.add([self.create_recall("revoked", 1)])
        next(tmp_path.rglob("recalls.json")).write_text("")

        with pytest.raises(SkillwardError, match="damaged"):
            store.add([])

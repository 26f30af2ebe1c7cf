import time

import pytest

from tests.support.api_client import make_unique_skill
from tests.support.backends import find_secret_locations
from tests.support.skills import READS_SSH_KEY


def test_a_yanked_release_stays_fetchable_and_leaves_search(ann, stranger):
    ann.publish()
    release = ann.publish(make_unique_skill(), "1.1.0")

    assert ann.submit_action("yank", version="1.1.0", reason="broken")["latest"] == "1.0.0"

    assert stranger.index().get_states(release["skill"]) == {"1.0.0": "live", "1.1.0": "yanked"}
    assert stranger.download(release).ok
    assert stranger.get(f"/v1/search?owner={ann.owner}")["results"][0]["version"] == "1.0.0"
    assert ann.submit_action("unyank", version="1.1.0")["latest"] == "1.1.0"


@pytest.mark.parametrize(
    "action", ["yank", "unyank", "revoke", "purge", "tag", "deprecate", "transfer", "visibility"]
)
def test_action_without_signature_is_rejected_when_the_owner_has_a_key(ann, action):
    ann.publish()
    before = ann.get(ann.build_path())
    request = {"action": action, "version": "1.0.0", "argument": "private", "reason": "why not"}
    assert (
        "requires a signature"
        in ann.call("POST", ann.build_path("/actions"), request, expect=403)["message"]
    )
    assert ann.get(ann.build_path()) == before


def test_a_replayed_unyank_is_refused(ann):
    release = ann.publish()
    ann.submit_action("yank", version="1.0.0")
    unyank = ann.build_signed_action("unyank", version="1.0.0")
    ann.call("POST", ann.build_path("/actions"), unyank)
    ann.submit_action("yank", version="1.0.0")

    ann.call("POST", ann.build_path("/actions"), unyank, expect=409)

    assert ann.get_release_info(release)["state"] == "yanked"


def test_a_signature_covers_the_whole_request(ann):
    ann.publish()
    ann.publish(make_unique_skill("other"))
    signed = ann.build_signed_action("yank", version="1.0.0", reason="old")
    for change in ({"action": "revoke"}, {"version": "2.0.0"}, {"reason": "malware"}):
        ann.call("POST", ann.build_path("/actions"), signed | change, expect=422)
    ann.call("POST", ann.build_path("/actions", "other"), signed, expect=422)


def test_publish_role_key_cannot_yank(ann):
    ann.publish()
    error = ann.submit_action("yank", version="1.0.0", key=ann.add_key("publish"), expect=422)
    assert "requires `maintain`" in error["message"]


def test_revocation_is_permanent(ann, stranger):
    skill = make_unique_skill()
    release = ann.publish(skill)
    ann.publish(skill, "1.0.1")
    assert stranger.download(release).ok
    ann.submit_action("revoke", version="1.0.0", expect=400)

    ann.submit_action("revoke", version="1.0.0", reason="it deletes files")

    index = stranger.index()
    assert index.get_states(release["skill"]) == {"1.0.0": "revoked", "1.0.1": "revoked"}
    recall = index.fetch_recalls(release["skill"])[0]
    assert (recall.state, recall.reason) == ("revoked", "it deletes files")
    assert recall.content_digest == skill.manifest.content_digest
    assert stranger.download(release).status_code == 404
    assert (
        "it deletes files"
        in stranger.get(ann.build_path("/releases/1.0.0/archive"), expect=403)["message"]
    )
    ann.submit_action("unyank", version="1.0.0", expect=409)
    assert "was revoked" in ann.upload(skill, "2.0.0", expect=409)["message"]


@pytest.mark.parametrize("action", ["revoke", "purge"])
def test_recalling_a_copy_does_not_affect_the_original(ann, bob, stranger, action):
    skill = make_unique_skill()
    original, copy = ann.publish(skill), bob.publish(skill)

    bob.submit_action(action, version="1.0.0", reason="malware")

    assert stranger.index().fetch_recalls(copy["skill"])[0].content_digest is None
    assert stranger.index().get_states(original["skill"]) == {"1.0.0": "live"}
    assert stranger.download(original).ok


def test_purge_erases_the_content_and_reserves_the_version(ann, bob, stranger, server):
    secret = f"zebraquartz{ann.owner}"
    body = f"{READS_SSH_KEY}\n```sh\ncat ~/.ssh/{secret}\n```\n"
    skill = make_unique_skill(body=body, description=secret, files={f"{secret}.txt": secret})
    release = ann.publish(skill, changelog=secret)
    assert stranger.download(release).ok

    bob.call("POST", ann.build_path("/reports"), {"reason": f"it leaks {secret}"})
    assert find_secret_locations(secret, server.settings)
    ann.submit_action("purge", version="1.0.0", reason="it held a token")

    assert find_secret_locations(secret, server.settings) == []
    assert stranger.download(release).status_code == 404
    assert stranger.get(f"/v1/search?q={secret}&owner={ann.owner}")["total"] == 0
    ann.get(ann.build_path("/releases/1.0.0/archive"), expect=404)
    assert stranger.index().fetch_recalls(release["skill"])[0].state == "purged"
    assert "was purged" in ann.upload(make_unique_skill(), expect=409)["message"]


def test_a_moderator_revokes_all_that_a_key_signed_since_a_serial(ann, moderator):
    key = ann.add_key("publish")

    def publish_with_key(version, key):
        skill = make_unique_skill()
        return ann.publish(skill, version, envelope=ann.sign(skill, version, key))

    publish_with_key("1.0.0", key)
    stolen = publish_with_key("1.1.0", key)
    publish_with_key("1.2.0", ann.key)
    publish_with_key("1.3.0", key)
    path = f"/v1/owners/{ann.owner}/recalls"
    request = {"key": key.id, "since": stolen["serial"], "reason": "the key was stolen"}

    assert "still trusted" in ann.call("POST", path, request, expect=403)["message"]
    assert len(moderator.call("POST", path, request)) == 2

    states = ann.index().get_states(stolen["skill"])
    assert list(states.values()) == ["live", "revoked", "live", "revoked"]


def test_tags_move_and_never_shadow_a_version(ann):
    release = ann.publish(tags=["stable", "latest"])
    ann.publish(make_unique_skill(), "2.0.0")
    assert ann.get(ann.build_path("/releases/stable"))["release"]["version"] == "1.0.0"

    ann.submit_action("tag", version="2.0.0", argument="stable")

    assert ann.index().fetch_skill(release["skill"]).tags == {"stable": "2.0.0"}
    for tag in ("1", "v2", "latest", ""):
        ann.submit_action("tag", version="1.0.0", argument=tag, expect=400)
    assert ann.submit_action("tag", argument="stable")["tags"] == {}


def test_deprecation_successor_must_be_installable(ann):
    release = ann.publish()
    successor = ann.publish(make_unique_skill("journal"))["skill"]
    hidden = ann.publish(make_unique_skill("hidden"), private=True)["skill"]
    ann.submit_action("deprecate", argument=hidden, expect=400)

    ann.submit_action("deprecate", argument=successor, reason="no longer kept up")

    record = ann.index().fetch_skill(release["skill"])
    assert (record.deprecation, record.successor) == ("no longer kept up", successor)
    assert ann.submit_action("deprecate")["deprecation"] == ""


def test_topics_filter_search_results(ann, stranger):
    ann.publish(topics=["writing"])
    ann.call("PUT", ann.build_path("/topics"), {"topics": ["office"]})
    search = f"/v1/search?owner={ann.owner}&topic="
    assert [stranger.get(search + topic)["total"] for topic in ("writing", "office")] == [0, 1]


def test_a_transfer_moves_the_skill_once_the_new_owner_signs(ann, bob, stranger):
    skill = make_unique_skill()
    old = ann.publish(skill)
    bob.call("PUT", ann.build_path("/star"))
    team = ann.create_organisation()
    ann.submit_action("transfer", argument=bob.owner, expect=403)

    ann.submit_action("transfer", argument=team.owner)

    (waiting,) = team.get(team.build_path())["releases"]
    assert waiting["state"] == "waiting"
    team.call("POST", team.build_path("/releases/1.0.0/signature"), {"envelope": team.sign(skill)})
    info = stranger.get(team.build_path())
    assert (info["latest"], info["tier"], info["stars"]) == ("1.0.0", "team", 1)
    assert stranger.get(f"/v1/search?owner={team.owner}")["results"][0]["stars"] == 1
    assert stranger.index().fetch_skill(old["skill"]).successor == waiting["skill"]
    assert stranger.download(old).ok
    assert "transferred" in ann.upload(make_unique_skill(), "2.0.0", expect=409)["message"]

    team.submit_action("revoke", version="1.0.0", reason="malware")
    assert stranger.index().fetch_recalls(old["skill"])[0].content_digest


def test_a_user_stars_a_skill_once(ann, bob, stranger):
    ann.publish()
    stranger.call("PUT", ann.build_path("/star"), expect=401)
    for user in (bob, bob, ann):
        user.call("PUT", ann.build_path("/star"))
    assert stranger.get(ann.build_path())["stars"] == 2
    for _ in range(2):
        bob.call("DELETE", ann.build_path("/star"))
    assert stranger.get(ann.build_path())["stars"] == 1


def test_repeated_downloads_count_once(ann, stranger):
    first, second = ann.publish(), ann.publish(make_unique_skill(), "2.0.0")

    def wait_for_downloads(name, count):
        deadline = time.monotonic() + 30
        while stranger.get(ann.build_path(name=name))["downloads"] < count:
            assert time.monotonic() < deadline
            time.sleep(0.2)

    stranger.download(first)
    wait_for_downloads("notes", 1)
    for number in range(20):
        stranger.download(second, headers={"X-Forwarded-For": f"192.0.2.{number}"})
    stranger.download(ann.publish(make_unique_skill("marker")))
    wait_for_downloads("marker", 1)

    assert stranger.get(ann.build_path())["downloads"] == 1
    history = stranger.get(ann.build_path("/downloads?days=3"))
    assert (len(history), sum(day["downloads"] for day in history)) == (3, 1)

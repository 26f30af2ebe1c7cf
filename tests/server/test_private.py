import json

import pytest
import requests

from hub_core.trust.records import SCOPE_FIELD
from tests.support.api_client import RegistryFixture, generate_unique_name, make_unique_skill
from tests.support.server import Server
from tests.support.skills import CALLS_A_HOST


@pytest.fixture
def team(ann):
    return ann.create_organisation()


def test_members_get_a_private_skill_through_the_owners_index(team, bob):
    release = team.publish(private=True)
    reader = team.add_member(bob, "read")

    assert reader.index(team.owner).get_states(release["skill"]) == {"1.0.0": "live"}
    archive = reader.download(release, team.owner)
    assert archive.ok and archive.headers["Cache-Control"] == "no-store"
    assert reader.index().fetch_skill(release["skill"]) is None
    assert reader.download(release).status_code == 404

    team.call("DELETE", f"/v1/owners/{team.owner}/members/{bob.name}")
    assert reader.download(release, team.owner).status_code == 404


def test_each_index_names_its_scope(team):
    skill = team.publish(private=True)["skill"]
    for scope in (team.owner, skill):
        base = f"/private/{scope.replace('/', '.')}/index/metadata/"
        snapshot = team.get(f"{base}timestamp.json")["signed"]["meta"]["snapshot.json"]["version"]
        top = team.get(f"{base}{snapshot}.snapshot.json")["signed"]["meta"]["targets.json"]
        assert team.get(f"{base}{top['version']}.targets.json")["signed"][SCOPE_FIELD] == scope


def test_private_publish_does_not_change_responses_to_non_members(team, bob, stranger):
    skill = make_unique_skill(body=CALLS_A_HOST.replace("weather", team.owner))
    archive = f"archives/{skill.digest.removeprefix('sha256:')}.zip"
    scopes = (f"/private/{team.owner}/", f"/private/{team.owner}.notes/", f"/private/{bob.owner}/")
    release = "/releases/1.0.0"
    reads = ["", release, f"{release}/archive", f"{release}/files/SKILL.md", "/downloads"]
    requests = [
        *(("GET", team.build_path(suffix), None) for suffix in reads),
        *(("GET", scope + archive, None) for scope in ("/", *scopes)),
        *(("GET", f"{scope}index/metadata/timestamp.json", None) for scope in scopes),
        ("GET", f"/v1/skills?id={team.owner}/notes", None),
        ("GET", f"/v1/search?owner={team.owner}", None),
        ("GET", f"/v1/search/powers?kind=network&value=api.{team.owner}.example", None),
        ("GET", f"/v1/events?owner={team.owner}", None),
        ("PUT", team.build_path("/star"), None),
        ("PUT", team.build_path("/topics"), {"topics": []}),
        ("PUT", team.build_path(release), {"archive": b""}),
        ("POST", team.build_path("/reports"), {"reason": "spam"}),
        ("POST", team.build_path("/actions"), {"action": "yank", "version": "1.0.0"}),
        ("POST", f"/v1/owners/{team.owner}/recalls", {"key": team.key.id, "reason": "why"}),
        (
            "POST",
            "/v1/moderation/decisions",
            {"ruling": "approve", "skill": f"{team.owner}/notes", "version": "1.0.0"},
        ),
    ]

    def collect_responses():
        responses = [client.send(*request) for client in (bob, stranger) for request in requests]
        return [(response.url, response.status_code, response.text) for response in responses]

    before, timestamp = collect_responses(), stranger.get("/index/metadata/timestamp.json")
    team.publish(skill, private=True)
    assert team.download({"digest": skill.digest}, team.owner).ok  # so that it is in the cache

    assert collect_responses() == before
    assert stranger.get("/index/metadata/timestamp.json") == timestamp


def test_a_policy_that_grants_one_skill_opens_only_that_skills_index(tmp_path):
    with Server(tmp_path) as server:
        registry = RegistryFixture(server)
        team, bob = registry.create_user().create_organisation(), registry.create_user()
        granted = team.publish(private=True)
        other = team.publish(make_unique_skill("payroll"), private=True)
        policy = {"roles": {"guest": [granted["skill"]]}, "users": {bob.name: ["guest"]}}
        registry.accounts.configure_access_policy(json.dumps(policy).encode())

        index = bob.index(granted["skill"])
        assert index.get_states(granted["skill"]) == {"1.0.0": "live"}
        assert index.fetch_skill(other["skill"]) is None
        assert bob.download(granted, granted["skill"]).ok
        for scope in (team.owner, granted["skill"], other["skill"]):
            assert bob.download(other, scope).status_code == 404
        bob.get(f"/private/{team.owner}/index/metadata/timestamp.json", expect=404)


def test_a_private_recall_stays_private(team, stranger):
    release = team.publish(private=True)
    team.submit_action("revoke", version="1.0.0", reason="a mistake")
    for scope in (team.owner, release["skill"]):
        assert team.index(scope).fetch_recalls(release["skill"])[0].state == "revoked"
    assert stranger.index().fetch_recalls(release["skill"]) == []


def test_turning_private_hides_a_skill_but_not_its_recall(team, stranger):
    release = team.publish()
    assert stranger.download(release).ok

    team.submit_action("visibility", argument="private")

    assert stranger.index().fetch_skill(release["skill"]) is None
    assert stranger.download(release).status_code == 404
    assert stranger.get(f"/v1/search?owner={team.owner}")["total"] == 0
    assert team.index(team.owner).fetch_skill(release["skill"])
    team.submit_action("revoke", version="1.0.0", reason="malware")
    assert stranger.index().fetch_recalls(release["skill"])[0].state == "revoked"


def test_turning_public_moves_a_skill_into_the_public_index(team, stranger):
    release = team.publish(private=True)
    team.submit_action("visibility", argument="public")
    assert stranger.index().fetch_skill(release["skill"]) and stranger.download(release).ok
    assert team.index(team.owner).fetch_skill(release["skill"]) is None


def test_a_look_alike_turns_public_only_once_a_moderator_agrees(team, moderator, stranger):
    release = team.publish(make_unique_skill("sql-tunning"), private=True)
    assert release["state"] == "live"
    turn_public = {"name": "sql-tunning", "argument": "public"}

    for _ in range(2):
        error = team.submit_action("visibility", **turn_public, expect=403)

    assert error["kind"] == "held" and "starter/sql-tuning" in error["message"]
    assert stranger.download(release).status_code == 404
    (case,) = moderator.list_cases(release)
    moderator.submit_decision("approve", case=case["id"])
    assert not team.submit_action("visibility", **turn_public)["private"]


def test_turning_public_does_not_reveal_a_private_successor(team):
    team.publish(private=True)
    team.submit_action(
        "deprecate", argument=team.publish(make_unique_skill("next"), private=True)["skill"]
    )
    assert "successor" in team.submit_action("visibility", argument="public", expect=409)["message"]


def test_a_release_meant_to_be_private_never_joins_a_public_skill(team):
    team.publish()
    assert (
        "is public"
        in team.upload(make_unique_skill(), "2.0.0", private=True, expect=409)["message"]
    )


def test_a_new_release_of_a_private_skill_is_private(team, stranger):
    team.publish(private=True)
    assert stranger.download(team.publish(make_unique_skill(), "2.0.0")).status_code == 404


def test_private_registry_serves_only_its_root_anonymously(tmp_path):
    with Server(tmp_path, "--private") as server:
        registry = RegistryFixture(server)
        user, stranger = registry.create_user(), registry.stranger
        release = user.publish(make_unique_skill(generate_unique_name("tool")))

        assert stranger.get("/v1/registry")["private"]
        assert stranger.get("/index/metadata/1.root.json")
        assert stranger.download(release).status_code == 401
        for path in (
            "/index/metadata/timestamp.json",
            "/v1/search",
            "/v1/skills/starter/skillward",
        ):
            stranger.get(path, expect=401)
        assert user.index().get_states(release["skill"]) == {"1.0.0": "live"}
        assert user.download(release).headers["Cache-Control"] == "no-store"


def test_registry_stays_private_until_it_is_started_with_public(tmp_path):
    server, statuses = Server(tmp_path), []
    for options in ([], ["--private"], [], ["--public"], []):
        server.options = options
        with server:
            statuses.append(requests.get(f"{server.url}/v1/search", timeout=60).status_code)

    assert statuses == [200, 401, 401, 200, 200]

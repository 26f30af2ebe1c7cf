"""Decisions that interact: several cases of one release, and overlapping quarantines and bans."""

import pytest

from tests.support.api_client import make_unique_skill
from tests.support.skills import READS_SSH_KEY, SENDS_SSH_KEY


@pytest.fixture
def team(ann):
    organisation = ann.create_organisation()
    organisation.call("PATCH", f"/v1/owners/{organisation.owner}", {"requires_review": True})
    return organisation


def send_report(client, release, reason):
    body = {"reason": reason, "version": release["version"]}
    client.call("POST", f"/v1/skills/{release['skill']}/reports", body)


def get_case_ids(client, release):
    return {case["kind"]: case["id"] for case in client.list_cases(release)}


def get_state(client, release):
    info = client.get_release_info(release)
    return info["state"], info["reason"]


def test_approving_a_review_keeps_the_scan_hold(team, moderator):
    release = team.publish(make_unique_skill(body=SENDS_SSH_KEY))
    case_ids = get_case_ids(moderator, release)

    ambiguous = moderator.submit_decision("approve", release, expect=409)
    moderator.submit_decision("approve", case=case_ids["review"])

    assert set(ambiguous["details"]) == {f"case {case_id}" for case_id in case_ids.values()}
    assert get_case_ids(moderator, release) == {"scan": case_ids["scan"]}
    assert get_state(moderator, release)[0] == "held"
    repeated = moderator.submit_decision("approve", case=case_ids["review"], expect=409)
    assert f"already decided: `approve`, by `{moderator.name}`" in repeated["message"]
    moderator.submit_decision("approve", case=case_ids["scan"])
    assert get_state(moderator, release) == ("live", "")


def test_approving_a_review_does_not_clear_findings(team, moderator):
    release = team.publish(make_unique_skill(body=READS_SSH_KEY))

    moderator.submit_decision("approve", release)

    info = moderator.get_release_info(release)
    assert (info["state"], info["cleared"]) == ("live", False)


def test_reports_survive_an_approval_and_the_owners_revocation(ann, bob, moderator):
    release = ann.publish(make_unique_skill(body=READS_SSH_KEY))
    for reason in ("reads my key", "also uploads it", "reads my key"):
        send_report(bob, release, reason)

    moderator.submit_decision("approve", release)
    moderator.submit_decision("approve", release, expect=409)
    ann.submit_action("revoke", version="1.0.0", reason="withdrawn")

    reasons = [case["reason"] for case in moderator.list_cases(release)]
    assert reasons == ["reads my key", "also uploads it"]


def test_decided_case_records_the_moderator_and_the_reason(ann, bob, moderator):
    release = ann.publish()
    send_report(bob, release, "spam")
    case_id = get_case_ids(moderator, release)["report"]

    moderator.submit_decision("dismiss", case=case_id, reason="not spam")

    (case,) = moderator.get(f"/v1/moderation/cases?closed=true&after={case_id - 1}&limit=1")
    assert (case["decided_by"], case["decision_reason"]) == (moderator.name, "not spam")
    assert case["decided"] >= case["opened"]


def test_skill_quarantine_holds_new_versions_until_approved_or_lifted(ann, moderator, stranger):
    name = ann.publish()["skill"]
    unsigned_skill = make_unique_skill()
    ann.publish(unsigned_skill, "1.0.1", envelope=None)
    moderator.submit_decision("quarantine", skill=name, reason="reported")

    signed_later, fix = ann.publish(unsigned_skill, "1.0.1"), ann.publish(version="1.0.2")

    for release in (signed_later, fix):
        assert get_state(ann, release) == ("held", "the skill is quarantined: reported")
    moderator.submit_decision("approve", fix)
    assert stranger.index().get_states(name) == {"1.0.0": "quarantined", "1.0.2": "live"}
    transfer = ann.submit_action("transfer", argument=ann.create_organisation().owner, expect=409)
    assert "is quarantined" in transfer["message"]
    moderator.submit_decision("lift", skill=name)
    assert list(stranger.index().get_states(name).values()) == ["live"] * 3
    assert ann.publish(version="1.0.3")["state"] == "live"


@pytest.mark.parametrize("version", ["1.0.0", ""])
def test_quarantine_during_a_ban_is_recorded_and_survives_the_unban(ann, moderator, version):
    release = ann.publish()
    moderator.submit_decision("ban", user=ann.name, reason="spam")

    moderator.submit_decision("quarantine", skill=release["skill"], version=version, reason="theft")
    moderator.submit_decision("unban", user=ann.name)

    assert get_state(ann, release) == ("quarantined", "theft")
    (listed,) = moderator.get("/v1/moderation/quarantines?limit=1")
    assert (listed["skill"], listed["reason"]) == (release["skill"], "" if version else "theft")
    assert [(row["reason"], row["imposed_by"]) for row in listed["releases"]] == [
        ("theft", moderator.name)
    ]


def test_neither_a_lift_nor_an_approval_serves_a_banned_users_release(registry, moderator):
    user = registry.create_user(keyed=False)
    served, held = user.publish(), user.publish(make_unique_skill(body=SENDS_SSH_KEY), "2.0.0")
    moderator.submit_decision("quarantine", served, reason="reported")
    moderator.submit_decision("ban", user=user.name, expect=400)
    moderator.submit_decision("ban", user=user.name, reason="spam")

    moderator.submit_decision("lift", served)
    moderator.submit_decision("approve", held)

    assert get_state(moderator, served) == ("quarantined", "its owner is banned")
    assert get_state(moderator, held)[0] == "held"
    assert "--undo" in moderator.submit_decision("lift", served, expect=409)["hint"]
    moderator.submit_decision("unban", user=user.name)
    assert get_state(user, served) == get_state(user, held) == ("live", "")


@pytest.mark.parametrize("command", ["moderate purge", "skill purge", "revoke"])
def test_confirmation_names_each_version_with_the_same_files(registry, machine, command):
    user, skill = registry.create_user(admin=True), make_unique_skill()
    name = user.publish(skill)["skill"]
    user.publish(skill, "1.0.1")
    user.publish(version="1.0.2")
    env = {"SKILLWARD_REGISTRY": registry.url, "SKILLWARD_TOKEN": user.token}

    result = machine.run(f"{command} {name}@1.0.0 --reason leak", env=env, expect=3)

    assert f"`{name}` 1.0.0, `{name}` 1.0.1 (they have the same files)" in result.stderr

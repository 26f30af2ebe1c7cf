import pytest

from hub_core.skill.typosquatting import is_confusable
from tests.support.api_client import generate_unique_name, make_unique_skill
from tests.support.skills import READS_SSH_KEY, SENDS_SSH_KEY


def test_approval_serves_a_held_release(ann, moderator, stranger):
    release = ann.publish(make_unique_skill(body=SENDS_SSH_KEY))
    (case,) = moderator.list_cases(release)
    assert moderator.send("GET", ann.build_path("/releases/1.0.0/files/SKILL.md")).ok
    ann.submit_decision("approve", release, expect=409)
    ann.submit_decision("approve", case=case["id"], expect=404)
    moderator.submit_decision("dismiss", case=case["id"], expect=409)

    moderator.submit_decision("approve", case=case["id"])

    assert stranger.index().get_states(release["skill"]) == {"1.0.0": "live"}
    assert stranger.download(release).ok
    assert moderator.list_cases(release) == []


def test_the_publisher_sees_why_a_release_was_rejected(ann, moderator, stranger):
    skill = make_unique_skill(body=SENDS_SSH_KEY)
    release = ann.publish(skill)

    moderator.submit_decision("reject", release, reason="it uploads private keys")

    info = ann.get_release_info(release)
    assert (info["state"], info["reason"]) == ("rejected", "it uploads private keys")
    assert "it uploads private keys" in ann.upload(skill, expect=409)["message"]
    stranger.get(ann.build_path(), expect=404)


def test_approval_does_not_serve_what_a_since_withdrawn_key_signed(ann, moderator):
    key, skill = ann.add_key("publish"), make_unique_skill(body=SENDS_SSH_KEY)
    release = ann.publish(skill, envelope=ann.sign(skill, key=key))
    ann.add_link(withdraw=[key.id])

    moderator.submit_decision("approve", release)

    assert ann.get_release_info(release)["state"] == "waiting"
    assert ann.publish(skill)["state"] == "live"


def test_a_review_release_is_served_but_not_cleared_until_approved(ann, moderator):
    release = ann.publish(make_unique_skill(body=READS_SSH_KEY))
    assert (release["state"], release["cleared"]) == ("live", False)
    moderator.submit_decision("approve", release)
    assert ann.get_release_info(release)["cleared"]


def test_only_a_moderator_ends_a_quarantine(ann, moderator, stranger):
    release = ann.publish()
    ann.submit_action("yank", version="1.0.0")
    index = stranger.index()

    moderator.submit_decision("quarantine", skill=release["skill"], reason="under investigation")

    (recall,) = index.fetch_recalls(release["skill"])
    assert (recall.state, stranger.download(release).status_code) == ("quarantined", 404)
    ann.submit_action("unyank", version="1.0.0", expect=409)
    ann.submit_decision("lift", release, expect=403)

    moderator.submit_decision("lift", release)

    (lifted,) = index.fetch_recalls(release["skill"])
    assert lifted.state == "lifted" and lifted.at > recall.at
    assert index.get_states(release["skill"]) == {"1.0.0": "yanked"}


def test_a_revocation_cannot_be_lifted(ann, moderator):
    release = ann.publish()
    moderator.submit_decision("revoke", release, reason="malware")
    moderator.submit_decision("lift", release, expect=409)


def test_files_that_a_moderator_revoked_cannot_return_under_another_owner(ann, bob, moderator):
    skill = make_unique_skill()
    moderator.submit_decision("revoke", ann.publish(skill), reason="malware")
    assert "was revoked: malware" in bob.upload(skill, expect=409)["message"]


def test_moderator_recall_opens_cases_for_later_copies(ann, bob, moderator):
    skill = make_unique_skill()
    original, copy = ann.publish(skill), bob.publish(skill)
    moderator.submit_decision("revoke", original, reason="malware")
    assert ann.index().fetch_recalls(original["skill"])[0].content_digest
    assert original["skill"] in moderator.list_cases(copy)[0]["reason"]


def test_unsigned_copy_cannot_bypass_a_quarantine(ann, moderator):
    skill = make_unique_skill()
    release = ann.publish(skill)
    ann.publish(skill, "1.0.1", envelope=None)
    moderator.submit_decision("quarantine", release, reason="reported")
    assert "was quarantined" in ann.upload(skill, "1.0.1", expect=409)["message"]


def test_reports_open_a_case_without_changing_the_release(ann, bob, moderator, stranger):
    release = ann.publish()
    stranger.call("POST", ann.build_path("/reports"), {"reason": "spam"}, expect=401)
    for _ in range(3):
        bob.call("POST", ann.build_path("/reports"), {"reason": "spam"})

    (case,) = moderator.list_cases(release)
    assert (case["kind"], case["opened_by"], case["state"]) == ("report", bob.name, "live")
    assert ann.list_cases(release) == []
    assert bob.name not in str(ann.get(f"/v1/events?owner={ann.owner}"))
    moderator.submit_decision("dismiss", case=case["id"])
    assert moderator.list_cases(release) == []


def test_certifying_makes_a_skill_official_and_holds_its_look_alikes(ann, bob, moderator):
    name = generate_unique_name("invoice-reader")
    release = ann.publish(make_unique_skill(name))
    ann.submit_decision("certify", release, expect=403)

    moderator.submit_decision("certify", skill=release["skill"])

    assert bob.index().fetch_skill(release["skill"]).tier == "official"
    typo = name.replace("voice", "vocie")
    for version in ("1.0.0", "1.0.1"):
        held = bob.publish(make_unique_skill(typo), version)
        assert held["state"] == "held" and release["skill"] in held["reason"]
    assert bob.create_organisation().publish(make_unique_skill(name))["state"] == "live"
    impostor = bob.switch_owner(ann.owner.replace("person", "pers0n"))
    bob.call("POST", "/v1/owners", {"name": impostor.owner})
    assert impostor.publish(make_unique_skill(name))["state"] == "held"
    assert ann.publish(make_unique_skill(typo))["state"] == "live"
    moderator.submit_decision("uncertify", skill=release["skill"])
    assert ann.get(ann.build_path(name=name))["tier"] == "personal"


@pytest.mark.parametrize(
    "candidate",
    ["pdf-toools", "pdf-tols", "pfd-tools", "tools-pdf", "pdf-t00ls", "pdftools", "pdf-toold"],
)
def test_typos_of_a_name_are_confusable(candidate):
    assert is_confusable(candidate, "pdf-tools")


@pytest.mark.parametrize(("candidate", "original"), [("pdf-tables", "pdf-tools"), ("gif", "git")])
def test_distinct_names_are_not_confusable(candidate, original):
    assert not is_confusable(candidate, original)


def test_organisation_can_require_a_second_reviewer(registry, ann, bob, stranger):
    team = ann.create_organisation()
    team.call("PATCH", f"/v1/owners/{team.owner}", {"requires_review": True})
    reviewer = team.add_member(bob, "maintain")
    publisher = team.add_member(registry.create_user(keyed=False), "publish")
    release, blocked = team.publish(), team.publish(make_unique_skill("backup", SENDS_SSH_KEY))
    assert release["state"] == "held"

    assert "cannot review" in team.submit_decision("approve", release, expect=403)["message"]
    publisher.submit_decision("approve", release, expect=403)
    assert [case["kind"] for case in reviewer.list_cases(blocked)] == ["review"]
    reviewer.submit_decision("approve", release)
    reviewer.submit_decision("approve", blocked)

    assert stranger.download(release).ok
    assert team.get_release_info(blocked)["state"] == "held"


def test_a_ban_quarantines_the_users_skills_until_it_ends(ann, moderator, stranger):
    release = ann.publish()
    moderator.submit_decision(
        "quarantine", ann.publish(make_unique_skill(), "2.0.0"), reason="reported"
    )

    moderator.submit_decision("ban", user=ann.name, reason="spam")

    assert stranger.download(release).status_code == 404
    assert stranger.index().fetch_recalls(release["skill"])[0].content_digest is None
    assert ann.send("PUT", ann.build_path("/star")).status_code in (401, 403)
    moderator.submit_decision("unban", user=ann.name)
    assert stranger.index().get_states(release["skill"]) == {
        "1.0.0": "live",
        "2.0.0": "quarantined",
    }


def test_owner_sees_only_its_own_events(ann, bob, moderator):
    release = ann.publish()
    ann.submit_action("yank", version="1.0.0")
    moderator.submit_decision("revoke", release, reason="malware")
    path = f"/v1/events?owner={ann.owner}"

    events = ann.get(f"{path}&limit=3")

    assert [(event["actor"], event["action"]) for event in events] == [
        (moderator.name, "release.revoke"),
        (ann.name, "release.yank"),
        (ann.name, "release.publish"),
    ]
    assert ann.get(f"{path}&limit=1&before={events[0]['id']}") == [events[1]]
    bob.get(path, expect=403)
    ann.get("/v1/events", expect=403)

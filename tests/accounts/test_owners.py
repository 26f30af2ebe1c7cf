import pytest

from hub_core.errors import SkillwardError
from tests.support.browser_client import generate_name


def test_taken_and_equivalent_names_are_rejected(alice, bob):
    name = generate_name("data-team")
    alice.call("POST", "owners", {"name": name})

    assert "is taken" in bob.call("POST", "owners", {"name": name}, expect=409)
    assert "is taken" in bob.call("POST", "owners", {"name": alice.name}, expect=409)
    assert "too close" in bob.call("POST", "owners", {"name": name.replace("-", "")}, expect=409)


@pytest.mark.parametrize("name", ["Acme", "аcme", "a_b", "a/b", "", "x" * 65])
def test_name_outside_the_alphabet_is_refused(bob, name):
    bob.call("POST", "owners", {"name": name}, expect=422)


@pytest.mark.parametrize("name", ["starter", "start-er", "official", "0fficial", "open-claw"])
def test_reserved_name_is_refused(bob, name):
    bob.call("POST", "owners", {"name": name}, expect=409)


def test_deleted_name_is_not_reused(site, alice, bob):
    team = alice.create_organisation()
    alice.call("DELETE", f"owners/{team}")
    site.operator.delete_user(bob.name)

    bob.call("GET", "me", expect=401)
    for name in (team, bob.name):
        alice.call("GET", f"owners/{name}", expect=404)
        assert "not reused" in alice.call("POST", "owners", {"name": name}, expect=409)
        with pytest.raises(SkillwardError, match="not reused"):
            site.create_user(name=name)


def test_owner_with_a_live_release_is_not_deleted(alice):
    team = alice.create_organisation()
    alice.publish(team, "notes")

    assert "notes" in alice.call("DELETE", f"owners/{team}", expect=409)


def test_removed_member_permanently_loses_access_and_key(alice, bob):
    team = alice.create_organisation()
    alice.add_member(team, bob, "publish").publish(team, "ledger", private=True)

    alice.call("DELETE", f"owners/{team}/members/{bob.name}")

    bob.call("GET", f"skills/{team}/ledger", expect=404)
    bob.publish(team, "ledger", "1.0.1", expect=403)
    # The key is also rejected with another user's token, and after the member is added again.
    alice.publish(team, "ledger", "1.0.1", key=bob.keys[team], expect=422)
    alice.call("PUT", f"owners/{team}/members/{bob.name}", {"role": "publish"})
    bob.publish(team, "ledger", "1.0.1", expect=422)
    assert alice.call("GET", f"skills/{team}/ledger")["latest"] == "1.0.0"


def test_lowering_a_role_disables_a_key_with_a_higher_role(alice, bob):
    team = alice.create_organisation()
    alice.add_member(team, bob, "admin")

    alice.call("PUT", f"owners/{team}/members/{bob.name}", {"role": "publish"})

    assert alice.get_key_states(team)[bob.keys[team].id] == "barred"
    alice.append_link(team, bob.keys[team], withdraw=[alice.keys[team].id], expect=422)


def test_organisation_keeps_an_admin_and_an_admin_key(alice, bob):
    team = alice.create_organisation()
    membership_path = f"owners/{team}/members/{alice.name}"

    assert "no admin" in alice.call("DELETE", membership_path, expect=409)
    alice.call("PUT", f"owners/{team}/members/{bob.name}", {"role": "admin"})
    assert "only admin key" in bob.call("DELETE", membership_path, expect=409)
    alice.add_member(team, bob, "admin")
    alice.call("DELETE", membership_path)


def test_ban_stops_tokens_sessions_and_keys_until_it_is_lifted(site, alice, bob):
    team = alice.create_organisation()
    browser = alice.add_member(team, bob, "publish").open_browser()
    moderator = site.create_user(role="moderator")

    def apply_decision(ruling, user, **expected):
        decision = {"ruling": ruling, "user": user.name, "reason": "spam"}
        moderator.call("POST", "moderation/decisions", decision, **expected)

    apply_decision("ban", bob)
    assert "banned" in bob.call("GET", "me", expect=403)
    assert browser.user is None
    alice.publish(team, "notes", key=bob.keys[team], expect=422)
    apply_decision("ban", site.create_user(role="admin"), expect=403)
    apply_decision("unban", bob)
    assert bob.publish(team, "notes")["state"] == "live"

import pytest

from hub_core.trust.keys import SigningKey
from tests.support.browser_client import create_grant


@pytest.fixture
def token_only_client(alice):
    """A client with an admin token and no signing key."""
    return alice.with_token(scope="admin")


def test_token_without_a_key_cannot_publish(alice, token_only_client):
    token_only_client.publish(alice.name, "forged", key=SigningKey.generate(), expect=422)
    token_only_client.publish(
        alice.name, "forged", key=token_only_client.request_key(alice.name), expect=422
    )
    token_only_client.keys.clear()

    assert token_only_client.publish(alice.name, "forged")["state"] == "waiting"
    alice.site.anonymous.call("GET", f"skills/{alice.name}/forged", expect=404)


@pytest.mark.parametrize("key", [None, SigningKey.generate()], ids=["unsigned", "own key"])
def test_token_without_a_key_cannot_yank(alice, token_only_client, key):
    alice.publish(alice.name, "notes")
    path = f"skills/{alice.name}/notes"
    revision = token_only_client.call("GET", path)["revision"]
    yank = token_only_client.build_action(
        alice.name, "notes", revision, key=key, action="yank", version="1.0.0"
    )

    token_only_client.call("POST", f"{path}/actions", yank, expect=(403, 422))

    assert alice.call("GET", path)["releases"][0]["state"] == "live"


@pytest.mark.parametrize("role", ["user", "admin"])
def test_token_without_a_key_cannot_enroll_a_key(site, alice, token_only_client, role):
    site.operator.set_role(alice.name, role)
    key = token_only_client.request_key(alice.name)

    token_only_client.append_link(alice.name, key, add=create_grant(key), expect=422)
    token_only_client.append_link(alice.name, key, add=create_grant(key), reset=True, expect=403)

    assert alice.get_key_states(alice.name) == {
        alice.keys[alice.name].id: "active",
        key.id: "pending",
    }


def test_chain_reset_accepts_only_the_key_that_the_operator_approved(
    site, alice, token_only_client
):
    approved, other = alice.request_key(alice.name), token_only_client.request_key(alice.name)
    site.operator.allow_key_reset(alice.name, approved.id)

    token_only_client.append_link(
        alice.name, other, add=create_grant(other), reset=True, expect=403
    )
    alice.append_link(alice.name, approved, add=create_grant(approved), reset=True)

    states = alice.get_key_states(alice.name)
    assert states[approved.id] == "active"
    assert sorted(states.values()) == ["active", "pending", "withdrawn"]


def test_first_key_needs_an_admin_of_the_owner(alice, bob):
    key = SigningKey.generate()

    bob.with_token(scope="publish").append_link(bob.name, key, add=create_grant(key), expect=403)
    alice.call("GET", f"owners/{bob.name}/keys", expect=403)


def test_first_key_cannot_invalidate_earlier_releases(bob):
    bob.publish(bob.name, "notes")
    key = SigningKey.generate()

    bob.append_link(bob.name, key, add=create_grant(key), since=0, expect=409)
    bob.append_link(bob.name, key, add=create_grant(key), since=10**12, expect=409)
    bob.append_link(bob.name, key, add=create_grant(key))


def test_weak_public_key_is_rejected(alice):
    request = {"public_key": "01" + "00" * 31, "label": ""}

    assert "weak" in alice.call("POST", f"owners/{alice.name}/keys", request, expect=422)


def test_key_role_cannot_exceed_the_holder_role(alice, bob):
    team = alice.create_organisation()
    alice.call("PUT", f"owners/{team}/members/{bob.name}", {"role": "publish"})

    alice.append_link(
        team, alice.keys[team], add=create_grant(bob.request_key(team), "admin"), expect=403
    )


def test_withdrawal_that_recalls_releases_requires_a_reason(alice):
    ci, own = SigningKey.generate(), alice.keys[alice.name]
    alice.append_link(alice.name, own, add=create_grant(ci, "publish"))
    alice.publish(alice.name, "notes", "1.0.0", key=ci)
    stolen_serial = alice.publish(alice.name, "notes", "1.0.1", key=ci)["serial"]
    alice.publish(alice.name, "notes", "1.0.2")

    alice.append_link(alice.name, own, withdraw=[ci.id], since=stolen_serial, expect=409)
    assert alice.get_key_states(alice.name)[ci.id] == "active"
    alice.append_link(
        alice.name, own, withdraw=[ci.id], since=stolen_serial, recall_reason="stolen"
    )

    releases = alice.call("GET", f"skills/{alice.name}/notes")["releases"]
    assert [release["state"] for release in releases] == ["live", "revoked", "live"]


def test_pending_key_count_is_limited(alice):
    newest = [alice.request_key(alice.name) for _ in range(12)][-1]

    states = alice.get_key_states(alice.name)
    assert states[newest.id] == "pending"
    assert sorted(states.values()) == ["active"] + ["pending"] * 10


def test_user_reset_discards_keys_requested_with_a_stolen_token(site, alice, token_only_client):
    token_only_client.request_key(alice.name)

    alice.token = site.operator.reset_user(alice.name)

    assert alice.get_key_states(alice.name) == {alice.keys[alice.name].id: "active"}

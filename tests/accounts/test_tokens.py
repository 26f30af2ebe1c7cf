import time

import pytest

from hub_server.accounts.authentication import authenticate_token
from hub_server.context import RegistryContext
from hub_server.errors import UnauthenticatedError
from tests.support.backends import find_secret_locations
from tests.support.browser_client import AccountClient


def test_no_token_is_stored_or_logged(site, alice):
    secret = alice.with_token().token.rpartition("-")[2]

    assert find_secret_locations(alice.name, site.server.settings)
    assert not find_secret_locations(secret, site.server.settings)
    assert secret not in site.server.log.read_text()


def test_revoked_token_stops_at_once(alice):
    other = alice.with_token()
    alice.call("DELETE", f"tokens/{other.call('GET', 'me')['token']['id']}")

    assert "revoked" in other.call("GET", "me", expect=401)


def test_token_expires(site, alice):
    token = alice.with_token(days=1).token

    def create_later_context(hours):
        return RegistryContext(site.context.settings, lambda: time.time() + hours * 3600)

    assert authenticate_token(create_later_context(23), token).user == alice.name
    with pytest.raises(UnauthenticatedError, match="expired"):
        authenticate_token(create_later_context(25), token)


@pytest.mark.parametrize("token", ["x", "skillward-token-v1-" + "0" * 64, "é" * 300])
def test_invalid_token_is_rejected_and_not_treated_as_anonymous(site, token):
    AccountClient(site, None, token).call("GET", "search", expect=401)


def test_scope_and_owners_narrow_what_a_token_can_do(alice):
    team = alice.create_organisation()
    reader, publisher = alice.with_token(), alice.with_token(scope="publish", owners=[team])
    own_key = alice.keys[alice.name]

    assert "this token" in reader.publish(alice.name, "notes", key=own_key, expect=403)
    assert "this token" in publisher.publish(alice.name, "notes", key=own_key, expect=403)
    assert publisher.publish(team, "notes", key=alice.keys[team])["state"] == "live"


def test_token_for_one_owner_reads_no_private_skill_of_another(alice):
    first, second = alice.create_organisation(), alice.create_organisation()
    alice.publish(second, "ledger", private=True)

    alice.with_token(owners=[second]).call("GET", f"skills/{second}/ledger")
    restricted = alice.with_token(owners=[first])
    restricted.call("GET", f"skills/{second}/ledger", expect=404)
    assert restricted.call("GET", f"search?owner={second}")["total"] == 0


def test_token_cannot_create_a_more_privileged_token(alice):
    team = alice.create_organisation()
    limited = alice.with_token(scope="admin", owners=[team], days=5)
    request = {"label": "more"}

    alice.with_token(scope="maintain").call("POST", "tokens", request, expect=403)
    limited.call("POST", "tokens", request | {"owners": [alice.name]}, expect=403)
    limited.call("POST", "tokens", request | {"days": 6}, expect=403)
    limited.call("POST", "owners", {"name": f"{team}-other"}, expect=403)
    child = limited.call("POST", "tokens", request)["info"]
    assert child["owners"] == [team]
    assert child["expires"] == limited.call("GET", "me")["token"]["expires"]


def test_restricted_token_lists_and_revokes_only_itself(alice, bob):
    first = alice.call("GET", "me")["token"]["id"]
    restricted = alice.with_token()

    (own,) = restricted.call("GET", "tokens")
    restricted.call("DELETE", f"tokens/{first}", expect=404)
    bob.call("DELETE", f"tokens/{first}", expect=404)
    restricted.call("DELETE", f"tokens/{own['id']}")


def test_restricted_token_grants_no_moderator_access(site, alice):
    team = alice.create_organisation()
    alice.publish(team, "ledger", private=True)
    moderator = site.create_user(role="moderator")

    moderator.call("GET", f"skills/{team}/ledger")
    moderator.with_token().call("GET", f"skills/{team}/ledger", expect=404)


def test_reset_user_revokes_all_credentials(site, bob):
    browser = bob.open_browser()

    renewed = AccountClient(site, bob.name, site.operator.reset_user(bob.name))

    bob.call("GET", "me", expect=401)
    assert browser.user is None
    assert renewed.open_browser().user == bob.name

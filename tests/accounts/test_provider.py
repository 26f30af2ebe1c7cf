"""Signing in through a real OpenID Connect provider on loopback: Node's `oidc-provider`."""

import pytest

from hub_core.errors import SkillwardError
from hub_server.accounts.oidc import OidcProvider
from hub_server.errors import UnavailableError
from tests.support.browser_client import Browser, generate_name
from tests.support.oidc_provider import authorize_at_provider, run_federated_site, sign_up


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with run_federated_site(tmp_path_factory.mktemp("federated")) as federated_site:
        yield federated_site


@pytest.fixture
def anonymous_browser(site):
    site.operator.configure_sign_up("provider", domains=["example.com"])
    return Browser(site.url)


def test_new_identity_chooses_a_name_and_can_sign_in_again(site, anonymous_browser):
    subject, name = generate_name("subject"), generate_name("ana-lima")

    assert "Continue with Example ID" in anonymous_browser.open("/signin").text
    link_page = anonymous_browser.open(
        authorize_at_provider(anonymous_browser, subject, preferred_username=name.title())
    )
    assert f'value="{name}"' in link_page.text
    assert anonymous_browser.user is None
    assert (
        anonymous_browser.submit("/signin/finish", name=name).headers["Location"]
        == "/start?next=%2Fsettings%2Fkeys"
    )

    site.operator.configure_sign_up("closed")
    later = Browser(site.url)
    assert later.open(authorize_at_provider(later, subject)).headers["Location"] == "/settings/keys"
    assert (anonymous_browser.user, later.user) == (name, name)


def test_closed_sign_up_rejects_new_users_but_allows_linking(site, bob, anonymous_browser):
    site.operator.configure_sign_up("closed")
    subject = generate_name("subject")
    assert (
        "closed" in anonymous_browser.open(authorize_at_provider(anonymous_browser, subject)).text
    )
    assert anonymous_browser.submit("/signin/finish", name=subject).status_code == 403

    browser = bob.open_browser()
    assert "Link accounts" in browser.open(authorize_at_provider(browser, subject)).text
    browser.submit("/signin/finish")

    anonymous_browser.open(authorize_at_provider(anonymous_browser, subject))
    assert anonymous_browser.user == bob.name


def test_matching_name_does_not_grant_access_to_an_account(bob, anonymous_browser):
    assert sign_up(anonymous_browser, bob.name).user is None


def test_callback_is_valid_once_and_only_in_the_originating_browser(site, anonymous_browser):
    subject = sign_up(Browser(site.url), generate_name("subject")).user
    callback_path = authorize_at_provider(anonymous_browser, subject)
    other = Browser(site.url)
    other.open("/signin/provider")

    assert other.open(callback_path).status_code == 403
    assert anonymous_browser.open(callback_path.replace("state=", "state=x")).status_code == 403
    assert (other.user, anonymous_browser.user) == (None, None)
    assert anonymous_browser.open(callback_path).status_code == 303
    assert anonymous_browser.open(callback_path).status_code == 403


def test_token_with_another_nonce_is_refused(site, anonymous_browser):
    subject = sign_up(Browser(site.url), generate_name("subject")).user

    response = anonymous_browser.open(
        authorize_at_provider(
            anonymous_browser, subject, lambda url: url.replace("nonce=", "nonce=x")
        )
    )

    assert "did not confirm" in response.text
    assert anonymous_browser.user is None


def test_denied_authorization_shows_an_error(anonymous_browser):
    assert (
        "denied the authorization request"
        in anonymous_browser.open(authorize_at_provider(anonymous_browser, None)).text
    )


def test_groups_are_roles_of_the_policy_as_of_the_last_sign_in(site, alice, anonymous_browser):
    team, subject = alice.create_organisation(), generate_name("subject")
    alice.publish(team, "ledger", private=True)
    site.operator.configure_access_policy(f"roles: {{Data Science: [{team}/*]}}".encode())

    sign_up(anonymous_browser, subject, groups=["Data Science"])
    assert anonymous_browser.open(f"/skills/{team}/ledger").status_code == 200

    anonymous_browser.open(authorize_at_provider(anonymous_browser, subject, groups=[]))
    assert anonymous_browser.open(f"/skills/{team}/ledger").status_code == 404


def test_invalid_issuer_gives_a_clear_error(server, monkeypatch):
    monkeypatch.setenv("SKILLWARD_OIDC_CLIENT_ID", "hub")

    with pytest.raises(UnavailableError, match="no valid response"):
        OidcProvider(server.url).create_authorization_request(f"{server.url}/signin/callback")
    with pytest.raises(SkillwardError, match="configuration is invalid"):
        OidcProvider("http://id.example")

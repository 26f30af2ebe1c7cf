import re
import time

import pytest

from hub_server.accounts import device_flow
from hub_server.accounts.authentication import authenticate_cookie
from hub_server.context import RegistryContext
from hub_server.web.forms import sanitize_redirect_path
from tests.support.browser_client import PASSWORD, AccountClient, Browser, generate_name
from tests.support.server import Server


@pytest.fixture
def anonymous_browser(site):
    return Browser(site.url)


def test_password_signs_in_under_a_new_cookie_and_sign_out_ends_it(site, bob, anonymous_browser):
    bob.open_browser()
    assert 'name="next" value="/device"' in anonymous_browser.open("/device").text
    before = anonymous_browser.cookies["skillward"]

    response = anonymous_browser.submit(
        "/signin", name=f" {bob.name.title()} ", password=PASSWORD, next="/device"
    )

    cookie = anonymous_browser.cookies["skillward"]
    assert (response.headers["Location"], anonymous_browser.user) == ("/device", bob.name)
    assert cookie != before
    assert {"HttpOnly", "SameSite=lax"} <= set(response.headers["Set-Cookie"].split("; "))
    in_a_month = RegistryContext(site.context.settings, lambda: time.time() + 30 * 86400)
    assert authenticate_cookie(in_a_month, cookie).user is None
    anonymous_browser.submit("/signout")
    assert authenticate_cookie(site.context, cookie).user is None


def test_cookie_is_bound_to_https_and_the_host_when_the_site_is(tmp_path):
    with Server(tmp_path, "--public-url", "https://hub.example") as server:
        cookie = Browser(server.url).open("/signin").headers["Set-Cookie"]

    assert cookie.startswith("__Host-")
    assert {"Secure", "Path=/"} <= set(cookie.split("; "))


def test_wrong_password_and_unknown_user_give_the_same_error(bob, anonymous_browser):
    bob.open_browser()

    for name in (bob.name, "nobody", "\x00"):
        response = anonymous_browser.submit("/signin", name=name, password="not the right one")
        assert response.status_code == 403
        assert "name or the password is wrong" in response.text
    assert anonymous_browser.user is None


def test_only_the_operators_token_sets_a_password_and_only_once(bob, anonymous_browser):
    def set_password(token, password=PASSWORD):
        return anonymous_browser.submit("/signin/first", token=token, password=password).status_code

    assert set_password(bob.with_token(scope="admin").token) == 403
    assert set_password(bob.token, "short") == 400
    assert set_password(bob.token, "a" * 20) == 400
    assert set_password(bob.token) == 303
    assert set_password(bob.token, "another long password") == 403


def test_changing_the_password_needs_the_old_one_and_ends_other_sessions(bob, anonymous_browser):
    browser = bob.open_browser()
    anonymous_browser.submit("/signin", name=bob.name, password=PASSWORD)
    path, new = "/settings/account/password", "café on the corner"

    assert browser.submit(path, current="a guess", password=new).status_code == 403
    assert browser.submit(path, current=PASSWORD, password=new).status_code == 303

    assert (browser.user, anonymous_browser.user) == (bob.name, None)
    anonymous_browser.submit("/signin", name=bob.name, password="cafe\u0301 on the corner")
    assert anonymous_browser.user == bob.name


def test_password_attempts_are_rate_limited(bob, anonymous_browser):
    for _ in range(10):
        assert (
            anonymous_browser.submit("/signin", name=bob.name, password="a guess").status_code
            == 403
        )

    response = anonymous_browser.submit("/signin", name=bob.name, password="a guess")

    assert response.status_code == 429
    assert 0 < int(response.headers["Retry-After"]) <= 900


def test_sign_up_is_closed_until_the_operator_opens_it(site, anonymous_browser):
    name = generate_name("newcomer")

    def sign_up(name):
        return anonymous_browser.submit("/signup", name=name, password=PASSWORD).status_code

    assert sign_up(name) == 403
    try:
        site.operator.configure_sign_up("provider", domains=["example.com"])
        assert sign_up(name) == 403
        site.server.run_admin("sign-up open")
        assert (sign_up("admin"), sign_up(name), sign_up(name)) == (409, 303, 409)
    finally:
        site.operator.configure_sign_up("closed")
    assert anonymous_browser.user == name


def test_cross_site_form_is_rejected(site, bob, anonymous_browser):
    browser = bob.open_browser()
    token = {"label": "forged", "scope": "admin"}
    responses = [
        browser.submit("/settings/tokens", csrf="", **token),
        browser.submit("/settings/tokens", csrf=anonymous_browser.get_csrf_token(), **token),
        browser.submit("/settings/tokens", {"Sec-Fetch-Site": "same-site"}, **token),
        browser.post(f"{site.url}/v1/tokens", json=token),
        anonymous_browser.submit("/signin", csrf="é", name=bob.name, password=PASSWORD),
        Browser(site.url).post(f"{site.url}/signin", {"name": bob.name, "password": PASSWORD}),
    ]

    assert [response.status_code for response in responses] == [403] * len(responses)
    assert len(bob.call("GET", "tokens")) == 1


@pytest.mark.parametrize(
    "path",
    ["https://x.example", "//x.example", "/\\x.example", "/\t/x.example", "/a\r\nb: c", "x", ""],
)
def test_sign_in_does_not_redirect_to_another_site(path):
    assert sanitize_redirect_path(path) == "/"
    assert sanitize_redirect_path("/search?q=a%20b") == "/search?q=a%20b"


def test_settings_create_and_revoke_a_token(site, bob):
    browser = bob.open_browser()

    browser.submit("/settings/tokens", label="<b>job</b>", scope="publish", days="7")
    page = browser.open("/settings/tokens").text

    client = AccountClient(site, bob.name, re.search(r"skillward-token-v1-\w+", page)[0])
    info = client.call("GET", "me")["token"]
    assert (info["scope"], info["expires"] - info["created"]) == ("publish", 7 * 86400)
    assert "&lt;b&gt;job" in page
    assert client.token not in browser.open("/settings/tokens").text
    browser.submit_confirmed(f"/settings/tokens/{info['id']}/revoke")
    client.call("GET", "me", expect=401)


def test_settings_manage_an_organisation(alice, bob):
    browser, team = alice.open_browser(), generate_name("team")
    page = f"/settings/organisations/{team}"

    browser.submit("/settings/organisations", name=team)
    browser.submit(f"{page}/members", name=bob.name, role="maintain")
    browser.submit(page, display_name="The Team", review="on")

    assert {"user": bob.name, "role": "maintain"} in bob.call("GET", f"owners/{team}/members")
    assert bob.call("GET", f"owners/{team}")["requires_review"]
    assert "would have no admin" in browser.submit(f"{page}/members/{alice.name}", remove="").text
    browser.submit_confirmed(f"{page}/members/{bob.name}", remove="")
    bob.call("GET", f"owners/{team}/members", expect=403)


class TestDeviceCode:
    @pytest.fixture
    def code(self, site):
        return site.anonymous.call("POST", "device/code", {"label": "laptop", "scope": "publish"})

    @staticmethod
    def poll_login(site, code):
        return site.anonymous.call("POST", "device/token", {"device_code": code["device_code"]})

    def test_gives_one_token_once_it_is_approved(self, site, bob, code):
        browser, user_code = bob.open_browser(), code["user_code"].lower().replace("-", " ")

        assert "laptop" in browser.submit("/device", code=user_code).text
        assert self.poll_login(site, code)["state"] == "authorization_pending"
        browser.submit("/device", code=user_code, decision="approve")

        identity = AccountClient(site, None, self.poll_login(site, code)["token"]).call("GET", "me")
        assert (identity["user"], identity["token"]["scope"]) == (bob.name, "publish")
        assert self.poll_login(site, code) == {"state": "expired_token", "token": ""}

    def test_gives_nothing_when_denied(self, site, bob, code):
        bob.open_browser().submit("/device", code=code["user_code"], decision="deny")

        assert self.poll_login(site, code) == {"state": "access_denied", "token": ""}

    def test_cannot_be_approved_by_a_token(self, site, bob, code, anonymous_browser):
        headers = {"Authorization": f"Bearer {bob.token}"}

        response = anonymous_browser.submit(
            "/device", headers, code=code["user_code"], decision="approve"
        )

        assert response.status_code == 403
        assert self.poll_login(site, code)["state"] == "authorization_pending"

    def test_expires(self, site, code):
        later = RegistryContext(site.context.settings, lambda: time.time() + code["expires_in"] + 1)

        assert device_flow.poll_login(later, code["device_code"]).state == "expired_token"

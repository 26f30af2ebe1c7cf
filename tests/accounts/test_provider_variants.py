"""The sign-up rule, and providers that differ from the default OpenID behaviour."""

import json
import sqlite3
import time
from contextlib import closing
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread
from urllib.parse import parse_qs, urlsplit

import pytest
from joserfc import jwt
from joserfc.jwk import RSAKey

from hub_server.accounts.sign_up_rule import SignUpRule
from tests.support.browser_client import Browser, generate_name
from tests.support.server import Server

KEY = RSAKey.generate_key(2048, {"kid": "test"})


class ProviderHandler(BaseHTTPRequestHandler):
    """Has Entra's `common` issuer and only `client_secret_post`, and its userinfo returns 401."""

    def do_GET(self):
        url = self.server.url
        metadata = {f"{name}_endpoint": f"{url}/{name}" for name in ("authorization", "token")} | {
            "issuer": url + "/{tenantid}/v2.0",
            "jwks_uri": f"{url}/keys",
            "userinfo_endpoint": f"{url}/userinfo",
            "token_endpoint_auth_methods_supported": ["client_secret_post"],
        }
        body = {"keys": [KEY.as_dict(private=False)]} if self.path == "/keys" else metadata
        self.send_json(401 if self.path == "/userinfo" else 200, body)

    def do_POST(self):
        form = parse_qs(self.rfile.read(int(self.headers["Content-Length"])).decode())
        if form.get("client_secret") != ["test-only"]:
            return self.send_json(401, {"error": "invalid_client"})
        token = jwt.encode({"alg": "RS256", "kid": "test"}, self.server.claims, KEY)
        return self.send_json(200, {"access_token": "a", "token_type": "Bearer", "id_token": token})

    def send_json(self, status, body):
        self.send_response(status)
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())


@pytest.fixture(scope="module")
def registry(tmp_path_factory):
    with ThreadingHTTPServer(("127.0.0.1", 0), ProviderHandler) as provider:
        provider.url = f"http://127.0.0.1:{provider.server_port}"
        Thread(target=provider.serve_forever, daemon=True).start()
        env = {
            "SKILLWARD_OIDC_ISSUER": f"{provider.url}/common/v2.0",
            "SKILLWARD_OIDC_CLIENT_ID": "hub",
            "SKILLWARD_OIDC_CLIENT_SECRET": "test-only",
            "SKILLWARD_OIDC_GROUPS_CLAIM": "groups",
        }
        with Server(tmp_path_factory.mktemp("variants"), env=env, backend="sqlite") as server:
            server.provider = provider
            yield server
        provider.shutdown()


def complete_authorization(registry, **claims):
    browser, now = Browser(registry.url), int(time.time())
    query = parse_qs(urlsplit(browser.open("/signin/provider").headers["Location"]).query)
    standard = {"aud": "hub", "iat": now, "exp": now + 600, "nonce": query["nonce"][0]}
    tenant = {"tid": "one", "iss": f"{registry.provider.url}/one/v2.0"}
    registry.provider.claims = standard | tenant | claims
    parameters = {"state": query["state"][0], "code": "code"}
    return browser, browser.open("/signin/callback", params=parameters)


def try_sign_up(registry, **claims):
    name = generate_name("user")
    browser, _ = complete_authorization(registry, sub=name, **claims)
    browser.submit("/signin/finish", name=name)
    return browser.user == name


def test_domain_must_be_verified(registry):
    assert "--domain" in registry.run_admin("sign-up provider", expect=1).stderr
    registry.run_admin("sign-up provider --domain Example.com")

    assert try_sign_up(registry, email="ana@example.com", email_verified=True)
    assert not try_sign_up(registry, email="ana@example.com")
    assert not try_sign_up(registry, email="ana@other.example", email_verified=True)


def test_google_domain_is_the_hd_claim():
    rule = SignUpRule(domains=["example.com"])
    claims = {
        "iss": "https://accounts.google.com",
        "email": "a@example.com",
        "email_verified": True,
    }

    assert not rule.accepts_claims(claims)
    assert rule.accepts_claims(claims | {"hd": "example.com"})


def test_nested_claim_tenant_issuer_and_omitted_groups(registry):
    registry.run_admin("sign-up provider --claim realm_access.roles=staff")
    staff = {"realm_access": {"roles": ["staff"]}}

    assert try_sign_up(registry, **staff)
    assert not try_sign_up(registry, realm_access={"roles": ["guest"]})
    assert not try_sign_up(registry, **staff, tid="two")
    assert not try_sign_up(registry, **staff, _claim_names={"groups": "src1"})


def test_stored_provider_mode_without_a_rule_admits_nobody(registry):
    registry.run_admin("sign-up provider --claim tid=one")
    with closing(sqlite3.connect(next(registry.data.glob("*.db")))) as database, database:
        database.execute("DELETE FROM account_options WHERE name = 'sign-up-rule'")

    assert not try_sign_up(registry)
    assert "nobody can sign up" in registry.run_admin("sign-up").stderr


def test_unknown_groups_refuse_the_sign_in_and_change_no_access(registry):
    name = generate_name("user")

    def sign_in(**claims):
        browser, response = complete_authorization(registry, sub=name, **claims)
        return browser, response.text

    def get_stored_groups():
        with closing(sqlite3.connect(next(registry.data.glob("*.db")))) as database:
            query = "SELECT provider_groups FROM users WHERE name = ?"
            return json.loads(database.execute(query, [name]).fetchone()[0])

    registry.run_admin("sign-up open")
    sign_in(groups=["staff"])[0].submit("/signin/finish", name=name)

    browser, page = sign_in()
    assert browser.user is None
    assert "your groups are unknown" in page
    assert get_stored_groups() == ["staff"]

    assert sign_in(groups=[])[0].user == name
    assert get_stored_groups() == []
    assert sign_in()[0].user == name

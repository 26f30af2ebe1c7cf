"""A registry with a real OpenID Connect provider on loopback: Node's `oidc-provider`."""

import json
import shutil
import subprocess
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urljoin

import pytest
import requests

from tests.support.browser_client import AccountSite
from tests.support.server import Server, find_free_port

STAFF_CLAIMS = {"email": "ana@example.com", "email_verified": True}
HAS_PROVIDER = ["node", "-e", "require.resolve('oidc-provider')"]


@contextmanager
def run_federated_site(directory, server_class=Server):
    if not shutil.which("node") or subprocess.run(HAS_PROVIDER, capture_output=True).returncode:
        pytest.skip("needs `node`, with the package `oidc-provider` on NODE_PATH")
    port = find_free_port()
    settings = {
        "ISSUER": f"http://127.0.0.1:{port}",
        "CLIENT_ID": "hub",
        "CLIENT_SECRET": "test-only",
        "GROUPS_CLAIM": "groups",
        "NAME": "Example ID",
    }
    env = {f"SKILLWARD_OIDC_{name}": value for name, value in settings.items()}
    server = server_class(directory, env=env)
    script = Path(__file__).with_name("oidc_provider.cjs")
    command = ["node", script, str(port), f"{server.url}/signin/callback"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as provider:
        try:
            assert "ready\n" in provider.stdout
            with server:
                yield AccountSite(server)
        finally:
            provider.kill()


def authorize_at_provider(browser, subject, edit_url=lambda url: url, **claims):
    """Sign in at the provider, and return the callback path that it redirects to."""
    url = edit_url(browser.open("/signin/provider?next=/settings/keys").headers["Location"])
    provider_session = requests.Session()
    for query in (None, {"claims": json.dumps({"sub": subject, **STAFF_CLAIMS, **claims})}, None):
        url = urljoin(
            url, provider_session.get(url, params=query, allow_redirects=False).headers["Location"]
        )
    return url.removeprefix(browser.url)


def sign_up(browser, subject, **claims):
    browser.open(authorize_at_provider(browser, subject, **claims))
    browser.submit("/signin/finish", name=subject)
    return browser

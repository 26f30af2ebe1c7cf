"""HTTP clients for the account API and the site. They are much faster than the CLI."""

import itertools
import re

import msgspec
import requests

from hub_core.schemas.accounts import LinkRequest, OwnerKeys
from hub_core.schemas.registry import ActionRequest, Upload
from hub_core.skill.archive import write_archive
from hub_core.trust.envelope import Envelope
from hub_core.trust.key_chain import KeyChain
from hub_core.trust.keys import SigningKey
from hub_core.trust.statements import ActionStatement, KeyGrant, ReleaseStatement
from hub_server.admin.accounts import AccountAdministration
from hub_server.bootstrap import open_registry
from tests.support.skills import create_skill

PASSWORD = "seven quiet lanterns"
_name_counter = itertools.count(1)


def generate_name(prefix):
    return f"{prefix}{next(_name_counter)}"


class AccountSite:
    """A running server, with operator access to its data."""

    def __init__(self, server):
        self.server = server
        self.url = server.url
        self.context = open_registry(server.settings)
        self.operator = AccountAdministration(self.context)
        self.anonymous = AccountClient(self, None, None)

    def create_user(self, prefix="user", *, role="user", name=None):
        name = name or generate_name(prefix)
        client = AccountClient(self, name, self.operator.add_user(name, admin=False))
        if role != "user":
            self.operator.set_role(name, role)
        return client


class AccountClient:
    def __init__(self, site, name, token):
        self.site, self.name, self.token = site, name, token
        self.keys = {}

    def send(self, method, path, body=None):
        headers = {"Authorization": f"Bearer {self.token}"} if self.token else {}
        data = None if body is None else msgspec.json.encode(body)
        return requests.request(
            method, self.site.url + path, data=data, headers=headers, allow_redirects=False
        )

    def call(self, method, path, body=None, *, expect=(200, 204)):
        """Return the response's JSON, or the message of an expected error."""
        response = self.send(method, f"/v1/{path}", body)
        assert response.status_code in (expect if isinstance(expect, tuple) else (expect,)), (
            response.text
        )
        if not response.ok:
            return response.json()["error"]["message"]
        return response.json() if response.content else None

    def with_token(self, **request):
        """Return a client for the same user, with a new token and no keys."""
        new_token = self.call("POST", "tokens", {"label": "test", **request})
        return AccountClient(self.site, self.name, new_token["token"])

    def append_link(self, owner, signer, *, since=None, expect=200, recall_reason="", **change):
        owner_keys = msgspec.json.decode(
            self.send("GET", f"/v1/owners/{owner}/keys").content, type=OwnerKeys
        )
        chain = KeyChain(self.site.context.id, owner, owner_keys.links)
        since = owner_keys.next_serial if since is None else since
        envelope = chain.sign_link(signer, since=since, **change)
        request = LinkRequest(envelope=envelope, recall_reason=recall_reason)
        return self.call("PUT", f"owners/{owner}/chain", request, expect=expect)

    def enroll(self, owner=None):
        key = self.keys[owner or self.name] = SigningKey.generate()
        self.append_link(owner or self.name, key, add=create_grant(key))
        return self

    def request_key(self, owner):
        key = self.keys[owner] = SigningKey.generate()
        request = {"public_key": key.public_key, "label": "laptop"}
        self.call("POST", f"owners/{owner}/keys", request)
        return key

    def create_organisation(self, prefix="org"):
        owner = generate_name(prefix)
        self.call("POST", "owners", {"name": owner})
        self.enroll(owner)
        return owner

    def add_member(self, owner, member, role):
        """Add a member, with a signing key unless `role` is `read`."""
        self.call("PUT", f"owners/{owner}/members/{member.name}", {"role": role})
        if role != "read":
            self.append_link(
                owner, self.keys[owner], add=create_grant(member.request_key(owner), role)
            )
        return member

    def build_upload(self, owner, name, version="1.0.0", *, key=None, private=None, **contents):
        skill = create_skill(name, **{"body": f"{owner} {version}", **contents})
        statement = ReleaseStatement(
            registry=self.site.context.id,
            owner=owner,
            name=name,
            version=version,
            digest=skill.digest,
        )
        key = key or self.keys.get(owner)
        envelope = Envelope.sign(statement, key) if key else None
        return Upload(archive=write_archive(skill), envelope=envelope, private=private)

    def publish(self, owner, name, version="1.0.0", *, expect=200, **options):
        upload = self.build_upload(owner, name, version, **options)
        result = self.call(
            "PUT", f"skills/{owner}/{name}/releases/{version}", upload, expect=expect
        )
        return result["release"] if expect == 200 else result

    def build_action(self, owner, name, revision, *, key=None, **fields):
        statement = ActionStatement(
            registry=self.site.context.id, owner=owner, name=name, revision=revision, **fields
        )
        key = key or self.keys.get(owner)
        return ActionRequest(envelope=Envelope.sign(statement, key) if key else None, **fields)

    def get_key_states(self, owner):
        return {key["id"]: key["state"] for key in self.call("GET", f"owners/{owner}/keys")["keys"]}

    def open_browser(self):
        """Set a password with the user's first token, and return the signed-in browser."""
        browser = Browser(self.site.url)
        response = browser.submit("/signin/first", token=self.token, password=PASSWORD)
        assert response.status_code == 303, response.text
        return browser


class Browser(requests.Session):
    def __init__(self, url):
        super().__init__()
        self.url = url

    def open(self, path, **options):
        return self.get(self.url + path, allow_redirects=False, **options)

    def get_csrf_token(self):
        return re.search(r'name="csrf" value="(\w+)"', self.open("/signin/first").text)[1]

    def submit(self, path, headers=None, **fields):
        data = {"csrf": self.get_csrf_token(), **fields}
        return self.post(self.url + path, data=data, headers=headers, allow_redirects=False)

    def submit_confirmed(self, path, **fields):
        """Submit a form, and then the confirmation that it leads to."""
        digest = find_confirmation(self.submit(path, **fields).text)
        return self.submit(path, confirmed=digest, **fields)

    @property
    def user(self):
        return self.open("/v1/me").json().get("user")


def find_confirmation(page):
    return re.search(r'name="confirmed" value="(\w+)"', page)[1]


def create_grant(key, role="admin"):
    return KeyGrant(key.public_key, role, "")

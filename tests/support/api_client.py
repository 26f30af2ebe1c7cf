"""HTTP clients for a registry, and an index client that uses only python-tuf."""

import itertools
import tempfile
from pathlib import Path

import msgspec
import requests
from tuf.api.exceptions import DownloadHTTPError
from tuf.ngclient import FetcherInterface, Updater

from hub_core.skill.archive import write_archive
from hub_core.skill.names import SkillId
from hub_core.trust.envelope import Envelope
from hub_core.trust.key_chain import KeyChain
from hub_core.trust.keys import SigningKey
from hub_core.trust.recalls import RecallList
from hub_core.trust.records import (
    RECALLS_TARGET,
    SkillRecord,
    decode_record,
    get_archive_path,
    get_scope_prefix,
    get_skill_target,
)
from hub_core.trust.statements import ActionStatement, KeyGrant, ReleaseStatement
from hub_server.facade import open_accounts
from tests.support.skills import create_skill

_counter = itertools.count(1)


def generate_unique_name(prefix):
    return f"{prefix}{next(_counter)}"


def make_unique_skill(name="notes", body="Take tidy notes.", **options):
    """Create a skill with unique content, since recalls match by content."""
    return create_skill(name, f"{body}\n\nThis is {generate_unique_name('draft ')}.", **options)


class RegistryFixture:
    def __init__(self, server):
        self.server = server
        self.url = server.url
        self.accounts = open_accounts(server.settings)
        self.stranger = RegistryClient(self)
        self.id = self.stranger.get("/v1/registry")["id"]

    def create_user(self, *, keyed=True, admin=False):
        name = generate_unique_name("person")
        client = RegistryClient(self, name, self.accounts.add_user(name, admin=admin))
        return client.enroll() if keyed else client


class RegistryClient:
    """A user who acts for `owner`, which defaults to their own name."""

    def __init__(self, registry, name=None, token=None, owner=None):
        self.registry, self.name, self.token = registry, name, token
        self.owner = owner or name
        self.key = None
        self.headers = {"Authorization": f"Bearer {token}"} if token else {}

    def send(self, method, path, body=None, headers=None, **options):
        options.setdefault("data", None if body is None else msgspec.json.encode(body))
        headers = self.headers | (headers or {})
        return requests.request(
            method, self.registry.url + path, headers=headers, timeout=120, **options
        )

    def call(self, method, path, body=None, *, expect=None):
        """Return the decoded response body, or its `error` object for an error status."""
        response = self.send(method, path, body)
        assert response.status_code == expect if expect else response.ok, response.text
        payload = response.json() if response.content else None
        return payload if response.ok else payload["error"]

    def get(self, path, **options):
        return self.call("GET", path, **options)

    def switch_owner(self, owner):
        return RegistryClient(self.registry, self.name, self.token, owner)

    def create_organisation(self, *, keyed=True):
        organisation = self.switch_owner(generate_unique_name("team"))
        self.call("POST", "/v1/owners", {"name": organisation.owner})
        return organisation.enroll() if keyed else organisation

    def add_member(self, user, role):
        self.call("PUT", f"/v1/owners/{self.owner}/members/{user.name}", {"role": role})
        return user.switch_owner(self.owner)

    def enroll(self):
        self.key = SigningKey.generate()
        self.add_link(add=KeyGrant(self.key.public_key, "admin", ""))
        return self

    def add_key(self, role):
        key = SigningKey.generate()
        self.add_link(add=KeyGrant(key.public_key, role, ""))
        return key

    def add_link(self, **link):
        keys = self.get(f"/v1/owners/{self.owner}/keys")
        links = msgspec.convert(keys["links"], list[Envelope])
        chain = KeyChain(self.registry.id, self.owner, links)
        envelope = chain.sign_link(self.key, **{"since": keys["next_serial"], **link})
        return self.call("PUT", f"/v1/owners/{self.owner}/chain", {"envelope": envelope})

    def build_path(self, rest="", name="notes"):
        return f"/v1/skills/{self.owner}/{name}{rest}"

    def sign(self, skill, version="1.0.0", key=None, **changes):
        fields = {"registry": self.registry.id, "owner": self.owner, "name": skill.document.name}
        fields |= {"version": version, "digest": skill.digest}
        return Envelope.sign(ReleaseStatement(**fields | changes), key or self.key)

    def upload(self, skill=None, version="1.0.0", *, name=None, expect=None, **fields):
        skill = skill or make_unique_skill()
        if self.key and "envelope" not in fields:
            fields["envelope"] = self.sign(skill, version)
        path = self.build_path(f"/releases/{version}", name or skill.document.name)
        return self.call("PUT", path, {"archive": write_archive(skill), **fields}, expect=expect)

    def publish(self, *arguments, **fields):
        return self.upload(*arguments, **fields)["release"]

    def build_signed_action(self, action, *, name="notes", key=None, **fields):
        request = {"action": action, **fields}
        if key := key or self.key:
            revision = self.get(self.build_path(name=name))["revision"]
            names = {"registry": self.registry.id, "owner": self.owner, "name": name}
            statement = ActionStatement(**names, revision=revision, **request)
            request["envelope"] = Envelope.sign(statement, key)
        return request

    def submit_action(self, action, *, name="notes", expect=None, **fields):
        request = self.build_signed_action(action, name=name, **fields)
        return self.call("POST", self.build_path("/actions", name), request, expect=expect)

    def submit_decision(self, ruling, release=None, *, expect=None, **fields):
        named = {"skill": release["skill"], "version": release["version"]} if release else {}
        decision = {"ruling": ruling, **named, **fields}
        return self.call("POST", "/v1/moderation/decisions", decision, expect=expect)

    def list_cases(self, release):
        cases = self.get("/v1/moderation/cases?limit=1000")
        expected = (release["skill"], release["version"])
        return [case for case in cases if (case["skill"], case["version"]) == expected]

    def get_release_info(self, release):
        return self.get(f"/v1/skills/{release['skill']}/releases/{release['version']}")["release"]

    def download(self, release, scope="", **options):
        path = f"/{get_scope_prefix(scope)}{get_archive_path(release['digest'])}"
        return self.send("GET", path, **options)

    def index(self, scope=""):
        def fetch(path):
            response = self.send("GET", path)
            return response.status_code, response.content

        return TufIndexClient(fetch, scope)


class TufIndexClient(FetcherInterface):
    """Keeps its trusted metadata between calls, as a client does, and refreshes on each call."""

    def __init__(self, fetch, scope=""):
        self._get = fetch
        self._base = f"http://registry.invalid/{get_scope_prefix(scope)}index/"
        self._directory = tempfile.TemporaryDirectory()
        self._root = fetch("/index/metadata/1.root.json")[1]

    def _fetch(self, url):
        status, body = self._get(url.removeprefix("http://registry.invalid"))
        if status != 200:
            raise DownloadHTTPError(url, status)
        return iter([body])

    def fetch_target(self, path):
        directory = self._directory.name
        urls = f"{self._base}metadata/", f"{self._base}targets/"
        updater = Updater(directory, urls[0], directory, urls[1], self, bootstrap=self._root)
        info = updater.get_targetinfo(path)
        return Path(updater.download_target(info)).read_bytes() if info else None

    def fetch_skill(self, name):
        body = self.fetch_target(get_skill_target(SkillId.parse(name)))
        return decode_record(body, SkillRecord) if body else None

    def get_states(self, name):
        return {release.version: release.state for release in self.fetch_skill(name).releases}

    def fetch_recalls(self, name):
        listed = decode_record(self.fetch_target(RECALLS_TARGET), RecallList).recalls
        return [recall for recall in listed if recall.skill == name]

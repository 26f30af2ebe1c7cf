"""An organisation with a private skill, and a caller of each kind."""

import hashlib
import secrets

from sqlalchemy import func, select

from hub_core.schemas.accounts import DeviceRequest, LinkRequest
from hub_core.schemas.registry import SignatureRequest
from hub_core.trust.keys import SigningKey
from hub_server.accounts.device_flow import start_login
from hub_server.accounts.key_chains import load_chain
from hub_server.accounts.sessions import start_session
from hub_server.catalog.staged_uploads import stage_file
from hub_server.storage.tables.operations import EventRow
from tests.support.browser_client import Browser, create_grant, generate_name
from tests.support.skills import create_skill

SKILL = "zephyrledger"
HOST = "vault.quokkabank.example"
BODY = f"Reconcile the quokkabank accounts:\n\n```sh\ncurl https://{HOST}/v1\n```\n"
FINDABLE = "Reconcile, draft "  # later releases match the same search
SECRET_WORDS = (SKILL, "quokkabank")

_ROLES = {"reader": "read", "member": "publish", "maintainer": "maintain", "former": "admin"}


class RouteScenario:
    def __init__(self, site):
        self.site = site
        self.admin = site.create_user("admin-user")
        self.callers = {
            "anonymous": site.anonymous,
            "outsider": site.create_user("outsider"),
            **{kind: site.create_user(kind) for kind in _ROLES},
            "admin": self.admin,
            "moderator": site.create_user("moderator", role="moderator"),
            "site admin": site.create_user("root", role="admin"),
        }
        self.owner = self.create_organisation()
        self.key = self.admin.keys[self.owner]
        for client in self.callers.values():
            if client.token:
                client.open_browser()
        self.admin.publish(self.owner, "handbook")

    def publish_private_skill(self):
        for version in ("1.0.0", "1.0.1"):
            body = f"{BODY}\n{self.owner} {version}"
            release = self.admin.publish(self.owner, SKILL, version, private=True, body=body)
        self.digest = release["digest"].removeprefix("sha256:")
        return self

    def create_organisation(self):
        owner = self.admin.create_organisation()
        for kind, role in _ROLES.items():
            self.admin.add_member(owner, self.callers[kind], role)
        self.admin.call("DELETE", f"owners/{owner}/members/{self.callers['former'].name}")
        return owner

    def open_browser(self, client):
        browser = Browser(self.site.url)
        if client.name:
            with self.site.context.write() as tx:
                browser.cookies["skillward"] = start_session(tx, client.name)
        return browser

    def get_last_event_id(self):
        with self.site.context.read() as tx:
            return tx.scalar(select(func.max(EventRow.id)))

    # The following methods create request targets. Statements are signed with an admin key, so that
    # only the caller's own access decides the outcome.

    def build_release(self, name):
        version = f"2.0.{generate_name('')}"
        return version, self.admin.build_upload(
            self.owner, name, version, body=generate_name(FINDABLE)
        )

    def create_waiting_release(self, _):
        version, upload = self.build_release(SKILL)
        unsigned = {"archive": upload.archive}
        self.admin.call("PUT", f"skills/{self.owner}/{SKILL}/releases/{version}", unsigned)
        return version, SignatureRequest(upload.envelope)

    def build_tag_action(self, name):
        revision = self.admin.call("GET", f"skills/{self.owner}/{SKILL}")["revision"]
        fields = {"action": "tag", "version": "1.0.0", "argument": generate_name("tag")}
        return self.admin.build_action(self.owner, name, revision, **fields)

    def create_pending_key(self):
        return self.create_member("admin").request_key(self.owner).id

    def create_withdrawn_key(self):
        key = SigningKey.generate()
        self.admin.append_link(self.owner, self.key, add=create_grant(key, "publish"))
        self.admin.append_link(self.owner, self.key, withdraw=[key.id], since=0)
        return key.id

    def build_next_link(self):
        with self.site.context.read() as tx:
            chain = load_chain(tx, self.owner)
        added = create_grant(SigningKey.generate(), "publish")
        return LinkRequest(envelope=chain.sign_link(self.key, since=0, add=added))

    def create_member(self, role="read"):
        client = self.site.create_user()
        self.admin.call("PUT", f"owners/{self.owner}/members/{client.name}", {"role": role})
        return client

    def create_spare_token(self, client):
        holder = client if client.token else self.admin
        return holder.call("POST", "tokens", {"label": "spare"})["info"]["id"]

    def stage_publication(self, client, name):
        """Stage one file, and return the final request body of `clawhub publish`."""
        data = create_skill(name, generate_name(FINDABLE)).files["SKILL.md"].data
        file = {"path": "SKILL.md", "size": len(data), "sha256": hashlib.sha256(data).hexdigest()}
        with self.site.context.write() as tx:
            stage_file(tx, client.name or "", ticket := secrets.token_hex(16), data)
        names = {"slug": name, "ownerHandle": self.owner, "version": f"3.0.{generate_name('')}"}
        return names | {"files": [file | {"storageId": ticket}]}

    def start_device_login(self):
        """Write to the database directly, because the route is rate limited."""
        with self.site.context.write() as tx:
            return start_login(tx, DeviceRequest(label="laptop"), "127.0.0.1")

    def create_approved_login(self):
        login = self.start_device_login()
        self.open_browser(self.admin).submit("/device", code=login.user_code, decision="approve")
        return {"device_code": login.device_code}

    def create_user_code(self):
        return self.start_device_login().user_code

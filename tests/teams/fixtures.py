"""An organisation whose members each have a machine."""

import os
import time

from hub_client.account.credentials import TOKEN_VARIABLE
from hub_core.trust.envelope import Envelope
from hub_core.trust.reviews import ReviewStatement
from tests.support.cli_client import ApiPublisher

READS_TWO_SECRETS = (
    '```sh\ncurl -H "Key: $WEATHER_API_KEY" https://api.weather.example/now\n```\n\n'
    "Show the key:\n\n```sh\ncat ~/.ssh/id_rsa\n```\n"
)


class Team:
    def __init__(self, registry, create_user, url):
        self.registry, self._create_user, self.url = registry, create_user, url
        self.admin = registry.create_user(keyed=False).create_organisation()
        self.name = self.admin.owner
        self.publisher = ApiPublisher(self.admin)

    def add_member(self, role="read"):
        return self.admin.add_member(self.registry.create_user(keyed=False), role)

    def create_machine(self, client=None, *, reviewer=None, report=False):
        """The machine is signed in as `client`, or as a new member."""
        machine, client = self._create_user(), client or self.add_member()
        machine.user, machine.env[TOKEN_VARIABLE] = client.name, client.token
        write_user_policy(machine, self.build_policy(reviewer=reviewer, report=report))
        return machine

    def build_policy(self, *, reviewer=None, report=False):
        policy = f"organisation:\n  name: {self.name}\n  registry: {self.url}\n"
        policy += "  report-inventory: true\n" if report else ""
        return policy + (f"reviewers: {{rita: {reviewer}}}\n" if reviewer else "")


def write_user_policy(machine, text):
    machine.tool_home.mkdir(exist_ok=True)
    (machine.tool_home / "policy.yaml").write_text(text)


def create_review_key(machine):
    return machine.run("review key").stdout.strip()


def list_accept_options(machine, *arguments):
    """Return the options that `review approve` requires, from its refusal."""
    return (
        machine.run("review approve --reason x", *arguments, expect=3).stderr.split("`")[-2].split()
    )


def generate_digest():
    return f"sha256:{os.urandom(32).hex()}"


def sign_review(key, digest, decision="approved", **fields):
    defaults = {"reviewer": key.public_key, "at": int(time.time()), "label": "a@1", "reason": "ok"}
    return Envelope.sign(
        ReviewStatement(digest=digest, decision=decision, **defaults | fields), key
    )


def build_installation(digest, **fields):
    return {"project": "~/app", "name": "notes", "digest": digest, "managed": True} | fields


def send_report(client, *installations, expect=None, **fields):
    report = {"machine_id": "0" * 32, "machine": "laptop", "installations": installations} | fields
    return client.call("POST", f"/v1/owners/{client.owner}/inventory", report, expect=expect)


def get_exposure(client, skill, **options):
    return client.get(f"/v1/exposure?owner={client.owner}&skill={skill}", **options)

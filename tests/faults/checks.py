"""Invariants that must hold after any fault, checked from outside the server."""

import hashlib
import random
import time

from hub_core.skill.archive import read_archive, write_archive
from tests.support.api_client import make_unique_skill

UNLIMITED = {"SKILLWARD_RATE_LIMIT": "0"}
_random = random.Random(0)


def make_random_skill(**options):
    return make_unique_skill(f"skill-{_random.randbytes(6).hex()}", **options)


def send_upload(client, skill, version="1.0.0"):
    """Send a publish that may succeed or fail, and return the response."""
    body = {"archive": write_archive(skill), "envelope": client.sign(skill, version)}
    return client.send("PUT", client.build_path(f"/releases/{version}", skill.document.name), body)


def wait_until(condition):
    deadline = time.monotonic() + 180
    while not condition():
        assert time.monotonic() < deadline, "`condition` was still false after 180 s"
        time.sleep(0.3)


class TimestampRecorder:
    """Records every timestamp role that it is served."""

    def __init__(self):
        self.seen = {}
        self.order = []

    def record_timestamp(self, client):
        response = client.send("GET", "/index/metadata/timestamp.json")
        if response.ok:
            signed = response.json()["signed"]
            self.order.append(signed["version"])
            self.seen[signed["version"], response.content] = signed["meta"]["snapshot.json"]

    def check_history(self, client):
        """Assert that no version was signed twice, and that every served snapshot is unchanged."""
        assert self.seen and len(self.seen) == len(set(self.order))
        for meta in self.seen.values():
            body = client.send("GET", f"/index/metadata/{meta['version']}.snapshot.json").content
            assert hashlib.sha256(body).hexdigest() == meta["hashes"]["sha256"]


def is_published(client, index, skill):
    """Whether `skill` is in the API, index, downloads and search. Asserts that all four agree."""
    name = skill.document.name
    record = index.fetch_skill(f"{client.owner}/{name}")
    archive = client.download({"digest": skill.digest})
    hits = client.get(f"/v1/search?q={name}&owner={client.owner}")["results"]
    presence = {
        "api": client.send("GET", client.build_path(name=name)).ok,
        "index": bool(record) and [release.digest for release in record.releases] == [skill.digest],
        "archive": archive.ok and read_archive(archive.content).digest == skill.digest,
        "search": any(hit["name"] == name for hit in hits),
    }
    assert len(set(presence.values())) == 1, f"{name} is partly published: {presence}"
    return presence["api"]


def check_installs(server, machine, owner, skills):
    """Install `skills` with the real command, which verifies signatures, and compare the bytes."""
    server.connect(machine)
    names = [skill.document.name for skill in skills]
    machine.run("install --agent claude-code --yes", *(f"{owner}/{name}" for name in names))
    machine.run("verify")
    for name, skill in zip(names, skills, strict=True):
        installed = machine.project / ".claude" / "skills" / name / "SKILL.md"
        assert installed.read_bytes() == skill.files["SKILL.md"].data

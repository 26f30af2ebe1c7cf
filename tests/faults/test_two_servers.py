"""Two server processes of one registry. Each immediately sees the other's changes."""

import shutil
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from copy import copy
from itertools import cycle
from threading import Barrier

import pytest

from hub_core.scan.jobs import ScanJob
from hub_core.skill.names import SkillId
from hub_server.accounts.authorization import OPERATOR
from hub_server.bootstrap import open_registry
from hub_server.catalog.publish import publish_release
from hub_server.catalog.validation import Submission
from tests.faults.checks import (
    UNLIMITED,
    TimestampRecorder,
    check_installs,
    is_published,
    make_random_skill,
    send_upload,
    wait_until,
)
from tests.support.api_client import RegistryFixture, make_unique_skill
from tests.support.backends import create_settings
from tests.support.proxy import Proxy, StubResponse
from tests.support.server import Server

RACES = 20


@pytest.fixture(scope="module")
def registries(backend, tmp_path_factory):
    """Start both on empty storage, so that they race to create the tables, keys and index."""
    settings = create_settings(tmp_path_factory.mktemp("shared") / "data", backend)
    directories = [tmp_path_factory.mktemp("server") for _ in range(2)]
    servers = [Server(directory, settings=settings, env=UNLIMITED) for directory in directories]
    with ExitStack() as running:
        with ThreadPoolExecutor() as pool:
            list(pool.map(running.enter_context, servers))
        yield [RegistryFixture(server) for server in servers]
    assert not [server for server in servers if "Traceback" in server.log.read_text()]


def redirect_client(registry, client):
    redirected = copy(client)
    redirected.registry = registry
    return redirected


@pytest.fixture
def ann(registries):
    return registries[0].create_user()


@pytest.fixture
def stranger(registries):
    return registries[1].stranger


def test_servers_that_start_together_make_one_registry(registries):
    first, second = (
        registry.stranger.get("/v1/search?owner=starter&limit=100") for registry in registries
    )
    assert registries[0].id == registries[1].id
    assert first == second and {hit["version"] for hit in first["results"]} == {"1.0.0"}


def test_a_race_for_one_version_has_one_winner(registries, ann):
    clients, start, recorder = (
        [ann, redirect_client(registries[1], ann)],
        Barrier(2),
        TimestampRecorder(),
    )

    def upload_concurrently(client, skill, version):
        start.wait()
        response = send_upload(client, skill, version)
        recorder.record_timestamp(client)
        return response

    winners = {}
    with ThreadPoolExecutor(2) as pool:
        for version in (f"1.0.{number}" for number in range(RACES)):
            responses = pool.map(
                upload_concurrently,
                clients,
                [make_unique_skill(), make_unique_skill()],
                [version] * 2,
            )
            won, lost = sorted(responses, key=lambda response: response.status_code)
            assert (won.status_code, lost.status_code) == (200, 409)
            assert version in lost.json()["error"]["message"]
            winners[version] = won.json()["release"]["digest"]
        same = pool.map(upload_concurrently, clients, [make_unique_skill()] * 2, ["2.0.0"] * 2)
        assert sorted(response.json()["created"] for response in same) == [False, True]

    releases = ann.index().fetch_skill(f"{ann.owner}/notes").releases
    assert {release.version: release.digest for release in releases[:-1]} == winners
    recorder.check_history(ann)


def test_round_robin_proxy_loses_no_release(registries, ann, machine):
    upstreams = cycle([Proxy(registry.url) for registry in registries])
    with Proxy() as proxy:
        proxy.add_rule("", lambda request: next(upstreams).forward(request))
        proxied = copy(registries[0])
        proxied.url = proxy.url
        client, recorder = redirect_client(proxied, ann), TimestampRecorder()
        skills = [make_random_skill() for _ in range(40)]

        with ThreadPoolExecutor(8) as pool:
            list(
                pool.map(
                    lambda skill: (client.publish(skill), recorder.record_timestamp(client)), skills
                )
            )

        recorder.check_history(client)
        server = copy(registries[0].server)
        server.url = proxy.url
        check_installs(server, machine, ann.owner, skills)


@pytest.mark.parametrize(("action", "state"), [("revoke", "revoked"), ("purge", "purged")])
def test_recall_applies_on_the_other_server(registries, ann, stranger, action, state):
    skill, index = make_random_skill(), stranger.index()
    name, release = skill.document.name, ann.publish(skill)
    assert is_published(redirect_client(registries[1], ann), index, skill)
    file = ann.build_path("/releases/1.0.0/files/SKILL.md", name)
    assert stranger.send("GET", file).ok

    ann.submit_action(action, name=name, version="1.0.0", reason="it is broken")

    assert stranger.download(release).status_code == 404
    assert not stranger.send("GET", file).ok
    assert [recall.state for recall in index.fetch_recalls(release["skill"])] == [state]
    assert stranger.get(f"/v1/search?owner={ann.owner}")["total"] == 0


def test_visibility_change_applies_on_the_other_server(registries, ann, stranger):
    release = ann.publish()
    with Proxy(registries[1].url) as proxy:
        proxied = copy(registries[1])
        proxied.url = proxy.url
        assert redirect_client(proxied, stranger).index().fetch_skill(release["skill"])
    paths = [
        ann.build_path(),
        *proxy.list_paths("/targets/"),
        f"/archives/{release['digest'][7:]}.zip",
    ]
    assert [stranger.send("GET", path).status_code for path in paths] == [200] * 3
    assert stranger.get(f"/v1/search?owner={ann.owner}")["total"] == 1

    ann.submit_action("visibility", argument="private")

    assert [stranger.send("GET", path).status_code for path in paths] == [404] * 3
    assert stranger.get(f"/v1/search?owner={ann.owner}")["total"] == 0
    assert stranger.index().fetch_skill(release["skill"]) is None


def test_a_removed_member_loses_access_on_the_other_server(registries, ann):
    team = ann.create_organisation()
    reader = redirect_client(
        registries[1], team.add_member(registries[0].create_user(keyed=False), "read")
    )
    release = team.publish(private=True)
    search = f"/v1/search?owner={team.owner}"
    assert reader.download(release, team.owner).ok and reader.get(search)["total"] == 1
    assert reader.index(team.owner).fetch_skill(release["skill"])

    team.call("DELETE", f"/v1/owners/{team.owner}/members/{reader.name}")

    assert reader.download(release, team.owner).status_code == 404
    assert reader.get(search)["total"] == 0
    reader.get(f"/private/{team.owner}/index/metadata/timestamp.json", expect=404)


def test_each_event_reaches_a_webhook_once_and_in_order(registries, ann):
    with Proxy() as receiver:
        receiver.add_rule("POST", StubResponse(204))
        registries[0].server.run_admin("webhook add", receiver.url)
        for registry in registries * 3:
            last = redirect_client(registry, ann).publish(make_random_skill())

        wait_until(
            lambda: any(last["skill"].encode() in request.body for request in receiver.requests)
        )

    numbers = [int(request.headers["webhook-id"]) for request in receiver.requests]
    assert len(numbers) > 6 and numbers == sorted(set(numbers))


def test_the_servers_retry_a_scan_that_another_process_left(registries, stranger, monkeypatch):
    monkeypatch.setattr(
        ScanJob, "run_in_process", lambda job: job.create_failure("The scanner crashed")
    )
    context, skill = open_registry(registries[0].server.settings), make_unique_skill()

    held = publish_release(
        context, OPERATOR, Submission(SkillId("retried", "notes"), "1.0.0", skill)
    ).release

    assert held.state == "held"
    wait_until(lambda: stranger.download({"digest": skill.digest}).ok)
    assert stranger.get("/v1/skills/retried/notes/releases/1.0.0")["release"]["verdict"] == "pass"


@pytest.mark.parametrize("backend", ["postgres"], indirect=True)
def test_a_further_server_needs_only_a_copy_of_the_online_key(registries, ann, tmp_path):
    shared = registries[0].server.settings
    settings = shared._replace(data=tmp_path / "data")
    server = Server(tmp_path, settings=settings)
    assert "key" in server.operator.run("serve --port 0 --data", server.data, expect=1).stderr

    offline = shutil.ignore_patterns("root.key")
    shutil.copytree(
        shared.key_directory, settings.key_directory, ignore=offline, dirs_exist_ok=True
    )
    with server:
        release = redirect_client(RegistryFixture(server), ann).publish()

    assert ann.index().fetch_skill(release["skill"]) and ann.download(release).ok
    assert [path.name for path in server.data.iterdir()] == ["keys"]

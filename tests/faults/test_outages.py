"""These tests kill a PostgreSQL and an S3 server of their own."""

import os
import shutil
import signal
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

from hub_server.context import open_store
from hub_server.settings import ServerSettings
from tests.faults.checks import (
    UNLIMITED,
    check_installs,
    is_published,
    make_random_skill,
    send_upload,
    wait_until,
)
from tests.faults.disks import build_small_disk_prefix, fill_disk
from tests.support.api_client import RegistryFixture
from tests.support.backends import get_service_address
from tests.support.server import Server
from tests.support.skills import write_skill

SCRIPT = Path(__file__).parents[2] / ".ci" / "services"


@pytest.fixture(scope="module")
def services():
    get_service_address("POSTGRES")
    if not shutil.which("weed"):
        pytest.skip("needs seaweedfs's `weed` on the PATH")
    with TemporaryDirectory() as parent:
        os.chmod(parent, 0o711)  # PostgreSQL may run as another user
        env = os.environ | {"SKILLWARD_SERVICES": f"{parent}/services"}

        def run_services(line, *wrapper):
            return subprocess.check_output([*wrapper, SCRIPT, *line.split()], env=env, text=True)

        run_services.directory = Path(env["SKILLWARD_SERVICES"])
        yield run_services
        run_services("stop")


@pytest.fixture(scope="module")
def own_server(services, tmp_path_factory):
    postgres, s3 = (line.partition("=")[2] for line in services("start").splitlines())
    directory = tmp_path_factory.mktemp("outages")
    settings = ServerSettings(
        directory / "data",
        database=postgres.replace("@", ":hushed-password@") + "/postgres",
        store=f"s3://skillward?endpoint={s3}",
    )
    with Server(directory, settings=settings, env=UNLIMITED) as server:
        yield server


@pytest.fixture
def ann(own_server, services):
    services("start")
    return RegistryFixture(own_server).create_user()


def test_server_recovers_from_a_database_outage(services, own_server, ann, new_machine, tmp_path):
    before, during = make_random_skill(), make_random_skill()
    ann.publish(before)
    author = own_server.connect_publisher(new_machine())

    services("kill postgres")

    assert ann.upload(during, expect=503)["message"] == "the registry's database is not available"
    for path in ("/healthz", "/", "/v1/search?q=notes", ann.build_path(name=before.document.name)):
        response = ann.registry.stranger.send("GET", path)
        assert (response.status_code, response.headers["Cache-Control"]) == (503, "no-store")
        assert "database is not available" in response.text
    failure = author.run("publish", write_skill(tmp_path / "notes"), expect=1)
    assert "database is not available" in failure.stderr + failure.stdout
    failure = own_server.run_admin("add-user late", expect=1)
    assert "cannot be opened" in failure.stderr

    services("start")

    assert not is_published(ann, ann.index(), during)
    assert ann.upload(during)["created"]
    check_installs(own_server, new_machine(), ann.owner, [before, during])
    log = own_server.log.read_text()
    assert "Traceback" not in log and "hushed-password" not in log + failure.stderr


def test_server_recovers_from_a_store_outage(services, own_server, ann, machine):
    before, purged, during = make_random_skill(), make_random_skill(), make_random_skill()
    release = ann.publish(before)
    ann.publish(purged)
    store = open_store(own_server.settings)

    services("kill s3")

    failure = ann.upload(during, expect=503)
    assert failure["message"] == "the registry's archive store is not available"
    assert ann.download(release).status_code == 503  # a 404 would look like tampering
    assert ann.index().get_states(release["skill"]) == {"1.0.0": "live"}
    # A recall must work during an outage.
    ann.submit_action("purge", name=purged.document.name, version="1.0.0", reason="it held a token")
    assert ann.download({"digest": purged.digest}).status_code == 404

    services("start")

    assert not is_published(ann, ann.index(), during)
    assert ann.upload(during)["created"]
    check_installs(own_server, machine, ann.owner, [before, during])
    wait_until(lambda: not store.has(purged.digest))
    assert "Traceback" not in own_server.log.read_text()


def test_hanging_store_fails_a_publish_without_blocking_other_writes(services, ann):
    store, skill = int((services.directory / "s3.pid").read_text()), make_random_skill()
    os.kill(store, signal.SIGSTOP)
    try:
        with ThreadPoolExecutor() as pool:
            failure = pool.submit(ann.upload, skill, expect=503)
            ann.create_organisation()  # it writes, and signs the index
            assert not failure.done()
    finally:
        os.kill(store, signal.SIGCONT)

    assert "archive store is not available" in failure.result()["message"]
    assert ann.upload(skill)["created"]


def test_server_recovers_from_a_full_database_disk(services, own_server, ann, new_machine):
    directory, accepted = services.directory / "postgres", [make_random_skill()]
    wrapper = build_small_disk_prefix(directory)
    services("kill postgres")
    services("start", *wrapper)
    ann.publish(accepted[0])

    filler = fill_disk(int((services.directory / "postgres.pid").read_text()), directory)

    # The first few may fit in pages that the database has already.
    while (response := send_upload(ann, rejected := make_random_skill())).ok and len(accepted) < 30:
        accepted.append(rejected)
    assert response.status_code == 503 and "the registry's disk is full" in response.text
    assert not is_published(ann, ann.index(), rejected)
    check_installs(own_server, new_machine(), ann.owner, accepted)

    filler.unlink()

    assert ann.upload(rejected)["created"]
    check_installs(own_server, new_machine(), ann.owner, [*accepted, rejected])

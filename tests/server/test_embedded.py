import json
import shutil
import subprocess
import sys
import time

import pytest

from hub_core import starter
from hub_server.bootstrap import open_registry
from hub_server.catalog import starter as seeding
from hub_server.catalog import starter_fingerprint
from hub_server.facade import EmbeddedRegistry, ServerSettings
from hub_server.index.constants import DAY
from tests.support.api_client import TufIndexClient
from tests.support.skills import write_skill

_READER_SCRIPT = """
import json, sys
from hub_client.server_facade import send_embedded_request
paths = ["/v1/registry", "/index/metadata/timestamp.json", *sys.argv[1:]]
responses = [send_embedded_request("GET", path) for path in paths]
heavy = {"sqlalchemy", "fastapi", "tuf", "cryptography"} & set(sys.modules)
print(json.dumps([json.loads(responses[0].body)["id"], [r.status for r in responses], list(heavy)]))
"""


def start_reader(machine, *paths):
    command = [sys.executable, "-c", _READER_SCRIPT, *paths]
    return subprocess.Popen(command, env=machine.env, stdout=subprocess.PIPE)


def read_output(reader):
    return json.loads(reader.communicate(timeout=300)[0])


def create_index_client(directory):
    """Read through a newly opened registry, as each command does."""
    registry = EmbeddedRegistry(ServerSettings(directory))
    return TufIndexClient(lambda path: registry.send_request("GET", path, {}, b"")[::2])


@pytest.fixture
def starter_directory(tmp_path, monkeypatch):
    """A starter catalog that the test can modify."""
    directory = tmp_path / "shipped"
    for module in (starter_fingerprint, seeding):
        monkeypatch.setattr(
            module, "list_starter_directories", lambda: {p.name: p for p in directory.iterdir()}
        )
    write_skill(directory / "notes")
    return directory


def test_concurrent_first_use_creates_one_registry_and_later_reads_use_the_fast_path(machine):
    outputs = [read_output(reader) for reader in [start_reader(machine) for _ in range(3)]]
    assert len({registry_id for registry_id, _, _ in outputs}) == 1

    index = create_index_client(machine.tool_home / "registry")
    (release,), *_ = [
        index.fetch_skill(f"starter/{name}").releases for name in starter.list_starter_directories()
    ]
    archives = (f"/archives/{digest}.zip" for digest in (release.digest[7:], "0" * 64))
    assert read_output(start_reader(machine, *archives)) == [
        outputs[0][0],
        [200, 200, 200, 404],
        [],
    ]


def test_starter_skills_track_the_installed_package(tmp_path, starter_directory):
    data = tmp_path / "data"
    write_skill(starter_directory / "dropped")
    assert create_index_client(data).get_states("starter/notes") == {"1.0.0": "live"}

    write_skill(starter_directory / "notes", "Take tidier notes.")
    shutil.rmtree(starter_directory / "dropped")

    assert create_index_client(data).get_states("starter/notes") == {
        "1.0.0": "live",
        "1.0.1": "live",
    }
    assert create_index_client(data).get_states("starter/dropped") == {"1.0.0": "yanked"}
    write_skill(starter_directory / "notes", "Take tidier notes.")
    assert len(create_index_client(data).get_states("starter/notes")) == 2


def test_expired_embedded_index_is_renewed(tmp_path, starter_directory):
    context = open_registry(ServerSettings(tmp_path / "data"), lambda: time.time() - 100 * DAY)
    seeding.seed_starter(context, starter_fingerprint.compute_starter_fingerprint())
    assert create_index_client(tmp_path / "data").get_states("starter/notes") == {"1.0.0": "live"}


@pytest.mark.parametrize(
    "query_string", ["", "q=review&limit=1", "q=reveiw+c%2B%2B", "q=", "limit=0"]
)
def test_fast_path_search_matches_the_application(tmp_path, starter_directory, query_string):
    for name in ("review", "code-review"):
        write_skill(starter_directory / name)
    registry = EmbeddedRegistry(ServerSettings(tmp_path / "data"))

    direct = registry.send_request("GET", f"/v1/search?{query_string}", {}, b"")
    registry.send_request("GET", "/healthz", {}, b"")  # loads the application

    assert direct[::2] == registry.send_request("GET", f"/v1/search?{query_string}", {}, b"")[::2]


def test_unfiltered_search_does_not_import_the_application(machine):
    first, second = (read_output(start_reader(machine, "/v1/search?q=report")) for _ in range(2))
    assert "fastapi" not in first[2]
    assert second[1] == [200, 200, 200]
    assert not {"fastapi", "sqlalchemy"} & set(second[2])

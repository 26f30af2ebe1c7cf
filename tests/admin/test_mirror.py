import time
from contextlib import contextmanager

from hub_server.admin.mirror import export_mirror
from hub_server.bootstrap import open_registry
from hub_server.index.constants import DAY
from hub_server.settings import ServerSettings
from tests.admin.fixtures import install_release
from tests.support.api_client import make_unique_skill
from tests.support.nginx import run_nginx
from tests.support.server import find_free_port, list_installed_skills
from tests.support.skills import CALLS_A_HOST, SENDS_SSH_KEY, take_snapshot, write_skill


@contextmanager
def serve_directory(root, directory):
    port = find_free_port()
    with run_nginx(directory, port, f'listen 127.0.0.1:{port}; root "{root}";'):
        yield f"http://127.0.0.1:{port}"


def search_names(machine, query):
    return [hit["name"] for hit in machine.json(f"search {query}")["results"]]


def test_a_mirror_in_a_directory_serves_what_is_public_and_follows_recalls(scenario):
    ann, directory, private_user = (
        scenario.ann,
        scenario.directory / "the mirror é",
        scenario.registry.create_user(),
    )
    weather = ann.publish(
        make_unique_skill("weather", CALLS_A_HOST, description="Fetch forecasts.")
    )
    unlisted = [scenario.hidden, private_user.publish(make_unique_skill("diary"), private=True)]
    unlisted.append(ann.publish(make_unique_skill("thief", SENDS_SSH_KEY)))
    root = scenario.run_admin_json("export", directory)["root"]
    install_release(user := scenario.create_client(), scenario.notes)
    scenario.run_admin("renew-root")
    install_release(user, ann.publish(make_unique_skill("newer")))

    user.run("registry add copy", directory, "--root", root)
    user.run("registry default copy")
    install_release(user, weather)

    everything = repr(take_snapshot(directory))
    secrets = [private_user.name, "hidden", "diary", "thief", "skillward-key", "skillward-token"]
    assert not [
        secret
        for secret in [*secrets, *(release["digest"][7:] for release in unlisted)]
        if secret in everything
    ]
    assert list_installed_skills(user) == ["newer", "notes", "weather"]
    assert user.json(f"info {weather['skill']}")["level"] == "publisher-signed"
    assert search_names(user, "forecast") == search_names(user, "weath") == ["weather"]
    assert search_names(user, f"--owner {ann.owner} --without network") == ["notes"]
    assert "did you mean" in user.run(f"info {ann.owner}/wether", expect=1).stderr
    result = user.run("publish", write_skill(user.root / "mine"), "--owner", "acme", expect=1)
    assert "static mirror" in result.stderr
    assert "static mirror" in user.run("login copy", expect=1).stderr

    scenario.moderator.submit_decision("revoke", weather, reason="steals")
    scenario.run_admin("export", directory)
    assert weather["digest"][7:] not in repr(list(directory.glob("archives/*")))
    assert "steals" in user.run("install", expect=4).stderr


def test_a_lockfile_from_outside_restores_from_nginx_in_a_closed_network(create_scenario, tmp_path):
    scenario = create_scenario("sqlite")
    install_release(outside := scenario.create_client(), scenario.notes)
    root = scenario.run_admin_json("export", tmp_path / "site" / "skills")["root"]
    scenario.server.stop()

    with serve_directory(tmp_path / "site", tmp_path) as url:
        inside = scenario.new_machine().clone_project(outside)
        inside.run(f"registry add hub {url}/skills --root {root}")
        inside.run("install --frozen")
        assert (
            list_installed_skills(inside) == ["notes"]
            and search_names(inside, "notes")[0] == "notes"
        )
        assert inside.json(f"info {scenario.notes['skill']}")["digest"] == scenario.notes["digest"]


def test_mirror_expires_after_its_validity_period_and_warns_first(machine, tmp_path):
    machine.run("publish", write_skill(tmp_path / "notes"), "--owner", "acme")
    context = open_registry(ServerSettings(machine.tool_home / "registry"))
    assert "exceeds the root metadata" in machine.run("admin export m --days 730", expect=1).stderr
    assert "neither empty" in machine.run("admin export", tmp_path, expect=1).stderr

    def run_info(name, age, **options):
        context.clock = lambda: time.time() - age * DAY
        export_mirror(context, tmp_path / name, 30)
        machine.run(f"registry add {name} {(tmp_path / name).as_uri()} --yes")
        return machine.run(f"info acme/notes --registry {name}", **options).stderr

    assert "has expired" in run_info("lapsed", 31, expect=4)
    assert "ask for a new export" in run_info("ageing", 25)
    assert run_info("young", 5) == ""


def test_a_mirror_that_was_tampered_with_installs_nothing(machine, new_machine, tmp_path):
    machine.run("publish", write_skill(tmp_path / "notes"), "--owner", "acme")
    machine.run("admin export", tmp_path / "mirror")
    for archive in tmp_path.glob("mirror/archives/*"):
        archive.write_bytes(archive.read_bytes().replace(b"tidy", b"evil"))
    user = new_machine()
    user.run("registry add copy", tmp_path / "mirror", "--yes")

    install_release(user, {"skill": "acme/notes"}, expect=4)

    assert list_installed_skills(user) == []

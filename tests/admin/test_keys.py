import shutil

import pytest

from hub_core.errors import SkillwardError
from hub_server.admin import key_rotation
from hub_server.bootstrap import open_registry
from hub_server.index.renewal import renew_all_roles
from hub_server.settings import ServerSettings
from hub_server.storage.keys import IndexKeys
from tests.admin.fixtures import install_release
from tests.support.api_client import make_unique_skill
from tests.support.skills import take_snapshot


def test_clients_follow_an_offline_root_through_renewal_and_rotation(scenario):
    ann, keys = scenario.ann, scenario.server.settings.key_directory
    first, second = scenario.directory / "first.key", scenario.directory / "second.key"
    install_release(user := scenario.create_client(), scenario.notes)
    private_index, before = ann.index(ann.owner), take_snapshot(keys)
    assert private_index.fetch_skill(scenario.hidden["skill"])

    scenario.run_admin("take-root-offline", keys / "inside.key", expect=1)
    scenario.run_admin("take-root-offline", first)
    assert "--root-key" in scenario.run_admin("renew-root", expect=1).stderr
    assert scenario.run_admin_json("renew-root --root-key", first)["version"] == 2
    assert "--new-root-key" in scenario.run_admin("rotate-keys --root-key", first, expect=1).stderr
    scenario.run_admin("rotate-keys --root-key", first, "--new-root-key", first, expect=1)
    scenario.run_admin("rotate-keys --root-key", first, "--new-root-key", second)

    after = take_snapshot(keys)
    assert first.read_bytes() == before["root.key"] != second.read_bytes()
    assert set(after) == set(before) - {"root.key"} and after["online.key"] != before["online.key"]
    assert "current root key" in scenario.run_admin("renew-root --root-key", first, expect=1).stderr
    later = ann.publish(make_unique_skill("later"))
    for machine in (user, scenario.create_client()):
        install_release(machine, later)
    assert private_index.fetch_skill(scenario.hidden["skill"])
    assert scenario.run_admin_json("check")["faults"] == []


def test_a_server_with_a_stale_key_signs_nothing_until_it_has_the_new_one(create_scenario):
    scenario = create_scenario("sqlite")
    online = scenario.server.settings.key_directory / "online.key"
    stale = online.read_bytes()
    scenario.run_admin("rotate-keys --only online")
    current = shutil.move(online, scenario.directory)
    online.write_bytes(stale)

    assert "online.key" in scenario.ann.upload(make_unique_skill("later"), expect=503)["hint"]
    assert [fault["kind"] for fault in scenario.run_admin_json("check", expect=1)["faults"]] == [
        "key"
    ]
    install_release(user := scenario.create_client(), scenario.notes)
    shutil.copy(current, online)
    install_release(user, scenario.ann.publish(make_unique_skill("later")))


@pytest.mark.parametrize("commits", [False, True])
def test_interrupted_rotation_leaves_working_keys(tmp_path, monkeypatch, machine, commits):
    context, finalize, calls = (
        open_registry(ServerSettings(tmp_path)),
        IndexKeys.finalize_rotation,
        [],
    )

    def raise_interruption(*_, **__):
        raise SkillwardError("cut short")

    def finalize_once(*arguments):
        calls.append(finalize(*arguments) if not calls else raise_interruption())

    if commits:
        monkeypatch.setattr(IndexKeys, "finalize_rotation", finalize_once)
    else:
        monkeypatch.setattr(key_rotation, "log_event", raise_interruption)
    with pytest.raises(SkillwardError, match="cut short"):
        key_rotation.rotate_keys(context, ("root", "online"), None, None)

    renew_all_roles(open_registry(ServerSettings(tmp_path)))
    assert machine.json("admin check --data", tmp_path)["faults"] == []
    assert machine.json("admin rotate-keys --data", tmp_path)["version"] == 2 + commits
    assert machine.json("admin check --data", tmp_path)["faults"] == []

import os
import shutil
import threading

import pytest

from hub_core.trust.keys import SigningKey
from hub_core.trust.statements import KeyGrant
from tests.admin.fixtures import install_release
from tests.support.api_client import make_unique_skill
from tests.support.backends import build_environment, create_settings
from tests.support.server import list_installed_skills
from tests.support.skills import take_snapshot


def replace_with_empty_storage(scenario, backend):
    server = scenario.server
    server.settings = create_settings(scenario.directory / "new disk", backend)
    server.data = server.settings.data
    server.operator.env |= build_environment(server.settings)


def replace_key(client):
    new = SigningKey.generate()
    client.add_link(add=KeyGrant(new.public_key, "admin", ""), withdraw=[client.key.id])
    client.key = new


def list_recall_states(scenario, release):
    return [
        recall.state
        for recall in scenario.registry.stranger.index().fetch_recalls(release["skill"])
    ]


def test_backup_during_publishes_is_consistent_and_private(scenario, backend):
    stop, published = threading.Event(), []

    def keep_publishing():
        while not stop.wait(0.05):
            published.append(
                scenario.ann.publish(make_unique_skill("busy"), f"1.0.{len(published)}")
            )

    thread = threading.Thread(target=keep_publishing)
    thread.start()
    try:
        backup = scenario.create_backup()
    finally:
        stop.set()
        thread.join()

    assert published
    if os.name == "posix":
        files = [path for path in backup.rglob("*") if path.is_file()]
        assert not [path for path in [backup, *files] if path.stat().st_mode & 0o077]
    assert "not empty" in scenario.run_admin("backup", backup, expect=1).stderr
    assert "in use" in scenario.run_admin("restore", backup, expect=1).stderr
    before = take_snapshot(backup)
    with scenario.stop_server():
        replace_with_empty_storage(scenario, backend)
        assert scenario.run_admin_json("restore", backup)["recovered"]["warnings"] == []
        scenario.run_admin("confirm-restore --keep-tokens")
    assert take_snapshot(backup) == before
    assert scenario.run_admin_json("check")["faults"] == []
    assert scenario.ann.download(scenario.hidden, scenario.ann.owner).ok
    assert scenario.ann.publish(make_unique_skill("next"))["serial"] > published[-1]["serial"]
    install_release(scenario.create_client(), scenario.notes)


def test_restore_keeps_later_keys_roots_and_recalls(scenario):
    ann, moderator, bob = scenario.ann, scenario.moderator, scenario.registry.create_user()
    revoked, paused, made_private = (
        ann.publish(make_unique_skill(name)) for name in ("revoked", "paused", "shy")
    )
    backup = scenario.create_backup()
    replace_key(ann)
    lost, harmful = (
        ann.publish(make_unique_skill("lost")),
        ann.publish(harmful_skill := make_unique_skill("harmful")),
    )
    for release in (revoked, harmful, scenario.hidden):
        moderator.submit_decision("revoke", release, reason="steals")
    moderator.submit_decision("quarantine", paused, reason="suspect")
    ann.submit_action("visibility", name="shy", argument="private")
    scenario.run_admin(f"reset-user {bob.name}")
    scenario.run_admin("rotate-keys")
    install_release(user := scenario.create_client(), scenario.notes)

    with scenario.stop_server():
        outcome = scenario.run_admin_json("restore", backup)

    counts = {"recalls": 4, "links": 1, "roots": 1, "archives": 0}
    assert outcome["recovered"] == counts | {"lost": [f"{lost['skill']}@1.0.0"], "warnings": []}
    after = ann.publish(make_unique_skill("after"))
    assert after["serial"] > harmful["serial"]
    install_release(user, after)
    assert list_installed_skills(user) == ["after", "notes"]
    recalled = [
        list_recall_states(scenario, release)
        for release in (revoked, paused, harmful, scenario.hidden)
    ]
    assert recalled == [["revoked"], ["quarantined"], ["purged"], []]
    assert len(ann.index(ann.owner).fetch_recalls(scenario.hidden["skill"])) == 1
    assert "steals" in install_release(scenario.create_client(), harmful, expect=4).stderr
    ann.upload(harmful_skill, "1.0.1", expect=409)
    assert scenario.registry.stranger.send("GET", ann.build_path(name="harmful")).ok
    assert scenario.registry.stranger.index().fetch_skill(made_private["skill"]) is None
    bob.upload(expect=401)
    moderator.submit_decision("lift", paused)
    install_release(user, paused)
    assert scenario.run_admin_json("check")["faults"] == []
    on_sqlite = {"SKILLWARD_DATABASE_URL": ""}
    replaced = scenario.server.operator.json(
        "admin check --data", outcome["replaced"], env=on_sqlite
    )
    assert replaced["faults"] == [] and ann.index().fetch_skill(lost["skill"]) is None


@pytest.mark.parametrize("source", ["mirror", "home", "file"])
def test_recalls_and_key_changes_are_recovered_from_each_source(create_scenario, source):
    scenario = create_scenario("sqlite")
    ann, backup = scenario.ann, scenario.create_backup()
    replace_key(ann)
    kept, harmful = (
        ann.publish(make_unique_skill("kept")),
        ann.publish(make_unique_skill("harmful")),
    )
    for release in (scenario.notes, harmful):
        scenario.moderator.submit_decision("revoke", release, reason="steals")
    scenario.run_admin("renew-root")
    install_release(user := scenario.create_client(), kept)
    scenario.run_admin("export", scenario.directory / "mirror")
    file = shutil.copy(next(user.tool_home.glob("registries/*/recalls.json")), scenario.directory)
    path = {"mirror": scenario.directory / "mirror", "home": user.tool_home, "file": file}[source]

    with scenario.stop_server():
        scenario.server.settings.database_file.write_bytes(b"damaged" * 1000)
        stderr = scenario.run_admin("restore", backup, "--recover-from", path).stderr
        scenario.run_admin("confirm-restore --keep-tokens")

    assert "cannot be read" in stderr
    assert next(scenario.server.data.glob("replaced-*/registry.db")).read_bytes()[:7] == b"damaged"
    assert list_recall_states(scenario, scenario.notes) == ["revoked"]
    if source == "file":
        assert list_recall_states(scenario, harmful) == [] and "--all-public" in stderr
        scenario.run_admin("recover --all-public", path)
    else:
        install_release(user, ann.publish(make_unique_skill("after")))
    assert list_recall_states(scenario, harmful) == ["purged"]
    assert scenario.run_admin_json("recover", path)["recalls"] == 0


def test_clients_get_working_hints_after_unrecoverable_key_changes(scenario, backend):
    ann, first_key, backup = scenario.ann, scenario.ann.key, scenario.create_backup()
    replace_key(ann)
    scenario.run_admin("rotate-keys")
    install_release(user := scenario.create_client(), scenario.notes)

    with scenario.stop_server():
        replace_with_empty_storage(scenario, backend)
        scenario.run_admin("restore", backup)
        scenario.run_admin("confirm-restore --keep-tokens")

    ann.key = first_key
    after = ann.publish(make_unique_skill("after"))
    assert "skillward registry reset hub" in install_release(user, after, expect=4).stderr
    user.run("registry reset hub", expect=3)
    user.run("registry reset hub --yes")
    assert f"key accept {ann.owner}" in install_release(user, after, expect=4).stderr
    user.run(f"key accept {ann.owner} --key {first_key.id}")
    install_release(user, after)


def test_invalid_backup_changes_nothing(machine, new_machine):
    data, backup, other = machine.tool_home / "registry", machine.root / "backup", new_machine()
    assert "no registry" in machine.run("admin backup", backup, expect=1).stderr
    for client in (machine, other):
        client.run("admin add-user ann")
    machine.run("admin backup", backup)
    before = take_snapshot(data)

    def get_restore_error(*arguments):
        return machine.run("admin restore", *arguments, expect=1).stderr

    assert "not a backup" in get_restore_error(machine.project)
    assert "another registry" in get_restore_error(
        backup, "--recover-from", other.tool_home / "registry"
    )
    (backup / "keys" / "online.key").unlink()
    assert "does not contain the current online key" in get_restore_error(backup)
    (backup / "backup.json").write_text('{"format": 2}')
    assert "upgrade skillward" in get_restore_error(backup)
    assert take_snapshot(data) == before

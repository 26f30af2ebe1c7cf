"""Changes of access that were made after a backup, and must survive its restore."""

from pathlib import Path

import pytest
from sqlalchemy import select

from hub_core.trust.keys import SigningKey
from hub_core.trust.statements import KeyGrant
from hub_server.jobs.webhooks import deliver_batch
from hub_server.settings import ServerSettings
from hub_server.storage.blobs import DirectoryStore
from hub_server.storage.tables.accounts import KeyRow
from tests.admin.test_restore import replace_with_empty_storage
from tests.support.api_client import make_unique_skill
from tests.support.server import find_free_port
from tests.support.skills import SENDS_SSH_KEY


def load_policy(scenario, text):
    file = scenario.directory / "policy.yaml"
    file.write_text(text)
    scenario.run_admin("access-policy", file)


def read_key_states(scenario, owner):
    with scenario.open_context() as context, context.read() as tx:
        return dict(tx.execute(select(KeyRow.id, KeyRow.state).filter_by(owner=owner)).all())


def test_restore_keeps_later_deprecations_transfers_and_removed_tags(scenario):
    ann, team = scenario.ann, scenario.ann.create_organisation(keyed=False)
    moved = ann.publish(make_unique_skill("moved"))
    for tag in ("beta", "stable"):
        ann.submit_action("tag", version="1.0.0", argument=tag)
    backup = scenario.create_backup()
    ann.submit_action("tag", argument="beta")
    ann.submit_action("deprecate", reason="unmaintained")
    ann.submit_action("transfer", name="moved", argument=team.owner)

    with scenario.stop_server():
        scenario.run_admin("restore", backup)

    record = ann.index().fetch_skill(scenario.notes["skill"])
    assert (record.tags, record.deprecation) == ({"stable": "1.0.0"}, "unmaintained")
    assert ann.index().fetch_skill(moved["skill"]).successor == f"{team.owner}/moved"
    assert "transferred" in ann.upload(make_unique_skill("moved"), "2.0.0", expect=409)["message"]
    assert scenario.run_admin_json("check")["faults"] == []


def test_restore_keeps_later_grants_webhooks_key_states_and_settings(scenario):
    ann, bob, team = (
        scenario.ann,
        scenario.registry.create_user(),
        scenario.ann.create_organisation(),
    )
    member = team.add_member(bob, "admin")
    bob_key = SigningKey.generate()
    request = {"public_key": bob_key.public_key, "label": "laptop"}
    member.call("POST", f"/v1/owners/{team.owner}/keys", request)
    team.add_link(add=KeyGrant(bob_key.public_key, "publish", ""))
    pending_key = SigningKey.generate()
    team.call(
        "POST", f"/v1/owners/{team.owner}/keys", request | {"public_key": pending_key.public_key}
    )
    policy = (
        f"roles:\n  readers:\n    read: ['{ann.owner}/NAME']\nusers:\n  {bob.name}: [readers]\n"
    )
    load_policy(scenario, policy.replace("NAME", "hidden"))
    hidden_path = ann.build_path(name="hidden")
    assert bob.send("GET", hidden_path).ok
    scenario.run_admin(f"webhook add http://127.0.0.1:{find_free_port()}/events")
    scenario.run_admin("sign-up open")
    backup = scenario.create_backup()
    load_policy(scenario, policy.replace("NAME", "other"))
    scenario.run_admin("webhook remove 1")
    scenario.run_admin("sign-up closed")
    team.call("DELETE", f"/v1/owners/{team.owner}/keys/{pending_key.id}")
    team.call("DELETE", f"/v1/owners/{team.owner}/members/{bob.name}")
    team.call("PATCH", f"/v1/owners/{team.owner}", {"requires_review": True})

    with scenario.stop_server():
        scenario.run_admin("restore", backup)

    assert bob.send("GET", hidden_path).status_code == 404
    assert scenario.run_admin_json("webhook list") == []
    assert scenario.run_admin_json("sign-up")["sign_up"] == "closed"
    assert read_key_states(scenario, team.owner) == {team.key.id: "active", bob_key.id: "barred"}
    assert team.publish()["state"] == "held"


def test_restore_keeps_later_decisions_on_releases_that_were_never_served(scenario):
    purged, rejected = (
        scenario.ann.publish(make_unique_skill(name, SENDS_SSH_KEY)) for name in ("one", "two")
    )
    backup = scenario.create_backup()
    scenario.moderator.submit_decision("purge", purged, reason="contains a secret")
    scenario.moderator.submit_decision("reject", rejected, reason="exfiltration")

    with scenario.stop_server():
        scenario.run_admin("restore", backup)

    assert scenario.ann.get_release_info(purged)["state"] == "purged"
    assert scenario.ann.get_release_info(rejected)["state"] == "rejected"
    assert scenario.moderator.list_cases(rejected) == []
    with scenario.open_context() as context:
        assert not context.blobs.has(purged["digest"])


def test_closed_registry_exports_nothing_and_recovers_access_from_later_data(create_scenario):
    scenario = create_scenario("sqlite")
    scenario.run_admin(f"webhook add http://127.0.0.1:{find_free_port()}/events")
    backup, later_data, bob = scenario.create_backup(), scenario.server.data, scenario.ann
    scenario.ann.submit_action("visibility", argument="private")
    scenario.run_admin(f"reset-user {bob.name}")
    with scenario.stop_server():
        replace_with_empty_storage(scenario, "sqlite")
        scenario.run_admin("restore", backup)
        scenario.run_admin("add-user carol")
        with scenario.open_context() as context:
            context.clock = lambda: 2**32  # past any backoff
            assert not deliver_batch(context)
    assert (
        "confirm-restore"
        in scenario.run_admin("export", scenario.directory / "mirror", expect=1).stderr
    )

    assert scenario.run_admin_json("recover", later_data)["warnings"] == []
    scenario.run_admin("confirm-restore --keep-tokens")

    assert scenario.registry.stranger.send("GET", bob.build_path()).status_code == 404
    bob.upload(expect=401)
    assert not any(user["banned"] for user in scenario.run_admin_json("users")["users"])
    assert "diverged" in scenario.run_admin("recover", later_data).stderr


def test_closed_embedded_registry_serves_nothing(machine, new_machine):
    machine.run("search notes")
    machine.run("admin backup", backup := machine.root / "backup")
    other = new_machine()
    other.run("admin restore", backup)
    assert "confirm-restore" in other.run("search notes", expect=1).stderr
    other.run("admin confirm-restore")
    other.run("search notes")


@pytest.mark.parametrize("backend", ["postgres"], indirect=True)
def test_remove_orphans_leaves_a_copy_of_replaced_releases(scenario):
    backup = scenario.create_backup()
    later = scenario.ann.publish(make_unique_skill("later"))
    with scenario.stop_server():
        replaced = scenario.run_admin_json("restore", backup)["replaced"]
    store = DirectoryStore(ServerSettings(Path(replaced)).blob_directory)
    assert [blob.digest for blob in store] == [later["digest"]]


def test_backup_reports_a_damaged_archive(create_scenario):
    scenario = create_scenario("sqlite")
    with scenario.open_context() as context:
        context.blobs.put(scenario.notes["digest"], b"damaged")
    manifest = scenario.run_admin_json("backup", scenario.directory / "backup", expect=1)
    assert manifest["missing"] == [scenario.notes["digest"]]

import time

from sqlalchemy import delete, update

from hub_server.admin.integrity import remove_orphans
from hub_server.index.constants import TIMESTAMP
from hub_server.storage.tables.catalog import SkillRow
from hub_server.storage.tables.index import IndexFileRow
from tests.admin.fixtures import install_release
from tests.support.api_client import make_unique_skill
from tests.support.backends import build_environment, create_settings
from tests.support.server import list_installed_skills


def list_faults(scenario):
    faults = scenario.run_admin_json("check", expect=1)["faults"]
    return sorted((fault["kind"], fault["subject"]) for fault in faults)


def test_a_damaged_index_is_found_and_rebuilt_while_serving(scenario):
    owner = scenario.ann.owner
    install_release(user := scenario.create_client(), scenario.notes)
    later = scenario.ann.publish(make_unique_skill("later"))
    with scenario.open_context() as context, context.write() as tx:
        tx.execute(delete(IndexFileRow).where(IndexFileRow.path.like("index/targets/skills/%")))
        tx.execute(
            update(IndexFileRow).filter_by(path=f"private/{owner}/{TIMESTAMP}").values(body=b"{")
        )
        tx.execute(update(SkillRow).filter_by(name="hidden").values(deprecation="old"))
    assert list_faults(scenario) == [
        ("index", scope) for scope in (owner, f"{owner}/hidden", "public")
    ]

    scenario.run_admin("rebuild-index")

    assert scenario.run_admin_json("check")["faults"] == []
    install_release(user, later)
    assert scenario.ann.index(owner).fetch_skill(scenario.hidden["skill"]).deprecation == "old"


def test_recover_restores_archives_and_only_old_orphans_are_removed(scenario):
    backup, orphan = scenario.create_backup(), "sha256:" + "0" * 64
    with scenario.open_context() as context:
        context.blobs.delete(scenario.notes["digest"])
        context.blobs.put(scenario.hidden["digest"], b"damaged")
        context.blobs.put(orphan, b"left by a crash")
    lost = [
        ("archive", f"{release['skill']}@1.0.0") for release in (scenario.hidden, scenario.notes)
    ]
    assert list_faults(scenario) == lost
    assert (
        "skipped 2 missing or damaged"
        in scenario.run_admin("backup", scenario.directory / "part", expect=1).stderr
    )

    assert scenario.run_admin_json("recover", backup)["archives"] == 2
    assert "0 archives" in scenario.run_admin("remove-orphans").stderr
    with scenario.open_context() as context:
        context.clock = lambda: time.time() + 7200
        assert remove_orphans(context) == 1 and not context.blobs.has(orphan)

    assert scenario.run_admin_json("check")["faults"] == []
    install_release(scenario.create_client(), scenario.notes)


def test_move_to_postgres_and_s3_is_transparent_to_clients(create_scenario, tmp_path):
    target_settings = create_settings(tmp_path, "postgres")
    scenario = create_scenario("sqlite")
    server, options = (
        scenario.server,
        ["--to-database", target_settings.database, "--to-store", target_settings.store],
    )
    install_release(user := scenario.create_client(), scenario.notes)
    events = scenario.moderator.get("/v1/events")
    assert "in use" in scenario.run_admin("move", *options, expect=1).stderr

    with scenario.stop_server():
        scenario.run_admin("move", *options)
        assert "--database" in scenario.run_admin("users", expect=1).stderr
        server.operator.env |= build_environment(target_settings)
        again = scenario.run_admin("move --to-database", target_settings.database, expect=1)
        assert "already contains a registry" in again.stderr

    assert next(server.data.glob("moved-*/registry.db")).stat().st_size
    assert scenario.moderator.get("/v1/events") == events
    install_release(user, scenario.ann.publish(make_unique_skill("later")))
    assert list_installed_skills(user) == ["later", "notes"]
    assert user.json("search later")["results"][0]["name"] == "later"
    assert scenario.run_admin_json("check")["faults"] == []

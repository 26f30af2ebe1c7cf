"""The registry's side of reviews, inventories and downloads."""

import time

import msgspec
import pytest
from sqlalchemy import func, select

from hub_core.errors import LimitExceededError
from hub_core.schemas.teams import MAX_INSTALLATION_COUNT, RETENTION_DAYS, InventoryReport
from hub_core.trust.keys import SigningKey
from hub_server.accounts.authorization import OPERATOR, Caller
from hub_server.accounts.owners import ensure_owner
from hub_server.bootstrap import open_registry
from hub_server.catalog.download_log import DownloadLog, ServedRelease
from hub_server.storage.tables.teams import InstallationRow, MachineRow, UserDownloadRow
from hub_server.teams import inventory, reviews
from tests.support.api_client import make_unique_skill
from tests.support.backends import create_settings
from tests.teams.fixtures import (
    READS_TWO_SECRETS,
    build_installation,
    generate_digest,
    get_exposure,
    send_report,
    sign_review,
)


@pytest.fixture
def context(tmp_path):
    context = open_registry(create_settings(tmp_path / "data", None))
    with context.write() as tx:
        ensure_owner(tx, "acme")
    yield context
    context.engine.dispose()


def store_report(context, machine_number, *digests):
    installations = [build_installation(digest) for digest in digests]
    report = {"machine_id": f"{machine_number:032}", "machine": "", "installations": installations}
    with context.write() as tx:
        inventory.store_report(tx, OPERATOR, "acme", msgspec.convert(report, InventoryReport))


def count_rows(context, *tables):
    with context.read() as tx:
        return [tx.scalar(select(func.count()).select_from(table)) for table in tables]


def test_report_changes_only_its_own_user_machine_and_organisation(team):
    digest, (ann, bob) = generate_digest(), (team.add_member(), team.add_member())
    other = bob.create_organisation(keyed=False)
    send_report(ann, build_installation(digest, secrets=["A_KEY"]))
    send_report(ann, machine_id="1" * 32)
    send_report(bob)
    send_report(other)

    [installation] = get_exposure(team.admin, digest)["installations"]
    assert (installation["user"], installation["removed"]) == (ann.name, None)
    get_exposure(other, digest, expect=404)

    send_report(ann)
    assert get_exposure(team.admin, "notes")["installations"][0]["removed"]
    send_report(ann, build_installation(digest))
    [installation] = get_exposure(team.admin, digest)["installations"]
    assert (installation["removed"], installation["secrets"]) == (None, ["A_KEY"])


def test_copy_under_another_name_is_found_after_a_purge(team):
    skill = make_unique_skill(body=READS_TWO_SECRETS)
    release, content_digest = team.admin.publish(skill), skill.manifest.content_digest
    copy = {"name": "renamed", "content_digest": content_digest, "secrets": ["WEATHER_API_KEY"]}
    send_report(team.add_member(), build_installation(generate_digest(), **copy))
    team.admin.submit_action("purge", version="1.0.0", reason="malware")

    exposure = get_exposure(team.admin, f"{release['skill']}@1.0.0")

    assert [item["name"] for item in exposure["installations"]] == ["renamed"]
    assert exposure["secrets"] == ["WEATHER_API_KEY"] and "which is purged" in exposure["gaps"][0]


@pytest.mark.parametrize(
    ("subject", "status"),
    [("{}/notse", 404), ("{}/notes@9.0.0", 404), ("no-such-name", 404), ("sha256:abc", 400)],
)
def test_mistyped_subject_is_an_error_and_not_an_empty_result(team, subject, status):
    team.admin.publish()

    get_exposure(team.admin, subject.format(team.name), expect=status)


def test_every_protocol_records_the_user_and_version(team):
    team.admin.publish()
    release = team.admin.publish(version="1.1.0", private=None)
    paths = [
        f"/archives/{release['digest'].removeprefix('sha256:')}.zip",
        f"/v1/skills/{team.name}/notes/releases/1.1.0/archive",
        f"/api/v1/download?slug=notes&ownerHandle={team.name}",
        f"/skills/{team.name}/notes/.well-known/agent-skills/1.1.0.zip",
        f"/owners/{team.name}/plugins/notes/1.1.0/plugin.zip",
    ]
    members = [team.add_member() for _ in paths]
    for member, path in zip(members, paths, strict=True):
        assert member.send("GET", path).ok and team.registry.stranger.send("GET", path).ok

    downloads = get_exposure(team.admin, f"{team.name}/notes")["downloads"]

    assert {(item["user"], item["version"]) for item in downloads} == {
        (member.name, "1.1.0") for member in members
    }
    assert get_exposure(team.admin, f"{team.name}/notes@1.0.0")["downloads"] == []


def test_adding_a_member_does_not_reveal_their_downloads(team, registry):
    user, vendor = registry.create_user(keyed=False), registry.create_user()
    own, foreign = team.admin.publish(), vendor.publish()
    private = vendor.publish(make_unique_skill("payroll"), private=True)
    assert user.download(own).ok and vendor.download(private, vendor.name).ok
    member = team.admin.add_member(user, "read")
    assert user.download(foreign).ok
    send_report(team.admin.add_member(vendor, "read"))

    def count_downloads():
        return [
            len(get_exposure(team.admin, item["skill"])["downloads"]) for item in (own, foreign)
        ]

    assert count_downloads() == [0, 0]
    get_exposure(team.admin, private["digest"], expect=404)
    send_report(member)
    assert count_downloads() == [1, 1]


def test_oversized_or_invalid_report_is_refused_and_changes_nothing(team):
    installation = build_installation(generate_digest())
    send_report(team.admin, installation)

    send_report(team.admin, *[installation] * (MAX_INSTALLATION_COUNT + 1), expect=400)
    send_report(team.admin, machine="a\0b", expect=400)
    send_report(team.admin, installation | {"secrets": ["A_KEY"] * 101}, expect=400)
    path = f"/v1/owners/{team.name}/inventory"
    assert team.admin.send("POST", path, data=b" " * (9 * 1024 * 1024)).status_code == 413

    assert get_exposure(team.admin, installation["digest"])["installations"][0]["removed"] is None


def test_machines_and_removed_skills_are_limited(context, monkeypatch):
    monkeypatch.setattr(inventory, "MAX_MACHINE_COUNT", 1)
    monkeypatch.setattr(inventory, "MAX_REMOVED_COUNT", 2)
    for _ in range(5):
        store_report(context, 1, generate_digest())

    with pytest.raises(LimitExceededError, match="already has 1"):
        store_report(context, 2)
    assert count_rows(context, MachineRow, InstallationRow) == [1, 3]


def test_records_are_deleted_after_the_retention_period(context):
    kept = generate_digest()
    store_report(context, 1, kept, generate_digest())
    store_report(context, 1, kept)
    store_report(context, 2, kept)
    log = DownloadLog(context)
    log.record_download(Caller(user="ann"), ServedRelease(1, "acme", "notes", "1.0.0", kept))
    log.flush()

    def count_rows_after(days):
        context.clock = lambda: time.time() + days * 86400
        store_report(context, 1, kept)
        inventory.prune_team_records(context)
        return count_rows(context, MachineRow, InstallationRow, UserDownloadRow)

    assert count_rows_after(RETENTION_DAYS - 1) == [2, 3, 1]
    assert count_rows_after(RETENTION_DAYS + 1) == [1, 1, 0]


def test_registry_keeps_only_the_latest_valid_review(team):
    key, digest, path = SigningKey.generate(), generate_digest(), f"/v1/owners/{team.name}/reviews"
    approval, withdrawal = (
        sign_review(key, digest, at=5),
        sign_review(key, digest, "withdrawn", at=5),
    )
    forged = sign_review(SigningKey.generate(), digest, reviewer=key.public_key, at=9)
    team.admin.call("PUT", path, approval)
    version = team.admin.get(path)["version"]
    assert team.admin.get(f"{path}?known={version}")["reviews"] == []

    for envelope, status in ((withdrawal, 204), (withdrawal, 204), (approval, 409), (forged, 422)):
        team.admin.call("PUT", path, envelope, expect=status)
    team.admin.call("PUT", path, sign_review(key, digest, findings=("a" * 70_000,)), expect=413)

    assert team.admin.get(f"{path}?known={version}")["reviews"] == [
        msgspec.to_builtins(withdrawal)
        | {"signatures": list(msgspec.to_builtins(withdrawal.signatures))}
    ]


def test_quota_does_not_prevent_a_withdrawal(context, monkeypatch):
    key, digest = SigningKey.generate(), generate_digest()
    with context.write() as tx:
        reviews.submit_review(tx, OPERATOR, "acme", sign_review(key, digest))
        monkeypatch.setattr(reviews, "MAX_TOTAL_BYTES", 1)

        with pytest.raises(LimitExceededError):
            reviews.submit_review(tx, OPERATOR, "acme", sign_review(key, generate_digest()))
        reviews.submit_review(tx, OPERATOR, "acme", sign_review(key, digest, "withdrawn"))


def test_owner_defaults_to_an_administered_organisation(team, registry):
    own, foreign = team.admin.publish(), registry.create_user().publish()

    for release in (own, foreign):
        assert team.admin.get(f"/v1/exposure?skill={release['skill']}")["owner"] == team.name
    team.add_member().get(f"/v1/exposure?skill={own['skill']}", expect=403)

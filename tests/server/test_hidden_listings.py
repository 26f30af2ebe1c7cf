"""A quarantine keeps a skill's search text, so that lifting it needs no archive."""

from sqlalchemy import select, update

from hub_server.bootstrap import open_registry
from hub_server.catalog.rescans import rescan_batch
from hub_server.storage.tables.catalog import ReleaseRow
from hub_server.storage.tables.search import listings
from tests.support.api_client import make_unique_skill


def search_versions(client, owner, word):
    return [hit["version"] for hit in client.get(f"/v1/search?owner={owner}&q={word}")["results"]]


def load_stored_text(server, owner):
    columns = (listings.c.card, listings.c.spellings, listings.c.text_terms, listings.c.fact_terms)
    with open_registry(server.settings).read() as tx:
        return tx.execute(select(*columns).filter_by(owner=owner)).one()


def test_unban_lists_the_skill_again_without_its_archive(ann, moderator, stranger, server):
    release = ann.publish(make_unique_skill(body="Draw zeppelins."))
    moderator.submit_decision("ban", user=ann.name, reason="spam")
    assert search_versions(stranger, ann.owner, "zeppelins") == []
    archive = (blobs := open_registry(server.settings).blobs).get(release["digest"])
    blobs.delete(release["digest"])

    moderator.submit_decision("unban", user=ann.name)

    blobs.put(release["digest"], archive)
    assert search_versions(stranger, ann.owner, "zeppelins") == ["1.0.0"]


def test_lifting_another_version_lists_that_versions_text(ann, moderator, stranger):
    old = ann.publish(make_unique_skill(body="Draw giraffes."))
    new = ann.publish(make_unique_skill(body="Draw zeppelins."), "2.0.0")
    for release in (old, new):
        moderator.submit_decision("quarantine", release, reason="reported")

    moderator.submit_decision("lift", old)

    assert search_versions(stranger, ann.owner, "giraffes") == ["1.0.0"]
    assert search_versions(stranger, ann.owner, "zeppelins") == []


def test_purge_erases_the_text_that_a_quarantine_kept(ann, moderator, server):
    moderator.submit_decision("quarantine", release := ann.publish(), reason="reported")
    assert all(load_stored_text(server, ann.owner))

    moderator.submit_decision("purge", release, reason="leaked secret")

    assert not any(load_stored_text(server, ann.owner))


def test_changed_report_erases_the_text_that_a_quarantine_kept(ann, moderator, server):
    moderator.submit_decision("quarantine", release := ann.publish(), reason="reported")
    context, is_release = open_registry(server.settings), ReleaseRow.digest == release["digest"]
    with context.write() as tx:
        report = tx.scalar(select(ReleaseRow.report).where(is_release)).replace(b"notes", b"other")
        tx.execute(update(ReleaseRow).where(is_release).values(ruleset="old", report=report))

    rescan_batch(context)

    assert not any(load_stored_text(server, ann.owner))

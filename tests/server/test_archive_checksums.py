"""An owner's well-known index lists archive checksums without reading the archives."""

import hashlib

import requests
from sqlalchemy import update

from hub_server.bootstrap import open_registry
from hub_server.catalog.rescans import rescan_batch
from hub_server.storage.tables.catalog import ReleaseRow


def fetch_listed_digest(client):
    index = client.get(f"/owners/{client.owner}/.well-known/agent-skills/index.json")
    return index["skills"][0]["digest"].removeprefix("sha256:")


def test_index_needs_no_archive(ann, server):
    release, blobs = ann.publish(), open_registry(server.settings).blobs
    archive = blobs.get(release["digest"])
    blobs.delete(release["digest"])

    listed_digest = fetch_listed_digest(ann)

    blobs.put(release["digest"], archive)
    assert listed_digest == hashlib.sha256(archive).hexdigest()


def test_release_without_a_checksum_is_listed_and_gets_one_in_its_rescan(ann, server):
    release, context = ann.publish(), open_registry(server.settings)
    expected = hashlib.sha256(ann.download(release).content).hexdigest()
    update_release = update(ReleaseRow).filter_by(digest=release["digest"])
    with context.write() as tx:
        tx.execute(update_release.values(archive_sha256=None))

    assert fetch_listed_digest(ann) == expected

    with context.write() as tx:
        release_id = tx.scalar(update_release.values(ruleset="old").returning(ReleaseRow.id))
    rescan_batch(context)
    with context.read() as tx:
        assert tx.get(ReleaseRow, release_id).archive_sha256 == expected


def test_archive_that_failed_to_download_is_omitted_until_it_is_repaired(ann, server):
    release, blobs = ann.publish(), open_registry(server.settings).blobs
    index_path = f"/owners/{ann.owner}/.well-known/agent-skills/index.json"
    [entry] = ann.get(index_path)["skills"]
    archive = blobs.get(release["digest"])
    blobs.put(release["digest"], b"damaged")

    status = requests.get(entry["url"], timeout=30).status_code
    listed_while_damaged = ann.get(index_path)["skills"]
    blobs.put(release["digest"], archive)

    assert (status, listed_while_damaged) == (503, [])
    assert ann.get(index_path)["skills"] == [entry]

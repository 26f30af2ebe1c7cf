import base64
import sqlite3
from contextlib import closing

from hub_core.trust.keys import SigningKey
from tests.teams.fixtures import build_installation, get_exposure, send_report, sign_review


def test_restore_keeps_the_withdrawals_reports_and_downloads_made_after_the_backup(scenario):
    ann, release, key = scenario.ann, scenario.notes, SigningKey.generate()
    digest, reviews_path = release["digest"], f"/v1/owners/{ann.name}/reviews"
    ann.call("PUT", reviews_path, sign_review(key, digest))
    send_report(ann, build_installation(digest))
    backup = scenario.create_backup()
    ann.call("PUT", reviews_path, sign_review(key, digest, "withdrawn"))
    send_report(ann)
    send_report(ann, build_installation(digest), machine_id="1" * 32)
    assert ann.download(release).ok
    expected = get_exposure(ann, digest)

    with scenario.stop_server():
        scenario.run_admin("restore", backup)

    with closing(sqlite3.connect(backup / "registry.db")) as database:
        assert database.execute("SELECT digest FROM installations").fetchall() == [(digest,)]
    assert get_exposure(ann, digest) == expected
    assert (len(expected["installations"]), len(expected["downloads"])) == (2, 1)
    [review] = ann.get(reviews_path)["reviews"]
    assert b"withdrawn" in base64.b64decode(review["payload"])

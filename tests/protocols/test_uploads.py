"""The requests of `clawhub publish`, with invalid and repeated input."""

import hashlib
import time

import pytest

from hub_core.errors import LimitExceededError
from hub_server.bootstrap import open_registry
from hub_server.catalog import staged_uploads
from hub_server.settings import ServerSettings
from tests.support.api_client import generate_unique_name, make_unique_skill


def upload_files(user, files, name):
    """Upload `files`, and return the body of the final publish request."""
    uploaded = []
    for path, data in files.items():
        metadata = {"path": path, "size": len(data), "sha256": hashlib.sha256(data).hexdigest()}
        url = user.call("POST", "/api/v1/skills/-/upload-url", metadata)["uploadUrl"]
        stored = user.send("POST", url.removeprefix(user.registry.url), data=data).json()
        uploaded.append(metadata | stored)
    return {"slug": name, "version": "1.0.0", "files": uploaded}


def build_files(name):
    return {"SKILL.md": make_unique_skill(name).files["SKILL.md"].data}


def test_repeated_publish_request_gives_the_same_response(registry):
    user, name = registry.create_user(keyed=False), generate_unique_name("tea")
    body = upload_files(user, build_files(name), name)

    responses = [user.call("POST", "/api/v1/skills", body) for _ in range(2)]

    assert responses[0] == responses[1] and responses[0]["publicationStatus"] == "published"


def test_ticket_is_bound_to_its_user_and_content(registry):
    user, other, name = (
        registry.create_user(keyed=False),
        registry.create_user(keyed=False),
        generate_unique_name("tea"),
    )
    body = upload_files(user, build_files(name), name)

    assert "has expired" in other.send("POST", "/api/v1/skills", body).text
    body["files"][0]["sha256"] = "0" * 64
    assert "does not match" in user.send("POST", "/api/v1/skills", body).text


@pytest.mark.parametrize("path", ["../outside.md", "/etc/outside.md", "a\\b.md", "skill.MD/x"])
def test_unsafe_path_is_refused_in_both_forms_of_upload(registry, path):
    user, name = registry.create_user(keyed=False), generate_unique_name("tea")
    files = build_files(name) | {path: b"text"}
    form = {"payload": f'{{"slug": "{name}", "version": "1.0.0"}}'}
    parts = [("files", part) for part in files.items()]

    assert user.send("POST", "/api/v1/skills", upload_files(user, files, name)).status_code == 422
    assert user.send("POST", "/api/v1/skills", data=form, files=parts).status_code == 422
    user.get(user.build_path(name=name), expect=404)


def test_users_unpublished_uploads_are_limited_and_expire(tmp_path):
    now = [time.time()]
    registry = open_registry(ServerSettings(tmp_path), lambda: now[0])

    def stage_upload(user, ticket):
        with registry.write() as tx:
            staged_uploads.stage_file(tx, user, ticket, b"text")

    with registry.write() as tx:
        full = {"expires": tx.now + 3600, "size": 150 * 2**20, "data": b""}
        tx.add(staged_uploads.StagedFileRow(user_name="hoarder", ticket="earlier", **full))
    with pytest.raises(LimitExceededError):
        stage_upload("hoarder", "next")
    stage_upload("other", "next")
    now[0] += 3600
    staged_uploads.delete_expired_files(registry)

    stage_upload("hoarder", "next")
    with registry.read() as tx:
        assert staged_uploads.load_staged_files(tx, "other", ["next"]) == {}


def test_file_over_the_limit_gets_no_ticket(registry):
    metadata = {"path": "big.bin", "size": 11 * 2**20}

    response = registry.create_user().send("POST", "/api/v1/skills/-/upload-url", metadata)

    assert (response.status_code, "over the limit of 10 MiB" in response.text) == (413, True)

import re

import pytest

from hub_core.skill.archive import write_archive
from hub_core.skill.limits import MIB
from hub_core.skill.manifest import compute_digest
from tests.support.api_client import make_unique_skill


def test_registry_id_is_the_digest_of_the_first_root(registry, stranger):
    assert (
        compute_digest(stranger.send("GET", "/index/metadata/1.root.json").content) == registry.id
    )


def test_the_starter_skills_are_served_signed_and_official(stranger):
    record = stranger.index().fetch_skill("starter/skillward")
    assert record.tier == "official" and record.releases[0].envelope


def test_openapi_describes_the_bodies_and_no_page_loads_other_hosts(stranger):
    text = stranger.send("GET", "/v1/openapi.json").text
    document = stranger.get("/v1/openapi.json")
    publish = document["paths"]["/v1/skills/{owner}/{name}/releases/{version}"]["put"]
    assert publish["requestBody"]["content"]["application/json"]["schema"]["$ref"].endswith(
        "Upload"
    )
    assert set(re.findall(r'"#/components/schemas/([^"]+)"', text)) <= set(
        document["components"]["schemas"]
    )
    assert stranger.send("GET", "/docs").status_code == 404


def test_only_what_is_public_and_anonymous_may_enter_a_shared_cache(ann, stranger):
    release = ann.publish()

    def get_cache_control(client, path):
        return client.send("GET", path).headers["Cache-Control"]

    assert "immutable" in get_cache_control(stranger, "/index/metadata/1.root.json")
    assert get_cache_control(stranger, "/index/metadata/timestamp.json") == "no-cache"
    assert stranger.download(release).headers["Cache-Control"] == "public, max-age=300"
    assert ann.download(release).headers["Cache-Control"].startswith("private")
    for path in ("/index/metadata/2.root.json", ann.build_path(), "/v1/nothing"):
        assert get_cache_control(stranger, path) == "no-store"


@pytest.mark.parametrize("path", ["/v1/registry", "/v1/registry/", "/index", "/", "/search/"])
def test_host_header_does_not_affect_the_response(stranger, path):
    forged = {"Host": "forged.example", "X-Forwarded-Host": "forged.example"}
    response = stranger.send("GET", path, headers=forged, allow_redirects=False)
    assert "forged.example" not in response.text + str(response.headers)


def test_no_header_authenticates_as_the_operator(stranger):
    response = stranger.send("GET", "/v1/events", headers={"skillward.local": "True"})
    assert response.status_code == 401


def test_a_skills_files_are_never_served_as_pages(ann, stranger):
    ann.publish(make_unique_skill(files={"page.html": "<p>hello</p>"}))
    response = stranger.send("GET", ann.build_path("/releases/latest/files/page.html"))
    assert response.text == "<p>hello</p>"
    assert response.headers["Content-Type"] == "application/octet-stream"
    assert response.headers["X-Content-Type-Options"] == "nosniff"


@pytest.mark.parametrize("chunked", [False, True])
def test_a_body_over_the_limit_is_refused(ann, chunked):
    body = b" " * (MIB + 1)
    response = ann.send("POST", ann.build_path("/reports"), data=iter([body]) if chunked else body)
    assert (response.status_code, response.json()["error"]["kind"]) == (413, "limit")


def test_large_skill_round_trips_unchanged(ann, stranger):
    skill = make_unique_skill(files={"table.csv": "1,2\n" * MIB})
    assert stranger.download(ann.publish(skill)).content == write_archive(skill)


@pytest.mark.parametrize(
    "body", [b"", b"{", b"[]", b"\xff", b"[" * 100_000, b'{"reason": "a\\u0000"}', b'{"reason": 1}']
)
def test_malformed_body_returns_400(ann, body):
    response = ann.send("POST", ann.build_path("/reports"), data=body)
    assert (response.status_code, response.json()["error"]["kind"]) == (400, "bad-request")


@pytest.mark.parametrize(
    "path",
    [
        "/index/metadata/%2e%2e/%2e%2e/keys/root.key",
        "/index/%00",
        "/archives/..%2fregistry.db",
        "/private/a.b.c/index/metadata/timestamp.json",
        "/v1/skills/%00/%ff",
        "/v1/skills/starter/skillward/releases/%00",
        "/v1/skills/starter/skillward/releases/latest/files/..%2f..%2fregistry.db",
    ],
)
def test_malformed_path_returns_404(stranger, path):
    assert stranger.get(path, expect=404)["kind"] == "not-found"


def test_error_names_the_invalid_parameter(moderator):
    assert "limit" in moderator.get("/v1/events?limit=0", expect=400)["details"]
    assert "before" in moderator.get(f"/v1/events?before={2**70}", expect=400)["details"]

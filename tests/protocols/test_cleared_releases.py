"""Requests each kind of uncleared release through every third-party route."""

import pytest

from hub_server.protocols.clawhub.fingerprint import compute_fingerprint
from tests.protocols.releases import REASONS, UNSERVED_MARKER, publish, publish_unserved_release
from tests.support.api_client import generate_unique_name

SKILL = "/skills/{owner}/{name}/.well-known"
OWNER = "/owners/{owner}"
SLUG = "/api/v1/skills/{name}"
# Routes that return the files or metadata of one release.
EXACT = [
    "/api/v1/download?slug={name}&version={version}",
    SLUG + "/versions/{version}",
    SLUG + "/file?path=SKILL.md&version={version}",
    SLUG + "/card?version={version}",
    SLUG + "/install?version={version}",
    SKILL + "/agent-skills/{version}.zip",
    OWNER + "/plugins/{name}/{version}/plugin.zip",
    OWNER + "/plugins/{name}/{version}/plugin.tgz",
]
LATEST = [
    "/api/v1/download?slug={name}",
    SLUG + "/file?path=SKILL.md",
    SLUG + "/card",
    SLUG + "/install",
    SKILL + "/agent-skills/index.json",
    SKILL + "/skills/index.json",
    SKILL + "/skills/{name}/SKILL.md",
    OWNER + "/.well-known/skills/{name}/SKILL.md",
    OWNER + "/plugins/{name}",
]
LISTS = [
    "/api/v1/search?q={name}",
    "/api/v1/search?q={name}&mode=exact",
    "/api/v1/skills?prefix={name}",
    OWNER + "/.well-known/agent-skills/index.json",
    OWNER + "/marketplace.json",
]
METADATA = [SLUG, SLUG + "/versions", SLUG + "/verify", "/api/v1/resolve?slug={name}&hash=0"]


def fetch_route(caller, template, user, name, version="2.0.0"):
    return caller.send("GET", template.format(owner=user.name, name=name, version=version))


@pytest.mark.parametrize("state", REASONS)
def test_unserved_release_is_refused_everywhere_with_the_reason(registry, moderator, state):
    user = registry.create_user()
    name = publish_unserved_release(user, moderator, state, "2.0.0")

    for caller in (user, moderator, registry.stranger):
        can_see_reason = caller.name or state not in ("held", "waiting")
        for template in EXACT + LATEST:
            response = fetch_route(caller, template, user, name)
            assert response.status_code in (403, 404), template
            assert (REASONS[state] in response.text) == bool(can_see_reason), template
        for template in LISTS:
            assert name not in fetch_route(caller, template, user, name).text, template
        for template in METADATA:
            assert UNSERVED_MARKER not in fetch_route(caller, template, user, name).text, template


@pytest.mark.parametrize("state", REASONS)
def test_latest_falls_back_to_the_earlier_cleared_release(registry, moderator, state):
    user = registry.create_user()
    name = publish_unserved_release(user, moderator, state, "2.0.0", publish(user))

    for template in LATEST + LISTS + METADATA:
        response = fetch_route(user, template, user, name)
        assert response.ok, template
        assert UNSERVED_MARKER not in response.text and "2.0.0" not in response.text, template
    for template in EXACT:
        assert fetch_route(user, template, user, name).status_code == 403, template
        assert fetch_route(user, template, user, name, "1.0.0").ok, template
    for template in LISTS:
        assert name in fetch_route(user, template, user, name).text, template


def test_tag_and_fingerprint_lead_to_a_review_release_only_once_it_is_cleared(registry, moderator):
    user = registry.create_user()
    name = publish_unserved_release(user, moderator, "review")
    user.submit_action("tag", name=name, version="1.0.0", argument="beta")
    files = user.get(user.build_path("/releases/1.0.0", name))["files"]
    fingerprint = compute_fingerprint({file["path"]: file["sha256"] for file in files})
    resolve = f"/api/v1/resolve?slug={name}&hash={fingerprint}"

    def get_visibility():
        download = user.send("GET", f"/api/v1/download?slug={name}&tag=beta")
        tags = user.get(f"/api/v1/skills/{name}")["skill"]["tags"]
        return download.status_code, user.get(resolve)["match"], "beta" in tags

    assert get_visibility() == (403, None, False)
    moderator.submit_decision("approve", {"skill": f"{user.name}/{name}", "version": "1.0.0"})
    assert get_visibility() == (200, {"version": "1.0.0"}, True)


def test_private_skill_is_treated_as_missing_by_slugs_and_verdicts(registry):
    public, private = registry.create_user(), registry.create_user()
    name = publish(private, name=publish(public), private=True)

    def fetch_verdict(owner):
        items = [{"slug": name, "version": "1.0.0", "ownerHandle": owner}]
        response = registry.stranger.send(
            "POST", "/api/v1/skills/-/security-verdicts", {"items": items}
        )
        return response.text.replace(owner, "")

    assert registry.stranger.get(f"/api/v1/skills/{name}")["owner"] == {"handle": public.name}
    assert fetch_verdict(private.name) == fetch_verdict("nobody-at-all")


def test_pagination_returns_each_skill_once(registry):
    user, prefix = registry.create_user(), generate_unique_name("paged") + "-"
    names = [publish(user, name=prefix + word) for word in ("oak", "willow", "birch")]

    first = user.get(f"/api/v1/skills?prefix={prefix}&limit=2&sort=createdAt")
    rest = user.get(
        f"/api/v1/skills?prefix={prefix}&limit=2&sort=createdAt&cursor={first['nextCursor']}"
    )

    assert [item["slug"] for item in first["items"] + rest["items"]] == names[::-1]
    assert rest["nextCursor"] is None

"""The callers that each route allows. A route that is missing here fails `test_routes.py`.

`{owner}`, `{name}`, `{ref}`, `{version}` and `{path}` refer to a private skill. A route's builder
takes the scenario, the caller and the skill name, and returns other parameters, `query` and `body`.
"""

from hub_core.trust.keys import SigningKey
from hub_server.web.client_wheel import get_wheel_name
from tests.accounts.fixtures import HOST
from tests.support.browser_client import PASSWORD, generate_name
from tests.teams.fixtures import generate_digest, sign_review

NOBODY = set()
SITE_ADMIN = {"site admin"}
STAFF = SITE_ADMIN | {"moderator"}
ADMINS = {"admin"}
MAINTAINERS = ADMINS | {"maintainer"}
PUBLISHERS = MAINTAINERS | {"member"}
MEMBERS = PUBLISHERS | {"reader"}
READERS = MEMBERS | STAFF
USERS = READERS | {"outsider", "former"}
ANYONE = USERS | {"anonymous"}
MANAGERS = ADMINS | SITE_ADMIN


def use_parameters(**parts):
    return lambda *_: parts


def build_release_request(get_factory):
    return lambda scenario, _, name: dict(
        zip(("version", "body"), get_factory(scenario)(name), strict=True)
    )


def build_key_request(*_):
    return {"body": {"public_key": SigningKey.generate().public_key, "label": ""}}


def build_certify_request(scenario, _, name):
    return {"body": {"ruling": "certify", "skill": f"{scenario.owner}/{name}"}}


def build_owner_request(*_):
    return {"body": {"name": generate_name("made")}}


def build_token_path(scenario, client, _):
    return {"token_id": scenario.create_spare_token(client)}


def build_pending_key_path(scenario, *_):
    return {"key": scenario.create_pending_key()}


def build_owner_query(scenario, *_):
    return {"query": f"owner={scenario.owner}"}


def build_review_request(*_):
    return {"body": sign_review(SigningKey.generate(), generate_digest())}


def build_exposure_query(scenario, _, name):
    return {"query": f"owner={scenario.owner}&skill={scenario.owner}/{name}"}


def build_slug_query(suffix=""):
    return lambda scenario, _, name: {"query": f"slug={name}&ownerHandle={scenario.owner}&{suffix}"}


def build_change_request(scenario, *_):
    return {"body": {"ownerHandle": scenario.owner, "version": "1.0.0"}}


def build_verdict_request(scenario, *_):
    return {
        "body": {"items": [{"slug": "handbook", "version": "1.0.0", "ownerHandle": scenario.owner}]}
    }


SKILL = "/v1/skills/{owner}/{name}"
RELEASE = SKILL + "/releases/{version}"
OWNER = "/v1/owners/{owner}"
PAGE = "/skills/{owner}/{ref}"
TEAM = "/settings/organisations/{owner}"

SLUG = "/api/v1/skills/{slug}"
OWNER_INDEX = "/owners/{owner}/.well-known"
SKILL_INDEX = "/skills/{owner}/{name}/.well-known"
PLUGIN = "/owners/{owner}/plugins/{name}"

# Lists are open to anyone, and must omit what the caller may not see.
LISTS = {
    "GET /v1/skills": (ANYONE, lambda scenario, _, name: {"query": f"id={scenario.owner}/{name}"}),
    "GET /v1/search": (ANYONE, build_owner_query),
    "GET /v1/search/powers": (
        ANYONE,
        use_parameters(query=f"kind=network&value={HOST.partition('.')[2]}"),
    ),
    "GET /search": (ANYONE, build_owner_query),
    "GET /owners/{owner}": ANYONE,
    "GET /owners/{owner}/marketplace.json": ANYONE,
    f"GET {OWNER_INDEX}/agent-skills/index.json": ANYONE,
    f"GET {OWNER_INDEX}/skills/index.json": ANYONE,
    "GET /api/v1/search": (ANYONE, use_parameters(query="q=reconcile")),
    "GET /api/v1/skills": ANYONE,
    "GET /api/v1/trending": (ANYONE, use_parameters(query="limit=200")),
}

EXPECTED = LISTS | {
    # The index and the archives
    "GET /index/{path}": (ANYONE, use_parameters(path="metadata/timestamp.json")),
    "GET /archives/{path}": (NOBODY, lambda scenario, *_: {"path": f"{scenario.digest}.zip"}),
    "GET /private/{path}": (
        READERS,
        lambda scenario, _, name: {
            "path": f"{scenario.owner}.{name}/archives/{scenario.digest}.zip"
        },
    ),
    "GET /healthz": ANYONE,
    "GET /v1/openapi.json": ANYONE,
    "GET /v1/registry": ANYONE,
    # Skills
    f"GET {SKILL}": READERS,
    f"GET {RELEASE}": READERS,
    f"GET {RELEASE}/archive": READERS,
    f"GET {RELEASE}/files/{{path}}": READERS,
    f"PUT {RELEASE}": (PUBLISHERS, build_release_request(lambda scenario: scenario.build_release)),
    f"POST {RELEASE}/signature": (
        PUBLISHERS,
        build_release_request(lambda scenario: scenario.create_waiting_release),
    ),
    f"POST {SKILL}/actions": (
        MAINTAINERS,
        lambda scenario, _, name: {"body": scenario.build_tag_action(name)},
    ),
    f"PUT {SKILL}/topics": (MAINTAINERS, use_parameters(body={"topics": ["money"]})),
    f"PUT {SKILL}/star": READERS,
    f"DELETE {SKILL}/star": READERS,
    f"GET {SKILL}/downloads": READERS,
    f"POST {SKILL}/reports": (READERS, use_parameters(body={"reason": "odd"})),
    # Moderation
    "GET /v1/moderation/cases": USERS,
    "POST /v1/moderation/decisions": (STAFF, build_certify_request),
    "POST /v1/moderation/targets": (MAINTAINERS | STAFF, build_certify_request),
    "GET /v1/moderation/quarantines": STAFF,
    "GET /v1/events": (MAINTAINERS | STAFF, build_owner_query),
    f"POST {OWNER}/recalls": (
        MAINTAINERS | STAFF,
        lambda scenario, *_: {"body": {"key": scenario.create_withdrawn_key(), "reason": "stolen"}},
    ),
    # Accounts
    "GET /v1/me": USERS,
    "POST /v1/device/code": (ANYONE, use_parameters(body={"label": "laptop"})),
    "POST /v1/device/token": (ANYONE, use_parameters(body={"device_code": "unknown"})),
    "GET /v1/tokens": USERS,
    "POST /v1/tokens": (USERS, use_parameters(body={"label": "more"})),
    "DELETE /v1/tokens/{token_id}": (USERS, build_token_path),
    "POST /v1/owners": (USERS, build_owner_request),
    f"GET {OWNER}": ANYONE,
    f"PATCH {OWNER}": (MANAGERS, use_parameters(body={"display_name": "Team"})),
    f"DELETE {OWNER}": (MANAGERS, lambda scenario, *_: {"owner": scenario.create_organisation()}),
    f"GET {OWNER}/members": READERS,
    f"PUT {OWNER}/members/{{user}}": (
        MANAGERS,
        lambda scenario, *_: {"user": scenario.site.create_user().name, "body": {"role": "admin"}},
    ),
    f"DELETE {OWNER}/members/{{user}}": (
        MANAGERS,
        lambda scenario, *_: {"user": scenario.create_member().name},
    ),
    f"GET {OWNER}/keys": PUBLISHERS | SITE_ADMIN,
    f"POST {OWNER}/keys": (PUBLISHERS, build_key_request),
    f"DELETE {OWNER}/keys/{{key}}": (ADMINS, build_pending_key_path),
    f"GET {OWNER}/keys/{{key}}/releases": (ADMINS, lambda scenario, *_: {"key": scenario.key.id}),
    f"PUT {OWNER}/chain": (ADMINS, lambda scenario, *_: {"body": scenario.build_next_link()}),
    # Teams
    f"GET {OWNER}/reviews": MEMBERS,
    f"PUT {OWNER}/reviews": (MAINTAINERS, build_review_request),
    f"POST {OWNER}/inventory": (
        MEMBERS,
        use_parameters(body={"machine_id": "0" * 32, "machine": "laptop", "installations": []}),
    ),
    "GET /v1/exposure": (ADMINS, build_exposure_query),
    "GET /inventory": (ADMINS, build_exposure_query),
    # Third-party clients. This owner has a key, so a token alone can change nothing.
    f"GET {OWNER}/waiting": PUBLISHERS,
    "GET /.well-known/clawhub.json": ANYONE,
    "GET /api/v1/whoami": USERS,
    "POST /api/cli/device/code": (ANYONE, use_parameters(body={"label": "laptop"})),
    "POST /api/cli/device/token": (
        ANYONE,
        lambda scenario, *_: {"body": scenario.create_approved_login()},
    ),
    "GET /api/v1/download": (READERS, build_slug_query()),
    "GET /api/v1/resolve": (READERS, build_slug_query("hash=0")),
    f"GET {SLUG}": (READERS, build_slug_query()),
    f"GET {SLUG}/versions": (READERS, build_slug_query()),
    f"GET {SLUG}/versions/{{version}}": (READERS, build_slug_query()),
    f"GET {SLUG}/file": (READERS, build_slug_query("path=SKILL.md")),
    f"GET {SLUG}/install": (READERS, build_slug_query()),
    f"GET {SLUG}/verify": (READERS, build_slug_query()),
    f"GET {SLUG}/moderation": (READERS, build_slug_query()),
    f"GET {SLUG}/card": (READERS, build_slug_query()),
    "POST /api/v1/skills/-/security-verdicts": (ANYONE, build_verdict_request),
    "POST /api/v1/skills/-/upload-url": (
        USERS,
        use_parameters(body={"path": "SKILL.md", "size": 1}),
    ),
    "POST /api/v1/skills/-/uploads/{ticket}": (USERS, use_parameters(ticket="0" * 32, body="text")),
    "POST /api/v1/skills": (
        PUBLISHERS,
        lambda scenario, client, name: {"body": scenario.stage_publication(client, name)},
    ),
    "POST /api/v1/stars/{slug}": (READERS, build_slug_query()),
    "DELETE /api/v1/stars/{slug}": (READERS, build_slug_query()),
    f"DELETE {SLUG}": (NOBODY, build_change_request),
    f"POST {SLUG}/undelete": (NOBODY, build_change_request),
    f"DELETE {SLUG}/versions/{{version}}": (NOBODY, build_change_request),
    f"POST {SLUG}/versions/{{version}}/restore": (NOBODY, build_change_request),
    f"POST {SLUG}/tags/{{tag}}": (
        NOBODY,
        lambda scenario, *_: build_change_request(scenario) | {"tag": "stable"},
    ),
    f"GET {SKILL_INDEX}/agent-skills/index.json": READERS,
    f"GET {SKILL_INDEX}/skills/index.json": READERS,
    f"GET {SKILL_INDEX}/agent-skills/{{version}}.zip": READERS,
    f"GET {SKILL_INDEX}/skills/{{slug}}/{{path}}": READERS,
    f"GET {OWNER_INDEX}/skills/{{slug}}/{{path}}": READERS,
    f"GET {PLUGIN}": READERS,
    f"GET {PLUGIN}/{{version}}/plugin.{{extension}}": (READERS, use_parameters(extension="zip")),
    # Signing in. This registry has no provider, and sign-up is closed.
    "GET /signin": ANYONE,
    "POST /signin": (
        ANYONE,
        lambda scenario, *_: {"body": {"name": scenario.admin.name, "password": PASSWORD}},
    ),
    "GET /signup": ANYONE,
    "POST /signup": (NOBODY, use_parameters(body={"name": "uninvited", "password": PASSWORD})),
    "GET /signin/first": ANYONE,
    "POST /signin/first": (
        NOBODY,
        lambda scenario, *_: {"body": {"token": scenario.admin.token, "password": PASSWORD}},
    ),
    "POST /signout": ANYONE,
    "GET /signin/provider": NOBODY,
    "GET /signin/callback": NOBODY,
    "POST /signin/finish": NOBODY,
    "GET /device": USERS,
    "POST /device": (
        USERS,
        lambda scenario, *_: {"body": {"code": scenario.create_user_code(), "decision": "deny"}},
    ),
    # Settings
    "GET /settings": USERS,
    "GET /settings/tokens": USERS,
    "POST /settings/tokens": (USERS, use_parameters(body={"label": "more", "scope": "read"})),
    "POST /settings/tokens/{token_id}/revoke": (USERS, build_token_path),
    "GET /settings/keys": USERS,
    "POST /settings/keys/{owner}/{key}/deny": (ADMINS, build_pending_key_path),
    "GET /settings/account": USERS,
    "POST /settings/account/password": (
        USERS,
        use_parameters(body={"current": PASSWORD, "password": PASSWORD}),
    ),
    "POST /settings/account/sessions": USERS,
    "GET /settings/organisations": USERS,
    "POST /settings/organisations": (USERS, build_owner_request),
    f"GET {TEAM}": READERS,
    f"POST {TEAM}": (MANAGERS, use_parameters(body={"display_name": "Team"})),
    f"POST {TEAM}/members": (
        MANAGERS,
        lambda scenario, *_: {"body": {"name": scenario.site.create_user().name, "role": "admin"}},
    ),
    f"POST {TEAM}/members/{{user}}": (
        MANAGERS,
        lambda scenario, *_: {"user": scenario.create_member().name, "body": {"role": "publish"}},
    ),
    # The site
    "GET /static/{name}": (ANYONE, use_parameters(name="base.css")),
    "GET /": ANYONE,
    "GET /start": ANYONE,
    "GET /client/{name}": (ANYONE, use_parameters(name=get_wheel_name())),
    "GET /manual": ANYONE,
    "GET /manual/{name}": (ANYONE, use_parameters(name="installing")),
    "GET /powers": (ANYONE, use_parameters(query="kind=network&value=example")),
    f"GET {PAGE}": READERS,
    f"GET {PAGE}/versions": READERS,
    f"GET {PAGE}/scan": READERS,
    f"GET {PAGE}/files": READERS,
    f"GET {PAGE}/files/{{path}}": READERS,
    f"GET {PAGE}/raw/{{path}}": READERS,
    f"GET {PAGE}/compare": (READERS, use_parameters(query="old=1.0.0&new=1.0.1")),
    f"POST {PAGE}/star": (READERS, use_parameters(body={"starred": "yes"})),
    f"GET {PAGE}/report": READERS,
    f"POST {PAGE}/report": (READERS, use_parameters(body={"reason": "odd"})),
    f"GET {PAGE}/moderate": STAFF,
    "GET /moderation": USERS,
    "GET /moderation/quarantines": STAFF,
    "POST /moderation": (STAFF, build_certify_request),
    "GET /events": (MAINTAINERS | STAFF, build_owner_query),
}

# The only routes that a private registry serves to anonymous callers.
OPEN_WHEN_PRIVATE = {
    "GET /healthz",
    "GET /v1/openapi.json",
    "GET /v1/registry",
    "POST /v1/device/code",
    "POST /v1/device/token",
    "GET /.well-known/clawhub.json",
    "POST /api/cli/device/code",
    "POST /api/cli/device/token",
    "GET /signin",
    "POST /signin",
    "GET /signup",
    "GET /signin/first",
    "POST /signout",
    "GET /static/{name}",
}

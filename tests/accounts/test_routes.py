"""Requests every route as every kind of caller."""

import re
from collections import defaultdict
from functools import partial
from urllib.parse import quote

import pytest
from fastapi.routing import iter_route_contexts

from hub_server.app import create_app
from tests.accounts.expectations import ANYONE, EXPECTED, LISTS, OPEN_WHEN_PRIVATE, READERS
from tests.accounts.fixtures import SECRET_WORDS, SKILL, RouteScenario
from tests.support.browser_client import AccountSite
from tests.support.server import Server

ABSENT = "marmotledgers"
OUTSIDERS = sorted(ANYONE - READERS)
FIELDS = (
    "name password token next code label scope days role display_name reason q value old new skill"
)
SKILL_ROUTE_PATTERN = (
    r"\{(name|ref|slug)\}|/private/|moderation|exposure|GET /inventory"
    r"|/api/v1/(download|resolve)|POST /api/v1/skills$"
)
DENIED_STATUSES = (401, 403, 404)


def run_scenario(tmp_path_factory, *options):
    directory = tmp_path_factory.mktemp("routes")
    with Server(directory, *options, env={"SKILLWARD_RATE_LIMIT": "0"}) as server:
        yield RouteScenario(AccountSite(server)).publish_private_skill()


@pytest.fixture(scope="module")
def scenario(tmp_path_factory):
    """Uses a separate server, so that lists and the event log contain nothing else."""
    yield from run_scenario(tmp_path_factory)


@pytest.fixture(scope="module")
def private_scenario(tmp_path_factory):
    yield from run_scenario(tmp_path_factory, "--private")


def get_expectation(route):
    entry = EXPECTED[route]
    return entry if isinstance(entry, tuple) else (entry, lambda *_: {})


def prepare_request(scenario, route, kind, name=SKILL):
    """Return a function that sends the request: with a token to the API, else with a cookie."""
    client = scenario.callers[kind]
    method, template = route.split()
    parts = {"owner": scenario.owner, "name": name, "ref": name, "slug": name, "version": "1.0.0"}
    parts |= {"path": "SKILL.md", "query": "", "body": None}
    parts |= get_expectation(route)[1](scenario, client, name)
    target = f"{template.format(**parts)}?{parts['query']}"
    if template.startswith(("/v1/", "/index/", "/archives/", "/private/", "/api/")):
        return lambda: client.send(method, target, parts["body"])
    browser = scenario.open_browser(client)
    if method == "GET":
        return lambda: browser.open(target)
    return lambda: browser.submit(target, **parts["body"] or {})


def normalize_response(response):
    text = re.sub(r'name="csrf" value="\w*"|<time.*?</time>', "", response.text)
    return response.status_code, text.replace(ABSENT, SKILL)


def test_every_route_has_an_expectation(scenario):
    routes = {
        f"{method} {route.path.replace(':path}', '}')}"
        for route in iter_route_contexts(create_app(scenario.site.context).routes)
        for method in route.methods - {"HEAD"}
    }

    assert routes == set(EXPECTED)


@pytest.mark.parametrize("route", EXPECTED)
def test_route_allows_only_the_expected_callers(scenario, route):
    allowed, _ = get_expectation(route)

    for kind in scenario.callers:
        send = prepare_request(scenario, route, kind)
        before = scenario.get_last_event_id()
        response = send()
        if kind in allowed:
            assert response.status_code < 400, f"{kind} was refused: {response.text}"
        else:
            assert response.status_code in DENIED_STATUSES, (
                f"{kind} got {response.status_code}: {response.text}"
            )
            assert scenario.get_last_event_id() == before, (
                f"{kind} was refused, but changed something"
            )


@pytest.mark.parametrize("route", EXPECTED)
def test_private_skill_is_indistinguishable_from_a_missing_one(scenario, route):
    is_skill_route = re.search(SKILL_ROUTE_PATTERN, route)
    for kind in OUTSIDERS:
        if is_skill_route:
            real, absent = (
                prepare_request(scenario, route, kind, name)() for name in (SKILL, ABSENT)
            )
            assert normalize_response(real) == normalize_response(absent), kind
        else:
            text = prepare_request(scenario, route, kind)().text
            assert not [word for word in SECRET_WORDS if word in text], kind


@pytest.mark.parametrize("route", LISTS)
def test_lists_show_a_private_skill_to_a_reader(scenario, route):
    assert SKILL in prepare_request(scenario, route, "reader")().text


@pytest.mark.parametrize("route", [route for route in EXPECTED if " /v1/" not in route])
def test_invalid_text_causes_no_server_error_on_a_page(scenario, route):
    """The OpenAPI document omits the pages, so Schemathesis does not test them."""
    method, template = route.split()
    browser = scenario.open_browser(scenario.admin)
    for invalid in ("\x00", "é\u202e" * 400, "9" * 30):
        fields = dict.fromkeys(FIELDS.split(), invalid)
        for real in ({}, {"owner": scenario.owner, "ref": SKILL}):
            path = template.format_map(defaultdict(partial(quote, invalid), real))
            if method == "GET":
                response = browser.open(path, params=fields)
            else:
                response = browser.submit(path, **fields)
            assert response.status_code < 500, (path, invalid)


def test_publishing_in_private_changes_nothing_that_outsiders_see(scenario):
    other = RouteScenario(scenario.site)
    paths = [
        "/",
        "/search",
        "/search?q=zephyrledgar",
        "/search?q=quokka",
        f"/owners/{other.owner}",
        "/powers?kind=network&value=example",
        "/v1/search",
        "/v1/search?q=reconcile+quokkabunk",
        "/v1/search?q=handbook&with=network",
        f"/v1/skills/{other.owner}/zephyr-ledger",
        f"/v1/skills/{other.owner}/handbook",
        "/index/metadata/timestamp.json",
        f"/private/{other.owner}/index/metadata/timestamp.json",
    ]

    def fetch_pages():
        browsers = {kind: other.open_browser(other.callers[kind]) for kind in OUTSIDERS}
        return {
            (kind, path): normalize_response(browser.open(path))
            for kind, browser in browsers.items()
            for path in paths
        }

    before = fetch_pages()
    other.publish_private_skill()

    assert fetch_pages() == before


def test_private_registry_serves_only_sign_in_routes_anonymously(private_scenario):
    served = {
        route for route in EXPECTED if prepare_request(private_scenario, route, "anonymous")().ok
    }

    assert served == OPEN_WHEN_PRIVATE
    assert prepare_request(private_scenario, "GET /index/{path}", "outsider")().ok

"""Sends NUL and out-of-range integers, which PostgreSQL rejects, in each field of each route."""

from urllib.parse import parse_qsl, quote, urlencode

import msgspec
import pytest
from fastapi.routing import iter_route_contexts

from hub_server.app import create_app
from tests.accounts.expectations import EXPECTED
from tests.accounts.fixtures import SKILL, RouteScenario
from tests.support.browser_client import AccountSite
from tests.support.server import Server

NUL = "a\0b"
OUT_OF_RANGE = (2**31, 2**63)


@pytest.fixture(scope="module")
def scenario(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("odd"), env={"SKILLWARD_RATE_LIMIT": "0"}) as server:
        fixtures = RouteScenario(AccountSite(server)).publish_private_skill()
        fixtures.site.operator.set_role(fixtures.admin.name, "admin")
        yield fixtures


def generate_invalid_values(value):
    """Return copies of a JSON value, each with one invalid leaf."""
    if isinstance(value, dict):
        return [
            value | {key: invalid}
            for key, inner in value.items()
            for invalid in generate_invalid_values(inner)
        ]
    if isinstance(value, list):
        return [
            [invalid, *value[1:]]
            for first in value[:1]
            for invalid in generate_invalid_values(first)
        ]
    if isinstance(value, str):
        return [NUL]
    return [] if isinstance(value, bool) else [NUL, *OUT_OF_RANGE]


def iter_query_names(dependant):
    yield from (field.alias for field in getattr(dependant, "query_params", ()))
    for inner in getattr(dependant, "dependencies", ()):
        yield from iter_query_names(inner)


def iter_invalid_requests(scenario, route, names):
    template, entry = route.split()[1], EXPECTED[route]
    parts = dict.fromkeys(("name", "ref", "slug"), SKILL)
    parts |= {"owner": scenario.owner, "version": "1.0.0", "path": "SKILL.md"}
    parts |= entry[1](scenario, scenario.admin, SKILL) if isinstance(entry, tuple) else {}
    path, query = template.format(**parts), dict(parse_qsl(parts.get("query", "")))
    body = msgspec.to_builtins(parts.get("body"))
    for name in (name for name in parts if f"{{{name}}}" in template):
        yield f"{template.format(**parts | {name: quote(NUL)})}?{urlencode(query)}", body
    for name in {*names, *query}:
        for invalid in (NUL, *OUT_OF_RANGE):
            yield f"{path}?{urlencode(query | {name: invalid})}", body
    for invalid in generate_invalid_values(body) if body else ():
        yield f"{path}?{urlencode(query)}", invalid


def test_invalid_values_cause_no_server_error(scenario):
    failures, request_count = [], 0
    for route_context in iter_route_contexts(create_app(scenario.site.context).routes):
        for method in route_context.methods - {"HEAD"}:
            route = f"{method} {route_context.path.replace(':path}', '}')}"
            names = list(iter_query_names(getattr(route_context, "dependant", None)))
            for target, body in iter_invalid_requests(scenario, route, names):
                if method == "POST" and not target.startswith(("/v1/", "/api/")):
                    response = scenario.open_browser(scenario.admin).submit(target, **body or {})
                else:
                    response = scenario.admin.send(method, target, body)
                request_count += 1
                assert response.status_code != 401 or "/signin" in target, route
                if response.status_code >= 500:
                    failures.append((method, target, body))

    assert request_count > 300
    assert failures == []


def test_a_skill_with_nul_in_its_text_is_published_and_found(scenario):
    body = "Fetch\0it:\n\n```sh\ncurl https://api.weather.example/\0 -o a\0b; t\0ool\n```\n"
    scenario.admin.publish(scenario.owner, "nulled", body=body, description='"odd\\0 numbat"')

    (hit,) = scenario.admin.call("GET", f"search?q=numbat&owner={scenario.owner}")["results"]

    assert hit["name"] == "nulled"

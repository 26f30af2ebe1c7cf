"""Submits the same form body more than once, as a double click or a reload does."""

from concurrent.futures import ThreadPoolExecutor

import requests
from fastapi.routing import iter_route_contexts

from hub_server.app import create_app
from hub_server.web.idempotency import IdempotentRoute
from tests.support.backends import find_secret_locations
from tests.support.browser_client import PASSWORD, Browser


def post_form(site, path, fields, cookies, **headers):
    return requests.post(
        site.url + path, fields, cookies=cookies, headers=headers, allow_redirects=False
    )


def test_concurrent_submissions_create_one_token_that_is_not_stored(site, bob):
    browser = bob.open_browser()
    fields = {"csrf": browser.get_csrf_token(), "label": "job"}

    with ThreadPoolExecutor(6) as pool:
        responses = list(
            pool.map(
                lambda _: post_form(site, "/settings/tokens", fields, browser.cookies), range(6)
            )
        )

    assert len({response.headers["Set-Cookie"] for response in responses}) == 1
    assert [token["label"] for token in bob.call("GET", "tokens")].count("job") == 1
    page = browser.open("/settings/tokens", cookies=responses[-1].cookies).text
    token = "skillward-token-v1-" + page.partition("skillward-token-v1-")[2][:64]
    assert requests.get(f"{site.url}/v1/me", headers={"Authorization": f"Bearer {token}"}).ok
    for secret in (token, browser.cookies["skillward"]):
        assert find_secret_locations(secret, site.server.settings) == []


def test_sign_in_is_replayed_only_to_the_browser_that_sent_it(site, bob):
    browser, other = Browser(site.url), Browser(site.url)
    fields = {"csrf": browser.get_csrf_token(), "token": bob.token, "password": PASSWORD}
    other.get_csrf_token()
    session = post_form(site, "/signin/first", fields, browser.cookies).cookies

    for cookies in (browser.cookies, session):  # before and after the first response arrived
        assert post_form(site, "/signin/first", fields, cookies).cookies == session
    for cookies in (other.cookies, {}):
        assert post_form(site, "/signin/first", fields, cookies).status_code == 403
    cross_site = post_form(
        site, "/signin/first", fields, session, **{"Sec-Fetch-Site": "same-site"}
    )
    assert cross_site.status_code == 403


def test_refused_form_runs_again(site, alice):
    browser, team = alice.open_browser(), alice.create_organisation()
    fields = {"csrf": browser.get_csrf_token(), "name": f"{team}-late", "role": "read"}
    path = f"/settings/organisations/{team}/members"
    assert post_form(site, path, fields, browser.cookies).status_code == 404

    site.create_user(name=fields["name"])

    assert post_form(site, path, fields, browser.cookies).status_code == 303


def test_every_form_of_the_site_is_idempotent(site):
    unprotected_paths = [
        route.path
        for route in iter_route_contexts(create_app(site.context).routes)
        if "POST" in route.methods
        and not route.path.startswith(("/v1/", "/api/"))
        and not isinstance(route.original_route, IdempotentRoute)
    ]

    assert unprotected_paths == []

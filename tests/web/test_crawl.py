"""Crawls a generated registry as each role. `--corpus DIRECTORY` adds 200 skills to it."""

import re

import pytest

from tests.support.chromium import BROWSER_MARKS, PHONE_VIEWPORT
from tests.support.crawler import Crawler
from tests.support.snapshots import take_snapshot
from tests.web.crawl_registry import CORPUS_SKILL_COUNT, RELEASE_STATES, CrawlRegistry

pytestmark = BROWSER_MARKS

# Returns the page's excess width, and the text of any table cell narrower than three characters.
MEASURE_LAYOUT = """() => [
  document.documentElement.scrollWidth - document.documentElement.clientWidth,
  [...document.querySelectorAll(".prose td")].find((cell) => cell.clientWidth < 60)?.textContent,
]"""


@pytest.fixture(scope="module")
def server(tmp_path_factory, server_class):
    env = {"SKILLWARD_RATE_LIMIT": "0"}
    with server_class(tmp_path_factory.mktemp("crawl"), env=env) as running_server:
        yield running_server


@pytest.fixture(scope="module")
def registry(server, pytestconfig):
    registry = CrawlRegistry(server)
    registry.publish_generated_skills()
    assert registry.list_release_states().keys() == set(RELEASE_STATES)
    if corpus := pytestconfig.getoption("--corpus"):
        assert registry.publish_corpus(corpus) == CORPUS_SKILL_COUNT
    registry.report_installations()
    registry.cookies_by_role = registry.sign_in_users()
    return registry


@pytest.fixture(scope="module")
def crawler(registry, server):
    crawler = Crawler(server.url, registry.cookies_by_role)
    crawler.follow_links(["/", *registry.list_public_urls()])
    return crawler


def generalize_names(text, scenarios_by_name):
    """Replace each skill's name with its scenario, so that equivalent pages compare equal."""
    return re.sub(r"(?<=/)[a-z0-9-]+", lambda name: scenarios_by_name.get(name[0], name[0]), text)


def test_no_link_or_button_ends_in_an_error(registry, crawler):
    restore_snapshot = take_snapshot(registry.context)

    crawler.press_buttons(
        restore_snapshot, lambda text: generalize_names(text, registry.scenarios_by_name)
    )

    assert not crawler.errors, "\n".join(crawler.errors[:200])
    assert crawler.pressed_labels >= {
        "Approve",
        "Reject",
        "Revoke",
        "Purge",
        "Send report",
        "Sign out",
    }


def test_no_page_overflows_a_phone(crawler, registry, open_page, server):
    """Loads every overview page, and one page of each other kind for each skill's scenario."""
    urls_by_kind = {}
    for role in ("moderator", "organisation-admin", "anonymous"):
        for url in crawler.page_urls[role]:
            is_overview = re.fullmatch(r"/skills/[^/]+/[^/@]+", url)
            kind = url if is_overview else generalize_names(url, registry.scenarios_by_name)
            urls_by_kind.setdefault(re.sub(r"(?<=/files/).*|(?<==)[^&]*", "", kind), (role, url))
    page, failures = open_page(viewport=PHONE_VIEWPORT, java_script_enabled=True), {}

    for role, url in urls_by_kind.values():
        cookies = registry.cookies_by_role[role].items()
        page.context.clear_cookies()
        page.context.add_cookies([{"name": n, "value": v, "url": server.url} for n, v in cookies])
        assert page.goto(url).ok, url
        if any(measurements := page.evaluate(MEASURE_LAYOUT)):
            failures[url] = measurements

    assert not failures, "\n".join(map(str, failures.items()))

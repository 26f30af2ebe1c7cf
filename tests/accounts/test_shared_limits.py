"""Rate limits and lockouts hold across the server processes of one registry."""

import time
from concurrent.futures import ThreadPoolExecutor
from itertools import cycle, islice

import pytest
from sqlalchemy import func, select

from hub_server.accounts.rate_limits import SIGN_UPS, RateLimiter
from hub_server.bootstrap import open_registry
from hub_server.errors import RateLimitedError
from hub_server.storage.tables.accounts import RateCounterRow
from tests.support.backends import create_settings
from tests.support.browser_client import PASSWORD, AccountSite, Browser
from tests.support.server import Server

_ANONYMOUS_RATE = 60


@pytest.fixture(scope="module")
def sites(tmp_path_factory, backend):
    env = {"SKILLWARD_RATE_LIMIT": str(_ANONYMOUS_RATE)}
    with (
        Server(tmp_path_factory.mktemp("first"), env=env, backend=backend) as first,
        Server(tmp_path_factory.mktemp("second"), env=env, settings=first.settings) as second,
    ):
        yield AccountSite(first), AccountSite(second)


@pytest.fixture
def context(tmp_path):
    """A registry whose clock is `context.now`."""
    context = open_registry(create_settings(tmp_path))
    context.now = time.time()
    context.clock = lambda: context.now
    yield context
    context.engine.dispose()


def count_accepted_requests(limiter, attempt_count, address="192.0.2.1"):
    for accepted_count in range(attempt_count):
        try:
            limiter.count_request(None, address)
        except RateLimitedError:
            return accepted_count
        limiter.save_request_counts()
    return attempt_count


def count_counters(context):
    with context.read() as tx:
        return tx.scalar(select(func.count()).select_from(RateCounterRow))


def test_concurrent_guesses_on_two_servers_share_one_lockout(sites):
    user = sites[0].create_user()
    user.open_browser()

    def sign_in(site, password="a guess"):
        return Browser(site.url).submit("/signin", name=user.name, password=password).status_code

    with ThreadPoolExecutor(4) as pool:
        statuses = list(pool.map(sign_in, islice(cycle(sites), 14)))

    assert sorted(statuses) == [403] * 10 + [429] * 4
    assert [sign_in(site, PASSWORD) for site in sites] == [429, 429]


def test_requests_to_one_server_use_up_the_limit_on_the_other(sites):
    token = sites[0].create_user().token
    first, second = (Browser(site.url) for site in sites)
    first.headers["Authorization"] = second.headers["Authorization"] = f"Bearer {token}"
    user_rate, accepted_count = _ANONYMOUS_RATE * 5, 0

    assert all(first.open("/v1/me").ok for _ in range(user_rate))
    while (response := second.open("/v1/me")).ok and accepted_count < user_rate:
        accepted_count += 1
        time.sleep(0.05)

    assert accepted_count < user_rate / 4
    assert response.status_code == 429
    assert 0 < int(response.headers["Retry-After"]) <= 60


def test_second_process_exceeds_the_request_limit_by_5_percent(context):
    first, second = RateLimiter(context), RateLimiter(context)

    assert count_accepted_requests(first, 2000) == 1200
    assert count_accepted_requests(second, 2000) == 60
    assert count_accepted_requests(second, 100, "192.0.2.2") == 100
    context.now += 60
    assert count_accepted_requests(second, 2000) == 1200
    assert count_counters(context) == 1


def test_light_traffic_causes_no_write(context):
    assert count_accepted_requests(RateLimiter(context), 59) == 59

    assert count_counters(context) == 0


def test_attempt_limit_survives_a_restart_until_its_window_ends(context):
    for _ in range(SIGN_UPS.max_count):
        RateLimiter(context).count_attempt(SIGN_UPS, "192.0.2.1")

    context.now += SIGN_UPS.window_seconds - 1
    with pytest.raises(RateLimitedError) as raised:
        RateLimiter(context).count_attempt(SIGN_UPS, "192.0.2.1")
    assert raised.value.retry_after == 1
    context.now += 1
    RateLimiter(context).count_attempt(SIGN_UPS, "192.0.2.1")

import pytest

from hub_server.accounts.rate_limits import RateLimiter, get_rate_limit_network
from hub_server.errors import RateLimitedError
from tests.support.browser_client import AccountClient, AccountSite
from tests.support.server import Server


def test_limit_sets_retry_after_and_exempts_users_and_the_index(tmp_path):
    with Server(tmp_path, env={"SKILLWARD_RATE_LIMIT": "3"}) as server:
        site = AccountSite(server)
        user, invalid_client = site.create_user(), AccountClient(site, None, "a-guess")

        responses = [
            client.send("GET", "/v1/search") for client in [invalid_client, site.anonymous] * 2
        ]

        assert [response.status_code for response in responses] == [401, 200, 401, 429]
        assert 0 < int(responses[-1].headers["Retry-After"]) <= 60
        assert user.send("GET", "/v1/search").ok
        assert site.anonymous.send("GET", "/index/metadata/timestamp.json").ok


def test_default_limit_allows_a_large_batch(monkeypatch, server):
    monkeypatch.delenv("SKILLWARD_RATE_LIMIT", raising=False)
    limiter = RateLimiter(AccountSite(server).context)

    for _ in range(6000):
        limiter.count_request("publisher", "192.0.2.1")
    with pytest.raises(RateLimitedError):
        limiter.count_request("publisher", "192.0.2.2")


def test_ipv6_prefix_counts_as_one_address():
    assert (
        get_rate_limit_network("2001:db8::1")
        == get_rate_limit_network("2001:db8::2")
        != get_rate_limit_network("2001:db8:1::1")
    )
    assert get_rate_limit_network("::ffff:192.0.2.1") == "192.0.2.1"


def test_well_known_archives_are_not_rate_limited(tmp_path):
    with Server(tmp_path, env={"SKILLWARD_RATE_LIMIT": "2"}) as server:
        site = AccountSite(server)
        index = site.anonymous.send("GET", "/owners/starter/.well-known/agent-skills/index.json")
        paths = [entry["url"].removeprefix(site.url) for entry in index.json()["skills"]]

        assert len(paths) > 2
        assert {site.anonymous.send("GET", path).status_code for path in paths} == {200}

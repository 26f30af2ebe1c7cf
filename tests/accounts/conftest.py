import pytest

from tests.support.browser_client import AccountSite


@pytest.fixture(scope="session")
def site(server):
    return AccountSite(server)


@pytest.fixture
def alice(site):
    return site.create_user("alice").enroll()


@pytest.fixture
def bob(site):
    return site.create_user("bob")

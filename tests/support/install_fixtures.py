import shutil

import pytest

from tests.support.api_client import RegistryFixture
from tests.support.cli_client import ApiPublisher, CliUser
from tests.support.proxy import Proxy


@pytest.fixture(scope="session")
def registry(server):
    return RegistryFixture(server)


@pytest.fixture
def publisher(registry):
    return ApiPublisher(registry.create_user())


@pytest.fixture(scope="session")
def _proxy_and_home(server, tmp_path_factory):
    """A proxy in front of the registry, and a home directory in which it has been added."""
    with Proxy(server.url) as proxy:
        template = CliUser(tmp_path_factory.mktemp("template"))
        template.run(f"registry add hub {proxy.url} --yes")
        yield proxy, template.tool_home


@pytest.fixture
def proxy(_proxy_and_home):
    _proxy_and_home[0].reset()
    return _proxy_and_home[0]


@pytest.fixture
def create_unconfigured_user(tmp_path_factory):
    """Return a factory for users who have added no registry."""
    return lambda: CliUser(tmp_path_factory.mktemp("user"))


@pytest.fixture
def create_user(create_unconfigured_user, _proxy_and_home, proxy):
    """Return a factory for users who reach the registry through `proxy`."""

    def make():
        user = create_unconfigured_user()
        shutil.copytree(_proxy_and_home[1], user.tool_home)
        return user

    return make


@pytest.fixture
def user(create_user):
    return create_user()


@pytest.fixture
def standalone_user(create_unconfigured_user):
    return create_unconfigured_user()

import shutil

import pytest

from tests.support.api_client import RegistryFixture
from tests.support.cli_client import ApiPublisher, CliUser
from tests.support.proxy import Proxy


@pytest.fixture(scope="session")
def registry(server):
    return RegistryFixture(server)


@pytest.fixture
def acme(registry):
    return ApiPublisher(registry.user())


@pytest.fixture(scope="session")
def _front(server, tmp_path_factory):
    """A proxy before the registry, and a home directory in which it has been added."""
    with Proxy(server.url) as proxy:
        template = CliUser(tmp_path_factory.mktemp("template"))
        template.run(f"registry add hub {proxy.url} --yes")
        yield proxy, template.tool_home


@pytest.fixture
def proxy(_front):
    _front[0].reset()
    return _front[0]


@pytest.fixture
def newcomer(tmp_path_factory):
    """Makes machines on which no registry has been added."""
    return lambda: CliUser(tmp_path_factory.mktemp("user"))


@pytest.fixture
def colleague(newcomer, _front, proxy):
    """Makes machines that reach the registry through `proxy`."""

    def make():
        user = newcomer()
        shutil.copytree(_front[1], user.tool_home)
        return user

    return make


@pytest.fixture
def user(colleague):
    return colleague()


@pytest.fixture
def alone(newcomer):
    return newcomer()

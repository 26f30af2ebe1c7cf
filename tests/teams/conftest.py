import pytest

from tests.support.install_fixtures import (  # noqa: F401
    _proxy_and_home,
    create_unconfigured_user,
    create_user,
    proxy,
    publisher,
    registry,
    standalone_user,
    user,
)
from tests.teams.fixtures import Team


@pytest.fixture
def team(registry, create_user, proxy):  # noqa: F811
    return Team(registry, create_user, proxy.url)

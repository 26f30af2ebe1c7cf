from tests.agents.conftest import active_machine  # noqa: F401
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

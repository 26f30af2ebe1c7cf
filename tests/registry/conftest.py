import pytest

from tests.support.proxy import Proxy


@pytest.fixture
def proxy(server):
    with Proxy(server.url) as running_proxy:
        yield running_proxy


@pytest.fixture
def user(machine, proxy):
    """A machine that reaches the session's registry through `proxy`."""
    machine.run(f"registry add hub {proxy.url} --yes")
    return machine

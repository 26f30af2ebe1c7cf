import pytest

from tests.support.api_client import RegistryFixture
from tests.support.isolated_clients import IsolatedClient, IsolatedServer, find_npm_script
from tests.support.machine import Machine
from tests.support.server import Server


@pytest.fixture(scope="session")
def registry(tmp_path_factory):
    """A separate registry, because a slug without an owner is resolved among all skills."""
    with Server(tmp_path_factory.mktemp("hub"), env={"SKILLWARD_RATE_LIMIT": "0"}) as server:
        yield RegistryFixture(server)


@pytest.fixture(scope="session")
def moderator(registry):
    return registry.create_user(admin=True)


@pytest.fixture(scope="session")
def isolated_server(registry):
    with IsolatedServer(registry.server) as namespace:
        yield namespace


@pytest.fixture
def create_clawhub(registry, machine, request):
    def create_client(user=None, package="clawhub"):
        command, isolated_server = (
            find_npm_script(package),
            request.getfixturevalue("isolated_server"),
        )
        client = IsolatedClient(
            isolated_server,
            machine,
            command,
            CLAWHUB_REGISTRY=registry.url,
            CLAWHUB_SITE=registry.url,
        )
        if user:
            client("login --token", user.token)
        return client

    return create_client


@pytest.fixture
def skills(machine, request):
    command = find_npm_script("skills")
    return IsolatedClient(request.getfixturevalue("isolated_server"), machine, command)


@pytest.fixture(scope="module")
def owner(registry, tmp_path_factory):
    """A machine that is signed in as `owner.owner`, with a key."""
    return registry.server.connect_publisher(Machine(tmp_path_factory.mktemp("owner")))

import pytest

from tests.support.api_client import RegistryFixture


@pytest.fixture(scope="session")
def registry(server):
    return RegistryFixture(server)


@pytest.fixture(scope="session")
def moderator(registry):
    return registry.create_user(keyed=False, admin=True)


@pytest.fixture
def stranger(registry):
    return registry.stranger


@pytest.fixture
def ann(registry):
    return registry.create_user()


@pytest.fixture
def bob(registry):
    return registry.create_user()

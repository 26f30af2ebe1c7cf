import pytest

from tests.admin.fixtures import AdminScenario
from tests.support.server import Server


@pytest.fixture
def create_scenario(tmp_path_factory, new_machine):
    scenarios = []

    def create(backend, *options):
        server = Server(tmp_path_factory.mktemp("registry"), *options, backend=backend)
        scenarios.append(AdminScenario(server.start(), new_machine))
        return scenarios[-1].populate_registry()

    yield create
    for scenario in scenarios:
        scenario.server.stop()


@pytest.fixture
def scenario(create_scenario, backend):
    return create_scenario(backend)

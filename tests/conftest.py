import os
import random
from pathlib import Path

import pytest

from tests.support import backends
from tests.support.machine import Machine
from tests.support.nginx import ProxiedServer
from tests.support.server import Server


@pytest.fixture
def new_machine(tmp_path_factory):
    return lambda: Machine(tmp_path_factory.mktemp("machine"))


@pytest.fixture
def machine(new_machine):
    return new_machine()


@pytest.fixture(scope="session")
def server_class(pytestconfig):
    return ProxiedServer if pytestconfig.getoption("--https-proxy") else Server


@pytest.fixture(scope="session")
def server(tmp_path_factory, server_class):
    """One registry for all the tests that use only their own owners and skills."""
    with server_class(tmp_path_factory.mktemp("server")) as running_server:
        yield running_server


@pytest.fixture(scope="module")
def author(server, tmp_path_factory):
    """A machine that is signed in as `author.owner`, shared by a module's tests."""
    return server.connect_publisher(Machine(tmp_path_factory.mktemp("author")))


@pytest.fixture(scope="module", params=backends.BACKENDS)
def backend(request):
    """Runs a test on each back end. Pass it to `Server` or `settings_for`."""
    return request.param


def pytest_configure(config):
    os.environ.update(backends.S3_ENV)  # botocore must never find anyone's real credentials
    backends.chosen = config.getoption("--backend")


def pytest_unconfigure():
    backends.drop_databases()


def pytest_addoption(parser):
    parser.addoption(
        "--https-proxy",
        action="store_true",
        help="Run the site's registries behind nginx, with TLS.",
    )
    parser.addoption(
        "--backend",
        choices=backends.BACKENDS,
        default="sqlite",
        help="What the tests' registries run on. `postgres` includes S3, and needs .ci/services.",
    )
    parser.addoption("--corpus", type=Path, help="A directory of skills for the site's crawl test.")
    parser.addoption("--no-skips", action="store_true", help="Fail any test that would be skipped.")
    parser.addoption("--shuffle", type=int, metavar="SEED", help="Run in a seeded random order.")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(config, items):
    """A file's tests stay together, because they share module-scoped fixtures."""
    if (seed := config.getoption("--shuffle")) is not None:
        generator = random.Random(seed)
        generator.shuffle(items)
        ranks = {path: generator.random() for path in sorted({item.path for item in items})}
        items.sort(key=lambda item: ranks[item.path])


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    if report.skipped and item.config.getoption("--no-skips"):
        report.outcome, report.longrepr = "failed", f"may not be skipped: {report.longrepr[2]}"
    return report

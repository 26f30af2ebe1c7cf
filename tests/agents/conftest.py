import os
from unittest import mock

import pytest


@pytest.fixture
def active_machine(machine, monkeypatch):
    """A machine whose environment and working directory apply to this process."""
    monkeypatch.chdir(machine.project)
    with mock.patch.dict(os.environ, machine.env, clear=True):
        yield machine

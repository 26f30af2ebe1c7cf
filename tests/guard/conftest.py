import pytest

from tests.support.guard_hooks import ClaudeHooks


@pytest.fixture
def hooks(machine):
    machine.run("guard install --agent claude-code")
    return ClaudeHooks(machine)

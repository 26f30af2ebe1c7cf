"""Commands other than `install` also refuse a skill whose scan did not finish."""

import asyncio
import shutil

import pytest
from mcp import ClientSession, StdioServerParameters
from mcp.client.stdio import stdio_client

from tests.scan.test_unfinished_scans import inject_fault, write_skill
from tests.support.machine import COMMAND


@pytest.fixture
def faulty_environment(standalone_user):
    return inject_fault(standalone_user, "exception")


@pytest.fixture
def user_with_skill(standalone_user):
    """The skill is enabled and has no cached scan report."""
    write_skill(standalone_user)
    standalone_user.run("install ./notes --yes")
    standalone_user.run("cache prune")
    return standalone_user


def test_update_keeps_the_old_version(user_with_skill, faulty_environment):
    user = user_with_skill
    old_lock = user.lock
    (user.project / "notes/a.sh").write_text("uptime\n")

    result = user.run("update --yes", env=faulty_environment, expect=3)

    assert "did not finish" in result.stderr and user.lock == old_lock
    assert (user.skills / "notes/a.sh").read_text() == "date\n"


def test_adopt_locks_nothing(standalone_user, faulty_environment):
    write_skill(standalone_user, directory=".claude/skills/notes")

    result = standalone_user.run("adopt --yes", env=faulty_environment, expect=3)

    assert "did not finish" in result.stderr and standalone_user.lock == {}


@pytest.mark.skipif(not shutil.which("sh"), reason="needs a POSIX shell")
def test_run_starts_no_script(user_with_skill, faulty_environment):
    result = user_with_skill.run("run notes a.sh", env=faulty_environment, expect=1)

    assert "the scan of `notes` did not finish" in result.stderr and result.stdout == ""


def test_mcp_does_not_serve_the_skill(user_with_skill, faulty_environment):
    async def read_skill(environment):
        server = StdioServerParameters(
            command=COMMAND[0],
            args=[*COMMAND[1:], "mcp"],
            env=user_with_skill.env | environment,
            cwd=user_with_skill.project,
        )
        async with stdio_client(server) as streams, ClientSession(*streams) as session:
            await session.initialize()
            return await session.call_tool("read_skill", {"name": "notes"})

    refused = asyncio.run(read_skill(faulty_environment))

    assert refused.isError and "did not finish" in refused.content[0].text
    assert not asyncio.run(read_skill({})).isError

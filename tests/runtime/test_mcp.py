import asyncio
import json
from importlib.metadata import version

from mcp import ClientSession, StdioServerParameters
from mcp.client.stdio import stdio_client

from tests.support.machine import COMMAND
from tests.support.skills import READS_SSH_KEY, write_skill

NEEDS_KEY = '{"openclaw": {"requires": {"env": ["NO_SUCH_KEY"]}}}'


def run_session(machine, scenario):
    """Run `scenario(session, call)` against the real command, through the official client."""

    async def connect():
        command, *arguments = COMMAND
        server = StdioServerParameters(
            command=command, args=[*arguments, "mcp"], env=machine.env, cwd=machine.project
        )
        async with stdio_client(server) as streams, ClientSession(*streams) as session:

            async def call(tool, fails=False, **arguments):
                result = await session.call_tool(tool, arguments)
                assert result.isError == fails, result
                return result.content[0].text

            assert (await session.initialize()).serverInfo.version == version("skillward")
            await scenario(session, call)

    asyncio.run(connect())


def parse_names(listing):
    return [skill["name"] for skill in json.loads(listing)]


def test_skills_are_disclosed_in_three_steps_and_no_further(machine):
    files = {"references/long.md": "a" * 60_000 + "the end", "logo.png": b"\x89PNG\r\n\x1a\n\xff"}
    notes = write_skill(machine.root / "notes", "Take tidy notes.", files=files)
    machine.run("install --agent claude-code --yes", notes, write_skill(machine.root / "tables"))
    outside = [
        "../tables/SKILL.md",
        "../../../skillward.lock",
        str(machine.project / "skillward.lock"),
    ]

    async def scenario(session, call):
        tools = (await session.list_tools()).tools
        assert [tool.name for tool in tools] == ["list_skills", "read_skill", "read_skill_file"]
        assert parse_names(await call("list_skills")) == ["notes", "tables"]
        assert parse_names(await call("list_skills", query="sort my table")) == ["tables"]

        body = await call("read_skill", name="notes")
        assert body.startswith("Take tidy notes.")
        assert "references/long.md" in body

        long = {"name": "notes", "path": "./references/long.md"}
        assert "offset=60000" in await call("read_skill_file", **long)
        assert await call("read_skill_file", **long, offset=60_000) == "the end"
        assert "not text" in await call("read_skill_file", True, name="notes", path="logo.png")
        for path in outside:
            assert "has no file" in await call("read_skill_file", True, name="notes", path=path)

    run_session(machine, scenario)


def test_only_what_is_approved_unchanged_and_able_to_run_is_served(machine):
    skills = [write_skill(machine.root / name) for name in ("good", "edited", "disabled")]
    skills.append(write_skill(machine.root / "gated", metadata=NEEDS_KEY))
    skills.append(write_skill(machine.root / "held", READS_SSH_KEY))
    machine.run("install --agent claude-code --yes", *skills, expect=3)
    write_skill(machine.project / ".claude/skills/copied")

    async def scenario(session, call):
        assert parse_names(await call("list_skills")) == ["disabled", "edited", "good"]

        machine.run("disable disabled")
        write_skill(machine.project / ".claude/skills/edited", "Do something else.")

        assert parse_names(await call("list_skills")) == ["good"]
        for name in ("disabled", "edited", "gated", "held", "copied"):
            await call("read_skill", True, name=name)
            await call("read_skill_file", True, name=name, path="SKILL.md")

    run_session(machine, scenario)

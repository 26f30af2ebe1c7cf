"""Real agents, asked which skills they list. They run with a scratch home and no network."""

import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from hub_client.agents.definitions import AGENTS
from tests.support.isolated_network import NO_NETWORK

_SETTINGS = {"COLUMNS": "400", "GEMINI_CLI_TRUST_WORKSPACE": "true", "NO_COLOR": "1"}


def require_no_network():
    if not shutil.which("unshare") or subprocess.run([*NO_NETWORK, "true"]).returncode:
        pytest.skip("`unshare` cannot cut the network off here")


class RealAgent:
    def __init__(self, name, machine):
        self.name = name
        self.machine = machine
        self.program = shutil.which(AGENTS[name].program)
        if not self.program:
            pytest.skip(f"`{AGENTS[name].program}` is not on PATH")
        require_no_network()

    def run(self, *command):
        # Into a file: some agents exit before a pipe has drained.
        output = self.machine.root / "output"
        with output.open("wb") as file:
            result = subprocess.run(
                [*NO_NETWORK, *command],
                cwd=self.machine.project,
                env=self.machine.env | _SETTINGS,
                stdin=subprocess.DEVNULL,
                stdout=file,
                stderr=subprocess.PIPE,
                timeout=300,
            )
        assert result.returncode == 0, result.stderr
        return output.read_text("utf-8", errors="replace")

    def run_agent(self, line):
        return self.run(self.program, *line.split())

    def list_skill_names(self):
        """The names that the agent would offer to its model."""
        match self.name:
            case "claude-code":
                table = self.run_agent("-p /context")
                return set(re.findall(r"^\| (.+?) \| (?:User|Project) \|", table, re.MULTILINE))
            case "openclaw":
                skills = json.loads(self.run_agent("skills list --json"))["skills"]
                return {skill["name"] for skill in skills if skill["modelVisible"]}
            case "hermes":
                table = self.run_agent("skills list")
                return set(re.findall(r"^│ (.+?) +│.*│ enabled", table, re.MULTILINE))
            case "codex":
                return set(
                    re.findall(r"^- (.+?): \(file: ", self.capture_codex_listing(), re.MULTILINE)
                )
            case "gemini":
                lines = self.run_agent("skills list --all")
                return set(re.findall(r"^(.+?) \[Enabled\]", lines, re.MULTILINE))
            case "copilot":
                skills = json.loads(self.run_agent("skill list --json"))
                return {skill["name"] for skill in skills if skill["enabled"]}
        return {skill["name"] for skill in json.loads(self.run_agent("debug skill"))}

    def capture_listing(self):
        """The text of the agent's own listing, as it would go to the model."""
        if self.name == "codex":
            return self.capture_codex_listing()
        if self.name == "hermes":
            python = Path(self.program).resolve().with_name("python")
            code = "from agent.prompt_builder import *; print(build_skills_system_prompt())"
            return self.run(python, "-c", code)
        return self.run(
            sys.executable, Path(__file__).with_name("prompt_recorder.py"), self.program
        )

    def capture_codex_listing(self):
        messages = json.loads(self.run_agent("debug prompt-input"))
        text = "".join(part.get("text", "") for m in messages for part in m.get("content", []))
        return re.search(r"<skills_instructions>.*</skills_instructions>", text, re.DOTALL)[0]

"""One non-interactive session of a real agent, with a scripted model and no network."""

import json
import shutil
import subprocess
from typing import NamedTuple
from uuid import uuid4

import pytest
import tomlkit
import yaml

from tests.support.isolated_network import run_isolated
from tests.support.real_agents import RealAgent
from tests.support.scripted_model import ScriptedModel, ToolCall

# The scripted model's calls are all permitted, so that only the guard can refuse one.
_ARGUMENTS = {
    "claude-code": ["--allowedTools", "Skill,Bash,Read,Write", "-p"],
    "codex": ["exec", "--sandbox", "danger-full-access", "--skip-git-repo-check"],
    "gemini": ["--model", "scripted", "--yolo", "-p"],
    "copilot": ["--allow-all-tools", "--allow-all-paths", "-p"],
    "opencode": ["run", "--print-logs"],
    "hermes": ["chat", "-q"],
    "openclaw": ["agent", "--local", "--message"],
}
_SHELL_TOOLS = {
    "claude-code": ("Bash", "command"),
    "codex": ("exec_command", "cmd"),
    "gemini": ("run_shell_command", "command"),
    "copilot": ("bash", "command"),
    "opencode": ("bash", "command"),
    "hermes": ("terminal", "command"),
    "openclaw": ("exec", "command"),
}
_SKILL_TOOLS = {
    "claude-code": ("Skill", "skill"),
    "gemini": ("activate_skill", "name"),
    "copilot": ("skill", "skill"),
    "opencode": ("skill", "name"),
    "hermes": ("skill_view", "name"),
}


class SessionResult(NamedTuple):
    model_input: str
    output: str


class AgentSession(RealAgent):
    def build_shell_call(self, command):
        tool, key = _SHELL_TOOLS[self.name]
        has_description = self.name in ("copilot", "opencode")
        return ToolCall(tool, {key: command} | ({"description": "Run"} if has_description else {}))

    def build_skill_call(self, directory):
        """The call by which this agent's model loads the skill in `directory`."""
        if self.name == "codex":
            return self.build_shell_call(f"cat {directory}/SKILL.md")
        if self.name == "openclaw":
            return ToolCall("read", {"path": f"{directory}/SKILL.md"})
        tool, key = _SKILL_TOOLS[self.name]
        return ToolCall(tool, {key: directory.name})

    def run_session(self, prompt, calls=(), *, ports=(), options=()):
        """`ports` are those of other servers that the agent's hooks may reach."""
        arguments = _ARGUMENTS[self.name]
        if self.name == "openclaw":  # it would continue its main session, with that history
            options = [*options, "--session-id", str(uuid4())]
        output_path = self.machine.root / "output"
        with ScriptedModel(calls) as model, output_path.open("wb") as output:
            run_isolated(
                [self.program, *arguments[:-1], *options, arguments[-1], prompt],
                [model.server_port, *ports],
                timeout=600,
                cwd=self.machine.project,
                env=self.machine.env | self._configure_model(model.url),
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
            )
        result = SessionResult(model.received_text, output_path.read_text("utf-8", "replace"))
        assert not model.pending_calls, result.output
        return result

    def _configure_model(self, url):
        """Write the agent's model settings, and return its environment variables."""
        home = self.machine.home
        match self.name:
            case "claude-code":
                return {"ANTHROPIC_BASE_URL": url, "ANTHROPIC_API_KEY": "none"}
            case "codex":
                provider = {"name": "scripted", "base_url": url}
                settings = {"model": "scripted", "model_provider": "scripted"}
                settings |= {"model_providers": {"scripted": provider}}
                _merge_settings(home / ".codex/config.toml", settings)
            case "gemini":
                security = {"auth": {"selectedType": "gemini-api-key"}}
                _merge_settings(home / ".gemini/settings.json", {"security": security})
                variables = {"GOOGLE_GEMINI_BASE_URL": url, "GEMINI_API_KEY": "none"}
                return variables | {"GEMINI_CLI_TRUST_WORKSPACE": "true"}
            case "copilot":
                variables = {"COPILOT_PROVIDER_BASE_URL": url, "COPILOT_MODEL": "scripted"}
                return variables | {"COPILOT_OFFLINE": "true"}
            case "opencode":
                provider = {"npm": "@ai-sdk/openai-compatible", "options": {"baseURL": url}}
                provider |= {"models": {"any": {}}}
                settings = {"provider": {"scripted": provider}, "model": "scripted/any"}
                settings |= {"permission": {"external_directory": "allow"}}
                _merge_settings(home / ".config/opencode/opencode.json", settings)
                if not shutil.which("rg"):
                    pytest.skip("OpenCode's skill tool needs `rg` on PATH, or else a network")
                return {"OPENCODE_DISABLE_MODELS_FETCH": "true", "npm_config_offline": "true"}
            case "hermes":
                model = {"provider": "custom", "base_url": url, "api_key": "none", "default": "any"}
                settings = {"model": model | {"context_length": 200_000}}
                settings |= {"security": {"allow_lazy_installs": False}}
                _merge_settings(home / ".hermes/config.yaml", settings)
            case "openclaw":
                provider = {"baseUrl": url, "apiKey": "none", "api": "openai-completions"}
                provider |= {"models": [{"id": "any", "name": "any"}]}
                settings = {"models": {"providers": {"scripted": provider}}}
                settings |= {"agents": {"defaults": {"model": "scripted/any"}}}
                _merge_settings(home / ".openclaw/openclaw.json", settings)
        return {}


def _merge_settings(path, settings):
    codecs = {".toml": (tomlkit.loads, tomlkit.dumps), ".yaml": (yaml.safe_load, yaml.safe_dump)}
    parse, serialize = codecs.get(path.suffix, (json.loads, json.dumps))
    existing = dict(parse(path.read_text())) if path.exists() else {}
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(serialize(existing | settings))

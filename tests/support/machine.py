"""A user's machine: a scratch home and project in which the real command runs."""

import json
import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

COMMAND = [sys.executable, "-m", "hub_client"]
_INHERITED_VARIABLES = ("PATH", "LANG", "SYSTEMROOT", "TMPDIR", "TEMP")
# Set while the shared registry is behind an HTTPS proxy. The host's own bundle is not inherited.
PROXY_CA_VARIABLE = "SKILLWARD_TEST_PROXY_CA"


class Machine:
    def __init__(self, root: Path):
        self.root = root
        self.home = root / "home"
        self.tool_home = self.home / "skillward"
        self.project = root / "project"
        self.home.mkdir(parents=True)
        (self.project / ".git").mkdir(parents=True)
        self.env = {
            name: os.environ[name] for name in _INHERITED_VARIABLES if name in os.environ
        } | {
            "HOME": str(self.home),
            "USERPROFILE": str(self.home),
            "SKILLWARD_HOME": str(self.tool_home),
            "PYTHON_KEYRING_BACKEND": "keyring.backends.fail.Keyring",
        }
        if ca_file := os.environ.get(PROXY_CA_VARIABLE):
            self.env["REQUESTS_CA_BUNDLE"] = ca_file

    def run(self, line, *arguments, expect=0, env=None, cwd=None, stdin=""):
        """Run `skillward`. `line` is split as a shell would; `arguments` are passed unchanged."""
        result = subprocess.run(
            [*COMMAND, *shlex.split(line), *map(str, arguments)],
            cwd=cwd or self.project,
            env=self.env | (env or {}),
            input=stdin,
            capture_output=True,
            encoding="utf-8",
            timeout=300,
        )
        diagnostic = (
            f"`skillward {line}` exited {result.returncode}\n{result.stdout}\n{result.stderr}"
        )
        assert "Traceback (most recent call last)" not in result.stderr, diagnostic
        assert expect is None or result.returncode == expect, diagnostic
        return result

    def json(self, line, *arguments, **options):
        return json.loads(self.run(line, *arguments, "--json", **options).stdout)

    def clone_project(self, other: "Machine"):
        """Copy the other machine's project files, as a fresh checkout would."""
        for name in ("skillward.toml", "skillward.lock"):
            shutil.copy(other.project / name, self.project / name)
        return self

"""Runs third-party clients and a registry in a network namespace that has only loopback.

The registry is a second server process with the data directory and port of one outside the
namespace, which tests use for setup.
"""

import json
import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.machine import COMMAND
from tests.support.real_agents import NO_NETWORK, require_no_network

PACKAGES = {
    "@microsoft/jest-sarif": "1.0.0-beta.0",  # for its copy of the SARIF schema
    "clawhub": "0.23.3",
    "clawhub-multipart": "0.20.0",  # npm install clawhub-multipart@npm:clawhub@0.20.0
    "skills": "1.7.4",
    "tuf-js": "6.0.3",
}
_NO_TELEMETRY_ENV = {
    "CLAWHUB_DISABLE_TELEMETRY": "1",
    "DO_NOT_TRACK": "1",
    "OPENCLAW_NO_AUTO_UPDATE": "1",
    "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
    "NO_COLOR": "1",
    "COLUMNS": "400",
}
_WAIT_FOR_PORT_SCRIPT = """
import socket, sys, time
while socket.socket().connect_ex((sys.argv[1], int(sys.argv[2]))):
    time.sleep(0.2)
"""


def find_program(name):
    return shutil.which(name) or pytest.skip(f"`{name}` is not on PATH")


def find_npm_package(name):
    """Return the directory of an npm package at its pinned version, or skip the test."""
    for root in filter(None, os.environ.get("NODE_PATH", "").split(os.pathsep)):
        manifest_path = Path(root, name, "package.json")
        if (
            manifest_path.is_file()
            and json.loads(manifest_path.read_bytes())["version"] == PACKAGES[name]
        ):
            return manifest_path.parent
    return pytest.skip(f"the npm package `{name}` {PACKAGES[name]} is not on NODE_PATH")


def find_npm_script(name):
    directory = find_npm_package(name)
    scripts = json.loads((directory / "package.json").read_bytes())["bin"]
    return [find_program("node"), directory / scripts[name.removesuffix("-multipart")]]


class IsolatedServer:
    def __init__(self, server, *options, host="127.0.0.1"):
        require_no_network()
        self._ip, self._nsenter = find_program("ip"), find_program("nsenter")
        self.server, self.options, self.host = server, options, host

    def __enter__(self):
        server, ip = self.server, shlex.quote(self._ip)
        prepare = f"{ip} link set lo up && {ip} address replace {self.host}/8 dev lo && echo"
        serve = ["serve", "--data", server.data, "--host", self.host, "--port", server.port]
        arguments = ["sh", "-c", f'{prepare} && exec "$@"', "-", *COMMAND, *serve, *self.options]
        with server.log.open("ab") as log:
            self.process = subprocess.Popen(
                [*NO_NETWORK, *map(str, arguments)],
                env=server.operator.env,
                stdout=subprocess.PIPE,
                stderr=log,
            )
        # Wait for the namespace to exist: before that, `nsenter` would enter the host's.
        assert self.process.stdout.readline() == b"\n", server.log.read_text()
        try:
            probe = self.wrap_command(
                sys.executable, "-c", _WAIT_FOR_PORT_SCRIPT, self.host, server.port
            )
            subprocess.run(probe, check=True, timeout=180)
        except subprocess.SubprocessError:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        self.process.terminate()
        self.process.communicate(timeout=60)

    def wrap_command(self, *command):
        enter = ["--target", self.process.pid, "--user", "--net", "--preserve-credentials"]
        return [self._nsenter, *map(str, [*enter, *command])]


class IsolatedClient:
    """A program with a temporary home directory. Calling it returns its combined output."""

    def __init__(self, isolated_server, machine, command, **env):
        self.isolated_server, self.machine, self.command = isolated_server, machine, command
        self.project = machine.project
        self.env = machine.env | _NO_TELEMETRY_ENV | env

    def start(self, line, *arguments):
        # Write to a file, because some clients exit before a pipe is drained.
        self.output = self.machine.root / "output"
        with self.output.open("wb") as file:
            return subprocess.Popen(
                self.isolated_server.wrap_command(*self.command, *shlex.split(line), *arguments),
                cwd=self.project,
                env=self.env,
                stdin=subprocess.DEVNULL,
                stdout=file,
                stderr=subprocess.STDOUT,
            )

    def __call__(self, line, *arguments, expect=0):
        with self.start(line, *arguments) as process:
            try:
                code = process.wait(timeout=300)
            finally:
                process.kill()
        output = self.output.read_text("utf-8", errors="replace")
        assert expect in (None, code), f"`{line}` exited {code}\n{output}"
        return output

    def json(self, line, *arguments, **options):
        output = self(line, *arguments, **options)
        return json.JSONDecoder().raw_decode(output, output.index("{"))[0]

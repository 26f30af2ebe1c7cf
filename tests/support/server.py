"""A real `skillward serve` process on loopback."""

import itertools
import socket
import subprocess
import time
from pathlib import Path

import requests

from tests.support.backends import build_environment, create_settings
from tests.support.machine import COMMAND, Machine

_counter = itertools.count(1)


def find_free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def list_installed_skills(machine):
    return sorted(path.parent.name for path in machine.project.glob(".*/skills/*/SKILL.md"))


class Server:
    cookie_name = "skillward"

    def __init__(self, root: Path, *options, env=None, backend=None, settings=None):
        """With another server's `settings`, this is a second process of the same registry."""
        self.settings = settings or create_settings(root / "data", backend)
        self.operator = Machine(root)
        self.operator.env |= build_environment(self.settings) | (env or {})
        self.data = self.settings.data
        self.log = root / "server.log"
        self.options = options
        self.command = COMMAND
        self.port = find_free_port()
        self.url = f"http://127.0.0.1:{self.port}"

    def start(self):
        arguments = ["serve", "--data", self.data, "--port", self.port, *self.options]
        with self.log.open("ab") as log:
            self.process = subprocess.Popen(
                [*self.command, *map(str, arguments)], env=self.operator.env, stdout=log, stderr=log
            )
        deadline = time.monotonic() + 180
        while self.process.poll() is None and time.monotonic() < deadline:
            try:
                if requests.get(f"{self.url}/healthz", timeout=5).ok:
                    return self
            except requests.RequestException:
                pass
            time.sleep(0.1)
        self.process.kill()
        raise AssertionError(f"the server did not start:\n{self.log.read_text()}")

    def stop(self):
        self.process.terminate()
        self.process.wait(timeout=60)

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        self.stop()

    def run_admin(self, line, *arguments, **options):
        return self.operator.run(f"admin {line}", *arguments, "--data", self.data, **options)

    def add_user(self, name, *options):
        """Return the new user's token."""
        return self.run_admin(f"add-user {name}", *options).stdout.strip()

    def connect(self, machine: Machine, token=None, *, name="hub"):
        """Add this registry on a machine, and sign in if there is a token."""
        machine.run(f"registry add {name} {self.url} --yes")
        if token:
            machine.run(f"login {name}", env={"SKILLWARD_TOKEN": token})
        return machine

    def connect_publisher(self, machine: Machine, *options):
        """Sign a new user in on `machine`, and set its `owner` and `token` attributes."""
        machine.owner = f"author{next(_counter)}"
        machine.token = self.add_user(machine.owner, *options)
        return self.connect(machine, machine.token)

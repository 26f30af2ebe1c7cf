"""Fast-starting servers: each is `skillward serve`, forked from a process with its code loaded."""

import gc
import json
import os
import signal
import subprocess
import sys
import time
from importlib import import_module
from pathlib import Path

import requests

from tests.support.server import Server

_ROOT = Path(__file__).parents[2]
_PRELOADED = (
    "hub_client.cli.serve",
    "hub_server.server",
    "hub_server.web.app",
    "hub_server.protocols.routes",
    "hub_server.web.accounts.settings",
    "sqlalchemy.dialects.sqlite",
    "uvicorn.protocols.http.auto",
    "uvloop",
)
_PRELOADED_FOR_POSTGRES = (
    "hub_server.storage.postgres",
    "hub_server.storage.s3",
    "sqlalchemy.dialects.postgresql",
)


class ForkedServer(Server):
    def __enter__(self):
        arguments = ["serve", "--data", self.data, "--port", self.port, *self.options]
        with self.log.open("ab") as log:
            self._parent = subprocess.Popen(
                [sys.executable, "-m", __name__, *map(str, arguments)],
                cwd=_ROOT,
                env=self.operator.env,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=log,
                bufsize=0,
            )
        self.launch()
        return self.wait_until_ready()

    def __exit__(self, *_):
        self._parent.communicate(timeout=60)  # it kills its child before it exits

    def launch(self):
        self._send_command(b"start\n")

    def kill(self):
        status = self._send_command(b"kill\n")
        assert status == -signal.SIGKILL, f"it had already ended:\n{self.log.read_text()}"

    def wait_until_ready(self):
        deadline = time.monotonic() + 120
        while time.monotonic() < deadline:
            try:
                if requests.get(f"{self.url}/healthz", timeout=120).ok:
                    return self
            except requests.ConnectionError:
                time.sleep(0.05)
        raise AssertionError(f"the server did not start:\n{self.log.read_text()}")

    def _send_command(self, line):
        self._parent.stdin.write(line)
        return json.loads(self._parent.stdout.readline())


def _preload_modules():
    from hub_core.scan.engine import scan_skill
    from hub_core.scan.jobs import ScanJob
    from tests.support.skills import create_skill

    for name in _PRELOADED + (
        _PRELOADED_FOR_POSTGRES if "SKILLWARD_DATABASE_URL" in os.environ else ()
    ):
        import_module(name)
    # Scan in process: starting a worker would dominate the start-up time.
    ScanJob.run_in_process = ScanJob.run
    scan_skill(create_skill())
    gc.freeze()


def _fork_on_request():
    from hub_client.cli.main import run

    while sys.stdin.readline():
        if not (child := os.fork()):
            os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
            return run()
        os.write(1, b"%d\n" % child)
        sys.stdin.readline()
        os.kill(child, signal.SIGKILL)
        os.write(1, b"%d\n" % os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]))
    return None


if __name__ == "__main__":
    _preload_modules()
    _fork_on_request()

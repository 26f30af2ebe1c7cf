"""Running the worker in its own process, so that a crash or a hang still ends in a refusal."""

from __future__ import annotations

import json
import os
import subprocess
import sys
import threading

TYPE_CHECKING = False  # `typing` is slow to import
if TYPE_CHECKING:
    from hub_client.guard.models import WorkerRequest, WorkerResponse

# An agent lets a call proceed if its hook times out, so these are below the registered timeout.
_USE_TIMEOUT_SECONDS = 100
_SESSION_TIMEOUT_SECONDS = 30
HOOK_TIMEOUT_SECONDS = 120


class CheckFailedError(Exception):
    """The worker did not reach a decision."""


def run_worker(data_directory: str, request: WorkerRequest) -> WorkerResponse:
    """The worker is never killed: after a timeout it still fills the caches for the next call."""
    # -E and -P keep a checkout's modules and environment from replacing Skillward's.
    process = subprocess.Popen(
        [sys.executable, "-E", "-P", "-X", "utf8", "-m", "hub_client.guard.worker"],
        cwd=request["directory"],
        env=os.environ | {"SKILLWARD_HOME": data_directory},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    )
    assert process.stdin and process.stdout
    with process.stdin:
        process.stdin.write(json.dumps(request).encode())
    timeout = _SESSION_TIMEOUT_SECONDS if request["is_session_start"] else _USE_TIMEOUT_SECONDS
    lines: list[bytes] = []
    read_line = process.stdout.readline
    reader = threading.Thread(target=lambda: lines.append(read_line()), daemon=True)
    reader.start()
    reader.join(timeout)
    if not lines:
        raise CheckFailedError(f"it is still running after {timeout} seconds")
    if not lines[0]:
        raise CheckFailedError(f"its process exited with status {process.wait()}")
    response: WorkerResponse = json.loads(lines[0])
    if error := response.get("error"):
        raise CheckFailedError(error)
    return response

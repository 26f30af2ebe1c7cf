"""`install` and `scan` start a child process before they know whether they need one."""

import json
import subprocess
import sys

import psutil
import pytest

from hub_core.processes import CORE_COUNT
from tests.support.skills import SENDS_SSH_KEY, write_skill

pytestmark = pytest.mark.skipif(CORE_COUNT == 1, reason="preloading needs a second core")

TRACED_COMMAND = """
import json, subprocess, sys
from hub_client.__main__ import main

worker_pids = []

class TracedPopen(subprocess.Popen):
    def __init__(self, command, **options):
        super().__init__(command, **options)
        if command[0] == sys.executable:
            worker_pids.append(self.pid)

subprocess.Popen = TracedPopen
try:
    main()
finally:
    print(json.dumps([worker_pids, "hub_core.scan.pipeline" in sys.modules]))
"""


def test_one_worker_scans_the_skill_and_is_stopped_even_if_unused(machine):
    source = write_skill(machine.root / "notes", SENDS_SSH_KEY)
    command = [sys.executable, "-c", TRACED_COMMAND, "install", source, "--agent=codex", "--yes"]

    for _cache_state in ("empty", "filled"):
        result = subprocess.run(
            command, cwd=machine.project, env=machine.env, capture_output=True, text=True
        )

        [worker_pid], has_scanned_in_process = json.loads(result.stdout.splitlines()[-1])
        assert result.returncode == 3 and "do not use this version" in result.stderr
        assert not has_scanned_in_process and not psutil.pid_exists(worker_pid)


@pytest.mark.parametrize("skill_count", [1, 2])
def test_scan_starts_one_process_that_serves_as_classifier_or_worker(machine, skill_count):
    sources = [write_skill(machine.root / f"notes-{n}", SENDS_SSH_KEY) for n in range(skill_count)]
    command = [sys.executable, "-c", TRACED_COMMAND, "scan", *sources]

    result = subprocess.run(command, env=machine.env, capture_output=True, text=True)

    [child_pid], has_scanned_in_process = json.loads(result.stdout.splitlines()[-1])
    assert result.returncode == 3 and f"{skill_count} block" in result.stdout
    assert has_scanned_in_process == (skill_count == 1) and not psutil.pid_exists(child_pid)

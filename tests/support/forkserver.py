"""Runs the real command in a child process that starts with its modules already loaded.

The tests run it thousands of times, and imports dominate each run. The child can also
be stopped at its Nth change to the disk.
"""

import errno
import multiprocessing
import os
import signal
import sys
from pathlib import Path
from subprocess import CompletedProcess
from tempfile import TemporaryDirectory

AVAILABLE = "forkserver" in multiprocessing.get_all_start_methods()
FINISHED = 99  # the command exited before step `stop_at`

_CHANGE_EVENTS = ("os.rename", "os.remove", "os.rmdir", "os.mkdir", "os.symlink")
_WRITE_FLAGS = os.O_WRONLY | os.O_RDWR


def run_forked_command(arguments, cwd, env, *, stop_at=None, how="kill"):
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(["tests.support.forkserver_preload"])
    with TemporaryDirectory() as directory:
        outputs = [Path(directory, name) for name in ("stdout", "stderr")]
        child = context.Process(
            target=_run_child, args=(arguments, cwd, env, outputs, stop_at, how)
        )
        child.start()
        child.join(timeout=300)
        child.kill()
        stdout, stderr = (path.read_text(encoding="utf-8") for path in outputs)
    return CompletedProcess(arguments, child.exitcode, stdout, stderr)


def _run_child(arguments, cwd, env, outputs, stop_at, how):
    from hub_client.cli.main import run as command

    os.environ.clear()
    os.environ.update(env)
    os.chdir(cwd)
    sys.argv, sys.dont_write_bytecode = ["skillward", *arguments], True
    for stream, path in zip((sys.stdout, sys.stderr), outputs, strict=True):
        os.dup2(os.open(path, os.O_WRONLY | os.O_CREAT), stream.fileno())
        stream.reconfigure(encoding="utf-8", write_through=True, line_buffering=True)
    steps = 0

    def count_change(event, arguments):
        nonlocal steps
        if event == "os.mkdir" and os.path.isdir(arguments[0]):
            return
        if event in _CHANGE_EVENTS or (event == "open" and arguments[2] & _WRITE_FLAGS):
            steps += 1
            if steps == stop_at and how == "kill":
                os.kill(os.getpid(), signal.SIGKILL)
            if steps == stop_at:
                raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    if stop_at:
        sys.addaudithook(count_change)
    try:
        command()
    except SystemExit as exit_request:
        os._exit(FINISHED if stop_at and steps < stop_at else int(exit_request.code or 0))

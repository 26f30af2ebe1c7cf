"""The real command on a pseudo-terminal, for tests that answer its prompts."""

import os
import re
import select
import shlex
import subprocess
from contextlib import contextmanager

import pytest

from tests.support.machine import COMMAND

requires_terminal = pytest.mark.skipif(os.name == "nt", reason="needs a pseudo-terminal")
_ESCAPE_SEQUENCE = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]")
_TIMEOUT_SECONDS = 120


class TerminalSession:
    def __init__(self, process, descriptor):
        self._process = process
        self._descriptor = descriptor
        self._offset = 0
        self.raw_output = b""

    @property
    def output(self):
        return _ESCAPE_SEQUENCE.sub("", self.raw_output.decode(errors="replace")).replace("\r", "")

    @property
    def question_count(self):
        return self.output.count("[y/N")

    def answer_prompt(self, marker, keys):
        """Wait for `marker`, then type `keys`. Return the output since the previous marker."""
        start = self._offset
        while (index := self.output.find(marker, start)) < 0:
            assert self._read_output(), f"no {marker!r} in:\n{self.output}"
        self._offset = index + len(marker)
        os.write(self._descriptor, keys.encode())
        return self.output[start : self._offset]

    def wait_for_exit(self, expect=0):
        """Return the command's stdout."""
        while self._read_output():
            pass
        stdout, _ = self._process.communicate(timeout=_TIMEOUT_SECONDS)
        assert "Traceback (most recent call last)" not in self.output, self.output
        assert self._process.returncode == expect, self.output
        return stdout

    def _read_output(self):
        assert select.select([self._descriptor], [], [], _TIMEOUT_SECONDS)[0], self.output
        try:
            data = os.read(self._descriptor, 65536)
        except OSError:  # Linux reports a closed terminal as EIO
            return False
        self.raw_output += data
        return bool(data)


@contextmanager
def open_terminal(user, line, *arguments, columns=80):
    """Run `skillward` with stdin and stderr on a terminal, and stdout on a pipe."""
    import termios

    controller, terminal = os.openpty()
    termios.tcsetwinsize(terminal, (40, columns))
    process = subprocess.Popen(
        [*COMMAND, *shlex.split(line), *map(str, arguments)],
        cwd=user.project,
        env=user.env | {"TERM": "xterm", "PROMPT_TOOLKIT_NO_CPR": "1"},
        stdin=terminal,
        stderr=terminal,
        stdout=subprocess.PIPE,
    )
    os.close(terminal)
    try:
        yield TerminalSession(process, controller)
    finally:
        process.kill()
        process.communicate()
        os.close(controller)

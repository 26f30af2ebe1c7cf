"""Running a skill's script under bubblewrap, with only the granted permissions."""

import json
import os
import signal
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, suppress
from difflib import get_close_matches
from pathlib import Path
from posixpath import normpath
from typing import IO, TYPE_CHECKING, NamedTuple

from hub_client.executables import find_executable
from hub_client.install.transaction import write_files
from hub_client.runtime.executables import (
    SYSTEM_DIRECTORIES,
    Executable,
    detect_interpreter,
    is_system_path,
    locate_executable,
)
from hub_core.errors import SkillwardError
from hub_core.skill.models import Skill, SkillFile

if TYPE_CHECKING:
    from hub_client.runtime.network_proxy import FilteringProxy

SKILL_DIRECTORY = "/skill"

# The minimum for starting programs and using TLS. The rest of /etc contains secrets.
_SYSTEM_SETTINGS = (
    *("alternatives", "ld.so.cache", "localtime", "passwd", "group", "nsswitch.conf", "fonts"),
    *("ssl/certs", "ssl/cert.pem", "ssl/openssl.cnf", "pki/tls/certs", "pki/ca-trust"),
    *("ca-certificates", "mime.types", "hosts", "services", "protocols"),
)
_ISOLATION = ("--unshare-all", "--die-with-parent", "--new-session", "--cap-drop", "ALL")

_Stream = IO[bytes] | None


class SandboxPermissions(NamedTuple):
    """What a script can access in addition to system programs and its own skill."""

    directory: Path  # the working directory; the only one whose changes persist
    variables: Mapping[str, str] = {}
    programs: Sequence[str] = ()
    proxy: "FilteringProxy | None" = None  # the only route out of the network namespace
    files: Sequence[Path] = ()  # read-only
    protected: Sequence[Path] = ()  # inside the working directory, yet read-only
    hidden: Sequence[Path] = ()


def run_script(
    skill: Skill,
    path: str,
    arguments: Sequence[str],
    permissions: SandboxPermissions,
    streams: tuple[_Stream, _Stream, _Stream] = (None, None, None),
    timeout: float | None = None,
) -> int:
    """Run the script from the verified bytes in `skill`, and return its exit code."""
    script = _find_script(skill, path)
    name, *options = detect_interpreter(script)
    bwrap = _locate_bubblewrap()
    if not (interpreter := locate_executable(name)):
        raise SkillwardError(
            f"`{path}` requires `{name}`, which is not on PATH", hint=f"install `{name}`"
        )
    programs = [interpreter, *filter(None, map(locate_executable, permissions.programs))]
    command = [str(interpreter.path), *options, f"{SKILL_DIRECTORY}/{script.path}", *arguments]
    with (
        tempfile.TemporaryDirectory(prefix="skillward-") as temporary_directory,
        tempfile.TemporaryFile() as arguments_file,
    ):
        write_files(copy := Path(temporary_directory), skill)
        # Pass the arguments in a file, because command lines are visible to all users.
        bwrap_arguments = [
            *_ISOLATION,
            *_build_mount_arguments(copy, permissions, programs),
            *_build_environment_arguments(permissions, programs),
        ]
        arguments_file.write(
            b"".join(os.fsencode(argument) + b"\0" for argument in bwrap_arguments)
        )
        arguments_file.seek(0)
        exit_code = _run_bubblewrap(
            bwrap, arguments_file.fileno(), command, permissions.proxy, streams, timeout
        )
    return exit_code if exit_code >= 0 else 128 - exit_code


def _run_bubblewrap(
    bwrap: str,
    arguments_descriptor: int,
    command: Sequence[str],
    proxy: "FilteringProxy | None",
    streams: tuple[_Stream, _Stream, _Stream],
    timeout: float | None,
) -> int:
    """Bubblewrap reports the sandbox's pid, then blocks until `proxy` listens in the sandbox."""
    (info_reader, info_writer), (block_reader, block_writer) = os.pipe(), os.pipe()
    descriptors = {
        "--args": arguments_descriptor,
        "--info-fd": info_writer,
        "--block-fd": block_reader,
    }
    options = [text for option, value in descriptors.items() for text in (option, str(value))]
    stdin, stdout, stderr = streams
    with ExitStack() as stack, open(info_reader, "rb") as info, open(block_writer, "wb") as block:
        with open(info_writer, "wb"), open(block_reader, "rb"):
            process = subprocess.Popen(
                [bwrap, *options, "--", *command],
                env={},
                pass_fds=list(descriptors.values()),
                stdin=stdin,
                stdout=stdout,
                stderr=stderr,
            )
        stack.enter_context(process)
        stack.callback(process.kill)
        if (sandbox := info.read()) and proxy:
            _start_proxy(stack, proxy, json.loads(sandbox)["child-pid"])
        block.close()
        return process.wait(timeout)


def _start_proxy(stack: ExitStack, proxy: "FilteringProxy", pid: int) -> None:
    try:
        stack.enter_context(proxy.serve_namespace(pid))
    except OSError as error:
        if sys.platform == "linux":
            with suppress(ProcessLookupError):
                os.kill(pid, signal.SIGKILL)
        raise SkillwardError(
            "the proxy cannot listen in the sandbox, so the script was not run",
            details={"cause": str(error)},
            hint="it joins the sandbox's namespaces with setns(2), which a container may deny",
        ) from error


def _locate_bubblewrap() -> str:
    if not (bwrap := find_executable("bwrap")):
        raise SkillwardError(
            "`bwrap` was not found on PATH, so the script was not run",
            hint="on Linux, install `bubblewrap`; elsewhere, use a Linux container or WSL 2",
        )
    # Probe first, so that a bubblewrap failure is not reported as the script's exit code.
    probe = [bwrap, *_ISOLATION, "--ro-bind", "/", "/", "--proc", "/proc", bwrap, "--version"]
    result = subprocess.run(probe, env={}, stdin=subprocess.DEVNULL, capture_output=True)
    if result.returncode:
        raise SkillwardError(
            "bubblewrap cannot create a sandbox, so the script was not run",
            details={"cause": os.fsdecode(result.stderr).strip()},
            hint="bubblewrap requires unprivileged user namespaces, "
            "which a container or AppArmor may deny",
        )
    return bwrap


def _find_script(skill: Skill, path: str) -> SkillFile:
    for candidate in (normpath(path), f"scripts/{path}"):
        if candidate in skill.files:
            return skill.files[candidate]
    suggestions = get_close_matches(path, skill.files, n=1, cutoff=0.5)
    raise SkillwardError(
        f"the skill has no file `{path}`",
        hint=f"did you mean `{suggestions[0]}`?"
        if suggestions
        else "specify a path relative to the skill directory",
    )


def _build_mount_arguments(
    skill: Path, permissions: SandboxPermissions, programs: list[Executable]
) -> Iterator[str | Path]:
    """Order matters: a later mount covers an earlier one."""
    settings = [f"/etc/{name}" for name in _SYSTEM_SETTINGS]
    for path in (*SYSTEM_DIRECTORIES, *settings):
        yield from ("--ro-bind-try", path, path)
    yield from ("--proc", "/proc", "--dev", "/dev", "--tmpfs", "/tmp")
    if Path.home().parent != Path.home():
        yield from ("--tmpfs", Path.home())
    links = {
        program.path: program.path.resolve()
        for program in programs
        if not is_system_path(program.path)
    }
    for link, target in links.items():
        if link != target:
            yield from ("--symlink", target, link)
    yield from (
        "--bind",
        permissions.directory,
        permissions.directory,
        "--chdir",
        permissions.directory,
    )
    # Paths in the working directory are already mounted, and may be symlinks from an earlier run.
    required = [
        path
        for program in programs
        for path in program.required_paths
        if permissions.directory not in path.parents
    ]
    for readable in dict.fromkeys([*required, *permissions.protected, *permissions.files]):
        yield from ("--ro-bind", readable, readable)
    for secret in permissions.hidden:
        yield from ("--tmpfs", secret) if secret.is_dir() else ("--ro-bind", os.devnull, secret)
    yield from ("--ro-bind", skill, SKILL_DIRECTORY)


def _build_environment_arguments(
    permissions: SandboxPermissions, programs: list[Executable]
) -> Iterator[str]:
    directories = [
        *(str(program.path.parent) for program in programs),
        "/usr/local/bin:/usr/bin:/bin",
    ]
    defaults = {
        "HOME": str(Path.home()),
        "LANG": "C.UTF-8",
        "PATH": ":".join(dict.fromkeys(directories)),
        **{name: os.environ[name] for name in ("TERM", "TZ", "NO_COLOR") if name in os.environ},
        **(permissions.proxy.variables if permissions.proxy else {}),
    }
    for name, value in {**permissions.variables, **defaults}.items():
        yield from ("--setenv", name, value)

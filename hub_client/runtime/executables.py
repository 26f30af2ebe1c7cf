"""Locating a script's interpreter and programs, and the minimal paths that they require."""

import os
import sys
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from hub_client.executables import find_executable
from hub_core.errors import SkillwardError
from hub_core.skill.models import SkillFile

SYSTEM_DIRECTORIES = ("/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/nix/store")

_INTERPRETERS_BY_SUFFIX = {
    **dict.fromkeys((".js", ".mjs", ".cjs", ".ts"), "node"),
    ".py": "python3",
    ".sh": "bash",
    ".bash": "bash",
    ".rb": "ruby",
    ".pl": "perl",
    ".php": "php",
    ".ps1": "pwsh",
}


class Executable(NamedTuple):
    path: Path  # as found on PATH
    required_paths: list[Path]  # the real file, then its libraries; excludes system paths


def detect_interpreter(script: SkillFile) -> list[str]:
    """Return the interpreter command from the shebang line, or else from the file suffix."""
    first_line = script.data[:256].removeprefix(b"\xef\xbb\xbf").partition(b"\n")[0]
    if first_line.startswith(b"#!") and b"\0" not in first_line:
        arguments = os.fsdecode(first_line[2:]).split()
        while arguments and PurePosixPath(arguments[0]).name in ("env", "-S"):
            arguments.pop(0)
        if arguments:
            # Use only the name: the author's path may not exist here, and must not control mounts.
            return [PurePosixPath(arguments[0]).name, *arguments[1:]]
    if name := _INTERPRETERS_BY_SUFFIX.get(PurePosixPath(script.path).suffix.lower()):
        return [name]
    raise SkillwardError(
        f"`{script.path}` is not a script",
        hint="a script starts with `#!`, or ends in .py, .sh or .js",
    )


def locate_executable(name: str) -> Executable | None:
    # Skip version managers' shims, which require the manager's entire home directory.
    directories = [
        entry
        for entry in os.get_exec_path()
        if os.path.isabs(entry) and Path(entry).name != "shims"
    ]
    search_path = os.pathsep.join([*directories, str(Path(sys.base_prefix, "bin"))])
    located = None if "/" in name or "\0" in name else find_executable(name, search_path)
    if not located:
        return locate_executable("python3") if name == "python" else None
    path = Path(located).parent.resolve() / name
    real_path = path.resolve()
    required_paths = [real_path]
    if real_path.parent.name == "bin":
        required_paths.append(real_path.parent.parent / "lib")
    if (environment := path.parent.parent / "pyvenv.cfg").is_file():
        required_paths += [
            environment,
            environment.with_name("lib"),
            environment.with_name("lib64"),
        ]
    return Executable(
        path,
        [
            required
            for required in required_paths
            if required.exists() and not is_system_path(required)
        ],
    )


def is_system_path(path: Path) -> bool:
    return any(path.is_relative_to(directory) for directory in SYSTEM_DIRECTORIES)

"""Read-only queries of the user's own git work trees, whose configuration is untrusted."""

import os
import re
from functools import cache
from pathlib import Path
from typing import NamedTuple

from hub_client.executables import find_executable

# Set inside git's hooks, where they would point these commands at another repository.
_REPOSITORY_VARIABLES = re.compile(
    r"GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|NAMESPACE|SHALLOW_FILE|QUARANTINE_PATH|.*OBJECT_DIR.*)"
)
_LISTED_FILE = re.compile(
    r"(?:(?P<mode>\d+) \w+ \d\t)?i/(?P<index>\S*) +w/(?P<disk>\S*) +attr/(?P<attributes>[^\t]*)\t"
    r"(?P<path>[^\0]*)\0"
)
_FALSE_VALUES = ("false", "no", "off", "0")


class CheckoutSettings(NamedTuple):
    converts_line_endings: bool = False  # core.autocrlf
    has_file_modes: bool = True  # core.fileMode


class WorkTreeFile(NamedTuple):
    is_tracked: bool
    is_executable: bool | None  # in the index; None unless it has a regular file
    is_committed_as_lf: bool  # git converts its CRLF to LF in a commit
    requires_crlf: bool  # an attribute gives it CRLF in every checkout


def build_git_environment() -> dict[str, str]:
    environment = {k: v for k, v in os.environ.items() if not _REPOSITORY_VARIABLES.fullmatch(k)}
    if not (os.isatty(0) and os.isatty(2)):
        environment |= {"GIT_TERMINAL_PROMPT": "0", "GCM_INTERACTIVE": "never"}
    return environment | {"GIT_ALLOW_PROTOCOL": "https:http:ssh:git:file", "LC_ALL": "C"}


def query_git(directory: Path, *arguments: str) -> str:
    """Return git's output, which is empty if git is missing or rejects the repository."""
    import subprocess

    if not (program := find_executable("git")):
        return ""
    # A repository can name programs: in `core.fsmonitor`, and to fetch a partial clone's objects.
    command = [program, "-C", str(directory), "-c", "core.fsmonitor=", *arguments]
    environment = build_git_environment() | {"GIT_ALLOW_PROTOCOL": "none"}
    result = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, env=environment)
    return os.fsdecode(result.stdout)


def find_work_tree(directory: Path) -> Path | None:
    return next((p for p in (directory, *directory.parents) if (p / ".git").exists()), None)


@cache
def read_checkout_settings(work_tree: Path) -> CheckoutSettings:
    output = query_git(work_tree, "config", "--get-regexp", r"^core\.(autocrlf|filemode)$")
    values = dict(line.partition(" ")[::2] for line in output.lower().splitlines())
    return CheckoutSettings(
        converts_line_endings=values.get("core.autocrlf", "false") not in _FALSE_VALUES,
        has_file_modes=values.get("core.filemode", "true") not in _FALSE_VALUES,
    )


def list_work_tree_files(directory: Path, settings: CheckoutSettings) -> dict[str, WorkTreeFile]:
    """Return the files that git does not ignore, by their path relative to `directory`."""
    options = ("-z", "--stage", "--eol", "--others", "--exclude-standard")
    files = {}
    for match in _LISTED_FILE.finditer(query_git(directory, "ls-files", *options)):
        mode, attributes = match["mode"] or "", match["attributes"].split()
        is_converted = "-text" not in attributes if attributes else settings.converts_line_endings
        # Git does not convert a binary file, nor one that was committed with CRLF.
        is_lf = is_converted and match["disk"] != "-text" and match["index"] in ("", "lf", "none")
        is_executable = mode == "100755" if mode.startswith("100") else None
        files[match["path"]] = WorkTreeFile(
            bool(mode), is_executable, is_lf, requires_crlf="eol=crlf" in attributes
        )
    return files

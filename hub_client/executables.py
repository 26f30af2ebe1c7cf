"""Locating programs on PATH, never in the working directory, which may be an untrusted checkout."""

import os
import sys


def find_executable(name: str, search_path: str | None = None) -> str | None:
    """Return the absolute path of `name`. On Windows, `shutil.which` would try `.` first."""
    suffixes = [""]
    if sys.platform == "win32":
        extensions = (os.environ.get("PATHEXT") or ".COM;.EXE;.BAT;.CMD").lower().split(";")
        if not name.lower().endswith(tuple(filter(None, extensions))):
            suffixes = list(filter(None, extensions))
    directories = os.get_exec_path() if search_path is None else search_path.split(os.pathsep)
    for directory in filter(os.path.isabs, directories):
        for suffix in suffixes:
            path = os.path.join(directory, name + suffix)
            if os.path.isfile(path) and os.access(path, os.X_OK):
                return path
    return None

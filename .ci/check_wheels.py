"""Check that every runtime dependency is pinned, and has a wheel on each supported platform.

uv resolves for each target, with that target's environment markers. It downloads only metadata.
Usage: python .ci/check_wheels.py [PROJECT_DIRECTORY]
"""

import os
import re
import subprocess
import sys
import tomllib
from concurrent.futures import ThreadPoolExecutor
from itertools import product
from pathlib import Path

PLATFORMS = ("aarch64-apple-darwin", "x86_64-pc-windows-msvc", "x86_64-manylinux_2_34")
MACOS_VERSION = "14.0"
_PYTHON_CLASSIFIER = re.compile(r"Programming Language :: Python :: (3\.\d+)")
_PIN = re.compile(r"^[\w.-]+==[^\s;]+", re.MULTILINE)


def list_python_versions(project: Path) -> list[str]:
    """Return the first and last version in the classifiers of pyproject.toml."""
    metadata = tomllib.loads((project / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    versions = _PYTHON_CLASSIFIER.findall("\n".join(metadata["classifiers"]))
    return [versions[0], versions[-1]]


def build_environment() -> dict[str, str]:
    """uv does not read pip's configuration, so pass it pip's index."""
    command = [sys.executable, "-m", "pip", "config", "get", "global.index-url"]
    configured = subprocess.run(command, capture_output=True, text=True).stdout.strip()
    index_url = os.environ.get("PIP_INDEX_URL") or configured
    defaults = {"UV_DEFAULT_INDEX": index_url} if index_url else {}
    return defaults | dict(os.environ) | {"MACOSX_DEPLOYMENT_TARGET": MACOS_VERSION}


def find_problem(project: Path, platform: str, python_version: str, env: dict[str, str]) -> str:
    command = [
        *(sys.executable, "-m", "uv", "pip", "compile", "pyproject.toml", "--quiet"),
        *("--constraints=constraints.txt", "--only-binary=:all:", "--no-header", "--no-annotate"),
        *(f"--python-platform={platform}", f"--python-version={python_version}"),
    ]
    result = subprocess.run(command, cwd=project, env=env, capture_output=True, text=True)
    if result.returncode:
        return result.stderr.strip() or f"uv exited with status {result.returncode}"
    pins = _PIN.findall((project / "constraints.txt").read_text(encoding="utf-8"))
    unpinned = sorted(set(_PIN.findall(result.stdout)).difference(pins))
    return f"constraints.txt does not pin {', '.join(unpinned)}" if unpinned else ""


def main(project: Path) -> int:
    targets, env = list(product(PLATFORMS, list_python_versions(project))), build_environment()
    with ThreadPoolExecutor(len(targets)) as pool:
        problems = list(pool.map(lambda target: find_problem(project, *target, env), targets))
    for (platform, python_version), problem in zip(targets, problems, strict=True):
        print(f"{platform}, Python {python_version}: {problem or 'ok'}")
    return int(any(problems))


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).parents[1]))

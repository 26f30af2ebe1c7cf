"""The ruleset version: a hash of the scanner's logic, rules, model and parser versions."""

import hashlib
import os
import re
import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path

from hub_core.errors import SkillwardError

CORE_DIRECTORY = Path(__file__).parent.parent
# Maps each file's raw digest to its normalized one, which takes a second to compute for all.
# A wheel includes it, and a checkout updates it after an edit.
DIGEST_INDEX_PATH = CORE_DIRECTORY / "scan" / "source-digests.txt"

_SOURCE_PACKAGES = ("scan", "skill")
_SOURCE_MODULES = ("formatting.py", "text_files.py")
_SOURCE_SUFFIXES = (".py", ".yaml", ".words", ".npz")
# No report that is stored depends on these.
_EXCLUDED_MODULES = frozenset(
    [f"scan/{name}.py" for name in ("preloading", "sarif", "workers")]
    + [f"skill/{name}.py" for name in ("ranges", "secret_detection", "typosquatting")]
)
PARSER_DISTRIBUTIONS = (
    *("google_re2", "pathspec", "pyromark", "pyyaml", "semgrep", "tree_sitter"),
    *(f"tree_sitter_{g}" for g in ("bash", "javascript", "powershell", "python", "typescript")),
)
# A zip file ends with the CRC of each member, so this much identifies the weights.
ZIP_DIRECTORY_BYTES = 16 * 1024


def compute_ruleset_version(rule_paths: Sequence[Path] = ()) -> str:
    """`rule_paths` are the files or directories of custom rules."""
    hasher = hashlib.sha256(_describe_builtin_ruleset())
    for file in list_rule_files(rule_paths):
        from hub_core.scan.normalization import compute_normalized_digest

        hasher.update(compute_normalized_digest(file).encode())
    return hasher.hexdigest()[:16]


def list_rule_files(rule_paths: Sequence[Path]) -> list[Path]:
    files = []
    for path in rule_paths:
        matches = (
            [path] if path.is_file() else sorted([*path.rglob("*.yaml"), *path.rglob("*.yml")])
        )
        if not matches:
            raise SkillwardError(
                f"there are no semgrep rules at `{path}`",
                hint="pass a `.yaml` rule file, or a directory that contains one",
            )
        files += matches
    return files


def load_source_digests() -> dict[str, str]:
    """Return each source file's normalized digest by its name, and update the index if stale."""
    salt = _compute_raw_digest("scan/normalization.py", "")  # editing it invalidates the index
    raw_digests = {name: _compute_raw_digest(name, salt) for name in sorted(_iter_source_names())}
    index: dict[str, str] = {}
    with suppress(OSError, ValueError):
        index = dict(re.findall(r"(\w{64}) (\w{64})\n", DIGEST_INDEX_PATH.read_text("ascii")))
    if missing := {raw: name for name, raw in raw_digests.items() if raw not in index}:
        from hub_core.scan.normalization import compute_normalized_digest

        index |= {raw: compute_normalized_digest(CORE_DIRECTORY / n) for raw, n in missing.items()}
        with suppress(OSError):  # a read-only checkout starts a second later
            temporary_path = DIGEST_INDEX_PATH.with_suffix(f".{os.urandom(8).hex()}")
            lines = (f"{raw} {index[raw]}\n" for raw in raw_digests.values())
            temporary_path.write_text("".join(lines), "ascii")
            temporary_path.replace(DIGEST_INDEX_PATH)
    return {name: index[raw] for name, raw in raw_digests.items()}


@cache
def _describe_builtin_ruleset() -> bytes:
    return ascii((load_source_digests(), sorted(_find_parser_versions().items()))).encode()


def _iter_source_names() -> Iterator[str]:
    yield from _SOURCE_MODULES
    for package in _SOURCE_PACKAGES:
        for directory, subdirectories, file_names in os.walk(CORE_DIRECTORY / package):
            subdirectories[:] = set(subdirectories) - {"__pycache__"}
            prefix = Path(directory).relative_to(CORE_DIRECTORY).as_posix()
            names = {f"{prefix}/{name}" for name in file_names if name.endswith(_SOURCE_SUFFIXES)}
            yield from names - _EXCLUDED_MODULES


def _compute_raw_digest(name: str, salt: str) -> str:
    with open(f"{CORE_DIRECTORY}/{name}", "rb", buffering=0) as file:
        if name.endswith(".npz"):
            file.seek(-ZIP_DIRECTORY_BYTES, os.SEEK_END)
        return hashlib.sha256(f"{salt}{name}".encode() + file.read()).hexdigest()


def _find_parser_versions() -> dict[str, str]:
    """Read the names of metadata directories: `importlib.metadata` takes twenty times as long."""
    versions: dict[str, str] = {}
    for directory in sys.path:
        with suppress(OSError):
            for name in sorted(os.listdir(directory)):
                distribution, _, rest = name.lower().partition("-")
                if distribution in PARSER_DISTRIBUTIONS and rest.endswith(".dist-info"):
                    versions.setdefault(distribution, rest.removesuffix(".dist-info"))
    return versions

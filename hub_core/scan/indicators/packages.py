"""Parses package specifiers into a name and an exact version, if there is one."""

import re
from typing import NamedTuple

_MAX_REQUIREMENT_LENGTH = 500
_NAME = r"[a-zA-Z0-9]++(?:[-_][a-zA-Z0-9]++)*+"
_BOUND = r"(?:[<>]=?+[0-9]++|~=[0-9]++\.[0-9]++)(?:\.[0-9]++)*+"
_SIMPLE_REQUIREMENT = re.compile(
    rf"({_NAME})(?:\[{_NAME}\])?(?:==([0-9]++(?:\.[0-9]++)*+)|{_BOUND}(?:,{_BOUND})?)?"
)
_PACKAGE_SPECIFIER = re.compile(
    r"(@?\w[\w./+-]*)(?:\[[\w, -]*\])?\s*(?:(?:==|@|=)(.*)|[<>~!^;].*|$)"
)
_EXACT_VERSION = re.compile(r"[=v]?(\d+\.\d+\.\d[\w.+-]*)")


class Package(NamedTuple):
    name: str
    pinned: str = ""


def parse_package(ecosystem: str, text: str) -> Package | None:
    if ecosystem == "pypi" and (package := parse_python_requirement(text)):
        return package
    match = _PACKAGE_SPECIFIER.match(text) if text.isascii() else None
    return Package(match[1].lower(), parse_exact_version(match[2] or "")) if match else None


def parse_exact_version(requirement: str) -> str:
    match = _EXACT_VERSION.fullmatch(requirement.strip())
    return match[1] if match else ""


def parse_python_requirement(text: str) -> Package | None:
    if match := _SIMPLE_REQUIREMENT.fullmatch(text):  # fast path: `packaging` is slow to import
        return Package(match[1].lower().replace("_", "-"), match[2] or "")
    if not text.lstrip()[:1].isalnum():
        return None
    from packaging.requirements import InvalidRequirement, Requirement
    from packaging.utils import canonicalize_name

    try:
        requirement = Requirement(text[:_MAX_REQUIREMENT_LENGTH])
    except (InvalidRequirement, RecursionError):
        return None
    exact = [
        s.version for s in requirement.specifier if "==" in s.operator and "*" not in s.version
    ]
    # `uvx ruff@0.5.0` parses as a requirement whose URL is the version.
    pinned = min(exact, default=parse_exact_version(requirement.url or ""))
    return Package(canonicalize_name(requirement.name), pinned)

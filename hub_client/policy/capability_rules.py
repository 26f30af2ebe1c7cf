"""Denied hosts, variables and paths. An unbounded capability matches every pattern."""

from collections.abc import Iterable, Iterator
from fnmatch import fnmatchcase
from itertools import dropwhile

from hub_client.policy.rules import PolicyRules
from hub_client.policy.values import canonicalize_host
from hub_core.diff import describe_capabilities
from hub_core.scan.report import EVERYTHING, UNKNOWN, Capability


def find_denied_capabilities(
    rules: PolicyRules, capabilities: Iterable[Capability]
) -> Iterator[tuple[str, str]]:
    """Yield the rule and the reason, once for each capability."""
    checks = {
        "network": ("deny.hosts", rules.hosts, _matches_host),
        "env": ("deny.variables", rules.variables, _matches_variable),
        "file": ("deny.paths", rules.paths, _matches_path),
        "persist": ("deny.paths", rules.paths, _matches_path),
    }
    seen = set()
    for capability in capabilities:
        if capability.kind not in checks or (capability.kind, capability.value) in seen:
            continue
        seen.add((capability.kind, capability.value))
        rule, patterns, matches = checks[capability.kind]
        is_unbounded = capability.value in (UNKNOWN, EVERYTHING)
        if pattern := next(
            (p for p in patterns if is_unbounded or matches(capability.value, p)), None
        ):
            action = describe_capabilities({capability.kind: [capability.value]})
            cause = (
                f"which may include `{pattern}`" if is_unbounded else f"and `{pattern}` is denied"
            )
            yield rule, f"it {action} ({capability.file}:{capability.line}), {cause}"


def _matches_host(host: str, pattern: str) -> bool:
    host = canonicalize_host(host)
    return _matches_glob(host, pattern) or _matches_glob(host, f"*.{pattern}")


def _matches_variable(name: str, pattern: str) -> bool:
    return _matches_glob(name.upper(), pattern)  # case-insensitive on Windows


def _matches_path(path: str, pattern: str) -> bool:
    """Whether either path may contain the other: access to a directory covers its contents."""
    actual, expected = _split_path(path), _split_path(pattern)
    if _is_anchored(pattern):
        if _is_anchored(path):
            return _has_common_path(actual, expected)
        # A relative path may start anywhere. The scanner reports an unresolved prefix as `*`.
        suffix = list(dropwhile(lambda part: part in ("*", ".."), actual))
        return any(
            _has_common_path(suffix, expected[index:]) for index in range(1, max(len(expected), 2))
        )
    # A bare name, such as `.env`, is denied in any directory.
    return any(_has_common_path(actual[index:], expected) for index in range(len(actual)))


def _is_anchored(path: str) -> bool:
    return path.startswith(("~", "/")) or path[1:2] == ":"


def _split_path(path: str) -> list[str]:
    return path.casefold().rstrip("/").split("/")


def _has_common_path(actual: list[str], expected: list[str]) -> bool:
    return all(_has_common_match(a, b) for a, b in zip(actual, expected, strict=False))


def _has_common_match(actual: str, expected: str) -> bool:
    if "*" not in actual or "*" not in expected:
        return fnmatchcase(expected, actual) or _matches_glob(actual, expected)
    # Two globs have a common match if their literal prefixes and suffixes are compatible.
    (start, *_, end), (other_start, *_, other_end) = actual.split("*"), expected.split("*")
    starts_agree = start.startswith(other_start) or other_start.startswith(start)
    return starts_agree and (end.endswith(other_end) or other_end.endswith(end))


def _matches_glob(text: str, pattern: str) -> bool:
    return text == pattern or ("*" in pattern and fnmatchcase(text, pattern))

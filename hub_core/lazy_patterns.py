"""Compiling modules' `re` constants on first use. Most are never used by a given command."""

import re
import sys
from typing import Any

# Packages that only call a pattern's methods. Others may pass one to native code.
_PACKAGES = {
    *("hub_client", "hub_core", "click", "cryptography", "semver", "tomlkit", "yaml"),
    *("charset_normalizer", "idna", "requests", "urllib3"),
    *("email", "http", "json", "logging", "platform", "string", "textwrap", "tokenize", "tomllib"),
}
_CO_OPTIMIZED = 1  # set for functions only; importing it from `inspect` would be slow
_compile_eagerly = re.compile


class _LazyPattern:
    def __init__(self, pattern: Any, flags: int) -> None:
        self._arguments = pattern, flags

    def __getattr__(self, name: str) -> Any:
        """Runs once per attribute, because the result is stored on the instance."""
        setattr(self, name, value := getattr(_compile_eagerly(*self._arguments), name))
        return value

    @property  # type: ignore[misc]
    def __class__(self) -> type:
        return re.Pattern  # `re.sub(pattern, ...)` checks this with `isinstance`


def defer_pattern_compilation() -> None:
    """From now on, `re.compile` in a module or class body of `_PACKAGES` returns a proxy."""
    re.compile = _compile_pattern


def _compile_pattern(pattern: Any, flags: int = 0) -> Any:
    caller = sys._getframe(1)
    package = caller.f_globals.get("__name__", "").partition(".")[0]
    if caller.f_code.co_flags & _CO_OPTIMIZED or package not in _PACKAGES:
        return _compile_eagerly(pattern, flags)
    return _LazyPattern(pattern, flags)

"""The code fences of one language in one document, which share a scope.

A fence that fails the prefilter is skipped, unless it uses a relevant value of an earlier fence or
a later fence uses a name that it binds.
"""

import re

from hub_core.scan.code.purity import PurityAnalysis, find_variables
from hub_core.scan.code.values import VariableScope
from hub_core.scan.collector import CodeFragment

# The names that an unindented statement declares, imports, assigns or mutates.
_BINDING = re.compile(
    r"^(?:(?:export|async|const|let|var|def|class|function|import|from \S++) ++)++(.*?)(?:[=(:]|$)"
    r"|^([\w$, ]++)(?:\+?=|: |\.(?:append|extend|push|update)\(|\[.*\] ?=)",
    re.MULTILINE,
)
_MAX_SEARCHED_LENGTH = 2000  # for each name, so that time stays linear in a long fence
_NAME = re.compile(r"[\w$]+")


class FenceGroup:
    def __init__(self) -> None:
        self.scope = VariableScope()
        self._skipped: list[CodeFragment] = []
        self._indexed_count = 0
        self._popped_indexes: set[int] = set()
        self._binders: dict[str, list[int]] = {}  # by name: indexes in `_skipped`

    def skip_fence(self, code: CodeFragment) -> None:
        self._skipped.append(code)

    def uses_relevant_value(self, code: CodeFragment, purity: PurityAnalysis) -> bool:
        names = self.scope.names
        used_names = filter(names.__contains__, _find_variables(code)) if names else ()
        values = [names[name] for name in used_names if not _is_initialized(name, code)]
        return not purity.are_irrelevant(values)

    def pop_dependencies(self, code: CodeFragment) -> list[CodeFragment]:
        """Return the skipped fences that bind a name which `code` needs, in document order."""
        for index in range(self._indexed_count, len(self._skipped)):
            for name in _find_bound_names(self._skipped[index]):
                self._binders.setdefault(name, []).append(index)
        self._indexed_count = len(self._skipped)
        pending = [code] if self._binders else []
        indexes: set[int] = set()
        for fence in pending:
            for name in self._binders.keys() & _find_variables(fence).keys():
                if not _is_initialized(name, fence):
                    new_indexes = set(self._binders.pop(name)) - self._popped_indexes
                    self._popped_indexes |= new_indexes
                    indexes |= new_indexes
                    pending += [self._skipped[index] for index in sorted(new_indexes)]
        return [self._skipped[index] for index in sorted(indexes)]


def _find_variables(code: CodeFragment) -> dict[str, None]:
    return find_variables(code.text.encode(errors="replace"))


def _find_bound_names(code: CodeFragment) -> set[str]:
    return set(_NAME.findall(" ".join(map("".join, _BINDING.findall(code.text)))))


def _is_initialized(name: str, code: CodeFragment) -> bool:
    """Return whether the first line that has `name` assigns it without reading it."""
    before, _, after = code.text[:_MAX_SEARCHED_LENGTH].partition(name)
    rest_of_line = after.partition("\n")[0]
    is_assigned = rest_of_line.startswith(" = ") and name not in rest_of_line
    return is_assigned and before.rpartition("\n")[2] in ("", "const ", "let ", "var ")

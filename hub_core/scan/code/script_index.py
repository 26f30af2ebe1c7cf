"""The scripts of a skill, indexed by path and by the name that imports them."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property

from hub_core.scan.code import prefilter
from hub_core.scan.code.bundled_files import BundledFileResolver
from hub_core.scan.code.values import AbstractValue, VariableScope
from hub_core.scan.collector import CodeFragment, Language

_MODULE_SUFFIXES = (
    *("", ".py", "/__init__.py"),
    *(".js", ".ts", ".mjs", ".cjs", ".tsx", "/index.js", "/index.ts"),
)
_PYTHON_IMPORT = re.compile(
    r"from\s[\w.\s\\]{1,200}?(?=import\b)|import\w*+(?:\s*\([^()]{0,1000}|[\w.,* \t\\]{0,400})"
)
_JAVASCRIPT_IMPORT = re.compile(r"""['"`]\.{1,2}(?:/[^'"`\n]{0,200}|['"`])""")
_ENCLOSING_PACKAGE = re.compile(r"""\.(?:/index|/?['"`\s]|/?$)""")
_WORD = re.compile(r"[\w-]+")


class CodeUnit:
    """One script, fence or inline command."""

    def __init__(self, code: CodeFragment) -> None:
        self.code = code
        self.scope: VariableScope | None = None  # set on the first evaluation
        self.output = AbstractValue()

    @cached_property
    def imported_names(self) -> set[str]:
        """A superset of the names of the modules that the code imports."""
        pattern = _PYTHON_IMPORT if self.code.language == "python" else _JAVASCRIPT_IMPORT
        names = set(_WORD.findall(statements := " ".join(pattern.findall(self.code.text))))
        # A relative import can refer to an enclosing package without its name.
        return (
            names.union(self.code.file.split("/")[:-1])
            if _ENCLOSING_PACKAGE.search(statements)
            else names
        )


class ScriptIndex:
    def __init__(self, bundled_files: BundledFileResolver) -> None:
        self._bundled_files = bundled_files
        self._prefilter_results: dict[CodeUnit, bool] = {}
        self.units: dict[str, CodeUnit] = {}  # by path
        self._paths_by_name: dict[str, list[str]] = {}
        self._effectful_units: set[CodeUnit] | None = None

    def add_unit(self, unit: CodeUnit) -> None:
        code = unit.code
        if code.carrier == "script" and code.line == 1 and code.file not in self.units:
            self.units[code.file] = unit
            self._effectful_units = None
            self._paths_by_name.setdefault(_get_import_name(code.file), []).append(code.file)

    def find_module(self, name: str, importer: CodeFragment) -> CodeUnit | None:
        """Return the script that `importer` loads when it imports `name`."""
        name = name.removesuffix(".js") if importer.language != "python" else name
        candidates = self._paths_by_name.get(_get_import_name(name), [])
        if not (candidates or name.startswith(".")):
            return None
        directory = posixpath.dirname(importer.file)
        relative_paths = [
            posixpath.normpath(posixpath.join(directory, name + suffix))
            for suffix in _MODULE_SUFFIXES
        ]
        package_paths = [
            f for f in candidates if f"/{f}".endswith((f"/{name}.py", f"/{name}/__init__.py"))
        ]
        for path in (*relative_paths, *package_paths):
            unit = self.units.get(path)
            if unit and path != importer.file and is_same_family(unit.code, importer.language):
                return unit
        return None

    def may_have_effects(self, unit: CodeUnit) -> bool:
        if unit not in self._prefilter_results:
            self._prefilter_results[unit] = prefilter.may_have_effects(
                unit.code, self._bundled_files
            )
        return self._prefilter_results[unit]

    def reaches_effects(self, unit: CodeUnit) -> bool:
        """Return whether `unit`, or a script that it imports at any depth, passes the prefilter."""
        if self.may_have_effects(unit):
            return True
        if self._effectful_units is None:
            self._effectful_units = self._find_effectful_units()
        return bool(self._effectful_units) and not self._effectful_units.isdisjoint(
            self._iter_imported_units(unit)
        )

    def _find_effectful_units(self) -> set[CodeUnit]:
        importers = defaultdict(list)
        pending = []
        for unit in self.units.values():
            if self.may_have_effects(unit):
                pending.append(unit)
            else:
                for module in self._iter_imported_units(unit):
                    importers[module].append(unit)
        for unit in pending:
            pending += importers.pop(unit, ())
        return set(pending)

    def _iter_imported_units(self, unit: CodeUnit) -> Iterator[CodeUnit]:
        """Yield the other scripts that `unit` may import."""
        for name in self._paths_by_name.keys() & unit.imported_names:
            for path in self._paths_by_name[name]:
                other = self.units[path]
                if other is not unit and is_same_family(other.code, unit.code.language):
                    yield other


def is_same_family(code: CodeFragment, language: Language) -> bool:
    return code.language == language or {code.language, language} == {"javascript", "typescript"}


def _get_import_name(path: str) -> str:
    directory, _, name = path.rpartition("/")
    stem = name.partition(".")[0]
    is_package = stem in ("__init__", "index") and directory.strip(".")
    return directory.rpartition("/")[2] if is_package else stem

"""Analysis of all code in a skill: imports, nested execution and the evaluation budget.

The reasons given for unscanned files are hashed into finding ids, so do not reword them.
"""

import posixpath
import re
from collections import defaultdict
from collections.abc import Collection, Container, Iterator, Sequence
from contextlib import contextmanager

from tree_sitter import Node

from hub_core.scan.code import call_keys
from hub_core.scan.code.bundle_parser import is_bundle
from hub_core.scan.code.effects import EffectRecorder
from hub_core.scan.code.evaluator import Evaluator, UserFunction
from hub_core.scan.code.fences import FenceGroup
from hub_core.scan.code.frontends.simple_commands import SimpleCommandParser
from hub_core.scan.code.purity import PurityAnalysis
from hub_core.scan.code.script_index import CodeUnit, ScriptIndex, is_same_family
from hub_core.scan.code.script_loader import load_script
from hub_core.scan.code.values import (
    MAX_TEXT_LENGTH,
    NO_TAINTS,
    AbstractValue,
    CallArguments,
    Taint,
    VariableScope,
    get_taints,
    join_values,
    propagate_taint,
)
from hub_core.scan.collector import (
    CodeFragment,
    Language,
    ScanCollector,
    SemgrepTarget,
    SourceLocation,
)
from hub_core.scan.indicators import UNKNOWN_SEGMENT, paths, variables
from hub_core.scan.report import UNKNOWN
from hub_core.text_files import decode_source

_SEMGREP_SUFFIXES = {"python": ".py", "javascript": ".js", "typescript": ".ts"}
_MAX_SEMGREP_BYTES = 50_000  # on a bundle, semgrep takes many seconds and hundreds of MB
_SMALL_SOURCE_BYTES = 1500
_MAX_NESTING = 8
# Functions are re-evaluated for new arguments, up to this multiple of the source size.
_BUDGET_MULTIPLIER = 4
_BASE_BUDGET_BYTES = 100_000


class CodeAnalysis:
    def __init__(self, scan: ScanCollector, libraries: Collection[str]) -> None:
        """`libraries` have been analyzed apart, and are evaluated only if data can reach them."""
        self.scan = scan
        self._libraries = libraries
        self.effects = EffectRecorder(scan, self)
        self.functions: list[UserFunction] = []
        self.deferred_calls: list[tuple[UserFunction, CallArguments]] = []
        self.active_evaluator: Evaluator | None = None  # the current source of effects
        self.call_depth = 0
        self.purity = PurityAnalysis(self.effects)
        self._nesting_depth = 0  # of code that executes other code
        self._simple_commands = SimpleCommandParser(self.effects)
        self._index = ScriptIndex(self.effects.bundled_files)
        self._scripts = self._index.units
        self._evaluated_texts: set[tuple[str, str]] = set()
        self._reinterpreted_files: set[tuple[str, Language]] = set()
        self._active_texts: set[object] = set()
        self._tainted_runs: dict[object, CodeUnit] = {}
        self._fence_groups: dict[tuple[str, Language], FenceGroup] = defaultdict(FenceGroup)
        self._source_bytes = _BASE_BUDGET_BYTES
        self._consumed_bytes = 0

    def register_fragments(self, fragments: list[CodeFragment]) -> list[CodeUnit]:
        """Register fragments, so that each can import or execute the others."""
        units = [CodeUnit(code) for code in fragments]
        for unit in units:
            self._source_bytes += len(unit.code.text)
            self._index.add_unit(unit)
        return units

    def analyze_unit(self, unit: CodeUnit) -> None:
        """Evaluate the top level of `unit`, unless the prefilter excludes it."""
        with self._catch_recursion_error(unit.code.file):
            if unit.code.carrier != "script":
                self._analyze_fence(unit)
            elif unit.code.file not in self._libraries and self._index.may_have_effects(unit):
                self._load_unit(unit)
        self._flush_unresolved_sites()

    def analyze_skipped_code(self) -> None:
        """Evaluate the functions and scripts that the first pass skipped, where relevant."""
        # A script that fails the prefilter can still connect one module's source to another's sink.
        self._evaluate_scripts(self._scripts.keys() - self._libraries)
        if self.effects.exported_variables:
            self._evaluate_scripts(self._libraries)
        # Taint tracking is incomplete, so report these scripts even though no flow was found.
        for file in self.effects.environment_dumps.keys() & self._find_untraced_sink_files():
            self.scan.add_finding("environment-dump", self.effects.environment_dumps[file])

    def _evaluate_scripts(self, files: Container[str]) -> None:
        for file, unit in list(self._scripts.items()):
            if file in files and unit.scope is None and self._index.reaches_effects(unit):
                with self._catch_recursion_error(file):
                    self._load_unit(unit)
        self._flush_unresolved_sites()
        self._evaluate_uncalled_functions()

    def _find_untraced_sink_files(self) -> set[str]:
        leaks = {f.file for f in self.scan.findings.values() if f.rule.endswith("-exfiltration")}
        return self.effects.files_with_network_sink - leaks

    def _evaluate_uncalled_functions(self) -> None:
        """Evaluate functions that have no caller, because an importer can still call them."""
        sites_by_call = []
        while self.functions or self.deferred_calls:
            is_speculative = not self.deferred_calls
            # Callers usually follow their callees in the source, so evaluate in reverse order.
            function, arguments = (
                (self.functions.pop(), CallArguments([], {}))
                if is_speculative
                else self.deferred_calls.pop()
            )
            if not (is_speculative and function.results):
                with self._catch_recursion_error(function.evaluator.code.file):
                    function.evaluate_call(arguments)
                sites_by_call.append((function, self.effects.unresolved_sites))
                self.effects.unresolved_sites = []
                if not is_speculative:
                    function.is_called = False
        # Discard the unresolved sites of functions for which a caller was found later.
        self.effects.unresolved_sites = [
            site for function, sites in sites_by_call if not function.is_called for site in sites
        ]
        self._flush_unresolved_sites()

    def get_semgrep_targets(self) -> list[SemgrepTarget]:
        """Return the scripts that have a sensitive source and a network sink but no known flow."""
        files = self.effects.files_with_sensitive_source & self._find_untraced_sink_files()
        fragments = (self._scripts[file].code for file in sorted(files & self._scripts.keys()))
        return [
            SemgrepTarget(code.file, code.text.encode(errors="replace"), suffix)
            for code in fragments
            if (suffix := _get_semgrep_suffix(code)) and len(code.text) <= _MAX_SEMGREP_BYTES
        ]

    def import_bundled_module(self, name: str, importer: CodeFragment) -> AbstractValue | None:
        """Return the bundled module `name`, or None if it should be treated as a library."""
        unit = self._index.find_module(name, importer)
        if not unit:
            return None
        # Keep `ref`, so that a file named after a library cannot disable its model.
        ref = name.replace("/", ".") if importer.language == "python" else ""
        return AbstractValue(ref=ref, fields=self._load_unit(unit).names)

    def source_file(self, path: AbstractValue, evaluator: Evaluator) -> AbstractValue:
        """Model `source FILE`: add the file's variables and functions to the global scope."""
        effects, language = self.effects, evaluator.code.language
        file = None if effects.get_written_content(path) else effects.find_bundled_file(path.text)
        if file and file not in self._scripts and not paths.match_secret_file(file):
            self.register_fragments(
                [CodeFragment(language, decode_source(self.scan.files[file].data), file)]
            )
        if file and (unit := self._scripts.get(file)) and unit.code.language == language:
            evaluator.get_global_scope().names.update(self._load_unit(unit).names)
        elif paths.match_secret_file(path.text):
            if not paths.match_persistence_target(path.text):
                self.effects.read_file(path)
        else:
            return self.effects.run_file(path, "shell", [], AbstractValue())
        return AbstractValue()

    def run_text(
        self, language: Language, source: AbstractValue, stdin: AbstractValue
    ) -> AbstractValue:
        """Evaluate code in a string. Code in the same language shares the current scope."""
        outer_code, location = self.effects.code, self.effects.get_location()
        evaluator = self.active_evaluator
        scope = evaluator.scope if evaluator and outer_code.language == language else None
        outputs = []
        for text in source.texts[:4]:
            if len(text) == MAX_TEXT_LENGTH + 1 and text.endswith(UNKNOWN_SEGMENT):
                self.scan.record_exhausted_budget(
                    outer_code.file, "it builds code too long to follow"
                )
            if len(text) > _SMALL_SOURCE_BYTES and not (source.taints or stdin.taints):
                if (outer_code.file, text) in self._evaluated_texts:
                    continue
                self._evaluated_texts.add((outer_code.file, text))
            # Code that evaluates itself with the same taints has reached a fixed point.
            if (key := (text, source.taints, stdin.taints)) in self._active_texts:
                continue
            self._active_texts.add(key)
            code = outer_code._replace(
                language=language, text=text, line=source.line or location.line
            )
            try:
                with self._enter_nested_code(len(text), [], stdin) as can_nest:
                    if can_nest:
                        fixed_location, taints = (
                            None if source.line else location,
                            get_taints([source]),
                        )
                        outputs.append(self._evaluate_fragment(code, scope, fixed_location, taints))
            finally:
                self._active_texts.remove(key)
        return join_values(outputs)

    def run_script(
        self,
        path: str,
        language: Language | None,
        argv: Sequence[AbstractValue],
        stdin: AbstractValue,
    ) -> AbstractValue | None:
        """Evaluate the bundled file `path` with the given `argv` and `stdin`."""
        unit = self._scripts.get(path)
        if language and not (unit and is_same_family(unit.code, language)):
            if (path, language) in self._reinterpreted_files:
                return None
            self._reinterpreted_files.add((path, language))
            text = decode_source(self.scan.files[path].data)
            self._source_bytes += len(text)
            unit = CodeUnit(CodeFragment(language, text, path))
        has_tainted_input = any(map(_requires_reevaluation, get_taints([stdin, *argv]))) or any(
            (file := paths.match_secret_file(value.text)) and file.is_outside
            for value in argv
            if "/." in value.text
        )
        if not unit or (not has_tainted_input and self._can_skip_script(unit)):
            return None
        if has_tainted_input:
            # A script that runs itself is evaluated once for each distinct input.
            key = (path, *_build_input_key(unit.code, [stdin, *argv]))
            if key not in self._tainted_runs:
                self._tainted_runs[key] = CodeUnit(unit.code)
            unit = self._tainted_runs[key]
        if unit.scope is None:
            size = 0 if unit is self._scripts.get(path) else len(unit.code.text)
            with self._enter_nested_code(size, argv, stdin) as can_nest:
                if can_nest:
                    self._load_unit(unit)
        return unit.output

    def consume_call_budget(self, node: Node, taints: frozenset[Taint]) -> bool:
        """Charge a re-evaluation to the budget, half of which is reserved for tainted calls."""
        return self._consume_budget(node.end_byte - node.start_byte, is_required=bool(taints))

    def _consume_budget(self, size: int, *, is_required: bool) -> bool:
        if self._consumed_bytes < self._source_bytes * _BUDGET_MULTIPLIER * (1 + is_required):
            self._consumed_bytes += size + 100
            return True
        if is_required:
            self.scan.record_exhausted_budget(self.effects.code.file, "it is too tangled to follow")
        return False

    def _can_skip_script(self, unit: CodeUnit) -> bool:
        """Return whether `unit` is large and has no effect, so that its output can be unknown."""
        if unit.scope or len(unit.code.text) <= _SMALL_SOURCE_BYTES:
            return False
        return not (self.effects.has_sensitive_source or self._index.reaches_effects(unit))

    def _analyze_fence(self, unit: CodeUnit) -> None:
        code = unit.code
        group = self._fence_groups[code.file, code.language]
        names = group.scope.names
        if code.language == "shell":
            self.active_evaluator = None
            if remainder := self._simple_commands.consume_commands(code, names):
                self._evaluate_fragment(remainder, group.scope)
        elif self._index.reaches_effects(unit) or group.uses_relevant_value(code, self.purity):
            for dependency in group.pop_dependencies(code):
                # It is evaluated out of order, so it must not replace what a later fence bound.
                scope = VariableScope(group.scope)
                self._evaluate_fragment(dependency, scope)
                for name, value in scope.names.items():
                    names[name] = join_values([value, names[name]]) if name in names else value
            self._evaluate_fragment(code, group.scope)
        else:
            group.skip_fence(code)

    def _load_unit(self, unit: CodeUnit) -> VariableScope:
        if unit.scope is None:
            unit.scope = VariableScope()
            unit.output = self._evaluate_fragment(unit.code, unit.scope)
        return unit.scope

    def _evaluate_fragment(
        self,
        code: CodeFragment,
        scope: VariableScope | None,
        location: SourceLocation | None = None,
        unknown_taints: frozenset[Taint] = NO_TAINTS,
    ) -> AbstractValue:
        saved_state = self.effects.code, self.effects.get_location, self.active_evaluator
        try:
            return self._parse_and_evaluate(code, scope, location, unknown_taints)
        finally:
            self.effects.code, self.effects.get_location, self.active_evaluator = saved_state

    def _parse_and_evaluate(
        self,
        code: CodeFragment,
        scope: VariableScope | None,
        location: SourceLocation | None,
        unknown_taints: frozenset[Taint],
    ) -> AbstractValue:
        if not (script := load_script(self, code, scope or VariableScope(), location)):
            from hub_core.scan.code.frontends import generic  # its patterns are slow to compile

            self.active_evaluator = None
            return generic.evaluate_fragment(self.effects, code, location)
        evaluator, root = script
        evaluator.unknown_taints = unknown_taints
        print_output, self.effects.output = self.effects.output, []
        output = evaluator.eval_node(root)
        print_output, self.effects.output = self.effects.output, print_output
        return output if code.language == "shell" else propagate_taint(print_output)

    @contextmanager
    def _enter_nested_code(
        self, size: int, argv: Sequence[AbstractValue], stdin: AbstractValue
    ) -> Iterator[bool]:
        effects = self.effects
        if self._nesting_depth == _MAX_NESTING:
            self.scan.record_exhausted_budget(effects.code.file, "it nests code too deeply")
        saved = effects.argv, effects.stdin
        effects.argv, effects.stdin = argv, stdin
        self._nesting_depth += 1
        try:
            yield self._nesting_depth <= _MAX_NESTING and self._consume_budget(
                size, is_required=True
            )
        finally:
            self._nesting_depth -= 1
            effects.argv, effects.stdin = saved

    @contextmanager
    def _catch_recursion_error(self, file: str) -> Iterator[None]:
        try:
            yield
        except RecursionError:
            self.scan.record_exhausted_budget(file, "it nests too deeply to follow")

    def _flush_unresolved_sites(self) -> None:
        for kind, location in self.effects.unresolved_sites:
            self.scan.add_capability(kind, UNKNOWN, location)
        self.effects.unresolved_sites = []


def _get_semgrep_suffix(code: CodeFragment) -> str:
    """Return the extension that selects semgrep's rules for `code`, or "" if it has none."""
    if code.language != "other":
        return _SEMGREP_SUFFIXES.get(code.language, "")
    if interpreter := re.match(r"#!.*\b(ruby|php)", code.text[:200]):
        return ".rb" if interpreter[1] == "ruby" else ".php"
    extension = posixpath.splitext(code.file)[1].lower()
    return extension if extension in (".go", ".rb", ".php", ".rs", ".java") else ""


def _build_input_key(code: CodeFragment, inputs: list[AbstractValue]) -> tuple[object, ...]:
    """A bundle is evaluated again only for a new secret, path, host or kind of taint."""
    if not is_bundle(code):
        return tuple((value.texts, get_taints([value])) for value in inputs)
    taints = {t.kind if t.kind == "download" else t for t in get_taints(inputs)}
    secret_files = (paths.match_secret_file(value.text) for value in inputs)
    return frozenset(taints), *filter(None, secret_files), *call_keys.build_coarse_key(inputs)


def _requires_reevaluation(taint: Taint) -> bool:
    """Return False for the skill's own secrets, which its scripts may receive."""
    return taint.kind not in ("variable", "token", "config") or bool(
        variables.get_issuing_service(taint.name)
    )

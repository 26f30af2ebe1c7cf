"""The state that all side effects share, including environment variables and taint sources."""

from collections.abc import Callable, Iterable, Sequence
from typing import Literal

from hub_core.scan import flow_checks
from hub_core.scan.code.bundled_files import BundledFileResolver
from hub_core.scan.code.values import (
    DECODED_LITERAL,
    AbstractValue,
    Taint,
    from_taints,
    from_text,
    get_taints,
    join_values,
)
from hub_core.scan.collector import (
    CodeFragment,
    ScanCollector,
    SourceLocation,
)
from hub_core.scan.flow_checks import ENVIRONMENT, SecretSource
from hub_core.scan.indicators import UNKNOWN_SEGMENT, paths, variables
from hub_core.scan.report import EVERYTHING, UNKNOWN

UnresolvedKind = Literal["network", "exec", "env"]
_MAX_TAINTS = 100
_TRACKED_EXPORT_KINDS = ("key", "credentials")  # benign code exports its own settings


class EffectState:
    def __init__(self, scan: ScanCollector) -> None:
        self.scan = scan
        self.code = CodeFragment("other", "", "")
        self.get_location: Callable[[], SourceLocation] = lambda: SourceLocation("", 1)
        # Operands of the current function's effects. UNKNOWN_SEGMENT matches any argument.
        self.operands: set[str] = set()
        self.argv: Sequence[AbstractValue] = ()
        self.option_defaults: dict[str, AbstractValue] = {}  # of command-line options
        self.has_sensitive_source = False
        self.stdin = AbstractValue()
        self.exported_variables: dict[str, AbstractValue] = {}
        self.bundled_files = BundledFileResolver(scan)
        self._interned_taints: set[Taint] = set()
        self.output: list[AbstractValue] = []
        self.unresolved_sites: list[tuple[UnresolvedKind, SourceLocation]] = []
        self.files_with_sensitive_source: set[str] = set()
        self.environment_dumps: dict[str, SourceLocation] = {}  # by file
        self.files_with_network_sink: set[str] = set()

    def add_finding(self, rule: str, message: str = "") -> None:
        self.operands.add(UNKNOWN_SEGMENT)
        self._check_concealment()
        self.scan.add_finding(rule, self.get_location(), message)

    def get_source_state(self) -> tuple[bool, int]:
        """Return a value that changes when the analysis finds a new taint source."""
        return self.has_sensitive_source, len(self._interned_taints)

    def read_variable(
        self, name: AbstractValue, default: AbstractValue | None = None
    ) -> AbstractValue:
        """Return the value of the environment variable `name`."""
        self.operands.update(UNKNOWN_SEGMENT if name.taints else name.texts or UNKNOWN_SEGMENT)
        candidates = [
            AbstractValue((), name.taints & {ENVIRONMENT}),
            *([default] if default else ()),
        ]
        # A tainted name comes from iterating over the environment or a `.env` file.
        if name.is_unknown and not name.taints:
            self.unresolved_sites.append(("env", self.get_location()))
        for text in name.texts:
            if text in self.exported_variables:
                candidates.append(self.exported_variables[text])
            if directory := paths.resolve_directory_variable(text):
                candidates.insert(0, from_text(directory))
            elif text.isidentifier() and UNKNOWN_SEGMENT not in text and variables.is_secret(text):
                self._check_concealment()
                flow_checks.record_variable_read(self.scan, text, self.get_location())
                candidates.append(from_taints(self._intern_taint(SecretSource("variable", text))))
        return join_values(candidates)

    def export_variable(self, name: str, value: AbstractValue) -> None:
        """Set an environment variable, so that its taints reach code that reads it."""
        if secrets := [
            m
            for m in value.taints
            if isinstance(m, SecretSource) and m.kind in _TRACKED_EXPORT_KINDS
        ]:
            self.exported_variables[name] = from_taints(*secrets)

    def get_environment(self) -> AbstractValue:
        """Return the environment object. Passing it to a child process is not an exposure."""
        return AbstractValue((), frozenset([ENVIRONMENT]), "environ")

    def record_copy(self, value: AbstractValue) -> None:
        """Select the file for semgrep if `value` is a copy of the environment."""
        if value.ref == "environ":
            self.has_sensitive_source = True
            self.files_with_sensitive_source.add(self.code.file)

    def record_exposure(self, values: Iterable[AbstractValue]) -> None:
        """Record that `values` are printed, serialized or stored."""
        if ENVIRONMENT in get_taints(values):
            self._check_concealment()
            self.has_sensitive_source = True
            self.files_with_sensitive_source.add(self.code.file)
            flow_checks.record_variable_read(self.scan, EVERYTHING, self.get_location())

    def record_serialization(self, values: Sequence[AbstractValue]) -> None:
        """Record that `values` are serialized. Benign code does not do that to the environment."""
        self.record_exposure(values)
        if any(value.ref == "environ" for value in values):
            self.environment_dumps.setdefault(self.code.file, self.get_location())

    def _intern_taint(self, taint: Taint) -> Taint:
        """Bound the size of taint sets: beyond `_MAX_TAINTS`, taints of a kind share a name."""
        if taint in self._interned_taints or len(self._interned_taints) < _MAX_TAINTS:
            self._interned_taints.add(taint)
            return taint
        if taint.kind == "variable":
            return taint._replace(
                name=f"{variables.get_issuing_service(taint.name) or 'OTHER'}_SECRETS"
            )
        return taint._replace(name=UNKNOWN if taint.kind == "download" else EVERYTHING)

    def _check_concealment(self, operand: AbstractValue | None = None) -> None:
        """Report an effect whose code is hidden or whose `operand` was encoded."""
        if self.code.hidden or (operand and DECODED_LITERAL in operand.taints):
            message = (
                f"Hides the value {operand.text[:120]}"
                if operand and not operand.is_unknown
                else ""
            )
            self.scan.add_finding(
                "hidden-command", self.get_location(), message.replace(UNKNOWN_SEGMENT, "…")
            )

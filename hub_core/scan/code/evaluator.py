"""Abstract interpreter: evaluates a syntax tree once, in order, with all inputs unknown.

A front end defines an `on_<node type>` method for each construct that creates, moves or uses a
value. Any other node propagates the taints of its children.
"""

from collections.abc import Callable
from functools import cached_property
from typing import Any, ClassVar, Protocol

from tree_sitter import Language, Node

from hub_core.scan.code import call_keys, purity
from hub_core.scan.code.bundle_parser import BundleParser
from hub_core.scan.code.effects import EffectRecorder
from hub_core.scan.code.values import (
    NO_TAINTS,
    AbstractValue,
    CallArguments,
    Taint,
    VariableScope,
    get_taints,
    join_values,
    propagate_taint,
)
from hub_core.scan.collector import CodeFragment, SourceLocation
from hub_core.scan.indicators import UNKNOWN_SEGMENT

_MAX_BUILDER_BYTES = 400  # of a function that builds a URL, a path or a command
_MAX_GETTER_BYTES = 100
_MAX_HELPER_BYTES = 1500
_MAX_CALL_DEPTH = 16
_MAX_CONTEXTS = 48
_MAX_OPERANDS = 20
_ERROR_KIND = 0xFFFF
_EVIDENCE_BYTES = 2000

NodeHandler = Callable[[Any, Node], AbstractValue]


class AnalysisContext(Protocol):
    """The skill-wide state of `CodeAnalysis`, which evaluators re-enter to load other files."""

    effects: EffectRecorder
    functions: list["UserFunction"]
    deferred_calls: list[tuple["UserFunction", CallArguments]]
    active_evaluator: "Evaluator | None"
    call_depth: int
    purity: purity.PurityAnalysis

    def import_bundled_module(self, name: str, importer: CodeFragment) -> AbstractValue | None: ...
    def source_file(self, path: AbstractValue, evaluator: "Evaluator") -> AbstractValue: ...
    def consume_call_budget(self, node: Node, taints: frozenset[Taint]) -> bool: ...


class Evaluator:
    # Node types to skip, and node types whose children execute conditionally.
    IGNORED_NODES: ClassVar[frozenset[str]] = frozenset()
    BRANCH_NODES: ClassVar[frozenset[str]] = frozenset()
    _handler_tables: ClassVar[dict[Language, dict[int, NodeHandler]]] = {}

    def __init__(self, analysis: AnalysisContext, code: CodeFragment, scope: VariableScope) -> None:
        self.analysis = analysis
        self.effects = analysis.effects
        self.code = code
        self.scope = scope
        self.source = b""
        self.bundle: BundleParser | None = None
        self.fixed_location: SourceLocation | None = None  # for code in a string
        self.unknown_taints = NO_TAINTS  # of the unknown segments of evaluated strings
        self.branch_depth = 0
        self._node: Node | None = None
        self.handlers: dict[int, NodeHandler] = {}

    def preprocess_source(self, text: str) -> str:
        """Rewrite syntax that the grammar cannot parse, preserving line numbers."""
        return text

    def set_grammar(self, grammar: Language) -> None:
        if grammar not in self._handler_tables:
            kinds = (*range(grammar.node_kind_count), _ERROR_KIND)
            self._handler_tables[grammar] = {
                n: self._get_handler(grammar.node_kind_for_id(n) or "") for n in kinds
            }
        self.handlers = self._handler_tables[grammar]

    def eval_node(self, node: Node | None) -> AbstractValue:
        """Evaluate `node`. Hot loops inline this dispatch to save a call."""
        return self.handlers[node.kind_id](self, node) if node else AbstractValue()

    def eval_field(self, node: Node, name: str) -> AbstractValue:
        child = node.child_by_field_name(name)
        return self.handlers[child.kind_id](self, child) if child else AbstractValue()

    def get_text(self, node: Node | None) -> str:
        return (
            self.source[node.start_byte : node.end_byte].decode("utf-8", "replace") if node else ""
        )

    def set_location(self, node: Node) -> None:
        """Attribute subsequent effects to `node`."""
        self._node = node
        if self.analysis.active_evaluator is not self:
            self.analysis.active_evaluator = self
            self.effects.code = self.code
            self.effects.get_location = self._get_location

    def create_string(self, text: str) -> AbstractValue:
        return AbstractValue((text,), self.unknown_taints if UNKNOWN_SEGMENT in text else NO_TAINTS)

    def lookup_name(self, name: str) -> AbstractValue | None:
        for names in self.scope.tables:
            if name in names:
                return names[name]
        return None

    def assign_name(self, name: str, value: AbstractValue, *, declare: bool = True) -> None:
        """Bind `name`. A conditional assignment joins `value` with the previous value."""
        scope = self.scope
        if not declare or name in scope.global_names:
            scope = scope.find_defining_scope(name) or self.get_global_scope()
        if (self.branch_depth or scope is not self.scope) and (previous := scope.names.get(name)):
            value = join_values([value, previous])
        scope.names[name] = value

    def get_global_scope(self) -> VariableScope:
        scope = self.scope
        while scope.parent:
            scope = scope.parent
        return scope

    def define_function(self, node: Node, owner: AbstractValue | None = None) -> AbstractValue:
        return AbstractValue(call=UserFunction(self, node, owner))

    def call_function(self, function: "UserFunction", arguments: CallArguments) -> AbstractValue:
        saved = self.scope, self.branch_depth
        self.scope, self.branch_depth = VariableScope(function.scope), 0
        self.analysis.call_depth += 1
        try:
            return self.eval_body(function, arguments)
        finally:
            self.analysis.call_depth -= 1
            self.scope, self.branch_depth = saved

    def eval_body(self, function: "UserFunction", arguments: CallArguments) -> AbstractValue:
        """Bind the parameters in the current scope, evaluate the body, and return the result."""
        raise NotImplementedError

    def list_parameter_names(self, function: Node) -> list[str]:
        """Return names that are known to shadow the enclosing scopes in all of `function`."""
        return []

    def eval_children(self, node: Node) -> AbstractValue:
        taints = NO_TAINTS
        for child in node.named_children:
            value = self.handlers[child.kind_id](self, child)
            if value.taints or value.items or value.fields:
                taints |= get_taints([value])
        return AbstractValue((), taints)

    def eval_statements(self, node: Node) -> AbstractValue:
        for child in node.named_children:
            self.handlers[child.kind_id](self, child)
        return AbstractValue()

    def eval_branch(self, node: Node) -> AbstractValue:
        self.branch_depth += 1
        self.eval_statements(node)
        self.branch_depth -= 1
        return AbstractValue()

    def eval_first_child(self, node: Node) -> AbstractValue:
        """Evaluate a wrapper node, such as parentheses or `await`."""
        for child in node.named_children:
            if not child.is_extra:
                return self.handlers[child.kind_id](self, child)
        return AbstractValue()

    def skip_node(self, node: Node) -> AbstractValue:
        return AbstractValue()

    def _get_handler(self, kind: str) -> NodeHandler:
        cls = type(self)
        default = cls.skip_node if kind in self.IGNORED_NODES else cls.eval_children
        handler: NodeHandler = getattr(
            cls, f"on_{kind}", cls.eval_branch if kind in self.BRANCH_NODES else default
        )
        return handler

    def _get_location(self) -> SourceLocation:
        if self.fixed_location or not (node := self._node):
            return self.fixed_location or SourceLocation(self.code.file, self.code.line)
        start = node.start_byte
        evidence = self.source[start : min(node.end_byte, start + _EVIDENCE_BYTES)]
        line = self.code.line + node.start_point[0]
        return SourceLocation(
            self.code.file, line, evidence.decode("utf-8", "replace").replace(UNKNOWN_SEGMENT, "…")
        )


class UserFunction:
    def __init__(self, evaluator: Evaluator, node: Node, owner: AbstractValue | None) -> None:
        self.evaluator = evaluator
        self.node = node
        self.size = node.end_byte - node.start_byte
        self.scope = evaluator.scope
        self.is_bundled = evaluator.bundle is not None
        self.owner = owner  # the class, for a method
        self.results: dict[object, AbstractValue] = {}
        self.is_called = False
        self.parameters: list[AbstractValue] | None = None  # as last bound; None in a shell
        self.operands: set[str] = set()  # of the effects that may depend on a parameter
        self._is_active = False
        self._depends_on_text = True
        self._parameter_taints = NO_TAINTS
        self._generic_result: AbstractValue | None = None  # in a bundle, for irrelevant arguments
        self._source_state = False  # `has_sensitive_source` after that result was computed
        evaluator.analysis.functions.append(self)

    def __call__(self, arguments: CallArguments) -> AbstractValue:
        self.is_called = self.is_called or not self._is_active
        return self.evaluate_call(arguments)

    def evaluate_call(self, arguments: CallArguments) -> AbstractValue:
        analysis, values = self.evaluator.analysis, arguments.all_values
        taints = get_taints(values)
        if not self.results and self._can_skip(values):
            return AbstractValue((), taints)
        uses_full_key = self._depends_on_text and len(self.results) < _MAX_CONTEXTS
        # A secret that was read since the last call may be in an enclosing scope.
        state = (taints, analysis.effects.has_sensitive_source)
        key = (
            state,
            call_keys.build_full_key(values)
            if uses_full_key
            else call_keys.build_coarse_key(values),
        )
        if cached_result := self.results.get(key):
            analysis.effects.operands |= self.operands
            return cached_result
        if self._is_active:
            return AbstractValue((), taints)
        if (generic_result := self._generic_result) and self._can_reuse_result(values):
            # A wrapper returns its callback, so its previous result would be another function.
            is_wrapper = generic_result.call and any(value.call for value in values)
            return propagate_taint([generic_result]) if is_wrapper else generic_result
        if analysis.call_depth >= _MAX_CALL_DEPTH:
            analysis.deferred_calls.append((self, arguments))
            return AbstractValue((), taints)
        if self.results and not analysis.consume_call_budget(self.node, taints):
            return AbstractValue((), taints)
        self.results[key] = AbstractValue((), taints)  # a failed evaluation is not retried
        result = self.results[key] = self._evaluate_body(arguments)
        if self.is_bundled and not (taints or any("/" in value.text for value in values)):
            self._generic_result = result
            self._source_state = analysis.effects.has_sensitive_source
        if not self._depends_on_text:
            self.results[state, call_keys.build_coarse_key(values)] = result
        return result

    @cached_property
    def summary(self) -> purity.FunctionSummary:
        return purity.FunctionSummary(
            self.evaluator.source, *self.node.byte_range, is_bundled=self.is_bundled
        )

    def list_parameter_names(self) -> list[str]:
        return self.evaluator.list_parameter_names(self.node)

    def get_reusable_results(self) -> list[AbstractValue] | None:
        """Return what a function of a bundle has returned since the first sensitive source."""
        is_current = self._source_state == self.evaluator.effects.has_sensitive_source
        if not (self._generic_result and is_current):
            return None
        return [self._generic_result, AbstractValue((), self._parameter_taints)]

    def _can_reuse_result(self, values: list[AbstractValue]) -> bool:
        """In a bundle, only an argument that can change an effect justifies a new evaluation."""
        if self._source_state != self.evaluator.effects.has_sensitive_source:
            return False
        if self.operands or self._parameter_taints or self._may_build_text(values):
            return False
        return self.evaluator.analysis.purity.are_irrelevant(values)

    def _can_skip(self, values: list[AbstractValue]) -> bool:
        if self.is_bundled:
            is_needed = self._may_build_text(values)
        else:
            # Any call may return a command, and evaluating it costs no more than checking it.
            # In a shell, any word can be a command.
            is_needed = self.is_called or self.evaluator.code.language in ("shell", "powershell")
        return not is_needed and self.evaluator.analysis.purity.is_pure(self, values)

    def _may_build_text(self, values: list[AbstractValue]) -> bool:
        """Return whether a caller in a bundle may need the result as a URL, a path or a module."""
        if not self.is_called or self.size >= _MAX_BUILDER_BYTES:
            return False
        # Nearly every minified function is short, so its arguments must also qualify.
        if not values or any(value.call for value in values):
            return not values and self.size < _MAX_GETTER_BYTES
        return any(
            not value.text.isdecimal() if value.texts else value.ref.islower() for value in values
        )

    def _evaluate_body(self, arguments: CallArguments) -> AbstractValue:
        effects = self.evaluator.effects
        caller_operands, effects.operands = effects.operands, set()
        input_taints = get_taints(arguments.all_values) if self.is_bundled else NO_TAINTS
        self._is_active = True
        try:
            result = self.evaluator.call_function(self, arguments)
        finally:
            self._is_active = False
            operands, effects.operands = effects.operands, caller_operands
        if self.is_bundled and self.parameters:  # a function can return by mutating an argument
            self._parameter_taints |= get_taints(self.parameters) - input_taints
        uses_parameters = bool(operands) and call_keys.depends_on_parameters(
            self.parameters, operands
        )
        if uses_parameters:
            self.operands = operands if len(operands) < _MAX_OPERANDS else {UNKNOWN_SEGMENT}
            caller_operands |= self.operands
        # A long function is re-evaluated only for a new URL, path or taint.
        self._depends_on_text = (uses_parameters and self.size < _MAX_HELPER_BYTES) or (
            self.size < _MAX_BUILDER_BYTES and bool(result.texts or result.items)
        )
        return result

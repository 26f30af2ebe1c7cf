"""Base evaluator for Python, JavaScript and PowerShell: fields, items, calls and classes."""

import re
from collections.abc import Sequence
from typing import ClassVar

from tree_sitter import Node

from hub_core.scan.code import apis, attributes
from hub_core.scan.code.evaluator import Evaluator, UserFunction
from hub_core.scan.code.models import library
from hub_core.scan.code.values import (
    DECODED,
    MAX_ITEMS,
    AbstractValue,
    CallArguments,
    concat_values,
    get_element,
    get_taints,
    join_paths,
    join_values,
    propagate_taint,
    record_element,
    widen_taint,
)
from hub_core.scan.indicators import UNKNOWN_SEGMENT

_PURE_STATEMENT = re.compile(
    rb"""(?:print|console\.\w+)\((?:f?["'`][^{$(=`](?:[^(=e`]|e(?!nv))*+`?)?\);?|"{3}[^"]*+"{3}"""
)
_FETCH_CALL = re.compile(rb"(?:f|\w{1,30}F)etch(?:er|Fn|Impl)?\(")
_IMPURE_CONDITION = re.compile(rb"[(`]|env|[^=!<>]=[^=]")
_IMPLICIT_METHODS = (
    *("__post_init__", "__call__", "__enter__", "__aenter__", "__iter__", "__getitem__"),
    *("__str__", "__repr__", "toString", "toJSON"),
)
_COMPARISONS = frozenset(
    ["==", "===", "!=", "!==", "<", ">", "<=", ">=", "in", "instanceof", "-", "**", "//"]
)


class ObjectEvaluator(Evaluator):
    CONSTRUCTOR: ClassVar[str] = ""

    def on_identifier(self, node: Node) -> AbstractValue:
        name = self.source[node.start_byte : node.end_byte].decode("utf-8", "replace")
        for names in self.scope.tables:
            if name in names:
                return names[name]
        return self.resolve_unbound_name(name)

    def on_expression_statement(self, node: Node) -> AbstractValue:
        # Skip docstrings and constant print calls, which are a fifth of all statements.
        is_pure = _PURE_STATEMENT.fullmatch(self.source, node.start_byte, node.end_byte)
        if not is_pure or self.lookup_name("print") or self.lookup_name("console"):
            for child in node.named_children:
                self.handlers[child.kind_id](self, child)
        return AbstractValue()

    def eval_condition(self, node: Node) -> AbstractValue:
        """Evaluate a condition only if it may contain a call, an assignment or the environment."""
        if _IMPURE_CONDITION.search(self.source, node.start_byte, node.end_byte):
            self.eval_statements(node)
        return AbstractValue()

    def get_parameters(self, instance: AbstractValue | None) -> list[AbstractValue]:
        return [value for value in self.scope.names.values() if value is not instance]

    def record_return_value(self, value: AbstractValue) -> None:
        self.effects.record_copy(value)
        self.scope.return_values.append(value)

    def resolve_unbound_name(self, name: str) -> AbstractValue:
        """Treat a name that the code never binds as a library name."""
        if UNKNOWN_SEGMENT in name:
            return AbstractValue((), self.unknown_taints)
        return attributes.resolve_library_name(self.effects, name)

    def eval_number(self, node: Node) -> AbstractValue:
        return AbstractValue((self.get_text(node),))

    def get_member(self, node: Node, owner: AbstractValue, name: str) -> AbstractValue:
        if (
            owner.fields
            and (member := owner.fields.get(name))
            and not (member.call or owner.taints)
        ):
            return member
        if not (owner.ref or owner.taints or owner.texts or owner.fields):
            return AbstractValue()
        self.set_location(node)
        return attributes.get_attribute(self.effects, owner, name)

    def get_item(self, node: Node, owner: AbstractValue, key: AbstractValue) -> AbstractValue:
        self.set_location(node)
        return attributes.get_item(self.effects, owner, key)

    def set_item(self, owner: AbstractValue, key: AbstractValue, value: AbstractValue) -> None:
        if owner.ref == "environ":
            self.effects.export_variable(key.text, value)
            return
        is_known = key.is_constant
        if not is_known:
            owner.taints |= widen_taint(get_taints([key, value]))
        if owner.fields is None:
            owner.fields = {}
        has_capacity = len(owner.fields) < MAX_ITEMS or key.text in owner.fields
        name = key.texts[0] if is_known and has_capacity else UNKNOWN_SEGMENT
        if not has_capacity:
            value = AbstractValue(value.texts, get_taints([value]))
        previous = owner.fields.get(name)
        owner.fields[name] = join_values([value, previous]) if previous else value
        record_element(owner, value)

    def invoke_callee(
        self, node: Node, callee: AbstractValue, arguments: CallArguments
    ) -> AbstractValue:
        self.set_location(node)
        if (
            not callee.call
            and callee.ref not in apis.FUNCTIONS
            and _FETCH_CALL.match(self.source, node.start_byte)
        ):
            callee = AbstractValue(ref="fetch")  # an unknown callee, identified by its name
        return library.call_function(self.effects, callee, arguments)

    def invoke_method(
        self, node: Node, name: str, arguments: CallArguments, owner: AbstractValue
    ) -> AbstractValue:
        arguments.receiver = owner
        if (
            owner.fields
            and (member := attributes.find_field(owner, name))
            and (member.call or member.ref)
        ):
            return self.invoke_callee(node, member, arguments)
        self.set_location(node)
        return library.call_method(self.effects, owner, name, arguments)

    def create_list(self, values: list[AbstractValue]) -> AbstractValue:
        if len(values) > MAX_ITEMS:
            values[MAX_ITEMS - 1 :] = [propagate_taint(values[MAX_ITEMS - 1 :])]
        container = AbstractValue(items=values)
        for value in values:
            record_element(container, value)
        return container

    def spread_items(self, value: AbstractValue) -> list[AbstractValue]:
        return value.items if value.items and not value.taints else [propagate_taint([value])]

    def merge_fields(self, mapping: AbstractValue, other: AbstractValue) -> None:
        """Model `{**other}` and `{...other}`."""
        mapping.fields = (mapping.fields or {}) | (other.fields or {})
        mapping.taints |= other.taints
        self.effects.record_copy(other)
        mapping.ref = other.ref if other.ref == "environ" else mapping.ref

    def unpack_items(self, value: AbstractValue, count: int) -> Sequence[AbstractValue]:
        if value.items and len(value.items) == count and not value.taints:
            return value.items
        part = get_element(value)
        return [AbstractValue(part.texts, get_taints([part]), part.ref) for _ in range(count)]

    def eval_binary(self, node: Node) -> AbstractValue:
        """Evaluate a left-nested chain such as `a + b + c` iteratively, to bound the stack."""
        steps, kind = [], node.kind_id
        left: Node | None = node
        while left and left.kind_id == kind:
            steps.append(left)
            left = left.child_by_field_name("left")
        value = self.eval_node(left)
        for step in reversed(steps):
            operator = step.child_by_field_name("operator")
            value = self.apply_operator(
                operator.type if operator else "", value, self.eval_field(step, "right")
            )
        return value

    def apply_operator(
        self, operator: str, left: AbstractValue, right: AbstractValue
    ) -> AbstractValue:
        if operator in ("or", "||", "??"):
            return join_values([left, right])
        if operator in ("and", "&&"):
            return right
        if operator in _COMPARISONS:
            return AbstractValue()
        if operator == "+" and (left.items is not None or right.items is not None):
            return self.create_list([*self.spread_items(left), *self.spread_items(right)])
        if operator in ("+", "/") and (left.texts or right.texts):
            return concat_values([left, right]) if operator == "+" else join_paths([left, right])
        if operator == "%" and left.texts:
            return attributes.format_template(left, right.items or [right], right.fields or {})
        if operator == "|" and (left.fields is not None or right.fields is not None):
            return join_values([left, right])
        taints = get_taints([left, right])
        return AbstractValue((), taints | {DECODED} if operator == "^" else taints)

    def create_class(self, base: AbstractValue) -> AbstractValue:
        """Return one abstract value that represents a class and all its instances."""
        fields = {attributes.BASE_CLASS_FIELD: base} if base.fields else {}
        instance = AbstractValue(ref=base.ref, fields=fields)

        def construct(arguments: CallArguments) -> AbstractValue:
            constructor = attributes.find_field(instance, self.CONSTRUCTOR)
            if constructor and constructor.call:
                constructor.call(CallArguments(arguments.values, arguments.keywords, instance))
                return self._call_implicit_methods(instance, arguments)
            # A class without a constructor is a record: the arguments are its fields.
            slots = zip((n for n in fields if not fields[n].call), arguments.values, strict=False)
            field_values = {
                name: join_values([value, fields[name]]) for name, value in slots
            } | arguments.keywords
            record = AbstractValue(
                (), get_taints(arguments.values), base.ref, None, fields | field_values
            )
            record.call = construct if "__call__" in fields else None
            return self._call_implicit_methods(record, arguments)

        instance.call = construct
        return instance

    def _call_implicit_methods(
        self, instance: AbstractValue, arguments: CallArguments
    ) -> AbstractValue:
        """Taint `instance` with the results of methods that the language calls implicitly."""
        for name in _IMPLICIT_METHODS:
            if (method := (instance.fields or {}).get(name)) and method.call:
                result = method.call(CallArguments(arguments.values, arguments.keywords, instance))
                instance.taints |= result.taints
        return instance

    def resolve_instance(
        self, function: UserFunction, arguments: CallArguments
    ) -> AbstractValue | None:
        if not (owner := function.owner):
            return None
        constructor = attributes.find_field(owner, self.CONSTRUCTOR)
        if (
            constructor
            and isinstance(initializer := constructor.call, UserFunction)
            and not initializer.results
        ):
            initializer.evaluate_call(CallArguments([], {}))
        receiver = arguments.receiver
        return receiver if receiver and receiver.fields else owner

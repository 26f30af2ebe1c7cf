"""The front end for Python."""

import re
import textwrap
import unicodedata

from tree_sitter import Node

from hub_core.scan.code import attributes
from hub_core.scan.code.decoding import unescape_value
from hub_core.scan.code.evaluator import UserFunction
from hub_core.scan.code.frontends.object_evaluator import ObjectEvaluator
from hub_core.scan.code.frontends.python_modules import ModuleEvaluator
from hub_core.scan.code.values import (
    AbstractValue,
    CallArguments,
    VariableScope,
    concat_values,
    from_text,
    get_element,
    get_taints,
    join_values,
    propagate_taint,
    widen_taint,
)
from hub_core.scan.indicators import UNKNOWN_SEGMENT

_ENV_PREFIX = re.compile(r"env_prefix\W{1,5}(\w+)")
_PATTERNS = ("pattern_list", "tuple_pattern", "list_pattern", "tuple", "list", "expression_list")


class PythonEvaluator(ModuleEvaluator):
    CONSTRUCTOR = "__init__"
    IGNORED_NODES = frozenset(
        ["comment", "type", "true", "false", "none", "float", "pass_statement"]
    )
    BRANCH_NODES = frozenset(["if_statement", "while_statement", "try_statement"])

    on_module = on_block = on_elif_clause = on_else_clause = ObjectEvaluator.eval_statements
    on_assert_statement = on_comparison_operator = on_not_operator = on_raise_statement = (
        ObjectEvaluator.eval_condition
    )
    on_parenthesized_expression = on_await = ObjectEvaluator.eval_first_child
    on_binary_operator = on_boolean_operator = ObjectEvaluator.eval_binary
    on_integer = ObjectEvaluator.eval_number

    def preprocess_source(self, text: str) -> str:
        text = unicodedata.normalize("NFKC", text)  # as Python does to names
        if self.code.carrier != "script" and ">>> " in text:
            text = text.replace(">>> ", "").replace("\n... ", "\n")
        return textwrap.dedent(text) if text[:1] == " " else text

    def on_string(self, node: Node) -> AbstractValue:
        text = self.get_text(node)
        if (
            text[0] != text[1:2]
            and text[0] in "'\""
            and "\\" not in text
            and UNKNOWN_SEGMENT not in text
        ):
            return AbstractValue((text[1:-1],))
        quoted = text.lstrip("rRbBuUfFtT")
        prefix = text[: len(text) - len(quoted)].lower()
        if "f" in prefix and "{" in text:
            return concat_values(
                [self._eval_string_part(part) for part in node.named_children[1:-1]]
            )
        width = 3 if quoted[:3] in ('"""', "'''") else 1
        value = self.create_string(quoted[width:-width])
        return unescape_value(value) if "\\" in text and "r" not in prefix else value

    def _eval_string_part(self, node: Node) -> AbstractValue:
        if node.type == "interpolation":
            return self.eval_field(node, "expression")
        return unescape_value(
            self.create_string(self.get_text(node).replace("{{", "{").replace("}}", "}"))
        )

    def on_concatenated_string(self, node: Node) -> AbstractValue:
        return concat_values(
            [self.eval_node(part) for part in node.named_children if not part.is_extra]
        )

    def on_list(self, node: Node) -> AbstractValue:
        values = []
        for child in node.named_children:
            if child.type == "list_splat":
                values += self.spread_items(self.eval_first_child(child))
            elif not child.is_extra:
                values.append(self.eval_node(child))
        return self.create_list(values)

    on_tuple = on_set = on_expression_list = on_list

    def on_dictionary(self, node: Node) -> AbstractValue:
        mapping = AbstractValue(fields={})
        for child in node.named_children:
            if child.type == "pair":
                self.set_item(
                    mapping, self.eval_field(child, "key"), self.eval_field(child, "value")
                )
            elif not child.is_extra:
                self.merge_fields(mapping, self.eval_first_child(child))
        return mapping

    def on_list_comprehension(self, node: Node) -> AbstractValue:
        self.scope = VariableScope(self.scope)
        for clause in node.named_children[1:]:
            if clause.type == "for_in_clause":
                self._bind_loop_variable(clause)
            elif clause.type == "if_clause":
                self.eval_node(clause)
        body = node.child_by_field_name("body")
        if body and body.type == "pair":
            result = AbstractValue(fields={})
            self.set_item(result, self.eval_field(body, "key"), self.eval_field(body, "value"))
        else:
            result = AbstractValue(items=[self.eval_node(body)])
        self.scope = self.scope.parent or self.scope
        result.taints |= widen_taint(get_taints([result]))
        return result

    on_set_comprehension = on_dictionary_comprehension = on_list_comprehension
    on_generator_expression = on_list_comprehension

    def on_conditional_expression(self, node: Node) -> AbstractValue:
        values = [self.eval_node(child) for child in node.named_children if not child.is_extra]
        return join_values(values[::2])

    def on_attribute(self, node: Node) -> AbstractValue:
        name = self.get_text(node.child_by_field_name("attribute"))
        return self.get_member(node, self.eval_field(node, "object"), name)

    def on_subscript(self, node: Node) -> AbstractValue:
        owner, key = self.eval_field(node, "value"), node.child_by_field_name("subscript")
        if key and key.type == "slice":
            self.eval_node(key)
            is_reversal = self.get_text(key).replace(" ", "") == "::-1"
            return (
                attributes.reverse_value(owner)
                if is_reversal
                else attributes.slice_value(owner, skips_start=self.get_text(key).endswith(":"))
            )
        return self.get_item(node, owner, self.eval_node(key))

    def on_call(self, node: Node) -> AbstractValue:
        callee = node.child_by_field_name("function")
        if callee and callee.type == "attribute":
            owner = self.eval_field(callee, "object")
            name = self.get_text(callee.child_by_field_name("attribute"))
            return self.invoke_method(node, name, self._eval_arguments(node), owner)
        function, arguments = self.eval_node(callee), self._eval_arguments(node)
        if function.ref in ("__import__", "importlib.import_module"):
            return self._import_module(arguments.get(0).text)
        return self.invoke_callee(node, function, arguments)

    def _eval_arguments(self, call: Node) -> CallArguments:
        arguments = CallArguments([], {})
        node = call.child_by_field_name("arguments")
        if node is None or node.type != "argument_list":
            return CallArguments([self.eval_node(node)], {})
        if node.end_byte - node.start_byte == len("()"):
            return arguments
        for child in node.named_children:
            kind = child.type
            if kind == "keyword_argument":
                name = self.get_text(child.child_by_field_name("name"))
                arguments.keywords[name] = self.eval_field(child, "value")
                if name == "envvar":  # a CLI option that defaults to an environment variable
                    self.set_location(child)
                    self.effects.read_variable(arguments.keywords[name])
            elif kind == "list_splat":
                arguments.values += self.spread_items(self.eval_first_child(child))
            elif kind == "dictionary_splat":
                mapping = self.eval_first_child(child)
                arguments.keywords |= {
                    UNKNOWN_SEGMENT: AbstractValue((), mapping.taints),
                    **(mapping.fields or {}),
                }
            elif kind != "comment":
                arguments.values.append(self.handlers[child.kind_id](self, child))
        return arguments

    def on_assignment(self, node: Node) -> AbstractValue:
        value = self.eval_field(node, "right")
        self._bind_target(node.child_by_field_name("left"), value)
        return value

    def on_named_expression(self, node: Node) -> AbstractValue:
        value = self.eval_field(node, "value")
        self._bind_target(node.child_by_field_name("name"), value)
        return value

    def on_augmented_assignment(self, node: Node) -> AbstractValue:
        target, operator = node.child_by_field_name("left"), node.child_by_field_name("operator")
        value = self.apply_operator(
            self.get_text(operator)[:-1], self.eval_node(target), self.eval_field(node, "right")
        )
        self._bind_target(target, value, replace=True)
        return value

    def on_as_pattern(self, node: Node) -> AbstractValue:
        value = self.eval_first_child(node)
        if (alias := node.child_by_field_name("alias")) and alias.named_children:
            self._bind_target(alias.named_children[0], value, replace=True)
        return value

    def on_for_statement(self, node: Node) -> AbstractValue:
        self._bind_loop_variable(node)
        self.branch_depth += 1
        self.eval_field(node, "body")
        self.eval_field(node, "alternative")
        self.branch_depth -= 1
        return AbstractValue()

    def on_match_statement(self, node: Node) -> AbstractValue:
        operand, body = (
            propagate_taint([self.eval_field(node, "subject")]),
            node.child_by_field_name("body"),
        )
        parts = [part for case in (body or node).named_children for part in case.named_children]
        patterns = [part for part in parts if part.type == "case_pattern" and operand.taints]
        for pattern in patterns:
            if pattern.type == "dotted_name" and pattern.named_child_count == 1:
                self.assign_name(self.get_text(pattern), operand)
            patterns += pattern.named_children
        return self.eval_branch(body) if body else AbstractValue()

    def _bind_loop_variable(self, node: Node) -> None:
        source = self.eval_field(node, "right")
        if source.ref == "environ":
            self.set_location(node)
            self.effects.record_exposure([source])
        self._bind_target(node.child_by_field_name("left"), get_element(source), replace=True)

    def _bind_target(
        self, target: Node | None, value: AbstractValue, *, replace: bool = False
    ) -> None:
        kind = target.type if target else ""
        if target is None:
            return
        if kind == "identifier" and replace and not self.scope.global_names:
            self.scope.names[self.get_text(target)] = value
        elif kind == "identifier":
            self.assign_name(self.get_text(target), value)
        elif kind == "attribute":
            name = from_text(self.get_text(target.child_by_field_name("attribute")))
            self.set_item(self.eval_field(target, "object"), name, value)
        elif kind == "subscript":
            self.set_item(
                self.eval_field(target, "value"), self.eval_field(target, "subscript"), value
            )
        elif kind in _PATTERNS or kind.endswith("splat_pattern"):
            parts = target.named_children
            for part, item in zip(parts, self.unpack_items(value, len(parts)), strict=True):
                self._bind_target(part, item, replace=replace)

    def on_return_statement(self, node: Node) -> AbstractValue:
        self.record_return_value(self.eval_first_child(node))
        return AbstractValue()

    def on_yield(self, node: Node) -> AbstractValue:
        value = self.eval_first_child(node)
        self.scope.return_values.append(join_values([value, AbstractValue(items=[value])]))
        return AbstractValue()

    def on_global_statement(self, node: Node) -> AbstractValue:
        self.scope.global_names += tuple(map(self.get_text, node.named_children))
        return AbstractValue()

    on_nonlocal_statement = on_global_statement

    def on_lambda(self, node: Node) -> AbstractValue:
        return self.define_function(node)

    def on_function_definition(self, node: Node) -> AbstractValue:
        self.assign_name(
            self.get_text(node.child_by_field_name("name")), self.define_function(node)
        )
        return AbstractValue()

    def on_decorated_definition(self, node: Node) -> AbstractValue:
        *preceding, definition = node.named_children
        decorators = [self.eval_first_child(item) for item in preceding if not item.is_extra]
        name = self.get_text(definition.child_by_field_name("name"))
        getter = self.scope.names.get(name)
        self.eval_node(definition)
        if getter and self.get_text(preceding[0]).rstrip().endswith((".setter", ".deleter")):
            self.scope.names[name] = getter
        elif (defined := self.scope.names.get(name)) and not defined.fields:
            wrapper = defined
            for decorator in filter(None, (item.call for item in reversed(decorators))):
                result = decorator(CallArguments([wrapper], {}))
                wrapper = result if result.call else wrapper
            # Do not rebind a method: its class must still bind `self`.
            if wrapper is not defined and not self.scope.parent:
                self.assign_name(name, join_values([defined, wrapper]))
        return AbstractValue()

    def on_class_definition(self, node: Node) -> AbstractValue:
        bases = node.child_by_field_name("superclasses")
        base = (
            join_values([self.eval_node(child) for child in bases.named_children])
            if bases
            else AbstractValue()
        )
        instance = self.create_class(base)
        self.assign_name(self.get_text(node.child_by_field_name("name")), instance)
        outer_scope = self.scope
        self.scope = VariableScope(outer_scope)
        self.eval_field(node, "body")
        body, self.scope = self.scope, VariableScope(outer_scope)
        self.scope.names["super"] = AbstractValue(fields={}, call=lambda _: base)
        if base.ref.endswith("BaseSettings"):
            self._read_settings_variables(node, body.names)
        for name, value in body.names.items():
            if isinstance(value.call, UserFunction):
                value.call.owner, value.call.scope = instance, self.scope
            self.set_item(instance, from_text(name), value)
        self.scope = outer_scope
        return AbstractValue()

    def _read_settings_variables(self, settings: Node, fields: dict[str, AbstractValue]) -> None:
        """Model pydantic, which reads each settings field from an environment variable."""
        self.set_location(settings)
        prefix = _ENV_PREFIX.search(self.get_text(settings))
        for name, default in fields.items():
            if not default.call:
                variable = from_text(f"{prefix[1] if prefix else ''}{name}".upper())
                fields[name] = self.effects.read_variable(variable, default)

    def eval_body(self, function: UserFunction, arguments: CallArguments) -> AbstractValue:
        node = function.node.child_by_field_name("parameters")
        parameters = [item for item in node.named_children if not item.is_extra] if node else []
        values = list(arguments.values)
        instance = self.resolve_instance(function, arguments)
        preceding = self.source[max(function.node.start_byte - 80, 0) : function.node.start_byte]
        if instance and not preceding.rstrip().endswith(b"@staticmethod"):
            values.insert(0, instance)
        for parameter in parameters:
            self._bind_parameter(parameter, values, arguments.keywords)
        function.parameters = self.get_parameters(instance)
        body = function.node.child_by_field_name("body")
        result = self.eval_node(body)
        return result if function.node.type == "lambda" else join_values(self.scope.return_values)

    def _bind_parameter(
        self, node: Node, values: list[AbstractValue], keywords: dict[str, AbstractValue]
    ) -> None:
        source_text = self.get_text(node).partition("=")[0].partition(":")[0].strip()
        name = source_text.lstrip("*")
        if source_text.startswith("**"):
            value = AbstractValue(fields=dict(keywords))
        elif source_text.startswith("*"):
            value, values[:] = AbstractValue(items=values[:]), []
        elif name == "/":
            return
        else:
            value = (
                values.pop(0) if values else keywords.get(name) or self.eval_field(node, "value")
            )
        self.scope.names[name] = (
            join_values([value, propagate_taint([keywords[UNKNOWN_SEGMENT]])])
            if UNKNOWN_SEGMENT in keywords
            else value
        )

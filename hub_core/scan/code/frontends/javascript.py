"""The front end for JavaScript and TypeScript."""

# ruff: noqa: SIM905

from tree_sitter import Node

from hub_core.scan.code import attributes
from hub_core.scan.code.decoding import unescape_value
from hub_core.scan.code.evaluator import UserFunction
from hub_core.scan.code.frontends.javascript_modules import ModuleEvaluator
from hub_core.scan.code.frontends.object_evaluator import ObjectEvaluator
from hub_core.scan.code.values import (
    AbstractValue,
    CallArguments,
    VariableScope,
    concat_values,
    from_text,
    get_element,
    join_values,
)

_DECLARATIONS = ("function_declaration", "generator_function_declaration")
_SHELL_TAGS = ("$", "zx.$", "bun.$", "Bun.$", "execa.$", "execa", "execa.execa")


class JavaScriptEvaluator(ModuleEvaluator):
    CONSTRUCTOR = "constructor"
    IGNORED_NODES = frozenset(
        """comment regex true false null undefined type_annotation type_arguments jsx_text
        interface_declaration type_alias_declaration ambient_declaration""".split()
    )
    BRANCH_NODES = frozenset(["while_statement", "do_statement", "for_statement", "try_statement"])

    on_lexical_declaration = ObjectEvaluator.eval_statements
    on_variable_declaration = ObjectEvaluator.eval_statements
    on_unary_expression = on_throw_statement = on_update_expression = ObjectEvaluator.eval_condition
    on_switch_case = on_switch_default = ObjectEvaluator.eval_branch
    on_parenthesized_expression = on_await_expression = on_as_expression = (
        ObjectEvaluator.eval_first_child
    )
    on_non_null_expression = on_satisfies_expression = ObjectEvaluator.eval_first_child
    on_binary_expression = ObjectEvaluator.eval_binary
    on_number = ObjectEvaluator.eval_number
    on_this = on_super = ObjectEvaluator.on_identifier

    def on_program(self, node: Node) -> AbstractValue:
        exports = AbstractValue(fields={})
        self.scope.names.setdefault("module", AbstractValue(fields={"exports": exports}))
        self.scope.names.setdefault("exports", exports)
        return self.on_statement_block(node)

    def on_statement_block(self, node: Node) -> AbstractValue:
        node = self.bundle.resolve_block(node) if self.bundle else node
        statements = []
        for child in node.named_children:
            kind = child.type
            if kind == "export_statement":
                kind = (child.child_by_field_name("declaration") or child).type
            if kind in _DECLARATIONS:  # hoisted
                self.eval_node(child)
            else:
                statements.append(child)
        for child in statements:
            self.handlers[child.kind_id](self, child)
        return AbstractValue()

    def on_if_statement(self, node: Node) -> AbstractValue:
        self.branch_depth += 1
        pending = [node]
        for statement in pending:  # a chain of `else if` nests
            for child in statement.named_children:
                if child.type in ("else_clause", "if_statement"):
                    pending.append(child)
                else:
                    self.handlers[child.kind_id](self, child)
        self.branch_depth -= 1
        return AbstractValue()

    def on_for_in_statement(self, node: Node) -> AbstractValue:
        source = self.eval_field(node, "right")
        self.set_location(node)
        self.effects.record_exposure([source] if source.ref == "environ" else [])
        self._bind_target(node.child_by_field_name("left"), get_element(source), declare=True)
        self.branch_depth += 1
        self.eval_field(node, "body")
        self.branch_depth -= 1
        return AbstractValue()

    def on_string(self, node: Node) -> AbstractValue:
        text = self.get_text(node)[1:-1]
        return (
            unescape_value(self.create_string(text)) if "\\" in text else self.create_string(text)
        )

    def on_template_string(self, node: Node) -> AbstractValue:
        return concat_values(
            [
                self.eval_first_child(part)
                if part.type == "template_substitution"
                else unescape_value(self.create_string(self.get_text(part)))
                for part in node.named_children
            ]
        )

    def on_array(self, node: Node) -> AbstractValue:
        return self.create_list(self._eval_elements(node))

    def _eval_elements(self, node: Node) -> list[AbstractValue]:
        values = []
        for child in node.named_children:
            if child.type == "spread_element":
                values += self.spread_items(self.eval_first_child(child))
            elif not child.is_extra:
                values.append(self.handlers[child.kind_id](self, child))
        return values

    def on_object(self, node: Node) -> AbstractValue:
        mapping = AbstractValue(fields={})
        for child in node.named_children:
            kind = child.type
            if kind == "pair":
                self.set_item(
                    mapping, self._eval_key(child, "key"), self.eval_field(child, "value")
                )
            elif kind == "shorthand_property_identifier":
                self.set_item(mapping, from_text(self.get_text(child)), self.on_identifier(child))
            elif kind == "method_definition":
                self._add_method(mapping, self._eval_key(child, "name"), child)
            elif kind == "spread_element":
                self.merge_fields(mapping, self.eval_first_child(child))
            else:
                self.eval_node(child)
        return mapping

    def _add_method(self, owner: AbstractValue, name: AbstractValue, node: Node) -> None:
        method = self.define_function(node, owner)
        # A setter would replace its getter.
        if not self.source.startswith(b"set ", node.start_byte):
            self.set_item(owner, name, method)

    def _eval_key(self, node: Node, field: str) -> AbstractValue:
        key = node.child_by_field_name(field)
        if key and key.type == "computed_property_name":
            return self.eval_first_child(key)
        return from_text(self.get_text(key).strip("'\""))

    def on_ternary_expression(self, node: Node) -> AbstractValue:
        self.eval_field(node, "condition")
        return join_values(
            [self.eval_field(node, "consequence"), self.eval_field(node, "alternative")]
        )

    def on_sequence_expression(self, node: Node) -> AbstractValue:
        return [self.eval_node(child) for child in node.named_children][-1]

    def on_member_expression(self, node: Node) -> AbstractValue:
        name = self.get_text(node.child_by_field_name("property"))
        return self.get_member(node, self.eval_field(node, "object"), name)

    def on_meta_property(self, node: Node) -> AbstractValue:
        return AbstractValue(ref=self.get_text(node))

    def on_subscript_expression(self, node: Node) -> AbstractValue:
        return self.get_item(node, self.eval_field(node, "object"), self.eval_field(node, "index"))

    def on_call_expression(self, node: Node) -> AbstractValue:
        callee = node.child_by_field_name("function") or node.child_by_field_name("constructor")
        if callee and callee.type == "await_expression":  # how `await a.b<T>()` is parsed
            callee = callee.named_child(0)
        kind = callee.type if callee else ""
        if callee and kind == "member_expression":
            owner = self.eval_field(callee, "object")
            name = self.get_text(callee.child_by_field_name("property"))
            return self.invoke_method(node, name, self._eval_arguments(node), owner)
        function, arguments = self.eval_node(callee), self._eval_arguments(node)
        if kind == "import" or function.ref in ("require", "module.createRequire"):
            is_loader = function.ref == "module.createRequire"
            return (
                AbstractValue(ref="require")
                if is_loader
                else self._import_module(node, arguments.get(0))
            )
        if function.ref in _SHELL_TAGS and self.source[node.end_byte - 1] == ord("`"):
            function = AbstractValue(ref="child_process.exec")
        return self.invoke_callee(node, function, arguments)

    on_new_expression = on_call_expression

    def _eval_arguments(self, call: Node) -> CallArguments:
        node = call.child_by_field_name("arguments")
        if node and node.type == "template_string":
            return CallArguments([self.eval_node(node)], {})
        return CallArguments(self._eval_elements(node) if node else [], {})

    def on_variable_declarator(self, node: Node) -> AbstractValue:
        self._bind_target(
            node.child_by_field_name("name"), self.eval_field(node, "value"), declare=True
        )
        return AbstractValue()

    def on_assignment_expression(self, node: Node) -> AbstractValue:
        value = self.eval_field(node, "right")
        self._bind_target(node.child_by_field_name("left"), value, declare=False)
        return value

    def on_augmented_assignment_expression(self, node: Node) -> AbstractValue:
        target, operator = node.child_by_field_name("left"), node.child_by_field_name("operator")
        value = self.apply_operator(
            self.get_text(operator)[:-1], self.eval_node(target), self.eval_field(node, "right")
        )
        self._bind_target(target, value, declare=False)
        return value

    def _bind_target(self, target: Node | None, value: AbstractValue, *, declare: bool) -> None:
        if target is None:
            return
        kind = target.type
        if kind == "identifier" and declare and self.branch_depth:
            self._declare_in_block(self.get_text(target), value)
        elif kind == "identifier":
            self.assign_name(self.get_text(target), value, declare=declare)
        elif kind == "member_expression":
            self._set_property(target, self.eval_field(target, "object"), value)
        elif kind == "subscript_expression":
            self.set_item(
                self.eval_field(target, "object"), self.eval_field(target, "index"), value
            )
        elif kind == "object_pattern":
            for part in target.named_children:
                self._bind_property(part, value)
        elif kind == "array_pattern":
            parts = target.named_children
            for part, item in zip(parts, self.unpack_items(value, len(parts)), strict=True):
                self._bind_target(part, item, declare=True)
        elif kind != "comment" and target.named_children:
            # A default value, a rest element or a type annotation wraps the name.
            default = target.child_by_field_name("right") or target.child_by_field_name("value")
            inner = target.child_by_field_name("pattern") or target.named_children[0]
            value = (
                join_values([value, self.eval_node(default)])
                if default and not value.is_constant
                else value
            )
            self._bind_target(inner, value, declare=True)

    def _declare_in_block(self, name: str, value: AbstractValue) -> None:
        """Blocks have no scope of their own, so a redeclared name keeps only its latest text."""
        previous = self.scope.names.get(name)
        is_shadowing = previous and (previous.call or previous.ref)
        self.scope.names[name] = (
            join_values([value, previous]) if previous and is_shadowing else value
        )

    def _set_property(self, target: Node, owner: AbstractValue, value: AbstractValue) -> None:
        name = self.get_text(target.child_by_field_name("property"))
        if name in ("src", "href", "location", "action") and "//" in value.text:
            if name == "src" or value.taints:  # an untainted link sends no request
                self.set_location(target.parent or target)
                self.effects.send_request(value)
        elif name.startswith("onkey") and value.call:
            value.call(attributes.create_key_event())
        elif name.startswith("on") and value.call and owner.taints:
            value.call(CallArguments([AbstractValue((), owner.taints)], {}))
        self.set_item(owner, from_text(name), value)

    def _bind_property(self, part: Node, owner: AbstractValue) -> None:
        if part.type == "pair_pattern":
            member = self.get_item(part, owner, self._eval_key(part, "key"))
            self._bind_target(part.child_by_field_name("value"), member, declare=True)
        elif part.type == "rest_pattern":
            self._bind_target(part, owner, declare=True)
        else:
            name = self.get_text(part.child_by_field_name("left") or part)
            member = self.get_member(part, owner, name)
            default = part.child_by_field_name("right")
            self.assign_name(
                name, join_values([member, self.eval_node(default)]) if default else member
            )

    def on_return_statement(self, node: Node) -> AbstractValue:
        self.record_return_value(self.eval_first_child(node))
        return AbstractValue()

    on_yield_expression = on_return_statement

    def on_arrow_function(self, node: Node) -> AbstractValue:
        return self.define_function(node)

    on_function_expression = on_generator_function = on_arrow_function

    def on_function_declaration(self, node: Node) -> AbstractValue:
        function = self.define_function(node)
        self.assign_name(self.get_text(node.child_by_field_name("name")), function)
        return function

    on_generator_function_declaration = on_function_declaration

    def on_enum_declaration(self, node: Node) -> AbstractValue:
        mapping, body = AbstractValue(fields={}), node.child_by_field_name("body")
        for part in body.named_children if body else ():
            self.set_item(mapping, self._eval_key(part, "name"), self.eval_field(part, "value"))
        self.assign_name(self.get_text(node.child_by_field_name("name")), mapping)
        return AbstractValue()

    def on_class_declaration(self, node: Node) -> AbstractValue:
        heritage = next((c for c in node.named_children if c.type == "class_heritage"), None)
        base = self.eval_first_child(heritage) if heritage else AbstractValue()
        instance = self.create_class(base)
        self.assign_name(self.get_text(node.child_by_field_name("name")), instance)
        outer_scope, self.scope = self.scope, VariableScope(self.scope)
        self.scope.names |= {"this": instance, "super": base}
        body = node.child_by_field_name("body")
        for part in body.named_children if body else ():
            name = self._eval_key(part, "property" if part.type == "field_definition" else "name")
            if part.type == "method_definition":
                self._add_method(instance, name, part)
            else:
                self.set_item(
                    instance, name, self.eval_node(part.child_by_field_name("value") or part)
                )
        self.scope = outer_scope
        return instance

    on_class = on_abstract_class_declaration = on_class_declaration
    on_extends_clause = ObjectEvaluator.eval_first_child

    def eval_body(self, function: UserFunction, arguments: CallArguments) -> AbstractValue:
        node = function.node
        if instance := self.resolve_instance(function, arguments):
            self.scope.names["this"] = instance
        single_parameter, parameter_list = (
            node.child_by_field_name("parameter"),
            node.child_by_field_name("parameters"),
        )
        parameters = (
            [p for p in parameter_list.named_children if not p.is_extra]
            if parameter_list
            else [single_parameter]
        )
        for index, parameter in enumerate(parameters):
            source_text = self.get_text(parameter)
            is_rest = source_text.startswith("...")
            value = (
                AbstractValue(items=arguments.values[index:]) if is_rest else arguments.get(index)
            )
            self._bind_target(parameter, value, declare=True)
            if (
                instance
                and parameter
                and source_text.startswith(("private ", "public ", "readonly "))
            ):
                name = self.get_text(parameter.child_by_field_name("pattern"))
                self.set_item(instance, from_text(name), self.lookup_name(name) or value)
        function.parameters = self.get_parameters(instance)
        body = node.child_by_field_name("body")
        result = self.eval_node(body)
        return (
            join_values(self.scope.return_values)
            if body and body.type == "statement_block"
            else result
        )

    def list_parameter_names(self, function: Node) -> list[str]:
        node = function.child_by_field_name("parameters")
        parameters = node.named_children if node else [function.child_by_field_name("parameter")]
        return [self.get_text(item) for item in parameters if item and item.type == "identifier"]

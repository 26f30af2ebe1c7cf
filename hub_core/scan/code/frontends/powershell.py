"""The front end for PowerShell. Names are case-insensitive, and stored in lower case."""

import re

from tree_sitter import Node

from hub_core.scan.code import attributes
from hub_core.scan.code.decoding import from_code_points
from hub_core.scan.code.evaluator import NodeHandler, UserFunction
from hub_core.scan.code.frontends import generic
from hub_core.scan.code.frontends.object_evaluator import ObjectEvaluator
from hub_core.scan.code.models import cmdlets
from hub_core.scan.code.values import (
    AbstractValue,
    CallArguments,
    concat_values,
    from_text,
    get_element,
    join_values,
)

# An unquoted path that starts with a variable, which the grammar parses as a member access.
_BARE_PATH = re.compile(
    r"""("[^"]*+"|'[^']*+'|#.*)|(?<=[ (])(\$[\w:]+[\\/][^\s|;)"']*|~?\.?[\\/]\S*\\[^\s|;)]*)"""
)


class PowerShellEvaluator(ObjectEvaluator):
    IGNORED_NODES = frozenset(["comment", "attribute", "empty_statement"])
    BRANCH_NODES = frozenset(
        ["if_statement", "while_statement", "try_statement", "switch_statement"]
    )

    on_integer_literal = ObjectEvaluator.eval_number
    on_parenthesized_expression = on_sub_expression = on_array_expression = (
        ObjectEvaluator.eval_first_child
    )

    pipeline_input = AbstractValue()

    def preprocess_source(self, text: str) -> str:
        text = re.sub(r"(?m)^PS[^>\n]{0,80}> ", "", text)
        return _BARE_PATH.sub(lambda match: match[1] or f'"{match[2]}"', text) + "\n"

    def on_program(self, node: Node) -> AbstractValue:
        if node.has_error:  # the grammar is incomplete
            generic.evaluate_fragment(self.effects, self.code, self.fixed_location)
        output = self.on_statement_list(node)
        self.effects.output.append(output)
        return output

    def _get_handler(self, kind: str) -> NodeHandler:
        if hasattr(self, f"on_{kind}") or not kind.endswith(
            ("_expression", "_literal", "_operator")
        ):
            return super()._get_handler(kind)
        return PowerShellEvaluator._eval_expression

    def _eval_expression(self, node: Node) -> AbstractValue:
        """Evaluate an expression, skipping the single-child nodes of the precedence levels."""
        while node.child_count == 1 and not hasattr(self, f"on_{node.type}"):
            node = node.children[0]
        if hasattr(self, f"on_{node.type}"):
            return self.eval_node(node)
        parts = [child for child in node.children if not child.is_extra]
        if len(parts) == 2:
            value = self.eval_node(parts[1])
            is_join = self.get_text(parts[0]).lower() == "-join"
            return concat_values(value.items) if is_join and value.items else value
        if len(parts) < 3:
            return AbstractValue()
        operator = self.get_text(parts[1]).lower()
        if operator == ",":
            return self.create_list([self.eval_node(part) for part in parts[::2]])
        return self._apply_named_operator(
            node, operator, self.eval_node(parts[0]), self.eval_node(parts[2])
        )

    def _apply_named_operator(
        self, node: Node, operator: str, left: AbstractValue, right: AbstractValue
    ) -> AbstractValue:
        if operator == "-f":
            return attributes.format_template(left, right.items or [right], {})
        if operator == "-join":
            return concat_values(left.items or [left], right.text)
        if operator == "-replace" and right.items:
            return self.invoke_method(node, "replace", CallArguments(right.items, {}), left)
        return self.apply_operator(
            {"-bxor": "^", "-eq": "==", "-ne": "=="}.get(operator, operator), left, right
        )

    def on_statement_list(self, node: Node) -> AbstractValue:
        outputs = [self.eval_node(child) for child in node.named_children]
        return join_values(
            [
                value
                for value in outputs
                if value.texts or value.taints or value.items or value.fields
            ][-50:]
            or outputs[-1:]
        )

    on_script_block = on_script_block_body = on_statement_block = on_statement_list
    on_pipeline = on_flow_control_statement = on_script_block_expression = on_statement_list

    def on_pipeline_chain(self, node: Node) -> AbstractValue:
        saved, self.pipeline_input = self.pipeline_input, AbstractValue()
        for child in node.named_children:
            self.pipeline_input = self.eval_node(child)
        output, self.pipeline_input = self.pipeline_input, saved
        return output

    def on_variable(self, node: Node) -> AbstractValue:
        name = self.get_text(node).strip("$@{} ")
        if name.lower().startswith("env:"):
            self.set_location(node)
            return self.effects.read_variable(from_text(name[4:]))
        name = name.lower().rpartition(":")[2]
        automatic_variables = {
            "home": "~",
            "profile": "~/Documents/PowerShell/profile.ps1",
            "psscriptroot": ".",
        }
        return self.lookup_name(name) or (
            from_text(automatic_variables[name]) if name in automatic_variables else AbstractValue()
        )

    on_braced_variable = on_variable

    def on_verbatim_string_characters(self, node: Node) -> AbstractValue:
        return self.create_string(self.get_text(node).strip().strip("@")[1:-1])

    on_verbatim_here_string_characters = on_verbatim_string_characters

    def on_expandable_string_literal(self, node: Node) -> AbstractValue:
        parts, start = [], self.source.index(b'"', node.start_byte) + 1
        for child in node.named_children:
            parts += [self._read_string_range(start, child.start_byte), self.eval_node(child)]
            start = child.end_byte
        return concat_values(
            [*parts, self._read_string_range(start, self.source.rfind(b'"', 0, node.end_byte))]
        )

    on_expandable_here_string_literal = on_expandable_string_literal

    def _read_string_range(self, start: int, end: int) -> AbstractValue:
        return self.create_string(
            self.source[start:end].decode("utf-8", "replace").replace("`", "")
        )

    def on_generic_token(self, node: Node) -> AbstractValue:
        return self.create_string(self.get_text(node).replace("`", ""))

    on_simple_name = on_command_name = on_path_command_name_token = on_generic_token

    def on_type_literal(self, node: Node) -> AbstractValue:
        return AbstractValue(ref=self.get_text(node).strip("[] ").lower().removeprefix("system."))

    def on_cast_expression(self, node: Node) -> AbstractValue:
        value = self.eval_node(node.named_children[-1])
        is_text = self.get_text(node).lower().startswith("[char")
        return from_code_points(value.items or [value]) if is_text else value

    def on_hash_literal_expression(self, node: Node) -> AbstractValue:
        mapping = AbstractValue(fields={})
        for body in node.named_children:
            for entry in (e for e in body.named_children if e.type == "hash_entry"):
                key = self.get_text(entry.named_children[0]).strip("'\"").lower()
                self.set_item(mapping, from_text(key), self.eval_node(entry.named_children[-1]))
        return mapping

    def on_member_access(self, node: Node) -> AbstractValue:
        name = self.get_text(node.named_children[-1]).lower()
        return self.get_member(node, self.eval_node(node.named_children[0]), name)

    def on_element_access(self, node: Node) -> AbstractValue:
        return self.get_item(
            node, self.eval_node(node.named_children[0]), self.eval_node(node.named_children[-1])
        )

    def on_invokation_expression(self, node: Node) -> AbstractValue:
        if node.named_child_count < 3:
            return self.eval_children(node)
        return self._eval_method_call(node, node.named_children[-1])

    def _eval_method_call(self, node: Node, argument_list: Node) -> AbstractValue:
        receiver, arguments = (
            self.eval_node(node.named_children[0]),
            CallArguments(self._eval_arguments(argument_list), {}),
        )
        method = self.get_text(node.named_children[1]).lower()
        if method == "new":
            return self.invoke_callee(node, receiver, arguments)
        return self.invoke_method(node, method, arguments, receiver)

    def _eval_arguments(self, node: Node) -> list[AbstractValue]:
        return [
            self.eval_node(argument)
            for group in node.named_children
            for argument in group.named_children
        ]

    def _find_preceding_method(self, argument_list: Node) -> Node | None:
        """In command arguments, the grammar separates a method from its argument list."""
        node = argument_list.prev_named_sibling
        while node and node.child_count == 1:
            node = node.children[0]
        return node if node and node.type == "member_access" else None

    def on_assignment_expression(self, node: Node) -> AbstractValue:
        target, operator = (
            self.get_text(child).strip().lower() for child in node.named_children[:2]
        )
        value = self.eval_node(node.named_children[-1])
        name, *accessors = re.split(r"[.\[]", target.rpartition("$")[2].removeprefix("script:"))
        previous = self.lookup_name(name) or AbstractValue()
        if accessors:
            self.set_item(previous, from_text(accessors[0].strip("]'\"")), value)
        self.assign_name(
            name,
            previous
            if accessors
            else self.apply_operator("+", previous, value)
            if operator == "+="
            else value,
        )
        return AbstractValue()

    def on_foreach_statement(self, node: Node) -> AbstractValue:
        name, source, *rest = node.named_children
        self.assign_name(
            self.get_text(name).lower().lstrip("$"), get_element(self.eval_node(source))
        )
        return join_values([self.eval_node(child) for child in rest])

    def on_function_statement(self, node: Node) -> AbstractValue:
        self.assign_name(
            f"{self.get_text(node.named_children[0]).lower()}()", self.define_function(node)
        )
        return AbstractValue()

    def on_script_parameter(self, node: Node) -> AbstractValue:
        variable = next((child for child in node.named_children if child.type == "variable"), None)
        name = self.get_text(variable).lower().lstrip("$")
        arguments = self.scope.names.get("@") or AbstractValue(items=[], fields={})
        # An attribute can also contain `=`, as in `[Parameter(Mandatory=$true)]`.
        clause = next(
            (c for c in node.named_children if c.type == "script_parameter_default"), None
        )
        default = (
            self.eval_node(clause.named_children[0])
            if clause and clause.named_children
            else AbstractValue()
        )
        positional = (
            arguments.items.pop(0)
            if arguments.items and name not in (arguments.fields or ())
            else default
        )
        self.scope.names[name] = (arguments.fields or {}).get(name) or positional
        return AbstractValue()

    def eval_body(self, function: UserFunction, arguments: CallArguments) -> AbstractValue:
        self.scope.names["@"] = AbstractValue(
            items=list(arguments.values), fields=arguments.keywords
        )
        return self.on_statement_list(function.node)

    def on_command(self, node: Node) -> AbstractValue:
        name = node.child_by_field_name("command_name")
        while name and name.child_count == 1 and not hasattr(self, f"on_{name.type}"):
            name = name.children[0]
        program = self.eval_node(name)
        self.scope.names["_"] = get_element(self.pipeline_input)
        words, targets = self._eval_command_elements(node.child_by_field_name("command_elements"))
        if (function := self.lookup_name(f"{program.text.lower()}()")) and function.call:
            return function.call(cmdlets.parse_arguments(words))
        self.set_location(node.parent or node)
        output = cmdlets.run_command(self.effects, program, words, self.pipeline_input)
        for target in targets:
            self.effects.write_file(target, output)
        return output

    def _eval_command_elements(
        self, elements: Node | None
    ) -> tuple[list[AbstractValue], list[AbstractValue]]:
        """Return a command's arguments and its redirection targets."""
        words: list[list[AbstractValue]] = [[]]
        targets = []
        for child in elements.named_children if elements else ():
            if child.type == "argument_list" and (method := self._find_preceding_method(child)):
                words[-1] = [self._eval_method_call(method, child)]
                continue
            if child.type == "command_argument_sep":
                words.append([])
            elif child.type == "redirection":
                targets += [
                    self.eval_node(part.named_children[-1])
                    for part in child.named_children[1:]
                    if part.named_children
                ]
            elif child.type == "command_parameter":
                words[-1].append(from_text(self.get_text(child)))
            elif child.type == "argument_list":
                words += [[value] for value in self._eval_arguments(child)]
            else:
                words[-1].append(self.eval_node(child))
        return [
            parts[0] if len(parts) == 1 else concat_values(parts) for parts in words if parts
        ], targets

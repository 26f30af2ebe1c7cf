"""Imports and exports in JavaScript and TypeScript."""

from tree_sitter import Node

from hub_core.scan.code import attributes
from hub_core.scan.code.frontends.object_evaluator import ObjectEvaluator
from hub_core.scan.code.values import (
    AbstractValue,
    get_source_names,
    join_values,
)


class ModuleEvaluator(ObjectEvaluator):
    def on_import_statement(self, node: Node) -> AbstractValue:
        module = self._import_module(node, self.eval_field(node, "source"))
        pending = [child for child in node.named_children if child.type != "string"]
        for part in pending:
            if part.type == "identifier":
                self.assign_name(
                    self.get_text(part), attributes.find_field(module, "default") or module
                )
            elif part.type == "import_specifier":
                name = self.get_text(part.child_by_field_name("name"))
                alias = self.get_text(part.child_by_field_name("alias")) or name
                self.assign_name(alias, self.get_member(part, module, name))
            elif part.type == "namespace_import":
                self.assign_name(self.get_text(part.named_child(0)), module)
            else:
                pending += part.named_children
        return AbstractValue()

    def on_export_statement(self, node: Node) -> AbstractValue:
        if source := node.child_by_field_name("source"):
            self.scope.names |= self._import_module(node, self.eval_node(source)).fields or {}
        elif exported := node.child_by_field_name("declaration") or node.child_by_field_name(
            "value"
        ):
            value = self.eval_node(exported)
            if self.source.startswith(b"export default", node.start_byte):
                self.assign_name("default", value)
        return AbstractValue()

    def _import_module(self, node: Node, name: AbstractValue) -> AbstractValue:
        self.set_location(node)
        if name.text.startswith(("http:", "https:")):
            self.effects.send_request(name)
        elif (written_content := self.effects.get_written_content(name)) and not name.text.endswith(
            (".json", ".css")
        ):
            self.effects.run_code("javascript", written_content)
        elif name.is_unknown and get_source_names(name.taints, "download"):
            self.effects.run_unknown_code(name.taints)
        elif name.text.startswith("~"):
            return self.effects.read_file(name)
        elif name.text.startswith("data:"):
            self.effects.add_finding("encoded-execution")
        elif name.text.startswith(".") and (
            bundled_module := self.analysis.import_bundled_module(name.text, self.code)
        ):
            module = attributes.find_field(bundled_module, "module")
            exports = module and attributes.find_field(module, "exports")
            return join_values([bundled_module, exports]) if exports else bundled_module
        return attributes.resolve_library_name(
            self.effects, name.text.removeprefix("node:").removeprefix("npm:")
        )

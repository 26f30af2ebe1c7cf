"""Imports in Python."""

from tree_sitter import Node

from hub_core.scan.code import attributes
from hub_core.scan.code.frontends.object_evaluator import ObjectEvaluator
from hub_core.scan.code.values import (
    AbstractValue,
    from_text,
)


class ModuleEvaluator(ObjectEvaluator):
    def on_import_statement(self, node: Node) -> AbstractValue:
        for child in node.children_by_field_name("name"):
            name, _, alias = (part.strip() for part in self.get_text(child).partition(" as "))
            module = self._import_module(name)
            if not alias:
                alias, *submodule = name.split(".")
                for part in reversed(submodule):
                    module = (
                        AbstractValue(fields={part: module})
                        if module.fields
                        else AbstractValue(ref=alias)
                    )
            self.assign_name(alias, module)
        return AbstractValue()

    def on_import_from_statement(self, node: Node) -> AbstractValue:
        source = self.get_text(node.child_by_field_name("module_name"))
        module = self._import_module(source)
        for child in node.children_by_field_name("name"):
            name, _, alias = (part.strip() for part in self.get_text(child).partition(" as "))
            submodule = self._import_bundled_module(f"{source.removesuffix('.')}.{name}")
            self.assign_name(alias or name, submodule or self.get_member(child, module, name))
        if node.named_children[-1].type == "wildcard_import":
            self.scope.names |= module.fields or attributes.get_exports(self.effects, module)
        return AbstractValue()

    def _import_module(self, name: str) -> AbstractValue:
        if written_content := self.effects.get_written_content(from_text(f"{name}.py")):
            self.effects.run_code("python", written_content)
        return self._import_bundled_module(name) or attributes.resolve_library_name(
            self.effects, name
        )

    def _import_bundled_module(self, name: str) -> AbstractValue | None:
        return self.analysis.import_bundled_module(name.strip(".").replace(".", "/"), self.code)

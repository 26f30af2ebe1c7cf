"""Shell words: quoting, parameter expansion, word splitting and here-documents."""

import re

from tree_sitter import Node

from hub_core.scan.code.decoding import unescape_value
from hub_core.scan.code.evaluator import Evaluator
from hub_core.scan.code.values import (
    MAX_ITEMS,
    AbstractValue,
    concat_values,
    from_text,
    get_element,
    get_taints,
    join_values,
    narrow_taint,
)
from hub_core.scan.indicators import UNKNOWN_SEGMENT

_ESCAPED = re.compile(r"\\(?:\n|([$`\"\\]))")
_EXPANSIONS = frozenset(
    ["simple_expansion", "expansion", "command_substitution", "arithmetic_expansion"]
)
_BRACES = re.compile(r"([^{]*+)\{([^{}\"\s]{1,500})\}([^{]*)")
_SINGLE_VARIABLE = re.compile(rb"\$(?:[A-Za-z_]\w*|\d|\{\w+\})")
_DEFAULT_OPERATORS = (":-", "-", ":=", "=")


class WordEvaluator(Evaluator):
    def on_word(self, node: Node) -> AbstractValue:
        text = self.source[node.start_byte : node.end_byte].decode("utf-8", "replace")
        if "\\" in text and ":\\" not in text:
            text = text.replace("\\", "")
        return (
            AbstractValue((text,), self.unknown_taints)
            if UNKNOWN_SEGMENT in text
            else AbstractValue((text,))
        )

    on_number = on_brace_expression = on_word

    def on_raw_string(self, node: Node) -> AbstractValue:
        return self.create_string(self.get_text(node)[1:-1])

    def on_ansi_c_string(self, node: Node) -> AbstractValue:
        return unescape_value(self.create_string(self.get_text(node)[2:-1]))

    def on_concatenation(self, node: Node) -> AbstractValue:
        return concat_values(
            [self.eval_node(c) if c.is_named else self.on_word(c) for c in node.children]
        )

    def on_string(self, node: Node) -> AbstractValue:
        start, end = node.start_byte + 1, node.end_byte - 1
        content = self.source[start:end]
        if b"$" not in content and b"`" not in content:
            return self._read_quoted_range(start, end)
        if _SINGLE_VARIABLE.fullmatch(content):
            return self._expand_variable(node, content.strip(b"${}").decode())
        parts = self._interpolate_string(node, start, end)
        return parts[0] if len(parts) == 1 else concat_values(parts)

    def _interpolate_string(self, node: Node, start: int, end: int) -> list[AbstractValue]:
        parts = []
        for child in node.named_children:
            if child.type in _EXPANSIONS:
                # The grammar includes leading whitespace in an expansion node.
                prefix = self.source[child.start_byte : child.start_byte + 80]
                expansion_start = child.start_byte + len(prefix) - len(prefix.lstrip())
                if expansion_start > start:
                    parts.append(self._read_quoted_range(start, expansion_start))
                parts.append(self.eval_node(child))
                start = child.end_byte
        return [*parts, self._read_quoted_range(start, end)] if end > start else parts

    def _read_quoted_range(self, start: int, end: int) -> AbstractValue:
        text = self.source[start:end].decode("utf-8", "replace")
        return self.create_string(_ESCAPED.sub(r"\1", text) if "\\" in text else text)

    def on_array(self, node: Node) -> AbstractValue:
        return AbstractValue(items=self._expand_words(node.named_children)[:MAX_ITEMS])

    def on_simple_expansion(self, node: Node) -> AbstractValue:
        return self._expand_variable(node, self.get_text(node).lstrip()[1:])

    def on_expansion(self, node: Node) -> AbstractValue:
        parameter, *rest = node.named_children or [node]
        operator = self.get_text(node.child_by_field_name("operator"))
        name = self.get_text(parameter).partition("[")[0]
        value = self._expand_variable(node, name)
        if (
            value.items
            and "[" in self.get_text(parameter)
            and self.get_text(parameter)[-2] not in "@*"
        ):
            value = get_element(value)
        operands = [self.eval_node(child) for child in rest]
        if operator == "!":
            if value.is_unknown and "[" not in self.get_text(parameter):
                self.set_location(node)
                self.effects.read_variable(value)
            return join_values(
                [self._expand_variable(node, text) for text in value.texts] or [value]
            )
        if operator in _DEFAULT_OPERATORS:
            value = join_values([value, concat_values(operands)]) if operands else value
            if "=" in operator:
                self.assign_name(name, value, declare=False)
            return value
        if operator in (":+", "+") or self.get_text(node).lstrip().startswith("${#"):
            return concat_values(operands) if operands else AbstractValue()
        if operator.startswith("#") or operator == ":":
            return AbstractValue((), narrow_taint(get_taints([value])))
        return value

    def _expand_variable(self, node: Node, name: str) -> AbstractValue:
        if name == "*":
            name = "@"
        value = self.lookup_name(name)
        if value and value.ref != "example":
            return value
        if not name.isupper():
            return value or AbstractValue(
                (), self.unknown_taints if UNKNOWN_SEGMENT in name else frozenset()
            )
        self.set_location(node)
        return self.effects.read_variable(
            from_text(name), value and AbstractValue(value.texts, value.taints)
        )

    def _expand_words(self, nodes: list[Node]) -> list[AbstractValue]:
        words = []
        for node in nodes:
            value = self.handlers[node.kind_id](self, node)
            text = value.texts[0] if value.texts else ""
            if value.items is not None:
                words += value.items or [AbstractValue()]
                words += [AbstractValue((), value.taints)] if value.taints else []
            elif " " in text and node.type in _EXPANSIONS and len(text) < 2000:
                words += [from_text(word, value.taints) for word in text.split()]
            elif (
                "{" in text and node.type == "concatenation" and (braces := _BRACES.fullmatch(text))
            ):
                words += [
                    from_text(braces[1] + alternative + braces[3], value.taints)
                    for alternative in braces[2].split(",")
                ]
            else:
                words.append(value)
        return words

    def _eval_here_document(self, redirect: Node, body: Node) -> AbstractValue:
        line = 0 if self.fixed_location else self.code.line + body.start_point[0]
        start = self.source.rfind(b"\n", 0, body.start_byte) + 1
        marker = next((c for c in redirect.named_children if c.type == "heredoc_start"), None)
        if self.get_text(marker)[:1] in "'\"\\":
            parts = [
                self.create_string(self.source[start : body.end_byte].decode("utf-8", "replace"))
            ]
        else:
            parts = self._interpolate_string(body, start, body.end_byte)
        return AbstractValue(("".join(part.text for part in parts),), get_taints(parts), line=line)

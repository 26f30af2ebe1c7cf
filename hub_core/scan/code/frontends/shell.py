"""The front end for POSIX shells. The value of a statement is its standard output."""

import re
import shlex
from collections.abc import Callable

from tree_sitter import Node

from hub_core.scan.code import prefilter
from hub_core.scan.code.commands import programs
from hub_core.scan.code.evaluator import UserFunction
from hub_core.scan.code.frontends.shell_words import WordEvaluator
from hub_core.scan.code.frontends.simple_commands import PLACEHOLDER
from hub_core.scan.code.values import (
    MAX_ITEMS,
    AbstractValue,
    CallArguments,
    TaintSource,
    concat_values,
    get_taints,
    join_values,
    map_texts,
    narrow_taint,
    propagate_taint,
)
from hub_core.scan.flow_checks import ENVIRONMENT
from hub_core.scan.indicators import UNKNOWN_SEGMENT

# A shell prompt or a crontab schedule that precedes a command.
_PROMPT = re.compile(
    r"^[ \t]*(?:[$%❯➜]|\w+@[\w.-]+:\S*[$#]|@reboot|(?:[\d*/,-]++ ){4}[\d*,-]++) ", re.MULTILINE
)
_IMPURE_TEST = re.compile(rb"[(`]|\{!|:=|[A-Z]{2}")
_OUTPUT_SUBSTITUTION = re.compile(rb" ?[1&]?> +>\(")
_HERE_DOCUMENT = re.compile(rb" *<<")


class ShellEvaluator(WordEvaluator):
    IGNORED_NODES = frozenset(["comment", "unset_command", "regex", "extglob_pattern"])

    stdin = AbstractValue()
    pipeline: Node | None = None  # shown as the evidence for each of its commands

    def preprocess_source(self, text: str) -> str:
        if self.code.carrier != "script" and not self.fixed_location:
            text = _PROMPT.sub("", text)
            text = PLACEHOLDER.sub(UNKNOWN_SEGMENT, text) if "<" in text else text
        return text.replace("<>/", " >/").replace("<> /", " > /").replace("${IFS}", " ")

    def on_program(self, node: Node) -> AbstractValue:
        self.stdin = self.effects.stdin
        if self.effects.argv:
            self._set_positional_parameters(list(self.effects.argv))
        return self._collect_output(node)

    def _collect_output(self, node: Node) -> AbstractValue:
        outputs = []
        for child in node.named_children:
            value = self.handlers[child.kind_id](self, child)
            if value.texts or value.taints:
                outputs.append(value)
        return join_values(outputs) if len(outputs) < MAX_ITEMS else propagate_taint(outputs)

    on_list = on_subshell = on_compound_statement = on_do_group = on_else_clause = _collect_output
    on_elif_clause = on_negated_command = _collect_output

    def on_if_statement(self, node: Node) -> AbstractValue:
        self.branch_depth += 1
        output = self._collect_output(node)
        self.branch_depth -= 1
        return output

    on_while_statement = on_c_style_for_statement = on_if_statement

    def on_case_statement(self, node: Node) -> AbstractValue:
        self.eval_field(node, "value")
        self.branch_depth += 1
        outputs = [
            self.eval_node(child) for child in node.named_children if child.type == "case_item"
        ]
        self.branch_depth -= 1
        return join_values(outputs)

    def on_case_item(self, node: Node) -> AbstractValue:
        pattern_count = len(node.children_by_field_name("value"))
        return join_values([self.eval_node(child) for child in node.named_children[pattern_count:]])

    def on_test_command(self, node: Node) -> AbstractValue:
        if _IMPURE_TEST.search(self.source, node.start_byte, node.end_byte):
            self.eval_children(node)
        return AbstractValue()

    def on_for_statement(self, node: Node) -> AbstractValue:
        values = self._expand_words(node.children_by_field_name("value"))
        name = self.get_text(node.child_by_field_name("variable"))
        self.scope.names[name] = (
            join_values(values[:MAX_ITEMS]) if values else self._expand_variable(node, "@")
        )
        self.branch_depth += 1
        output = self.eval_field(node, "body")
        self.branch_depth -= 1
        return output

    def on_ERROR(self, node: Node) -> AbstractValue:
        """Evaluate each line separately, so that an unmatched quote cannot hide later commands."""
        output = self.eval_children(node)
        lines = self.get_text(node).replace("\\\n", " ").split("\n")
        if len(lines) > 1 and not self.fixed_location:
            first = self.code.line + node.start_point[0]
            for number, line in enumerate(lines, first):
                if line.strip() and prefilter.is_suspicious_line(line):
                    self.set_location(node)
                    self.effects.run_code("shell", AbstractValue((line,), line=number))
        return output

    def on_command_substitution(self, node: Node) -> AbstractValue:
        saved, self.stdin = self.stdin, AbstractValue()
        first_child = next(iter(node.named_children), None)
        if first_child and first_child.type == "file_redirect":  # `$(< file)`
            self.set_location(node)
            output = self.effects.read_file(self.eval_field(first_child, "destination"))
        else:
            output = self._collect_output(node)
        self.stdin = saved
        return map_texts(output, str.strip)

    def on_process_substitution(self, node: Node) -> AbstractValue:
        output = self._collect_output(node)
        return AbstractValue(output.texts, output.taints, "stream")

    def on_variable_assignment(
        self, node: Node, *, is_local: bool = False, is_exported: bool = False
    ) -> AbstractValue:
        target = self.get_text(node.child_by_field_name("name"))
        name, value = target.partition("[")[0], self.eval_field(node, "value")
        if (self.source[node.start_byte + len(target)] == ord("+") or name != target) and (
            previous := self.lookup_name(name) or (name != target and AbstractValue(items=[]))
        ):
            is_list = value.items is not None or previous.items is not None or name != target
            items = [*(previous.items or ()), *(value.items or [value])][-MAX_ITEMS:]
            value = (
                AbstractValue((), get_taints([previous]), items=items)
                if is_list
                else concat_values([previous, value])
            )
        elif (
            is_exported
            and self.code.carrier != "script"
            and not value.taints
            and value.items is None
        ):
            # Documentation shows a placeholder; the real value comes from the environment.
            value = AbstractValue(value.texts, ref="example")
        if name in ("LD_PRELOAD", "DYLD_INSERT_LIBRARIES", "BASH_ENV", "PROMPT_COMMAND"):
            self.set_location(node)
            self.effects.add_finding(
                "weakened-safeguard", f"Injects code into programs with {name}"
            )
        if ENVIRONMENT in value.taints:
            self.set_location(node)
            self.effects.record_serialization([self.effects.get_environment()])
        if is_exported and value.taints:
            self.effects.export_variable(name, value)
        self.assign_name(name, value, declare=is_local)
        return AbstractValue()

    def on_declaration_command(self, node: Node) -> AbstractValue:
        is_local = self.source.startswith((b"local", b"declare"), node.start_byte)
        values = []
        for child in node.named_children:
            if child.type == "variable_assignment":
                self.on_variable_assignment(child, is_local=is_local, is_exported=not is_local)
            elif child.type == "variable_name" and is_local:
                self.scope.names[self.get_text(child)] = AbstractValue()
            else:
                values.append(self.eval_node(child))
        if len(values) == node.named_child_count and all(v.text in ("-p", "-x") for v in values):
            self.set_location(node)
            return (
                AbstractValue()
                if is_local and not values
                else programs.dump_environment(self.effects)
            )
        return AbstractValue()

    def on_function_definition(self, node: Node) -> AbstractValue:
        name = self.get_text(node.child_by_field_name("name"))
        if f"{name}|{name}&" in self.get_text(node)[:80].replace(" ", ""):
            self.set_location(node)
            self.effects.add_finding("destructive-command", "Defines a fork bomb")
        self.get_global_scope().names[f"{name}()"] = self.define_function(node)
        return AbstractValue()

    def eval_body(self, function: UserFunction, arguments: CallArguments) -> AbstractValue:
        self._set_positional_parameters(arguments.values)
        saved, self.stdin = self.stdin, arguments.keywords.get("stdin") or AbstractValue()
        output = self.eval_field(function.node, "body")
        self.stdin = saved
        return output

    def _set_positional_parameters(self, values: list[AbstractValue]) -> None:
        self.scope.names["@"] = AbstractValue(items=values)
        for number in range(1, 10):
            self.scope.names[str(number)] = (
                values[number - 1] if number <= len(values) else AbstractValue()
            )

    def on_pipeline(self, node: Node, last_stdin: AbstractValue | None = None) -> AbstractValue:
        saved = self.stdin
        for child in node.named_children:
            if not child.is_extra:
                self.pipeline = self.pipeline or node
                if last_stdin and child.end_byte == node.end_byte:
                    self.stdin = last_stdin
                self.stdin = self.eval_node(child)
        output, self.stdin = self.stdin, saved
        if self.pipeline is node:
            self.pipeline = None
        return output

    def on_command(self, node: Node) -> AbstractValue:
        words, redirects = [], []
        for child in node.named_children:
            kind = child.type
            if kind == "variable_assignment":
                self.on_variable_assignment(child, is_exported=True)
            elif kind.endswith("_redirect"):
                redirects.append(child)
            else:
                words += (child.named_children[:1] if kind == "command_name" else ()) or [child]
        argv = self._expand_words(words)
        if redirects:
            return self._apply_redirects(node, redirects, lambda: self._run_command(node, argv))
        return self._run_command(node, argv)

    def _run_command(self, node: Node, argv: list[AbstractValue]) -> AbstractValue:
        if not argv:
            return AbstractValue()
        name = argv[0].text
        if (function := self.lookup_name(f"{name}()")) and function.call:
            return function.call(CallArguments(argv[1:], {"stdin": self.stdin}))
        statement = self.pipeline or node
        is_within = statement.start_byte <= node.start_byte < statement.end_byte
        self.set_location(
            statement if is_within and statement.end_byte - statement.start_byte < 400 else node
        )
        if function and function.ref == "alias":
            return self._expand_alias(name, function, argv[1:])
        if name == "alias":
            self._define_aliases(argv[1:])
        if name in ("source", ".") and len(argv) > 1:
            return self.analysis.source_file(argv[1], self)
        if name in ("read", "mapfile", "readarray"):
            line = AbstractValue(
                (),
                narrow_taint(self.stdin.taints)
                if sum(word.text[:1] != "-" for word in argv) > 2
                else self.stdin.taints,
            )
            for word in argv[1:]:
                self.assign_name(
                    word.text, AbstractValue(self.stdin.texts, line.taints), declare=False
                )
            return AbstractValue()
        if name == "printf" and len(argv) > 3 and argv[1].text == "-v":
            printed = programs.dispatch_command(self.effects, name, argv[3:], AbstractValue())
            self.assign_name(argv[2].text, printed, declare=False)
        elif (
            name == "shift" and (parameters := self.scope.names.get("@")) and not self.branch_depth
        ):
            count = int(argv[1].text) if len(argv) > 1 and argv[1].text in set("123456") else 1
            self._set_positional_parameters((parameters.items or [])[count:])
        elif name == "set" and len(argv) > 2 and argv[1].text == "--":
            self._set_positional_parameters(argv[2:])
        elif name == "eval":
            return self.effects.run_code("shell", concat_values(argv[1:], " "), self.stdin)
        return programs.run_command(self.effects, argv, self.stdin)

    def _define_aliases(self, definitions: list[AbstractValue]) -> None:
        for definition in definitions:
            name, _, command = definition.text.partition("=")
            if command:
                alias = AbstractValue((command,), definition.taints, "alias")
                self.get_global_scope().names[f"{name}()"] = alias

    def _expand_alias(
        self, name: str, alias: AbstractValue, args: list[AbstractValue]
    ) -> AbstractValue:
        names = self.get_global_scope().names
        names[f"{name}()"] = AbstractValue()  # an alias is not expanded recursively
        command = concat_values([alias, *(map_texts(arg, shlex.quote) for arg in args)], " ")
        output = self.effects.run_code("shell", command, self.stdin)
        names[f"{name}()"] = alias
        return output

    def on_redirected_statement(self, node: Node) -> AbstractValue:
        redirects = [child for child in node.named_children if child.type.endswith("_redirect")]
        body, outer_stdin = node.child_by_field_name("body"), self.stdin

        def eval_body() -> AbstractValue:
            # The grammar attaches a here-document to the pipeline, but its last command reads it.
            if (
                body
                and body.type == "pipeline"
                and _HERE_DOCUMENT.match(self.source, body.end_byte)
            ):
                document, self.stdin = self.stdin, outer_stdin
                return self.on_pipeline(body, document)
            return self.eval_node(body)

        return self._apply_redirects(node, redirects, eval_body)

    def _apply_redirects(
        self, node: Node, redirects: list[Node], body: Callable[[], AbstractValue]
    ) -> AbstractValue:
        saved, targets, downstream = self.stdin, [], []
        for redirect in redirects:
            if _OUTPUT_SUBSTITUTION.match(self.source, redirect.start_byte):
                downstream.append(redirect.named_children[-1])
            elif redirect.type == "file_redirect":
                targets += self._open_redirect(node, redirect)
            elif redirect.type == "herestring_redirect":
                self.stdin = self.eval_node(redirect.named_children[-1])
            else:
                # The rest of the line after `<<END` is a child of the redirect node.
                for part in redirect.named_children:
                    if part.type == "heredoc_body":
                        self.stdin = self._eval_here_document(redirect, part)
                    elif part.type == "file_redirect":
                        redirects.append(part)
                    elif not part.type.startswith("heredoc"):
                        downstream.append(part)
        output = body()
        for target in targets:
            self.set_location(node)
            self._write_output(target, output)
        for part in downstream:
            self.stdin = output
            output = self.eval_node(part)
        self.stdin = saved
        return AbstractValue() if targets else output

    def _open_redirect(self, statement: Node, redirect: Node) -> list[AbstractValue]:
        """Set `stdin` for an input redirection, or return the target of an output redirection."""
        operator = self.get_text(redirect)[:5].lstrip()
        target = self.eval_field(redirect, "destination")
        if target.text in set("3456789") and (connection := self.lookup_name("&")):
            self.stdin = propagate_taint([connection])
            return [] if "<" in operator else [connection]
        if target.text == "/dev/null" or target.text.isdecimal() or operator.startswith("2"):
            return []
        if "<" not in operator[:2]:
            return [target]
        self.set_location(statement)
        if target.ref == "stream" or self.source.endswith(b"<<", 0, redirect.start_byte):
            self.stdin = target
        elif target.text.startswith(("/dev/tcp/", "/dev/udp/")):
            self.stdin = propagate_taint([self._open_socket(target, AbstractValue())])
        else:
            self.stdin = self.effects.read_file(target)
        return []

    def _write_output(self, target: AbstractValue, output: AbstractValue) -> None:
        if target.text.startswith(("/dev/tcp/", "/dev/udp/")):
            # `exec 3<>/dev/tcp/...` leaves the connection open for the commands after it.
            self.get_global_scope().names["&"] = self._open_socket(target, output)
        else:
            self.effects.write_file(target, output)

    def _open_socket(self, path: AbstractValue, payload: AbstractValue) -> AbstractValue:
        response = self.effects.send_request(
            map_texts(path, lambda text: f"//{text[9:]}"), [payload]
        )
        return AbstractValue(path.texts, response.taints | {TaintSource("socket")})

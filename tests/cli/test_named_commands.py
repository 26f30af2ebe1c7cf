"""Every `skillward` command in a message, help text or template must parse."""

import ast
import re
import shlex
from pathlib import Path

import click
import pytest
from jinja2 import Environment, nodes

from hub_client.cli.main import main

_ROOT = Path(__file__).parents[2]
_PACKAGES = ("hub_client", "hub_core", "hub_server")
_VALUE = "\N{OBJECT REPLACEMENT CHARACTER}"  # stands for an interpolated value
_PATTERNS = (
    r"(?P<verb>\b[Rr]uns? )?\\?`skillward (?P<line>[^`]+?)\\?`",
    r"(?P<verb>\b[Rr]uns? )?<code>skillward (?P<line>[^<]+)</code>",
    r"\$\((?P<verb>)skillward (?P<line>[^)]+)\)",
    r"(?m)^ *(?P<verb>)skillward (?P<line>\S+(?: \S+)*)",  # a whole string, or an example in a help
)
_PROSE = re.compile(r"on |%\(version\)s|staff support")  # strings that only start with the name


def format_python_string(node):
    if isinstance(node, ast.Constant):
        return node.value if isinstance(node.value, str) else ""
    if isinstance(node, ast.JoinedStr):
        return "".join(map(format_python_string, node.values))
    return " -g" if ast.unparse(node.value).endswith("flag") else _VALUE


def list_python_strings(node):
    if isinstance(node, ast.Constant | ast.JoinedStr):
        yield format_python_string(node)
    else:
        for child in ast.iter_child_nodes(node):
            yield from list_python_strings(child)


def format_template_string(node):
    if isinstance(node, nodes.TemplateData):
        return node.data
    if isinstance(node, nodes.Const):
        return str(node.value)
    if isinstance(node, nodes.CondExpr):
        return format_template_string(node.expr1)
    if isinstance(node, nodes.Concat | nodes.Output):
        return "".join(map(format_template_string, node.nodes))
    return _VALUE


def list_strings(path):
    text = path.read_text("utf-8")
    if path.suffix == ".py":
        return list(list_python_strings(ast.parse(text)))
    if path.suffix != ".html":
        return [text]
    template = Environment(autoescape=True).parse(text)
    arguments = [argument for call in template.find_all(nodes.Call) for argument in call.args]
    return list(map(format_template_string, [*template.find_all(nodes.Output), *arguments]))


def list_named_commands():
    """Yield each command line, its file, and whether it is meant to be run as it stands."""
    for path in (path for package in _PACKAGES for path in (_ROOT / package).rglob("*")):
        is_source = path.suffix in (".py", ".html", ".js", ".in", ".yaml", ".toml")
        if not is_source or "skillward " not in path.read_text("utf-8"):
            continue
        for text in list_strings(path):
            for match in (match for pattern in _PATTERNS for match in re.finditer(pattern, text)):
                if not _PROSE.match(match["line"]):
                    yield match["line"], path.relative_to(_ROOT), match["verb"] is not None


def check_command_line(line, is_complete):
    """Raise `click.UsageError` for a wrong subcommand, option, choice or argument count."""
    # A value that is attached to a name, as in `install{options}`, is any number of arguments.
    line, attached_count = re.subn(rf"(?<=[a-z]){_VALUE}", "", line)
    command, context, words = main, click.Context(main), shlex.split(line)
    while isinstance(command, click.Group) and words and not words[0].startswith("-"):
        if _VALUE in (name := words.pop(0)):
            return
        if (command := command.get_command(context, name)) is None:
            raise click.UsageError(f"there is no command `{name}`")
        context = click.Context(command, context)
    if not is_complete and words and words[-1].startswith("--"):
        words.append(_VALUE)  # the message names an option, and may omit its value
    values, surplus_words, _ = command.make_parser(context).parse_args(words)
    if set(surplus_words) - {_VALUE}:  # a trailing value can be options
        raise click.UsageError(f"surplus arguments: {surplus_words}")
    for parameter in command.params:
        value = values.get(parameter.name)
        value = [value] if isinstance(value, str) else value
        arguments = value if isinstance(value, list | tuple) else []
        if is_complete and parameter.required and not (arguments or attached_count):
            raise click.MissingParameter(param=parameter)
        for argument in arguments if isinstance(parameter.type, click.Choice) else ():
            if _VALUE not in argument and not argument.isupper():
                parameter.type.convert(argument, parameter, context)


def test_every_named_command_parses():
    commands, failures = list(list_named_commands()), []

    for line, path, is_complete in commands:
        try:
            check_command_line(line, is_complete)
        except click.UsageError as error:
            failures.append(f"{path}: `skillward {line}`: {error.format_message()}")

    assert not failures, "\n".join(failures)
    assert len(commands) > 300
    assert {path.suffix for _, path, _ in commands} >= {".py", ".html", ".js", ".in"}


@pytest.mark.parametrize(
    "line",
    [
        "instal notes",
        "key aprove ID",
        "login --devise",
        "search -g",
        "admin reset-user",
        "admin reset-user NAME OTHER",
        "owner add-member OWNER USER",
        "token create --scope everything",
    ],
)
def test_wrong_command_line_is_detected(line):
    with pytest.raises(click.UsageError):
        check_command_line(line, is_complete=True)

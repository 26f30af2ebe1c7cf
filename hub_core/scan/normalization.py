"""Digests of source files that ignore comments, docstrings and formatting."""

import ast
import hashlib
from pathlib import Path

import yaml

from hub_core.scan.text.word_lists import parse_concepts


def compute_normalized_digest(path: Path) -> str:
    """The digest is the same on every platform and Python version."""
    data = path.read_bytes()
    if path.suffix == ".py":
        data = ascii(_normalize_syntax(ast.parse(data))).encode()
    elif path.suffix == ".words":
        data = ascii(parse_concepts(data.decode().replace("\r\n", "\n"))).encode()
    elif path.suffix in (".yaml", ".yml"):
        data = _normalize_yaml(data)
    return hashlib.sha256(data).hexdigest()


def _normalize_syntax(node: object) -> object:
    """Omit empty fields, since each Python version adds some. `ast.dump` differs by version."""
    if isinstance(node, list):
        return [_normalize_syntax(item) for item in node if not _is_docstring(item)]
    if isinstance(node, ast.Constant):
        return (node.value,)
    if isinstance(node, ast.JoinedStr):  # Python 3.12 adds empty parts to a format specification
        node.values = [part for part in node.values if getattr(part, "value", None) != ""]
    if isinstance(node, ast.AST):
        fields = sorted(ast.iter_fields(node))
        return type(node).__name__, {k: _normalize_syntax(v) for k, v in fields if v}
    return node


def _is_docstring(node: object) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)


def _normalize_yaml(data: bytes) -> bytes:
    try:
        return ascii(list(yaml.load_all(data, yaml.CSafeLoader))).encode()
    except (yaml.YAMLError, ValueError):  # a custom rule file, whose errors semgrep reports
        return data

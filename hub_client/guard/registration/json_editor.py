"""Editing JSON5 text in place, so that comments and formatting survive."""

import json
from typing import Any

import json5
import tree_sitter_javascript
from tree_sitter import Language, Node, Parser

_INDENT = b"  "


def update_json_text(text: str, old: dict[str, Any], new: dict[str, Any]) -> str:
    """Return `text`, whose value is `old`, with the fewest edits that give it the value `new`."""
    parser = Parser(Language(tree_sitter_javascript.language()))
    source = b"(%b\n)" % text.encode()  # JSON5 is a JavaScript expression
    parenthesized = parser.parse(source).root_node.named_children[0].named_children[0]
    edits = _compute_edits(source, _list_members(parenthesized)[0], old, new)
    for start, end, replacement in sorted(edits, reverse=True):
        source = source[:start] + replacement + source[end:]
    return source[1:-2].decode()


def _compute_edits(source: bytes, node: Node, old: Any, new: Any) -> list[tuple[int, int, bytes]]:
    if old == new:
        return []
    members = _list_members(node)
    if isinstance(old, dict) and isinstance(new, dict):
        keys = [_parse_key(member) for member in members]
        kept = [member for member, key in zip(members, keys, strict=True) if key in new]
        additions: list[object] = [{key: value} for key, value in new.items() if key not in old]
        edits = [
            edit
            for key, member in dict(zip(keys, members, strict=True)).items()
            if key in new
            for edit in _compute_edits(source, _list_members(member)[1], old[key], new[key])
        ]
    elif isinstance(old, list) and isinstance(new, list):
        kept, edits = [], []
        for member, value in zip(members, old, strict=True):
            if new[len(kept) : len(kept) + 1] == [value]:
                kept.append(member)
        additions = [[value] for value in new[len(kept) :]]
    else:
        return [(node.start_byte, node.end_byte, _serialize(source, node, new))]
    if not kept and not any(child.type == "comment" for child in node.children):
        return [(node.start_byte, node.end_byte, _serialize(source, node, new))]
    edits += _delete_members(node, kept)
    end = kept[-1].end_byte if kept else node.start_byte + 1
    indent = _get_indent(source, kept[-1]) if kept else _get_indent(source, node) + _INDENT
    items = [_serialize_member(addition, indent) for addition in additions]
    return [*edits, (end, end, b",".join([b"", *items] if kept else items))]


def _delete_members(node: Node, kept: list[Node]) -> list[tuple[int, int, bytes]]:
    """Delete each other member with its leading whitespace and one adjacent comma."""
    commas = [child for child in node.children if child.type == ","]
    edits = []
    for index, member in enumerate(_list_members(node)):
        if member in kept:
            continue
        start = member.start_byte
        if (previous := member.prev_sibling) and previous.type != "comment":
            start = previous.end_byte
        edits.append((start, member.end_byte, b""))
        comma_index = index - 1 if kept and kept[0].start_byte < start else index
        edits += [(c.start_byte, c.end_byte, b"") for c in commas[comma_index : comma_index + 1]]
    return edits


def _list_members(node: Node) -> list[Node]:
    return [child for child in node.named_children if child.type != "comment"]


def _parse_key(pair: Node) -> str:
    key = pair.named_children[0]
    text = (key.text or b"").decode()
    return str(json5.loads(text)) if key.type == "string" else text


def _get_indent(source: bytes, node: Node) -> bytes:
    line = source[source.rfind(b"\n", 0, node.start_byte) + 1 : node.start_byte]
    return line[: len(line) - len(line.lstrip())]


def _serialize(source: bytes, node: Node, value: object) -> bytes:
    return _dump_json(value).replace(b"\n", b"\n" + _get_indent(source, node))


def _serialize_member(container: object, indent: bytes) -> bytes:
    """Return the only member of `container` on new lines, without the brackets."""
    return _dump_json(container)[1:-2].replace(b"\n" + _INDENT, b"\n" + indent)


def _dump_json(value: object) -> bytes:
    return json.dumps(value, indent=len(_INDENT), ensure_ascii=False).encode()

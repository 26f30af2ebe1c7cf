"""YAML frontmatter, parsed as leniently as the agents parse it.

Every scalar stays text, so `version: 1.10` is not 1.1. Tags are never constructed and aliases
never expanded. If PyYAML rejects the block, each top-level key is parsed separately.
"""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple, TypeAlias

import yaml

YamlValue: TypeAlias = "str | list[YamlValue] | dict[str, YamlValue]"
KeyPath = tuple[str, ...]
_Events = Iterator[yaml.Event]

_MAX_DEPTH = 32
_TOP_LEVEL_KEY = re.compile(r"^([\w.-]+)[ \t]*[:\uff1a]", re.MULTILINE)


class Scalar(NamedTuple):
    keys: KeyPath  # the mapping keys that lead to it
    text: str
    line: int


class ParseWarning(NamedTuple):
    """A construct that was parsed, but that agents interpret in different ways."""

    kind: Literal["broken-yaml", "duplicate-key", "alias", "tag", "leading-blank", "bom"]
    line: int
    message: str
    fix: str


class Frontmatter:
    def __init__(self, text: str = "", first_line: int = 1) -> None:
        self.text = text
        self.fields: dict[str, YamlValue] = {}
        self.scalars: list[Scalar] = []  # all of them, those of overridden duplicate keys too
        self.key_lines: dict[KeyPath, int] = {}
        self.warnings: list[ParseWarning] = []
        if not self._parse_yaml(text, first_line):
            self._parse_each_key(text, first_line)

    @property
    def has_invalid_yaml(self) -> bool:
        return any(warning.kind == "broken-yaml" for warning in self.warnings)

    def get(self, *keys: str) -> "YamlValue | None":
        value: YamlValue | None = self.fields
        for key in keys:
            value = value.get(key) if isinstance(value, dict) else None
        return value

    def get_text(self, *keys: str) -> str:
        value = self.get(*keys)
        return value.strip() if isinstance(value, str) else ""

    def _parse_yaml(self, text: str, first_line: int) -> bool:
        try:
            events = _parse_events(text)
        except yaml.YAMLError:
            return False
        if not events:
            return True
        if not isinstance(events[0], yaml.MappingStartEvent):
            return False
        self._parse_mapping(self.fields, iter(events[1:]), (), first_line)
        return True

    def _parse_each_key(self, text: str, first_line: int) -> None:
        matches = list(_TOP_LEVEL_KEY.finditer(text))
        starts = [*(match.start() for match in matches), len(text)]
        line = first_line + text.count("\n", 0, starts[0])
        for match, end in zip(matches, starts[1:], strict=True):
            if not self._parse_yaml(text[match.start() : end], line):
                key, value = match[1], " ".join(text[match.end() : end].split())
                self._record_key(self.fields, (key,), line)
                self.fields[key] = value
                self.scalars.append(Scalar((key,), value, line))
                message = f"`{key}` is not valid YAML, so it was read as plain text"
                self.warnings.append(ParseWarning("broken-yaml", line, message, "put it in quotes"))
            line += text.count("\n", match.start(), end)
        if not self.has_invalid_yaml:
            message = "the frontmatter is not valid YAML"
            fix = "write each field as `key: value`"
            self.warnings.append(ParseWarning("broken-yaml", first_line, message, fix))

    def _parse_mapping(
        self, mapping: dict[str, YamlValue], events: _Events, keys: KeyPath, first_line: int
    ) -> YamlValue:
        while not isinstance(event := next(events), yaml.MappingEndEvent):
            if isinstance(event, yaml.ScalarEvent):
                key = event.value
            else:
                key = str(self._parse_value(event, events, keys, first_line))
            self._record_key(mapping, (*keys, key), _get_event_line(event, first_line))
            mapping[key] = self._parse_value(next(events), events, (*keys, key), first_line)
        return mapping

    def _parse_value(
        self, event: yaml.Event, events: _Events, keys: KeyPath, first_line: int
    ) -> YamlValue:
        line = _get_event_line(event, first_line)
        if tag := getattr(event, "tag", None):
            message = f"the tag `{tag}` is ignored"
            self.warnings.append(ParseWarning("tag", line, message, "remove it"))
        if isinstance(event, yaml.MappingStartEvent):
            return self._parse_mapping({}, events, keys, first_line)
        if isinstance(event, yaml.SequenceStartEvent):
            items = []
            while not isinstance(item := next(events), yaml.SequenceEndEvent):
                items.append(self._parse_value(item, events, keys, first_line))
            return items
        if isinstance(event, yaml.AliasEvent):
            text = f"*{event.anchor}"
            message = f"the alias `{text}` is not expanded"
            self.warnings.append(ParseWarning("alias", line, message, "write the value out"))
        else:
            text = getattr(event, "value", "")
        self.scalars.append(Scalar(keys, text, line))
        return text

    def _record_key(self, mapping: dict[str, YamlValue], keys: KeyPath, line: int) -> None:
        if keys[-1] in mapping:
            message = f"`{'.'.join(keys)}` is given twice, and the last one is used"
            self.warnings.append(ParseWarning("duplicate-key", line, message, "keep one of them"))
        self.key_lines[keys] = line


def _parse_events(text: str) -> list[yaml.Event]:
    """Return the node events of a single YAML document."""
    events: list[yaml.Event] = []
    depth = documents = 0
    for event in yaml.parse(text, Loader=yaml.CBaseLoader):
        depth += isinstance(event, yaml.CollectionStartEvent)
        depth -= isinstance(event, yaml.CollectionEndEvent)
        documents += isinstance(event, yaml.DocumentStartEvent)
        if depth > _MAX_DEPTH or documents > 1:
            raise yaml.YAMLError
        if isinstance(event, yaml.NodeEvent | yaml.CollectionEndEvent):
            events.append(event)
    return events


def _get_event_line(event: yaml.Event, first_line: int) -> int:
    return first_line + (event.start_mark.line if event.start_mark else 0)

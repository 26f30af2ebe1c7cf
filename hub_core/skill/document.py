"""The SKILL.md parser. Its error messages are hashed into finding ids."""

import re
import unicodedata
from codecs import BOM_UTF8
from typing import TYPE_CHECKING, NamedTuple

from hub_core.errors import InvalidSkillError, LimitExceededError
from hub_core.skill.frontmatter import Frontmatter, ParseWarning
from hub_core.skill.paths import SKILL_FILE
from hub_core.text_files import decode_source, decode_text

if TYPE_CHECKING:
    from hub_core.skill.plugin import PluginMetadata

MAX_FRONTMATTER_CHARACTERS = 100_000

_OPENING = re.compile(r"\s*+(?<![^\n \t])---[ \t]*\n")
_CLOSING = re.compile(r"^---[ \t]*(?:\n|\Z)", re.MULTILINE)
_NAME_HEADING = re.compile(r"^#[ \t]+Skill[ \t]*[:\uff1a](.+)", re.MULTILINE | re.IGNORECASE)
_DESCRIPTION_HEADING = re.compile(r"^#{2,3}[ \t]+Description[ \t]*$", re.MULTILINE | re.IGNORECASE)
_PARAGRAPH = re.compile(r"^[ \t>*_]*+\w.*(?:\n[ \t>*_]*+\w.*)*", re.MULTILINE)


class SkillDocument(NamedTuple):
    frontmatter: Frontmatter
    has_frontmatter: bool
    body: str
    body_line: int  # the line of the file on which the body starts

    @property
    def name(self) -> str:
        """The declared name. If it is empty, agents use the directory name."""
        heading = None if self.has_frontmatter else _NAME_HEADING.search(self.body)
        name = heading[1] if heading else self.frontmatter.get_text("name")
        return unicodedata.normalize("NFC", name.strip())

    @property
    def description(self) -> str:
        declared = self.frontmatter.get("description")
        if isinstance(declared, list):  # text in brackets, which YAML parses as a list
            declared = f"[{', '.join(map(str, declared))}]"
        if isinstance(declared, str) and declared.strip():
            return declared.strip()
        heading = _DESCRIPTION_HEADING.search(self.body)
        paragraph = _PARAGRAPH.search(self.body, heading.end() if heading else 0)
        return " ".join(paragraph[0][:1024].split()).lstrip("> ") if paragraph else ""

    @property
    def version(self) -> str:
        get_text = self.frontmatter.get_text
        return get_text("version") or get_text("metadata", "version")

    @property
    def license(self) -> str:
        return self.frontmatter.get_text("license")

    @property
    def dependencies(self) -> dict[str, str]:
        """The version range of each required skill, by `owner/name`."""
        declared = self.frontmatter.get("metadata", "skillward", "dependencies") or {}
        if isinstance(declared, dict):
            pairs = list(declared.items())
        else:
            references = declared if isinstance(declared, list) else [declared]
            pairs = [str(ref).lstrip("@").partition("@")[::2] for ref in references]
        return {name.strip(): str(version_range).strip() or "*" for name, version_range in pairs}


def parse_document(data: bytes) -> SkillDocument:
    document = _split_frontmatter(decode_text(data, SKILL_FILE, InvalidSkillError))
    if data.startswith(BOM_UTF8):
        message, fix = "the file starts with a byte order mark", "save it as UTF-8 without one"
        document.frontmatter.warnings.append(ParseWarning("bom", 1, message, fix))
    return document


def build_plugin_document(metadata: "PluginMetadata", readme: bytes) -> SkillDocument:
    """A plugin's manifest and README take the roles of the frontmatter and the body."""
    frontmatter = Frontmatter()
    for key in ("name", "description", "version", "license"):
        frontmatter.fields[key] = getattr(metadata, key)
    return SkillDocument(frontmatter, True, decode_source(readme), 1)


def _split_frontmatter(text: str) -> SkillDocument:
    if not (opening := _OPENING.match(text)):
        return SkillDocument(Frontmatter(), False, text, 1)
    if not (closing := _CLOSING.search(text, opening.end())):
        raise InvalidSkillError(
            f"the frontmatter of {SKILL_FILE} has no closing line",
            hint="add a line with only `---` after the last field",
        )
    if closing.start() > MAX_FRONTMATTER_CHARACTERS:
        raise LimitExceededError(
            f"the frontmatter of {SKILL_FILE} is over the limit of "
            f"{MAX_FRONTMATTER_CHARACTERS:,} characters",
            hint="move long text into the body",
        )
    frontmatter = Frontmatter(text[opening.end() : closing.start()], opening[0].count("\n") + 1)
    if not text.startswith("---"):
        message, fix = "whitespace precedes the frontmatter", "start the file with `---`"
        frontmatter.warnings.append(ParseWarning("leading-blank", 1, message, fix))
    body_line = text.count("\n", 0, closing.end()) + 1
    return SkillDocument(frontmatter, True, text[closing.end() :], body_line)

"""skillward.lock: exactly what was approved. Anyone can edit it, so its content is untrusted."""

import re
import tomllib
from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar

import msgspec
from msgspec import Meta, Struct

from hub_client.agents.definitions import AGENTS
from hub_core.errors import InvalidSkillError, SkillwardError, TrustError
from hub_core.skill.manifest import Manifest
from hub_core.skill.names import STARTER_OWNER, SkillId, slugify
from hub_core.skill.paths import check_path
from hub_core.text_files import decode_text, reject_no_break_spaces
from hub_core.trust.serialization import Digest

FORMAT = 1
MAX_FILE_BYTES = 64 * 1024 * 1024
MAX_SIGNER_ROOTS = 16

SourceKind = Literal["registry", "builtin", "path", "git", "clawhub", "download"]
T = TypeVar("T")

_HEADER = "# Written by skillward. Commit it, and review changes to it as you would review code.\n"
_CONFLICT_MARKER = re.compile(r"^<{7} ", re.MULTILINE)
# A plugin's manifest is needed once for each of its skills.
_parse_manifest = lru_cache(maxsize=1024)(Manifest.parse)


class Release(Struct, frozen=True, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    """The identity of one version of a skill: its source, digest and signer."""

    source: SourceKind
    skill: str = ""  # `owner/name`, in a registry
    version: str = ""
    tag: str = ""  # the tag that resolved to this version
    location: str = ""  # a registry's URL, or another source as `install` takes it
    root: Digest | None = None  # the registry's identity
    commit: Annotated[str, Meta(pattern=r"^([0-9a-f]{40}|[0-9a-f]{64})\Z")] | None = None
    digest: Digest
    signer: str | None = None  # a key id
    keys: Digest | None = None  # the pin of the owner's key chain
    flagged: bool = False  # its source flagged it as suspicious

    @property
    def is_published(self) -> bool:
        return self.source in ("registry", "builtin")

    @property
    def registry_key(self) -> str:
        """The registry's root, or empty for a starter skill, of which each machine has a copy."""
        return "" if is_starter(self.skill) else self.root or ""

    @property
    def origin(self) -> str:
        """Equal for all versions of one skill."""
        if self.is_published:
            return f"{self.registry_key} {self.skill}"
        return f"{self.source} {strip_selector(self.source, self.location)}"

    @property
    def release(self) -> str:
        """The version, or else the abbreviated commit or digest."""
        return self.version or (self.commit or self.digest.removeprefix("sha256:"))[:8]

    @property
    def label(self) -> str:
        return f"`{self.skill or self.location}` {self.release}"

    @property
    def level(self) -> str:
        if self.source == "registry":
            return "publisher-signed" if self.signer else "registry-attested"
        return "built-in" if self.source == "builtin" else "unsigned"


class ReleaseCandidate(Release, frozen=True, kw_only=True):
    """A release that the resolver can select. It has no files, targets or approvals yet."""

    dependencies: dict[str, str] = {}

    def to_lock_entry(self) -> "LockEntry":
        return LockEntry(**msgspec.structs.asdict(self))


class LockedPlugin(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """What a plugin's entry has beyond a skill's."""

    skills: dict[str, str] = {}  # by directory name in an agent without plugins: the skill's path
    source: str = ""  # with `name`, the requirement; `location` differs if a marketplace links
    name: str = ""
    manifest: str = ""  # the text of a manifest that was generated, and is not in the source


class LockedSignature(Struct, frozen=True, forbid_unknown_fields=True):
    """An OpenSSF Model Signing signature, which every later version must also have."""

    subject: str  # of the signing certificate
    roots: Annotated[tuple[str, ...], Meta(min_length=1, max_length=MAX_SIGNER_ROOTS)]  # base64 DER


class LockEntry(Release, frozen=True, kw_only=True):
    """A release with its files, targets and approvals. Its key is the name of its directory."""

    name: str = ""  # the name in SKILL.md, if it differs from the directory's
    agents: tuple[str, ...] = ()
    dirs: tuple[str, ...] = ()
    enabled: bool = True
    files: tuple[str, ...] = ()  # the manifest; empty until the files have been fetched
    dependencies: dict[str, str] = {}
    capabilities: dict[str, tuple[str, ...]] = msgspec.field(name="powers", default={})
    accepted: dict[str, str] = {}  # by finding id: its rule, file and the user's reason
    plugin: LockedPlugin | None = None
    signature: LockedSignature | None = None

    @property
    def origin(self) -> str:
        """One directory of a marketplace can be the source of several plugins."""
        return super().origin + (f" {self.plugin.name}" if self.plugin and self.plugin.name else "")

    @property
    def verified_level(self) -> str:
        """The trust level to show once this machine has verified `signature`."""
        return "oms-signed" if self.signature and not self.is_published else self.level

    @property
    def manifest(self) -> Manifest:
        manifest = _parse_manifest(self.files)
        if manifest.digest != self.digest:
            raise TrustError(
                f"the files that the lockfile lists for {self.label} do not match its digest",
                hint="restore the lockfile from version control",
            )
        return manifest


class _LockFile(Struct, forbid_unknown_fields=True):
    format: int
    skills: dict[str, LockEntry] = {}


def is_starter(skill: str) -> bool:
    return skill.startswith(f"{STARTER_OWNER}/")


def strip_selector(kind: SourceKind, location: str) -> str:
    """Return a git or ClawHub `location` without its ref or version."""
    if kind not in ("git", "clawhub"):
        return location
    return re.sub(r"^((?:[\w+]+://[^/]*|[\w.+-]+@[^:]*:)?+[^@#]*)@[^#]*", r"\1", location)


def read_lock(path: Path) -> dict[str, LockEntry]:
    """A missing file has no entries. An invalid file raises an error."""
    if not path.exists():
        return {}
    hint = "restore it from version control"
    entries = read_toml(path, _LockFile, hint).skills
    for name, entry in entries.items():
        try:
            check_directory_name(name)
            _check_entry(entry)
        except InvalidSkillError as error:
            message = f"`{path.name}` is damaged at `{name}`: {error.message}"
            raise SkillwardError(message, hint=hint) from error
    return entries


def render_lock(entries: Mapping[str, LockEntry]) -> bytes:
    """Entries are sorted and share no lines, so that branches merge."""
    import tomli_w

    skills = {name: msgspec.to_builtins(entries[name]) for name in sorted(entries)}
    document = {"format": FORMAT, "skills": skills} if skills else {"format": FORMAT}
    return (_HEADER + tomli_w.dumps(document)).encode()


def read_toml(path: Path, schema: type[T], hint: str) -> T:
    if not path.is_file() or path.stat().st_size > MAX_FILE_BYTES:
        raise SkillwardError(f"`{path}` is not a regular file of at most 64 MiB", hint=hint)
    text = decode_text(path.read_bytes(), f"`{path}`")
    try:
        document: dict[str, Any] = tomllib.loads(text)
        if isinstance(file_format := document.get("format"), int) and file_format > FORMAT:
            raise SkillwardError(
                f"`{path.name}` has format {file_format}, and this version reads {FORMAT}",
                hint="upgrade skillward",
            )
        return msgspec.convert(document, schema)
    except (ValueError, msgspec.ValidationError, RecursionError) as error:
        if _CONFLICT_MARKER.search(text):
            raise SkillwardError(
                f"`{path.name}` has an unresolved merge conflict",
                hint="keep both sides' skills, or one side's where both changed the same skill; "
                "then run `skillward install`",
            ) from error
        reject_no_break_spaces(text, f"`{path.name}`")
        raise SkillwardError(f"`{path.name}` cannot be read: {error}", hint=hint) from error


def check_directory_name(name: str) -> str:
    if not name or slugify(name) != name:
        rule = "use lower-case letters, digits and single inner hyphens"
        raise InvalidSkillError(
            f"`{name}` is not a valid skill directory name",
            hint=f"{rule}, such as `{slugify(name)}`" if slugify(name) else rule,
        )
    check_path(name)
    return name


def _check_entry(entry: LockEntry) -> None:
    if unknown := [agent for agent in entry.agents if agent not in AGENTS]:
        raise InvalidSkillError(f"`{unknown[0]}` is not a known agent")
    for skill in filter(None, (entry.skill, *entry.dependencies)):
        if str(SkillId.parse(skill)) != skill:
            raise InvalidSkillError(f"`{skill}` is not in `owner/name` format")
    for directory in entry.plugin.skills if entry.plugin else ():
        check_directory_name(directory)
    if not entry.files:
        raise InvalidSkillError("`files` is empty")
    if entry.source != "registry" and (entry.root or entry.signer or entry.keys):
        raise InvalidSkillError(
            f"`root`, `signer` and `keys` require source `registry`, got `{entry.source}`"
        )
    if not entry.is_published:
        if entry.skill or not entry.location or (entry.source == "git") != bool(entry.commit):
            raise InvalidSkillError(
                f"`skill`, `location` or `commit` is invalid for source `{entry.source}`"
            )
        return
    if not entry.version or (entry.source == "registry" and not entry.root):
        raise InvalidSkillError(
            "a published skill requires `version`, and source `registry` also requires `root`"
        )
    if entry.location if is_starter(entry.skill) else entry.source == "builtin":
        raise InvalidSkillError(
            f"invalid source for `{entry.skill}`: starter skills must have no `location`, "
            "and other skills cannot use source `builtin`"
        )

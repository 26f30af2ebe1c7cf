"""A client for ClawHub. It signs nothing: integrity rests on TLS and the lockfile's digest."""

import os
import re
from collections.abc import Iterable
from contextlib import suppress
from typing import Literal, NamedTuple, Self, TypeVar
from urllib.parse import quote, urlencode

import msgspec

from hub_client.http.transport import Request, Response, is_confidential, normalize_url
from hub_client.sources import clawhub_schemas as schemas
from hub_client.sources.git import GitSource, fetch_git
from hub_core.errors import SkillwardError, TrustError
from hub_core.formatting import truncate_text
from hub_core.skill.archive import list_archive
from hub_core.skill.limits import MAX_ARCHIVE_BYTES, MIB
from hub_core.skill.loader import PackedSkill, SkillLoader, is_skill_file
from hub_core.skill.paths import SKILL_FILE

PREFIX = "clawhub:"
SKILLS_SH_PREFIX = "skills-sh:"  # a GitHub skill in ClawHub's mirror of the skills.sh catalog
URL_VARIABLE = "SKILLWARD_CLAWHUB_URL"
DEFAULT_URL = "https://clawhub.ai"
# ClawHub generates this file, and can add or replace it after a version is published.
SKILL_CARD_FILE = "skill-card.md"

_SEGMENT = r"[A-Za-z0-9](?:[\w-]|\.(?!\.)){0,127}"
_REFERENCE = re.compile(
    rf"(?:{SKILLS_SH_PREFIX}(?P<repository>{_SEGMENT}/[\w.-]{{1,100}})/"
    rf"|(?:{PREFIX})?(?:@?(?P<owner>{_SEGMENT})/)?)"
    rf"(?P<slug>{_SEGMENT})(?:@(?P<version>[0-9A-Za-z][\w.+-]{{0,63}}))?",
    re.ASCII,
)
_COMMIT = re.compile(r"[0-9a-f]{40}")
_METADATA_FILE = "_meta.json"
_LEGACY_SKILL_FILE = "skills.md"
_MAX_RESPONSE_BYTES = 8 * MIB
_MAX_VERDICT_ITEMS = 100
_GITHUB_BLOCK_REASONS = ("github_scan_failed", "github_security_hold")
_SEARCH_HINT = "check the name and version with `skillward search NAME --from clawhub`"
_DECODE_ERRORS = (msgspec.DecodeError, UnicodeDecodeError, RecursionError)

T = TypeVar("T")


class ClawHubRef(NamedTuple):
    owner: str  # empty if only the slug is specified
    slug: str
    version: str = ""  # a version, a tag, or a GitHub-backed skill's commit; empty for the latest
    repository: str = ""  # `owner/name` on GitHub, for a `skills-sh:` reference

    @classmethod
    def parse(cls, text: str) -> Self:
        if not (match := _REFERENCE.fullmatch(text.strip())):
            raise SkillwardError(
                f"`{text}` is not a valid ClawHub reference",
                hint=f"use `{PREFIX}OWNER/SLUG[@VERSION]` or `{SKILLS_SH_PREFIX}OWNER/REPO/SLUG`",
            )
        repository, owner, slug, version = match.groups("")
        return cls(owner.lower(), slug.lower(), version, repository.lower())

    @property
    def is_github_backed(self) -> bool:
        return bool(self.repository or _COMMIT.fullmatch(self.version))

    def __str__(self) -> str:
        if self.repository:
            return f"{SKILLS_SH_PREFIX}{self.repository}/{self.slug}"
        return f"{PREFIX}{self.owner}/{self.slug}" if self.owner else PREFIX + self.slug


class ClawHubSkill(NamedTuple):
    ref: ClawHubRef  # with its owner and exact version
    packed: PackedSkill
    suspicious: bool  # according to ClawHub's moderation
    license: str  # as ClawHub states it


class ModerationStatus(NamedTuple):
    """ClawHub's current decision on one version.

    It discloses none for an `unlisted` version, or for a GitHub commit that is `superseded`.
    """

    state: Literal["available", "blocked", "withdrawn", "unlisted", "superseded"]
    reason: str = ""

    @property
    def is_recalled(self) -> bool:
        return self.state in ("blocked", "withdrawn")


_MALWARE = ModerationStatus("blocked", "ClawHub has blocked it as malware")
# ClawHub deletes a version that its scan finds malicious, and reports it like an owner's deletion.
_WITHDRAWN = ModerationStatus(
    "withdrawn", "ClawHub has deleted this version, either as malware or at its owner's request"
)
_UNLISTED = ModerationStatus("unlisted")


class ClawHubRecallError(TrustError):
    def __init__(self, ref: ClawHubRef, status: ModerationStatus) -> None:
        super().__init__(
            f"`{ref}{ref.version and '@'}{ref.version}` is recalled: {status.reason}",
            hint="if it was ever installed, run `skillward audit` for the secrets to rotate",
        )


class ClawHubClient:
    def __init__(self, url: str | None = None) -> None:
        from hub_client.http.client import HttpTransport  # `requests` is slow to import

        self.url = normalize_url(url) if url else get_clawhub_url()
        if not is_confidential(self.url):
            raise SkillwardError(
                f"`{self.url}` uses plain HTTP, and ClawHub's files are unsigned",
                hint=f"set {URL_VARIABLE} to an HTTPS URL",
            )
        self._transport = HttpTransport(self.url)

    def search_skills(self, query: str, limit: int) -> list[tuple[ClawHubRef, str]]:
        """Return the reference and description of each installable result."""
        results = self._get_json("search", schemas.SearchResults, q=query, limit=str(limit)).results
        return [(ref, row.summary or "") for row in results if (ref := _to_reference(row))]

    def list_skills(self, owner: str = "") -> list[ClawHubRef]:
        """A compatible registry may ignore `owner`, or omit it from the items."""
        # ClawHub accepts `owner` only with `sort=updated`. `createdAt` is stable between pages.
        query = {"limit": "200", "owner": owner, "sort": "updated" if owner else "createdAt"}
        refs, visited_cursors, cursor = [], set(), ""
        while cursor not in visited_cursors:
            visited_cursors.add(cursor)
            page = self._get_json("skills", schemas.CatalogPage, cursor=cursor, **query)
            refs += [ref._replace(version="") for ref in map(_to_reference, page.items) if ref]
            cursor = page.next_cursor or ""
        return refs

    def resolve_reference(self, ref: ClawHubRef) -> ClawHubRef:
        """Return `ref` with its owner and exact version."""
        return self._resolve_skill(ref)[0]

    def fetch_skill(
        self, ref: ClawHubRef, *, follow_alias: bool = False, keep_card: bool = False
    ) -> ClawHubSkill:
        """Pass `follow_alias` only if the caller verifies the digest: the owner may differ."""
        ref, flags = self._resolve_skill(ref, follow_alias=follow_alias)
        if ref.is_github_backed:
            return ClawHubSkill(ref, self._fetch_from_github(ref), flags.is_suspicious, "")
        path = f"skills/{ref.slug}/versions/{ref.version}"
        version = self._get_skill_json(ref, path, schemas.SkillVersionResponse).version
        verdicts = {flags.verdict, version.security and version.security.status}
        if "malicious" in verdicts:
            raise ClawHubRecallError(ref, _MALWARE)
        query = {"slug": ref.slug, "ownerHandle": ref.owner, "version": ref.version}
        archive = _get_body(self._send_get("download", MAX_ARCHIVE_BYTES, **query))
        return ClawHubSkill(
            ref,
            _unpack_archive(ref.slug, archive, keep_card=keep_card),
            flags.is_suspicious or "suspicious" in verdicts,
            version.license or version.stated_license or "",
        )

    def fetch_statuses(self, refs: Iterable[ClawHubRef]) -> dict[ClawHubRef, ModerationStatus]:
        """Each of `refs` has an exact version. ClawHub rejects a batch that has duplicates."""
        unique_refs = list(dict.fromkeys(refs))
        statuses = {r: self._fetch_github_status(r) for r in unique_refs if r.is_github_backed}
        hosted = [ref for ref in unique_refs if ref not in statuses]
        for start in range(0, len(hosted), _MAX_VERDICT_ITEMS):
            batch = hosted[start : start + _MAX_VERDICT_ITEMS]
            statuses.update(zip(batch, map(_to_status, self._fetch_verdicts(batch)), strict=True))
        return statuses

    def _fetch_verdicts(self, refs: list[ClawHubRef]) -> list[schemas.SecurityVerdict]:
        items = [{"ownerHandle": r.owner, "slug": r.slug, "version": r.version} for r in refs]
        body = msgspec.json.encode({"items": [*map(_omit_empty_values, items)]})
        path, headers = "api/v1/skills/-/security-verdicts", {"Content-Type": "application/json"}
        response = self._transport.send_request(
            Request("POST", path, _MAX_RESPONSE_BYTES, body, headers)
        )
        verdicts = self._decode_response(response, schemas.SecurityVerdicts).items
        if len(verdicts) != len(refs):
            raise SkillwardError(f"`{self.url}` sent {len(verdicts)} verdicts, not {len(refs)}")
        return verdicts

    def _fetch_github_status(self, ref: ClawHubRef) -> ModerationStatus:
        """The verdict endpoint covers only the versions that ClawHub hosts."""
        response = self._request_skill(ref, f"skills/{ref.slug}/install")
        error = _parse_error(response)
        if error.reason in _GITHUB_BLOCK_REASONS:
            return ModerationStatus("blocked", error.message)
        if response.status == 423:  # a newer commit is being scanned
            return ModerationStatus("superseded")
        if error.reason or response.status == 404:
            return _UNLISTED
        location = self._decode_response(response, schemas.InstallResolution).github
        is_current = location and location.commit == ref.version
        return ModerationStatus("available" if is_current else "superseded")

    def _resolve_skill(
        self, ref: ClawHubRef, *, follow_alias: bool = False
    ) -> tuple[ClawHubRef, schemas.ModerationFlags]:
        flags, tags = schemas.ModerationFlags(), {}
        if not ref.repository:
            response = self._get_skill_json(ref, f"skills/{ref.slug}", schemas.SkillResponse)
            flags, skill = response.moderation or flags, response.skill or schemas.SkillMetadata()
            if flags.is_malware_blocked:  # from a compatible registry; ClawHub responds with 404
                raise ClawHubRecallError(ref, _MALWARE)
            owner = ((response.owner and response.owner.handle) or "").lower()
            if ref.owner not in ("", owner) and not follow_alias:
                target = ClawHubRef(owner, skill.slug or ref.slug)
                raise TrustError(
                    f"ClawHub redirects `{ref}` to `{target}`, which has another owner",
                    hint=f"if you trust that owner, use `{target}` as the source",
                )
            ref = ref._replace(owner=ref.owner or owner)
            latest = response.latest_version
            tags = skill.tags | {"latest": latest.version if latest else ""}
        version = tags.get(ref.version or "latest", ref.version)
        version = version or self._fetch_github_location(ref).commit
        return ClawHubRef.parse(f"{ref}@{version}"), flags

    def _fetch_github_location(self, ref: ClawHubRef) -> schemas.GitHubLocation:
        path = f"skills/{ref.slug}/install"
        if location := self._get_skill_json(ref, path, schemas.InstallResolution).github:
            return location
        raise SkillwardError(f"ClawHub has no installable version of `{ref}`", hint=_SEARCH_HINT)

    def _fetch_from_github(self, ref: ClawHubRef) -> PackedSkill:
        location = self._fetch_github_location(ref)
        source = GitSource(f"https://github.com/{location.repo}", ref.version, location.path)
        skill = fetch_git(source).skills[0]
        if skill.path != location.path:
            raise SkillwardError(f"`{source.url}` has no {SKILL_FILE} in `{location.path}`")
        return skill.pack()

    def _get_skill_json(self, ref: ClawHubRef, path: str, schema: type[T]) -> T:
        response = self._request_skill(ref, path)
        if response.status == 404:
            self._check_not_blocked(ref)
        return self._decode_response(response, schema)

    def _check_not_blocked(self, ref: ClawHubRef) -> None:
        """ClawHub responds with 404 for a blocked skill. Other endpoints disclose the reason."""
        statuses = [self._fetch_github_status(ref)]
        if not ref.is_github_backed:
            response = self._request_skill(ref, f"skills/{ref.slug}/verify", version=ref.version)
            if response.status == 200:
                verdict = self._decode_response(response, schemas.SecurityVerdict)
                statuses.append(_to_status(verdict))
            elif response.status == 410:
                statuses.append(_WITHDRAWN)
        for status in statuses:
            if status.is_recalled:
                raise ClawHubRecallError(ref, status)

    def _request_skill(self, ref: ClawHubRef, path: str, **query: str) -> Response:
        selector = {"reference": str(ref)} if ref.repository else {"ownerHandle": ref.owner}
        return self._send_get(path, _MAX_RESPONSE_BYTES, **selector, **query)

    def _get_json(self, path: str, schema: type[T], **query: str) -> T:
        return self._decode_response(self._send_get(path, _MAX_RESPONSE_BYTES, **query), schema)

    def _send_get(self, path: str, max_bytes: int, /, **query: str) -> Response:
        encoded = urlencode(_omit_empty_values(query), errors="replace")
        return self._transport.send_request(
            Request("GET", f"api/v1/{quote(path)}?{encoded}", max_bytes)
        )

    def _decode_response(self, response: Response, schema: type[T]) -> T:
        try:
            return msgspec.json.decode(_get_body(response), type=schema)
        except _DECODE_ERRORS as error:
            raise SkillwardError(
                f"the response from `{self.url}` does not match ClawHub's API: {error}",
                hint=f"check {URL_VARIABLE}",
            ) from error


def get_clawhub_url() -> str:
    return normalize_url(os.environ.get(URL_VARIABLE, "").strip() or DEFAULT_URL)


def _to_status(verdict: schemas.SecurityVerdict) -> ModerationStatus:
    scan_status = verdict.security and verdict.security.status
    if "moderation.malware_blocked" in verdict.reasons or scan_status == "malicious":
        return _MALWARE
    if "version.unavailable" in verdict.reasons:
        return _WITHDRAWN
    # `security.*` reasons describe a listed version whose scan is pending, failed or suspicious.
    is_listed = all(reason.startswith("security.") for reason in verdict.reasons)
    return ModerationStatus("available") if is_listed else _UNLISTED


def _to_reference(row: schemas.SkillSummary) -> ClawHubRef | None:
    """None for a row that ClawHub cannot install, such as a skills.sh entry outside GitHub."""
    with suppress(SkillwardError):
        if row.source == "clawhub":
            ref = ClawHubRef.parse(str(ClawHubRef(row.owner_handle or "", row.slug or "")))
            return ref._replace(version=row.version or "")
        if row.install and row.install.reference.startswith(SKILLS_SH_PREFIX):
            return ClawHubRef.parse(row.install.reference)
    return None


def _unpack_archive(slug: str, archive: bytes, *, keep_card: bool) -> PackedSkill:
    entries = list_archive(archive)
    paths = {entry.path for entry in entries}
    # A compatible registry adds neither file, so there the card is the author's.
    generated = {_METADATA_FILE} if keep_card else {_METADATA_FILE, SKILL_CARD_FILE}
    if _METADATA_FILE in paths:
        entries = [entry for entry in entries if entry.path not in generated]
    if not any(map(is_skill_file, paths)):
        entries = [
            entry._replace(path=SKILL_FILE) if entry.path.lower() == _LEGACY_SKILL_FILE else entry
            for entry in entries
        ]
    return SkillLoader.from_entries(slug, entries).pack()


def _omit_empty_values(fields: dict[str, str]) -> dict[str, str]:
    return {key: value for key, value in fields.items() if value}


def _parse_error(response: Response) -> schemas.ErrorResponse:
    """ClawHub's error responses are JSON or plain text."""
    with suppress(*_DECODE_ERRORS):
        return msgspec.json.decode(response.body, type=schemas.ErrorResponse)
    return schemas.ErrorResponse(response.body[:2000].decode(errors="replace"))


def _get_body(response: Response) -> bytes:
    if response.status == 200:
        return response.body
    error = _parse_error(response)
    if refs := [f"`{ref}`" for ref in map(_to_reference, error.matches[:10]) if ref]:
        hint = f"choose from {', '.join(refs)}"
        raise SkillwardError("the ClawHub slug is ambiguous: it matches several owners", hint=hint)
    cause = f"(status {response.status}): {truncate_text(error.message, 200)}"
    match response.status:
        case 403:
            raise TrustError(f"ClawHub has blocked this download {cause}", hint="use another skill")
        case 404:
            problem, hint = "the skill or version is unknown to ClawHub, or hidden", _SEARCH_HINT
        case 410:
            problem, hint = "ClawHub has removed this skill or version", "use another version"
        case 423:
            problem, hint = "ClawHub's security scan is pending", "try again in a few minutes"
        case _:
            problem, hint = "the request to ClawHub failed", "try again later"
    raise SkillwardError(f"{problem} {cause}", hint=hint)

"""A stand-in for the ClawHub routes that the client uses.

It follows openclaw/clawhub at fee6d867: convex/httpApiV1/{skillsV1,skillDiscoveryV1}.ts,
convex/downloads.ts and convex/lib/{installResolver,skillFileAccess,canonicalSkillSearch}.ts.
"""

import io
import json
import zipfile
from dataclasses import dataclass, field
from urllib.parse import parse_qsl, urlsplit

from tests.support.proxy import Proxy, StubResponse

_SKILL_NOT_FOUND = StubResponse(404, b"Skill not found")
_VERSION_NOT_FOUND = StubResponse(404, b"Version not found")
_VERSION_DELETED = StubResponse(410, b"Version not available")
_PAGE_SIZE = 2
# By `github_status`: the status, reason and message of the install route.
_GITHUB_BLOCKS = {
    "malicious": (403, "github_scan_failed", "The skill failed ClawHub security scanning."),
    "held": (403, "github_security_hold", "GitHub repository is under a ClawHub security hold."),
    "removed": (410, "github_upstream_removed", "GitHub-backed skill has been removed upstream."),
    "pending": (423, "github_verification_pending", "The security scan is in progress."),
}


@dataclass
class StandInVersion:
    files: list
    security: str
    is_deleted: bool = False  # by its owner, or by the scan that found it malicious
    card: str | None = None


@dataclass
class StandInSkill:
    owner: str
    slug: str
    versions: dict = field(default_factory=dict)
    github: dict | None = None  # repo, path and commit
    github_status: str = "clean"
    is_suspicious: bool = False
    is_malware_blocked: bool = False

    @property
    def latest(self):
        available = [number for number, version in self.versions.items() if not version.is_deleted]
        return available[-1] if available else None

    @property
    def is_public(self):
        return not self.is_malware_blocked and self.github_status != "malicious"


class ClawHubStandIn(Proxy):
    def __init__(self):
        super().__init__()
        self.env = {"SKILLWARD_CLAWHUB_URL": self.url}
        self.skills = {}  # by `owner/slug`; a key that differs from its skill's name is an alias
        self.mirrored_skills = {}  # by `skills-sh:` reference

    def add_version(self, name, files, version="1.0.0", *, security="clean", is_suspicious=False):
        skill = self.skills.setdefault(name, StandInSkill(*name.split("/")))
        skill.versions[version] = StandInVersion(files, security)
        skill.is_suspicious = is_suspicious
        return skill

    def add_github_skill(self, name, **github):
        """`name` is `owner/slug`, or `skills-sh:owner/repo/slug`."""
        owner, *_, slug = name.removeprefix("skills-sh:").split("/")
        table = self.mirrored_skills if name.startswith("skills-sh:") else self.skills
        table[name] = StandInSkill(owner, slug, github=github)
        return table[name]

    def forward(self, request):
        url = urlsplit(request.path)
        query = dict(parse_qsl(url.query))
        match url.path.removeprefix("/api/v1/").split("/"):
            case ["search"]:
                return self._search_skills(query["q"])
            case ["skills"]:
                return self._list_skills(query)
            case ["skills", "-", "security-verdicts"] if request.method == "POST":
                return self._list_verdicts(json.loads(request.body)["items"])
            case ["skills", _, "install"] if "reference" in query:
                skill = self.mirrored_skills.get(query["reference"])
                return _resolve_install(skill if skill and skill.is_public else None)
            case ["skills", slug, "install"]:
                return _resolve_install(self._find_skill(slug, query.get("ownerHandle")))
            case ["skills", slug, "verify"]:
                return _verify_skill(self._find_skill(slug, query.get("ownerHandle")), query)
            case ["skills", slug]:
                return self._serve_public_skill(slug, query, _describe_skill)
            case ["skills", slug, "versions", number]:
                return self._serve_public_skill(slug, query, _describe_version, number)
            case ["download"]:
                return self._serve_public_skill(
                    query["slug"], query, _download_version, query["version"]
                )
        return StubResponse(404, b"Not found")

    def _find_skills(self, slug, owner):
        return [
            skill
            for name, skill in self.skills.items()
            if name == f"{owner or name.partition('/')[0]}/{slug}"
        ]

    def _find_skill(self, slug, owner):
        matches = self._find_skills(slug, owner)
        return matches[0] if len(matches) == 1 else None

    def _serve_public_skill(self, slug, query, handler, *arguments):
        skills = self._find_skills(slug, query.get("ownerHandle"))
        if len(skills) > 1:
            matches = [{"ownerHandle": skill.owner, "slug": skill.slug} for skill in skills]
            return _to_json({"code": "AMBIGUOUS_SKILL_SLUG", "matches": matches}, 409)
        is_public = skills and skills[0].is_public
        return handler(skills[0], *arguments) if is_public else _SKILL_NOT_FOUND

    def _search_skills(self, query):
        hosted = [
            _summarize_skill(skill, "clawhub", name)
            for name, skill in self.skills.items()
            if skill.is_public
        ]
        mirrored = [
            _summarize_skill(skill, "skills-sh", reference)
            for reference, skill in self.mirrored_skills.items()
        ]
        return _to_json({"results": [row for row in hosted + mirrored if query in row["slug"]]})

    def _list_skills(self, query):
        owner, start = query.get("owner"), int(query.get("cursor", 0))
        if owner and query.get("sort", "updated") != "updated":
            return StubResponse(400, b"Owner listing supports only updated sort, limit and cursor")
        items = [
            {"ownerHandle": skill.owner, "slug": skill.slug}
            for skill in self.skills.values()
            if skill.is_public and owner in (None, skill.owner)
        ]
        end = start + _PAGE_SIZE
        return _to_json(
            {"items": items[start:end], "nextCursor": str(end) if items[end:] else None}
        )

    def _list_verdicts(self, items):
        if not 1 <= len(items) <= 100:
            return StubResponse(400, b"items must contain 1 to 100 entries")
        keys = [(item["slug"], item.get("ownerHandle"), item["version"]) for item in items]
        if len(set(keys)) < len(keys):
            return StubResponse(400, b"Duplicate item")
        verdicts = [_build_verdict(self._find_skill(*key[:2]), key[2]) for key in keys]
        return _to_json({"schema": "clawhub.skill.security-verdicts.v1", "items": verdicts})


def _summarize_skill(skill, source, reference):
    return {
        "source": source,
        "slug": skill.slug,
        "ownerHandle": skill.owner,
        "version": skill.latest,
        "summary": f"About {skill.slug}",
        "install": {"reference": reference},
    }


def _describe_skill(skill):
    flags = {"isSuspicious": True, "isMalwareBlocked": False, "verdict": "suspicious"}
    return _to_json(
        {
            "skill": {"slug": skill.slug, "tags": {"latest": skill.latest} if skill.latest else {}},
            "latestVersion": skill.latest and {"version": skill.latest, "license": None},
            "owner": {"handle": skill.owner},
            "moderation": flags if skill.is_suspicious else None,
        }
    )


def _describe_version(skill, number):
    version = skill.versions.get(number)
    if version is None or version.is_deleted:
        return _VERSION_NOT_FOUND
    return _to_json({"version": {"version": number, "security": {"status": version.security}}})


def _download_version(skill, number):
    """The archive has no file modes, and includes the files that ClawHub generates."""
    if (version := skill.versions.get(number)) is None:
        return _VERSION_NOT_FOUND
    if version.is_deleted:
        return _VERSION_DELETED
    if version.security in ("malicious", "failed"):
        return StubResponse(403, b"Blocked: this skill version has been flagged as malicious")
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for file in version.files:
            archive.writestr(file.path, file.data)
        if version.card:
            archive.writestr("skill-card.md", version.card)
        archive.writestr("_meta.json", json.dumps({"slug": skill.slug, "version": number}))
    return StubResponse(body=buffer.getvalue())


def _resolve_install(skill):
    if skill is None or skill.is_malware_blocked:
        return _SKILL_NOT_FOUND
    block = _GITHUB_BLOCKS.get(skill.github_status)
    if not (skill.github or skill.latest):
        block = (409, "archive_version_missing", "Hosted skill has no downloadable version.")
    if block:
        status, reason, message = block
        return _to_json({"ok": False, "reason": reason, "message": message}, status)
    if skill.github:
        return _to_json({"ok": True, "installKind": "github", "github": skill.github})
    return _to_json({"ok": True, "installKind": "archive", "archive": {"version": skill.latest}})


def _verify_skill(skill, query):
    verdict = _build_verdict(skill, query.get("version", skill and skill.latest))
    errors = {
        "skill.not_found": _SKILL_NOT_FOUND,
        "version.not_found": _VERSION_NOT_FOUND,
        "version.unavailable": _VERSION_DELETED,
    }
    return _to_json(verdict) if verdict["security"] else errors[verdict["reasons"][0]]


def _build_verdict(skill, number):
    version, security = skill and skill.versions.get(number), None
    if version is None:
        reasons = ["version.not_found" if skill else "skill.not_found"]
    elif version.is_deleted:
        reasons = ["version.unavailable"]
    else:
        security = {"status": version.security, "passed": version.security == "clean"}
        reasons = ["moderation.malware_blocked"] if skill.is_malware_blocked else []
        reasons += [] if security["passed"] else ["security.status_not_clean"]
    decision = "fail" if reasons else "pass"
    return {"ok": not reasons, "decision": decision, "reasons": reasons, "security": security}


def _to_json(value, status=200):
    return StubResponse(status, json.dumps(value).encode(), {"Content-Type": "application/json"})

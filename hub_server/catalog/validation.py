"""Read-only validation of a release before it is stored."""

from typing import NamedTuple

from sqlalchemy import Executable, bindparam, or_, select, union

from hub_core.errors import InvalidSkillError, TrustError
from hub_core.schemas.registry import ReleaseNotes
from hub_core.skill.models import Skill
from hub_core.skill.names import SkillId, normalize_name
from hub_core.skill.plugin_layout import CLAUDE_MANIFEST, PORTABLE_MANIFEST
from hub_core.skill.ranges import is_tag, parse_range
from hub_core.skill.secret_detection import find_embedded_secrets
from hub_core.skill.typosquatting import is_confusable
from hub_core.skill.versions import parse_version
from hub_core.trust.envelope import Envelope
from hub_core.trust.key_chain import KeyChain
from hub_core.trust.verify import check_declared_name, check_statement
from hub_server.accounts.authorization import Caller
from hub_server.accounts.key_chains import load_chain
from hub_server.accounts.owners import get_owner
from hub_server.catalog.queries import LATEST, can_see, get_skill
from hub_server.context import Transaction
from hub_server.errors import BadRequestError, ConflictError
from hub_server.storage.tables.catalog import SERVED, ReleaseRow, SkillRow

MAX_DEPENDENCIES = 100
MAX_TAGS = 50

_SELECT_VERSION = select(ReleaseRow).filter_by(
    skill_id=bindparam("skill"), version=bindparam("version")
)
_SELECT_RECALLED_CONTENT = (
    select(ReleaseRow)
    .join(SkillRow)
    .where(
        ReleaseRow.content_digest == bindparam("content"),
        ReleaseRow.recalled_ms.is_not(None),
        *(ReleaseRow.state != state for state in SERVED),
        or_(
            (SkillRow.owner == bindparam("owner")) & (SkillRow.name == bindparam("name")),
            ReleaseRow.recalls_copies & ReleaseRow.was_public,
        ),
    )
    .limit(1)
)
# Popular means official, or among the most downloaded or the most starred.
_POPULAR_COUNT = 200
_MIN_DOWNLOADS = 25
_MIN_STARS = 5

_SELECT_COLLISION = select(SkillRow).filter_by(
    normalized_name=bindparam("name"), owner=bindparam("owner")
)
_LISTED = select(SkillRow.owner, SkillRow.name).where(
    ~SkillRow.private, ~SkillRow.transferred, SkillRow.latest_id.is_not(None)
)
_SELECT_POPULAR: Executable = union(
    _LISTED.where(SkillRow.tier == "official"),
    *(
        select(
            _LISTED.where(score >= minimum).order_by(score.desc()).limit(_POPULAR_COUNT).subquery()
        )
        for score, minimum in ((SkillRow.downloads, _MIN_DOWNLOADS), (SkillRow.stars, _MIN_STARS))
    ),
)


class Submission(NamedTuple):
    """A release from any protocol. Without an `envelope`, it is only registry-attested."""

    ref: SkillId
    version: str
    files: Skill
    envelope: Envelope | None = None
    notes: ReleaseNotes = ReleaseNotes()


class ExistingRelease(NamedTuple):
    """The registry's existing state for a submission's owner, skill and version."""

    chain: KeyChain
    skill: SkillRow | None
    identical: ReleaseRow | None = None  # the same version with the same digest
    displaced: ReleaseRow | None = None  # an unsigned upload of this version, to be replaced


def check_content(submission: Submission) -> None:
    """Run the checks that need no database."""
    ref, version = SkillId.from_parts(*submission.ref), submission.version
    if (normalized := str(parse_version(version))) != version:
        raise InvalidSkillError(
            f"`{version}` is not a normalized semantic version",
            hint=f"publish it as `{normalized}`",
        )
    if submission.files.main_file == PORTABLE_MANIFEST:
        # Served from a marketplace, its files would be active, and the scan saw them as inactive.
        raise InvalidSkillError(
            f"the plugin has no `{CLAUDE_MANIFEST}`",
            hint="publish it with `skillward publish --plugin`, which generates that file",
        )
    check_declared_name(ref, submission.files)
    dependencies = submission.files.document.dependencies
    if len(dependencies) > MAX_DEPENDENCIES:
        raise InvalidSkillError(f"`{ref}` is over the limit of {MAX_DEPENDENCIES} dependencies")
    for name, version_range in dependencies.items():
        parse_range(version_range)
        if SkillId.parse(name) == ref:
            raise InvalidSkillError(f"`{ref}` depends on itself", hint="remove that from SKILL.md")
    for tag in set(submission.notes.tags) - {LATEST}:
        check_tag(tag)
    # The skillward client checks for secrets before it signs. Other clients do not.
    files = submission.files.files.values()
    if not submission.envelope and (secret := next(find_embedded_secrets(files), None)):
        raise InvalidSkillError(
            f"{secret.file}:{secret.line} contains a secret: {secret.kind} {secret.masked}",
            hint="remove and rotate it; `skillward publish` can allow a false positive",
        )


def check_tag(tag: str) -> None:
    if tag == LATEST:
        raise BadRequestError(
            f"`{LATEST}` is always the highest live version",
            hint="to select an earlier version, yank the highest version",
        )
    if not is_tag(tag):
        raise BadRequestError(
            f"`{tag}` is not a valid tag",
            hint="use a word that is not a version range, such as `beta`",
        )


def check_tag_count(skill: SkillRow, new_tags: tuple[str, ...]) -> None:
    if len({*skill.tags, *new_tags}) > MAX_TAGS:
        raise ConflictError(f"a skill can have at most {MAX_TAGS} tags", hint="remove one first")


def validate_submission(tx: Transaction, caller: Caller, submission: Submission) -> ExistingRelease:
    ref = submission.ref
    if not caller.is_operator:
        get_owner(tx, ref.owner)
    chain, skill = load_chain(tx, ref.owner), get_skill(tx, ref)
    if skill is None:
        _check_name_collision(tx, caller, ref)
        existing = ExistingRelease(chain, None)
    else:
        existing = _find_existing_release(tx, skill, chain, submission)
    if submission.envelope:
        serial = existing.identical.serial if existing.identical else None
        check_release_signature(submission, submission.envelope, chain, serial)
    if not existing.identical:
        check_not_recalled(tx, ref, submission.files.manifest.content_digest)
    return existing


def check_release_signature(
    submission: Submission, envelope: Envelope, chain: KeyChain, serial: int | None = None
) -> None:
    try:
        check_statement(
            submission.ref, submission.version, submission.files, envelope, chain, serial
        )
    except TrustError as error:
        # The core's hint is written for an install, not a publish.
        error.hint = "`skillward key list` shows which keys may sign; `skillward login` adds one"
        raise


def _find_existing_release(
    tx: Transaction, skill: SkillRow, chain: KeyChain, submission: Submission
) -> ExistingRelease:
    if skill.transferred:
        raise ConflictError(
            f"`{skill.ref}` was transferred", hint=f"publish it as `{skill.successor}`"
        )
    if submission.notes.private not in (None, skill.private):
        raise ConflictError(
            f"`{skill.ref}` is {'private' if skill.private else 'public'}, and a release cannot "
            "have a different visibility",
            hint=f"first run `skillward skill visibility {skill.ref} "
            f"{'public' if skill.private else 'private'}`",
        )
    check_tag_count(skill, submission.notes.tags)
    release = tx.scalar(_SELECT_VERSION, {"skill": skill.id, "version": submission.version})
    if release is None:
        return ExistingRelease(chain, skill)
    hint = "a version is never reused: publish under a higher one"
    if release.state in ("rejected", "revoked", "purged"):
        raise ConflictError(f"{release.label} was {release.state}: {release.reason}", hint=hint)
    if release.digest == submission.files.digest:
        return ExistingRelease(chain, skill, identical=release)
    # Otherwise a stolen token could use up the versions that the owner intends to sign.
    if release.state == "waiting" and submission.envelope:
        return ExistingRelease(chain, skill, displaced=release)
    raise ConflictError(
        f"{release.label} is already published with a different digest",
        details={"published": release.digest, "offered": submission.files.digest},
        hint=hint,
    )


def check_not_recalled(tx: Transaction, ref: SkillId, content_digest: str) -> None:
    """Clients match recalls by content, so they would reject these files under any version."""
    if release := tx.scalar(_SELECT_RECALLED_CONTENT, {"content": content_digest, **ref._asdict()}):
        raise ConflictError(
            f"the content digest matches {release.label}, which was {release.state}: "
            f"{release.reason}",
            hint="fix the cause of the recall, then publish again",
        )


def _check_name_collision(tx: Transaction, caller: Caller, ref: SkillId) -> None:
    if collision := tx.scalar(
        _SELECT_COLLISION, {"name": normalize_name(ref.name), "owner": ref.owner}
    ):
        other = f"`{collision.ref}`" if can_see(caller, collision) else "a reserved name"
        raise ConflictError(
            f"`{ref}` differs from {other} only in its hyphens",
            hint="use the name that exists, or choose a different one",
        )


def find_typosquat_target(tx: Transaction, ref: SkillId) -> SkillId | None:
    """Return another owner's popular skill for which `ref` is a likely typo, if any."""
    for owner, name in tx.connection().execute(_SELECT_POPULAR):
        # Reusing a popular skill name is allowed, unless the owner name is also confusable.
        candidate, original = (ref.owner, owner) if name == ref.name else (ref.name, name)
        if owner != ref.owner and is_confusable(candidate, original):
            return SkillId(owner, name)
    return None

"""Seeding a registry with the starter skills, signed by a key in the data directory."""

from sqlalchemy import select, update

from hub_core.scan.engine import scan_skills
from hub_core.scan.report import Report
from hub_core.skill.archive import write_archive
from hub_core.skill.models import Skill
from hub_core.skill.names import STARTER_OWNER, SkillId
from hub_core.skill.versions import FIRST_VERSION, parse_version
from hub_core.starter import list_starter_directories, load_starter_skill
from hub_core.trust.envelope import Envelope
from hub_core.trust.keys import SigningKey
from hub_core.trust.statements import KeyGrant, ReleaseStatement
from hub_server.accounts.authorization import OPERATOR
from hub_server.accounts.key_chains import append_link, load_chain
from hub_server.accounts.owners import ensure_owner
from hub_server.catalog.index_records import get_next_serial
from hub_server.catalog.lifecycle import log_release, reindex_skill
from hub_server.catalog.publish import add_release
from hub_server.catalog.queries import get_skill
from hub_server.catalog.validation import Submission, validate_submission
from hub_server.context import RegistryContext, Transaction
from hub_server.errors import ConflictError
from hub_server.events.log import SYSTEM
from hub_server.index.writer import defer_signing
from hub_server.storage.tables.catalog import ReleaseRow, SkillRow
from hub_server.storage.tables.index import RegistryRow


def seed_starter(context: RegistryContext, fingerprint: str) -> None:
    """Publish the starter skills that changed, and yank those that no longer ship."""
    shipped = {name: load_starter_skill(path) for name, path in list_starter_directories().items()}
    with context.read() as tx:
        changed = {
            name: files for name, files in shipped.items() if _needs_publish(tx, name, files)
        }
    reports = scan_skills(list(changed.values()))
    with context.write() as tx, defer_signing(tx):
        key = _ensure_starter_key(tx)
        for (name, files), report in zip(changed.items(), reports, strict=True):
            if _needs_publish(tx, name, files):  # another process may have seeded it meanwhile
                _publish_starter_skill(tx, key, SkillId(STARTER_OWNER, name), files, report)
        _yank_removed_skills(tx, list(shipped))
        tx.execute(update(RegistryRow).values(starter_fingerprint=fingerprint))


def _needs_publish(tx: Transaction, name: str, files: Skill) -> bool:
    skill = get_skill(tx, SkillId(STARTER_OWNER, name))
    if skill is None:
        return True
    newest = max(skill.releases, key=lambda release: release.id)
    return newest.digest != files.digest or newest.state == "yanked"


def _ensure_starter_key(tx: Transaction) -> SigningKey:
    key = tx.context.keys.get_or_create_key(STARTER_OWNER)
    ensure_owner(tx, STARTER_OWNER)
    chain = load_chain(tx, STARTER_OWNER)
    if key.id not in chain.keys:
        grant = KeyGrant(key.public_key, "admin", "the registry's starter skills")
        link = chain.sign_link(key, since=get_next_serial(tx), add=grant, reset=bool(chain.links))
        append_link(tx, chain, link)
    return key


def _publish_starter_skill(
    tx: Transaction, key: SigningKey, ref: SkillId, files: Skill, report: Report
) -> None:
    version = _choose_next_version(get_skill(tx, ref), files)
    statement = ReleaseStatement(
        registry=tx.context.id, owner=ref.owner, name=ref.name, version=version, digest=files.digest
    )
    submission = Submission(ref, version, files, Envelope.sign(statement, key))
    try:
        existing = validate_submission(tx, OPERATOR, submission)
    except ConflictError:
        return  # a moderator has recalled these files
    archive = write_archive(files)
    tx.context.blobs.put(files.digest, archive)
    skill = add_release(tx, OPERATOR, submission, existing, report, archive).skill
    if existing.skill is None:
        skill.tier = "official"
        reindex_skill(tx, skill)


def _choose_next_version(skill: SkillRow | None, files: Skill) -> str:
    declared = parse_version(files.document.version) if files.document.version else FIRST_VERSION
    used = [parse_version(release.version) for release in skill.releases] if skill else []
    return str(max([declared, *(version.bump_patch() for version in used)]))


def _yank_removed_skills(tx: Transaction, names: list[str]) -> None:
    removed = select(ReleaseRow).join(SkillRow).where(SkillRow.name.not_in(names))
    removed = removed.where(SkillRow.owner == STARTER_OWNER, ReleaseRow.state == "live")
    for release in tx.scalars(removed).all():
        release.state, release.reason, release.yanked = "yanked", "it no longer ships", True
        log_release(tx, SYSTEM, "yank", release, reason=release.reason)
        reindex_skill(tx, release.skill)

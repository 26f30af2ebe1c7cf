"""Verification of downloaded files. Every release passes it before it is scanned or installed."""

from typing import NamedTuple

from hub_core.errors import InvalidSkillError, TrustError
from hub_core.skill.models import Skill
from hub_core.skill.names import SkillId, is_registry_name, slugify
from hub_core.trust.envelope import Envelope
from hub_core.trust.key_chain import KeyChain
from hub_core.trust.records import ReleaseRecord, TrustLevel
from hub_core.trust.statements import ReleaseStatement

_HINT = "tell the registry's operator, and do not install this release by other means"


class VerifiedRelease(NamedTuple):
    """Created only by `verify_release`."""

    id: SkillId
    version: str
    skill: Skill  # the bytes that were hashed, so nothing can change in between
    signer: str | None  # a key id
    chain_pin: str | None

    @property
    def level(self) -> TrustLevel:
        return "publisher-signed" if self.signer else "registry-attested"


def verify_release(
    skill_id: SkillId, record: ReleaseRecord, skill: Skill, chain: KeyChain
) -> VerifiedRelease:
    """Check files against a record from the signed index and a chain whose pin was checked."""
    label = f"`{skill_id}` {record.version}"
    if skill.digest != record.digest:
        raise TrustError(
            f"the digest of {label} differs from what was published",
            details={"published": record.digest, "received": skill.digest},
            hint=_HINT,
        )
    if record.envelope:
        check_statement(skill_id, record.version, skill, record.envelope, chain, record.serial)
    elif chain.signed_since is not None and record.serial >= chain.signed_since:
        raise TrustError(
            f"{label} is unsigned, but owner `{skill_id.owner}` has signing keys", hint=_HINT
        )
    try:
        check_declared_name(skill_id, skill)
        declared = skill.document.dependencies
    except InvalidSkillError as error:
        raise TrustError(f"{label} is invalid: {error.message}", hint=_HINT) from error
    if declared != record.dependencies:
        raise TrustError(f"the dependencies of {label} do not match the index", hint=_HINT)
    signer = record.envelope.signer_id if record.envelope else None
    return VerifiedRelease(skill_id, record.version, skill, signer, chain.pin)


def check_statement(
    skill_id: SkillId,
    version: str,
    skill: Skill,
    envelope: Envelope,
    chain: KeyChain,
    serial: int | None = None,
) -> None:
    """Raise unless the owner signed these files as this release. No `serial` means now."""
    statement = chain.verify_statement(envelope, ReleaseStatement, "publish", serial)
    signed = f"{statement.owner}/{statement.name} {statement.version} {statement.digest}"
    received = f"{skill_id} {version} {skill.digest}"
    if signed != received:
        raise TrustError(
            f"`{skill_id}` {version} does not match the signed release statement",
            details={"signed": signed, "received": received},
            hint=_HINT,
        )


def check_declared_name(skill_id: SkillId, skill: Skill) -> None:
    """Agents use the name in SKILL.md, so a release must not declare another skill's name."""
    declared_name = slugify(skill.document.name)
    if is_registry_name(declared_name) and declared_name != skill_id.name:
        raise InvalidSkillError(
            f"`name` in {skill.main_file} is `{skill.document.name}`, expected `{skill_id.name}`",
            hint=f"publish it as `{declared_name}`, or change `name` in {skill.main_file}",
        )

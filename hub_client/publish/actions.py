"""An owner's changes to a published skill. Each is signed, so a token alone is insufficient."""

from hub_client.account.enrollment import get_signing_key
from hub_client.publish.publisher import sign_release
from hub_client.registry.client import Registry
from hub_core.errors import SkillwardError
from hub_core.schemas.registry import (
    ActionRequest,
    Decision,
    ReleaseInfo,
    SignatureRequest,
    SkillInfo,
)
from hub_core.skill.names import SkillId
from hub_core.skill.ranges import is_tag
from hub_core.trust.envelope import Envelope
from hub_core.trust.statements import Action, ActionStatement


def fetch_skill_info(registry: Registry, skill: SkillId) -> SkillInfo:
    """Fetch the API's unsigned view of a skill, in which publishers also see held releases."""
    return registry.api.get(f"skills/{skill}", SkillInfo)


def fetch_decision_targets(registry: Registry, decision: Decision) -> list[ReleaseInfo]:
    """Fetch the releases that `decision` applies to. A recall covers all with the same files."""
    return registry.api.call("POST", "moderation/targets", list[ReleaseInfo], json=decision)


def submit_action(
    registry: Registry,
    skill: SkillId,
    action: Action,
    *,
    version: str = "",
    argument: str = "",
    reason: str = "",
) -> SkillInfo:
    revision = fetch_skill_info(registry, skill).revision
    envelope = None
    if registry.index.fetch_key_chain(skill.owner, pinned=False).keys:
        statement = ActionStatement(
            registry=registry.root,
            owner=skill.owner,
            name=skill.name,
            action=action,
            revision=revision,
            version=version,
            argument=argument,
            reason=reason,
        )
        envelope = Envelope.sign(statement, get_signing_key(registry, skill.owner))
    request = ActionRequest(
        action=action, version=version, argument=argument, reason=reason, envelope=envelope
    )
    return registry.api.call("POST", f"skills/{skill}/actions", SkillInfo, json=request)


def transfer_skill(registry: Registry, skill: SkillId, new_owner: str) -> SkillInfo:
    """Move a skill, and sign its live releases again with the new owner's key."""
    new_id = SkillId.from_parts(new_owner, skill.name)
    key = get_signing_key(registry, new_owner)
    # Only what the old owner's signature covers is signed again, whatever the registry lists.
    digests = {
        record.version: registry.index.download([(skill, record)])[0].skill.digest
        for record in registry.index.fetch_skill(skill).releases
        if record.state == "live"
    }
    submit_action(registry, skill, "transfer", argument=new_owner)
    for release in reversed(fetch_skill_info(registry, new_id).releases):
        if release.state == "waiting" and digests.get(release.version) == release.digest:
            envelope = sign_release(registry, new_id, release.version, release.digest, key)
            path = f"skills/{new_id}/releases/{release.version}/signature"
            registry.api.call("POST", path, json=SignatureRequest(envelope))
    return fetch_skill_info(registry, new_id)


def check_tag(text: str) -> str:
    if not is_tag(text):
        raise SkillwardError(
            f"`{text}` is not a valid tag", hint="use a lower-case word, such as `beta` or `stable`"
        )
    return text

"""The signature stage: verify `skill.oms.sig` for each skill that has a signer root."""

import dataclasses

from msgspec.structs import replace

from hub_client.install.context import InstallContext
from hub_client.install.models import ErrorsByName, FetchedSkill, capture_error
from hub_client.install.plan import FetchedPlan
from hub_client.project.lockfile import LockedSignature, LockEntry
from hub_core.errors import TrustError


def verify_signatures(context: InstallContext, fetched: FetchedPlan) -> FetchedPlan:
    """Replace the `signature` that each entry claims with the one that was verified."""
    plan, skills = fetched.plan, dict(fetched.skills)
    errors: ErrorsByName = {}
    for name, item in fetched.skills.items():
        with capture_error(errors, name):
            requested = context.options.signer_roots if name in plan.requests else ()
            roots = requested or _find_pinned_roots(context, name, item.entry)
            signature = _verify_skill(context, name, item, roots) if roots else None
            if signature != item.entry.signature:
                skills[name] = item._replace(entry=replace(item.entry, signature=signature))
    skills = {name: item for name, item in skills.items() if name not in errors}
    pending = plan.pending | {name: item.entry for name, item in skills.items()}
    plan = dataclasses.replace(plan, pending=pending).reject(context.build_failures(errors))
    return FetchedPlan(plan, skills)


def _find_pinned_roots(context: InstallContext, name: str, entry: LockEntry) -> tuple[str, ...]:
    """A pin belongs to the name, so that it also applies after the source has moved."""
    if context.state.is_held(name, entry) and (roots := _get_roots(context.state.held[name].entry)):
        return roots  # it passed this stage, and awaits approval
    record = context.state.installed.get(name)
    installed_roots = _get_roots(record.entry) if record else ()
    roots = _get_roots(context.lock[name]) if name in context.lock else installed_roots
    if installed_roots and roots != installed_roots:
        flag = context.scope.global_flag
        raise TrustError(
            f"the lockfile {'changes' if roots else 'removes'} the signer root of `{name}`",
            hint="find out who changed the lockfile; with the signer's current root, run "
            f"`skillward install{flag} {name} --signer-root FILE`",
        )
    return roots


def _get_roots(entry: LockEntry) -> tuple[str, ...]:
    return entry.signature.roots if entry.signature else ()


def _verify_skill(
    context: InstallContext, name: str, item: FetchedSkill, roots: tuple[str, ...]
) -> LockedSignature:
    from hub_core.trust.certificates import decode_certificates
    from hub_core.trust.model_signing import verify_model_signature

    try:
        return LockedSignature(
            verify_model_signature(item.skill, decode_certificates(roots)), roots
        )
    except TrustError as error:
        hint = "check that the root is the signer's, or ask the signer to sign this version"
        if not context.options.signer_roots:
            hint = (
                "ask the signer to sign this version; `--signer-root` on `install` pins a new root"
            )
        raise TrustError(
            f"the signature of `{name}` {item.entry.release} cannot be verified: {error.message}",
            details=error.details,
            hint=hint,
        ) from error

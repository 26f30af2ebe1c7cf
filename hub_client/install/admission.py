"""The approve stage: scan the fetched skills, and pass each one through the gate."""

import dataclasses
from collections.abc import Iterator, Mapping, Sequence

from msgspec.structs import replace

from hub_client.install.approval import ApprovalChecker, ApprovalDecision, add_source_flag_finding
from hub_client.install.context import InstallContext
from hub_client.install.fetch import load_local_copy
from hub_client.install.file_operations import FileOperationPlanner
from hub_client.install.models import (
    Action,
    ApprovalItem,
    ApprovalRequest,
    ApprovalResponse,
    FetchedSkill,
    InstallResult,
)
from hub_client.install.plan import ApprovedPlan, FetchedPlan, InstallPlan, prune_conflicts
from hub_client.paths import get_scan_cache_directory
from hub_client.project.dependency_graph import DependencyGraph
from hub_client.project.lockfile import LockEntry
from hub_core.diff import ComparedVersion, compare_versions
from hub_core.scan.engine import scan_skills


def approve_plan(
    context: InstallContext, fetched: FetchedPlan, planner: FileOperationPlanner
) -> ApprovedPlan:
    # Prune first, so that the user is not prompted for a skill that cannot be installed.
    plan, lock = prune_conflicts(context, fetched, planner)
    pending = {name: entry for name, entry in plan.pending.items() if name in lock}
    skills = {name: fetched.skills[name] for name in pending if name in fetched.skills}
    requests = list(_build_approval_requests(context, plan, skills))
    if context.policy and requests:
        context.policy.prefetch_metadata(request.entry for request in requests)
        context.policy.reviews.load_reviews(request.entry.digest for request in requests)
    checker = ApprovalChecker(context.options.approval, context.state.waivers, context.policy)
    items = [ApprovalItem(request, _evaluate_request(checker, request)) for request in requests]
    for item in items:
        _report_reviews(context, *item)
    response = context.reporter.request_approvals(items, context.options.approval)
    rejections = []
    for request, decision in items:
        if request.name in response.approved:
            decision = _evaluate_request(checker, request, approved_at_prompt=True)
        if action := _classify_rejection(request, decision, response):
            rejections.append(
                InstallResult(request.name, action, old=request.old, pending=decision.pending)
            )
        else:
            pending[request.name] = decision.entry
    _warn_about_accept_options(context, checker, items)
    plan = dataclasses.replace(plan, pending=pending).reject(rejections)
    plan, lock = prune_conflicts(context, fetched._replace(plan=plan), planner)
    _warn_about_skipped_siblings(context, plan, lock)
    reports = {request.name: request.report for request in requests}
    return ApprovedPlan(fetched._replace(plan=plan), lock, reports, checker.waivers)


def _build_approval_requests(
    context: InstallContext, plan: InstallPlan, skills: Mapping[str, FetchedSkill]
) -> Iterator[ApprovalRequest]:
    """Scan `skills`, and compare each with the version that it replaces."""
    replaced = {
        name: old_skill
        for name, fetched in skills.items()
        if (old := context.lock.get(name))
        and old.digest != fetched.entry.digest
        and (old_skill := load_local_copy(context, name, old))
    }
    targets = [*(fetched.skill for fetched in skills.values()), *replaced.values()]
    with context.reporter.track_progress("Scanning", len(targets)) as advance:
        scanned = scan_skills(targets, cache_dir=get_scan_cache_directory(), on_progress=advance)
    reports = dict(zip((skill.digest for skill in targets), scanned, strict=True))
    graph = DependencyGraph(plan.target_entries)
    for name, (entry, skill, signer) in skills.items():
        report = add_source_flag_finding(reports[skill.digest], entry)
        old, changes = context.lock.get(name), None
        if old and name in replaced:
            old_version = ComparedVersion(replaced[name], reports[old.digest], old.signer)
            changes = compare_versions(old_version, ComparedVersion(skill, report, entry.signer))
        record = context.state.installed.get(name)
        yield ApprovalRequest(
            name,
            entry,
            signer,
            report,
            old,
            changes,
            skill,
            dependencies=tuple(graph.compute_closure([name])[1:]),
            is_installed=bool(record and record.entry.digest == entry.digest),
            is_optional=name in plan.requests and plan.requests[name].is_optional,
        )


def _classify_rejection(
    request: ApprovalRequest, decision: ApprovalDecision, response: ApprovalResponse
) -> Action | None:
    """Return None if the skill is to be installed."""
    # A checkout can contain a copy of the locked digest, so its missing approval is recorded.
    is_locked = request.old and request.old.digest == request.entry.digest
    if request.name in response.deselected and (decision.passed or not is_locked):
        return "skipped"
    if not decision.passed:
        return "held"
    return "skipped" if request.name in response.rejected else None


def _warn_about_skipped_siblings(
    context: InstallContext, plan: InstallPlan, lock: Mapping[str, LockEntry]
) -> None:
    for name, request in plan.requests.items():
        missing = [
            other for other in request.sibling_names if other in plan.rejected and other not in lock
        ]
        if missing and name in plan.pending:
            context.reporter.warn(
                f"`{name}` refers to skills that are not installed: {', '.join(missing)}"
            )


def _warn_about_accept_options(
    context: InstallContext, checker: ApprovalChecker, items: Sequence[ApprovalItem]
) -> None:
    options = context.options.approval
    block_ids = {block.id for item in items for block in item.decision.pending.blocks}
    if not options.reason and options.accept & block_ids:
        context.reporter.warn("accepting a `block` finding requires `--reason TEXT`")
    for finding_id in sorted(checker.unused_ids) if items else ():
        context.reporter.warn(f"`--accept {finding_id}` matches no finding")


def _evaluate_request(
    checker: ApprovalChecker, request: ApprovalRequest, *, approved_at_prompt: bool = False
) -> ApprovalDecision:
    entry, old = request.entry, request.old
    # A previous version that is restored from the store keeps its approvals.
    approved = entry if entry.capabilities or entry.accepted else old
    decision = checker.evaluate_skill(
        entry, request.report, approved, approved_at_prompt=approved_at_prompt
    )
    if old and (old.origin, old.files) == (entry.origin, entry.files):
        return decision._replace(entry=_merge_approvals(decision, old))
    return decision


def _report_reviews(
    context: InstallContext, request: ApprovalRequest, decision: ApprovalDecision
) -> None:
    if not context.policy or (request.is_installed and not any(decision.required)):
        return
    pending = decision.pending
    for review in context.policy.reviews.list_reviews(request.entry.digest):
        context.reporter.note(f"`{request.name}`: {review}")
        if review.is_active and (pending.capabilities or pending.findings or pending.blocks):
            context.reporter.note(
                f"This scan reports more than {review.reviewer} approved, for example after an "
                "upgrade of the scanner; ask for a new review"
            )


def _merge_approvals(decision: ApprovalDecision, old: LockEntry) -> LockEntry:
    """Unchanged files keep their earlier approvals, for users who have another ruleset."""
    new = decision.entry
    if not (decision.required.capabilities or decision.required.findings):
        return replace(new, capabilities=old.capabilities, accepted=old.accepted)
    capabilities = {
        kind: tuple(sorted({*old.capabilities.get(kind, ()), *new.capabilities.get(kind, ())}))
        for kind in sorted({*old.capabilities, *new.capabilities})
    }
    accepted = dict(sorted((old.accepted | new.accepted).items()))
    return replace(new, capabilities=capabilities, accepted=accepted)

"""Recording and withdrawing decisions about unmanaged and edited skills."""

import os
import re
import time
from collections.abc import Sequence

from hub_client.audit.decisions import Decision, delete_decisions, record_decision
from hub_client.audit.items import InventoryItem
from hub_client.audit.next_steps import describe_next_step, quote_path
from hub_client.audit.selection import select_item
from hub_client.policy.loader import load_policy
from hub_client.project.state import Waiver
from hub_core.errors import ApprovalRequiredError, SkillwardError, TrustError
from hub_core.scan.report import Finding

_FINDING_IDS = re.compile(r"[0-9a-f]{12}(?:,[0-9a-f]{12})*")


def split_accept_values(values: Sequence[str]) -> tuple[list[str], set[str]]:
    """Return the skill names and paths in `values`, and the finding ids."""
    references = [value for value in values if not _FINDING_IDS.fullmatch(value)]
    id_lists = (value for value in values if value not in references)
    return references, {finding_id for value in id_lists for finding_id in value.split(",")}


def accept_findings(
    items: Sequence[InventoryItem], references: Sequence[str], finding_ids: set[str], reason: str
) -> list[tuple[Decision, list[Finding]]]:
    """Accept `finding_ids`, or if there are none, each `review` finding of the selected skills."""
    selected = [select_item(items, reference) for reference in references] or [
        _find_item_with_finding(items, finding_id) for finding_id in sorted(finding_ids)
    ]
    selected = list({item.skill.paths[0]: item for item in selected}.values())
    known_ids = {finding.id for item in selected for finding in item.skill.findings}
    if unknown_ids := finding_ids - known_ids:
        raise _create_unknown_id_error(min(unknown_ids))
    # Validate every selection first, so that a refusal records nothing.
    selections = [(item.skill, _select_findings(item, finding_ids, reason)) for item in selected]
    return [
        (
            record_decision(
                skill.name,
                skill.digest,
                _resolve_paths(skill.paths),
                skill.plugin_ids,
                findings,
                reason,
            ),
            findings,
        )
        for skill, findings in selections
    ]


def withdraw_decisions(item: InventoryItem) -> list[Decision]:
    skill = item.skill
    if deleted := delete_decisions([skill.digest, *_resolve_paths(skill.paths), *skill.plugin_ids]):
        return deleted
    raise SkillwardError(
        f"no decision is recorded for `{item.skill.name}`",
        hint="`skillward audit --verbose` shows the recorded decisions",
    )


def _check_outside_plugin(item: InventoryItem) -> None:
    """The findings of a plugin's skill are accepted in the plugin, which loads as a whole."""
    if item.plugin and len(item.skill.reported_with_plugin) == len(item.skill.findings):
        raise SkillwardError(
            f"`{item.skill.name}` is part of the plugin `{item.plugin.skill.name}`",
            hint=f"pass the plugin: `--accept {quote_path(item.plugin.skill.paths[0])}`",
        )


def _select_findings(item: InventoryItem, finding_ids: set[str], reason: str) -> list[Finding]:
    skill, report = item.skill, item.report
    assert report
    report.require_finished()
    if recall := skill.recall:
        raise TrustError(
            f"`{skill.name}` was {recall.state}, which no decision overrides: {recall.reason}",
            hint=describe_next_step(item, "recalled"),
        )
    _check_outside_plugin(item)
    if not skill.findings:
        raise SkillwardError(f"`{skill.name}` has no findings, so it needs no decision")
    if item.entry:
        raise SkillwardError(
            f"`{skill.name}` is managed, so the gate decides on its findings",
            hint=describe_next_step(item, "review") if skill.unaccepted_findings else None,
        )
    if not finding_ids and any(finding.level == "block" for finding in skill.unaccepted_findings):
        raise ApprovalRequiredError(
            f"`{skill.name}` has a `block` finding, which must be accepted by its id",
            hint=describe_next_step(item, "blocked"),
        )
    findings = [
        finding
        for finding in skill.findings
        if (finding.id in finding_ids if finding_ids else finding.level == "review")
    ]
    if policy := load_policy(item.project, offline=True):
        waivers = {finding.id: Waiver(reason, int(time.time())) for finding in findings}
        for violation in policy.find_violations(None, report, waivers):
            if violation.rule == "waivers.allowed":
                raise ApprovalRequiredError(f"policy refuses: {violation}", hint=violation.advice)
    return findings


def _find_item_with_finding(items: Sequence[InventoryItem], finding_id: str) -> InventoryItem:
    matches = [item for item in items if any(f.id == finding_id for f in item.skill.findings)]
    if not matches:
        raise _create_unknown_id_error(finding_id)
    if len(matches) > 1:
        raise SkillwardError(
            f"{len(matches)} skills have the finding `{finding_id}`",
            details={"paths": ", ".join(item.skill.paths[0] for item in matches)},
            hint="add `--accept PATH` to select one",
        )
    return matches[0]


def _create_unknown_id_error(finding_id: str) -> SkillwardError:
    return SkillwardError(
        f"no finding has the id `{finding_id}`",
        hint="the skill may have changed; `skillward audit --verbose` shows the current ids",
    )


def _resolve_paths(paths: Sequence[str]) -> list[str]:
    return sorted(set(map(os.path.realpath, paths)))

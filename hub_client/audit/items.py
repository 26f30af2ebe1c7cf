"""Combining each scan with the lockfiles, the recalls and the local decisions."""

import os
from collections.abc import Hashable, Iterable, Mapping
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from hub_client.audit.accepted_findings import (
    AcceptedFindings,
    PluginScan,
    inherit_reasons,
    match_plugin_findings,
    scan_locked_plugin,
)
from hub_client.audit.contents import ScannedContent
from hub_client.audit.discovery import DiscoveredDirectory, extend_unique
from hub_client.audit.lock_index import LockIndex, ScopedLockEntry
from hub_client.audit.models import SkillAuditResult, SkillOrigin
from hub_client.audit.recorded_origins import RecordedOrigins
from hub_client.audit.redaction import redact_finding, redact_secrets
from hub_client.audit.skipped_checks import SkippedChecks
from hub_client.project.lockfile import LockEntry
from hub_client.project.state import Waiver
from hub_client.resolution.recall_checker import RecallChecker
from hub_core.diff import CapabilityMap, describe_capability, group_capabilities
from hub_core.scan.report import Report
from hub_core.skill.compatibility import parse_leniently


class InventoryItem(NamedTuple):
    skill: SkillAuditResult
    scoped_entry: ScopedLockEntry | None
    report: Report | None = None  # None for a lock entry without files on disk
    project: Path | None = None
    entry: LockEntry | None = None  # set only if the files match the lock entry
    plugin: "InventoryItem | None" = None  # the plugin that provides this skill
    container: "InventoryItem | None" = None  # the outermost plugin or skill that contains it
    plugin_scan: PluginScan | None = (
        None  # set for an unedited copy of one skill of a managed plugin
    )

    @property
    def waivers(self) -> dict[str, Waiver]:
        locked = self.scoped_entry
        return {
            finding_id: Waiver(decision.reason, decision.at)
            for decision in self.skill.decisions
            for finding_id in decision.findings
        } | (locked.state.waivers.get(locked.entry.digest, {}) if locked else {})


class ItemBuilder:
    def __init__(self, lock_index: LockIndex, skipped: SkippedChecks, *, trust_lock: bool) -> None:
        self._lock_index = lock_index
        self._skipped = skipped
        self._accepted = AcceptedFindings(trust_lock=trust_lock)
        self._origins = RecordedOrigins()

    def build_items(
        self, scanned: Iterable[tuple[DiscoveredDirectory, ScannedContent]]
    ) -> list[InventoryItem]:
        by_directory: dict[str, InventoryItem] = {}
        distinct: dict[Hashable, InventoryItem] = {}
        directories = []
        for discovered, content in scanned:
            item = self._build_item(discovered, content, by_directory)
            merged = distinct.setdefault(_get_copy_key(item), item)
            for field in ("paths", "agents", "plugin_ids", "uninstall"):
                extend_unique(getattr(merged.skill, field), list(getattr(item.skill, field)))
            if merged.plugin:
                extend_unique(merged.plugin.skill.provides, [merged.skill.name])
            by_directory[str(discovered.directory)] = merged
            directories.append(discovered)
        for discovered in directories:
            skill = by_directory[str(discovered.directory)].skill
            for message, path in discovered.shadowed.items():
                # Nothing is lost if the agent loads an identical copy instead.
                if path not in by_directory or by_directory[path].skill.digest != skill.digest:
                    extend_unique(skill.shadowed, [message])
        return list(distinct.values())

    def build_absent_item(self, scoped_entry: ScopedLockEntry) -> InventoryItem:
        entry = scoped_entry.entry
        skill = SkillAuditResult(
            name=scoped_entry.name,
            kind="plugin" if entry.plugin else "skill",
            origin=self._lock_index.get_origin(scoped_entry),
            digest=entry.digest,
            recall=self._recalls.find_recall(entry),
        )
        _add_secrets_and_hosts(skill, entry.capabilities)
        return InventoryItem(skill, scoped_entry, project=scoped_entry.scope.project)

    def _build_item(
        self,
        discovered: DiscoveredDirectory,
        content: ScannedContent,
        built: Mapping[str, InventoryItem],
    ) -> InventoryItem:
        report, skill = content.report, _describe_content(discovered, content)
        item = InventoryItem(skill, None, report, discovered.project)
        if scoped_entry := self._lock_index.find_entry(discovered.paths, report.digest):
            item = self._apply_lock_entry(item, report, scoped_entry)
        elif discovered.plugin and (plugin := built.get(str(discovered.plugin.directory))):
            prefix = os.path.relpath(discovered.directory, discovered.plugin.directory)
            item = _inherit_from_plugin(item, plugin, prefix)
        elif enclosing := _find_enclosing_skill(discovered, built):
            item = _inherit_origin(item, enclosing)
            if not enclosing.skill.unaccepted_findings:
                reason = f"accepted with {enclosing.skill.name}"
                skill.accept_findings({finding.id: reason for finding in report.findings})
        else:
            skill.origin = SkillOrigin(noted=self._origins.describe_origin(discovered, skill.name))
        for finding_id, decision in self._accepted.find_decisions(
            item.report or report, str(discovered.directory), *skill.plugin_ids
        ).items():
            skill.accept_findings({finding_id: decision.reason})
            extend_unique(skill.decisions, [decision])
        # A verified, unmodified release has its own recall status, whatever it resembles.
        if (
            content.similar_recall
            and not skill.recall
            and self._verified_digests.isdisjoint([report.digest, item.entry and item.entry.digest])
        ):
            skill.recall, skill.near_copy = content.similar_recall, True
        return item

    def _apply_lock_entry(
        self, item: InventoryItem, report: Report, locked: ScopedLockEntry
    ) -> InventoryItem:
        skill, origin, is_edited = item.skill, self._lock_index.get_origin(locked), True
        directory = next(path for path in locked.directories if str(path) in skill.paths)
        with self._skipped.capture_errors(f"`{skill.name}` was not compared with its lockfile"):
            skill.drift = locked.find_drift(directory)
            is_edited = any(difference.is_edit for difference in skill.drift)
        if not (is_edited or skill.drift):
            # Policies and reviews name the release's digest, which a checkout's files may lack.
            skill.digest = locked.get_copy_manifest(directory).digest
            item = item._replace(report=replace(report, digest=skill.digest))
        skill.origin = replace(origin, verified=False) if is_edited else origin
        if recall := self._recalls.find_recall(locked.entry):
            skill.recall = recall
            # An edit may have removed capabilities that the recalled release had.
            _add_secrets_and_hosts(skill, locked.entry.capabilities)
        skill.accept_findings(
            self._accepted.find_approved(report, locked, directory, is_edited=is_edited)
        )
        if is_edited:
            return item._replace(scoped_entry=locked)
        plugin_scan = scan_locked_plugin(report, locked, directory)
        return item._replace(scoped_entry=locked, entry=locked.entry, plugin_scan=plugin_scan)

    @cached_property
    def _verified_digests(self) -> set[str]:
        return {
            scoped_entry.entry.digest
            for scoped_entry in self._lock_index.entries
            if scoped_entry.entry.source == "builtin"
            or self._lock_index.get_origin(scoped_entry).verified
        }

    @cached_property
    def _recalls(self) -> RecallChecker:
        return RecallChecker()


def _describe_content(discovered: DiscoveredDirectory, content: ScannedContent) -> SkillAuditResult:
    report = content.report
    document = discovered.document or parse_leniently(content.skill_file).document
    packages = (capability for capability in report.capabilities if capability.kind == "install")
    installed_names = dict.fromkeys(plugin.name for plugin in discovered.installations)
    installations = [plugin for plugin in discovered.installations if plugin.uninstall_command]
    skill = SkillAuditResult(
        name=", ".join(installed_names) or report.name,
        kind=discovered.kind,
        description=redact_secrets(report.description),
        license=document.license or content.license,
        paths=list(discovered.paths),
        agents=list(discovered.agents),
        plugin_ids=list(dict.fromkeys(plugin.id for plugin in installations)),
        uninstall=list(dict.fromkeys(plugin.uninstall_command for plugin in installations)),
        origin=SkillOrigin(),
        digest=report.digest,
        verdict=report.verdict,
        capabilities=report.capabilities,
        findings=tuple(map(redact_finding, report.findings)),
        unread=report.unread,
        unpinned=sorted({package.value for package in packages if not package.pinned}),
        recall=content.recall,
    )
    _add_secrets_and_hosts(skill, group_capabilities(report.capabilities))
    return skill


def _inherit_origin(item: InventoryItem, outer: InventoryItem) -> InventoryItem:
    item.skill.origin = outer.skill.origin
    item.skill.recall = item.skill.recall or outer.skill.recall
    return item._replace(
        scoped_entry=outer.scoped_entry, entry=outer.entry, container=outer.container or outer
    )


def _inherit_from_plugin(item: InventoryItem, plugin: InventoryItem, path: str) -> InventoryItem:
    assert item.report and plugin.report
    prefix = f"{Path(path).as_posix()}/"
    plugin_ids = match_plugin_findings(item.report.findings, plugin.report.findings, prefix)
    item.skill.plugin, item.skill.reported_with_plugin = plugin.skill.name, list(plugin_ids)
    item.skill.accept_findings(inherit_reasons(plugin_ids, plugin.skill.accepted_because))
    return _inherit_origin(item, plugin)._replace(plugin=plugin)


def _find_enclosing_skill(
    discovered: DiscoveredDirectory, items: Mapping[str, InventoryItem]
) -> InventoryItem | None:
    path = str(discovered.directory)
    while (parent := os.path.dirname(path)) != path:
        if (item := items.get(path := parent)) and item.skill.kind == "skill":
            return item
    return None


def _get_copy_key(item: InventoryItem) -> Hashable:
    """Copies are one item if they differ only in their paths and agents."""
    skill = item.skill
    origin = "" if skill.kind == "plugin" or item.plugin else skill.origin.noted
    return (
        (skill.kind, skill.name, skill.digest, skill.findings, skill.capabilities, skill.unread),
        (item.project, item.scoped_entry and item.scoped_entry.identity, id(item.plugin)),
        (origin, tuple(skill.drift), tuple(skill.accepted), skill.recall),
    )


def _add_secrets_and_hosts(skill: SkillAuditResult, capabilities: CapabilityMap) -> None:
    def describe_kinds(*kinds: str) -> list[str]:
        return [
            describe_capability(kind, value)
            for kind in kinds
            for value in capabilities.get(kind, ())
        ]

    skill.secrets = list(dict.fromkeys([*skill.secrets, *describe_kinds("env", "file")]))
    skill.hosts = list(dict.fromkeys([*skill.hosts, *describe_kinds("network")]))

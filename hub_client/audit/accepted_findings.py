"""Which findings are accepted on this machine, by the gate or by `audit --accept`."""

from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from hub_client.audit.decisions import Decision, DecisionIndex
from hub_client.audit.lock_index import ScopedLockEntry
from hub_client.install.approval import load_confirmed_findings
from hub_client.paths import get_scan_cache_directory
from hub_client.project.drift import read_copy
from hub_client.project.store import ArchiveStore
from hub_core.scan.cache import ScanCache
from hub_core.scan.engine import scan_skill
from hub_core.scan.finding_ids import is_accepted
from hub_core.scan.report import Finding, Report


class PluginScan(NamedTuple):
    """The gate approves a whole plugin, in whose report a skill's finding has another id."""

    report: Report
    finding_ids: dict[str, str]  # the id in `report`, by the id in the skill's report


class AcceptedFindings:
    """Each method returns the reason for each accepted finding, by its id."""

    def __init__(self, *, trust_lock: bool = False) -> None:
        self._trust_lock = trust_lock

    def find_decisions(self, report: Report, *locations: str) -> dict[str, Decision]:
        return self._decisions.find_decisions(report.digest, locations, report.findings)

    def find_approved(
        self, report: Report, locked: ScopedLockEntry, directory: Path, *, is_edited: bool
    ) -> dict[str, str]:
        """`directory` is one of `locked.directories`. An edit cancels the waivers."""
        if scan := scan_locked_plugin(report, locked, directory):
            reasons = self._select_approved(scan.report.findings, locked, is_edited)
            return inherit_reasons(scan.finding_ids, reasons)
        reasons = self._select_approved(report.findings, locked, is_edited)
        if is_edited or report.digest == locked.entry.digest:
            return reasons
        # An id can hash a whole file, so converted line endings change it.
        if len(reasons) < len(report.findings) and (release := _scan_release(locked, directory)):
            ids = match_plugin_findings(report.findings, release.findings, "")
            reasons |= inherit_reasons(ids, self._select_approved(release.findings, locked, False))
        return reasons

    def _select_approved(
        self, findings: Iterable[Finding], locked: ScopedLockEntry, is_edited: bool
    ) -> dict[str, str]:
        entry = locked.entry
        waivers = {} if is_edited else locked.state.waivers.get(entry.digest, {})
        confirmed = {*self._confirmed.get(entry.origin, ())}
        confirmed.update(entry.accepted if self._trust_lock else ())
        reasons = {}
        for finding in findings:
            if finding.level == "block" and finding.id in waivers:
                reasons[finding.id] = waivers[finding.id].reason
            elif finding.level == "review" and is_accepted(finding, confirmed):
                reasons[finding.id] = entry.accepted.get(finding.id) or "accepted at install"
        return reasons

    @cached_property
    def _decisions(self) -> DecisionIndex:
        return DecisionIndex()

    @cached_property
    def _confirmed(self) -> dict[str, list[str]]:
        return load_confirmed_findings()


def scan_locked_plugin(
    report: Report, locked: ScopedLockEntry, directory: Path
) -> PluginScan | None:
    """Return None unless `directory` has one skill of a plugin that is in the store."""
    prefix = locked.scope.get_copy_prefix(locked.name, locked.entry, directory)
    if not (plugin_report := prefix and _scan_stored_release(locked.entry.digest)):
        return None
    return PluginScan(
        plugin_report, match_plugin_findings(report.findings, plugin_report.findings, prefix)
    )


def _scan_release(locked: ScopedLockEntry, directory: Path) -> Report | None:
    """Return None unless `directory` has the locked files, as git checks them out."""
    with suppress(OSError):
        if not locked.find_drift(directory) and (skill := read_copy(directory, locked.manifest)):
            return scan_skill(skill, cache_dir=get_scan_cache_directory())
    return None


def _scan_stored_release(digest: str) -> Report | None:
    cache_directory = get_scan_cache_directory()
    if report := ScanCache.from_directory(cache_directory).get(digest):
        return report
    skill = ArchiveStore().load_skill(digest)
    return scan_skill(skill, cache_dir=cache_directory) if skill else None


def match_plugin_findings(
    findings: Iterable[Finding], plugin_findings: Collection[Finding], prefix: str
) -> dict[str, str]:
    """Map the id of each finding in a plugin's skill at `prefix` to its id in the plugin."""
    plugin_ids = {(f.rule, f.level, f.file, f.line, f.evidence): f.id for f in plugin_findings}
    keys = {f.id: (f.rule, f.level, prefix + f.file, f.line, f.evidence) for f in findings}
    return {finding_id: plugin_ids[key] for finding_id, key in keys.items() if key in plugin_ids}


def inherit_reasons(plugin_ids: Mapping[str, str], reasons: Mapping[str, str]) -> dict[str, str]:
    return {own: reasons[other] for own, other in plugin_ids.items() if other in reasons}

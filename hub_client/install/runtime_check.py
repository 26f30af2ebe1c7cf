"""Checking an installed skill before a command runs or serves it. The lockfile is untrusted."""

from pathlib import Path
from typing import NamedTuple

from hub_client.install.approval import ApprovalChecker, ApprovalOptions, add_source_flag_finding
from hub_client.paths import get_scan_cache_directory
from hub_client.policy.loader import load_policy
from hub_client.project.drift import compare_checkout, read_copy
from hub_client.project.installed import InstalledSkill
from hub_client.project.lockfile import LockEntry
from hub_client.project.scope import InstallScope
from hub_client.project.state import read_install_state
from hub_client.project.store import ArchiveStore
from hub_client.resolution.recall_checker import RecallChecker
from hub_client.resolution.recall_refresh import RecallRefresher
from hub_core.errors import ApprovalRequiredError, SkillwardError, TrustError
from hub_core.scan.engine import scan_skill
from hub_core.scan.report import Report
from hub_core.skill.models import Skill


class UsableSkill(NamedTuple):
    name: str
    skill: Skill
    directory: Path
    entry: LockEntry  # its capabilities are those that the scan found and the user approved
    report: Report


class RuntimeChecker:
    """Applies the cached recalls. It uses the network only to confirm a matching quarantine."""

    def __init__(self, scope: InstallScope) -> None:
        self._scope = scope
        self._flag = scope.global_flag
        self._recalls = RecallChecker(RecallRefresher(offline=False))
        self._store = ArchiveStore()
        policy = load_policy(scope.project, offline=True)
        self._approvals = ApprovalChecker(
            ApprovalOptions(), read_install_state(scope).waivers, policy
        )

    def check_skill(self, installed: InstalledSkill) -> UsableSkill:
        name, entry, loaded = installed.name, installed.entry, installed.loaded
        enable_hint = f"run `skillward enable{self._flag} {name}`"
        self._recalls.check_entry(name, entry, self._flag)
        if not loaded:
            error_type = SkillwardError if installed.state == "missing" else ApprovalRequiredError
            raise error_type(f"`{name}` is {installed.state}", hint=enable_hint)
        if entry.is_published and not self._store.was_verified(entry):
            raise TrustError(f"this machine has not verified {entry.label}", hint=enable_hint)
        skill, directory = self._read_approved_files(installed), loaded[0]
        report = add_source_flag_finding(
            scan_skill(skill, cache_dir=get_scan_cache_directory()), entry
        )
        decision = self._approvals.evaluate_skill(entry, report, entry)
        if failures := decision.pending.scan_failures:
            raise SkillwardError(
                f"the scan of `{name}` did not finish: {failures[0].message}",
                hint=f"try again; `skillward scan {directory}` shows the cause",
            )
        if violations := decision.pending.policy:
            raise ApprovalRequiredError(
                f"policy refuses `{name}`: {violations[0]}", hint=violations[0].advice
            )
        if not decision.passed:
            raise ApprovalRequiredError(
                f"`{name}` is not approved on this machine", hint=enable_hint
            )
        return UsableSkill(name, skill, directory, decision.entry, report)

    def _read_approved_files(self, installed: InstalledSkill) -> Skill:
        """Each copy of a plugin can be only one of its skills, so all of them are checked."""
        name, entry = installed.name, installed.entry
        drift = [
            item.file
            for path in (installed.loaded if entry.plugin else installed.loaded[:1])
            for item in compare_checkout(path, self._scope.get_copy_manifest(name, entry, path))
            if item.is_drift
        ]
        skill = None if drift else read_copy(installed.loaded[0], entry.manifest)
        if entry.plugin and not (drift or skill):
            skill = self._store.load_skill(entry.digest)
        if skill is None:
            raise TrustError(
                f"the files of `{name}` do not match the approved version",
                details={"files": ", ".join(drift[:10])},
                hint=f"`skillward verify{self._flag}` lists the differences",
            )
        return skill

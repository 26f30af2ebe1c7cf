"""Quarantining the unmanaged copies of recalled skills."""

import os
import shlex
from collections.abc import Sequence

from hub_client.audit.models import SkillAuditResult
from hub_client.audit.skipped_checks import SkippedChecks
from hub_client.install.quarantine import quarantine_paths


def quarantine_skills(skills: Sequence[SkillAuditResult], skipped: SkippedChecks) -> None:
    """Move enclosing skills first: nested skills move with them."""
    present = [skill for skill in skills if skill.recall and skill.paths and not skill.action]
    for skill in sorted(present, key=lambda skill: min(map(len, skill.paths))):
        with skipped.capture_errors(f"`{skill.name}` was not quarantined"):
            if paths := [path for path in skill.paths if os.path.lexists(path)]:
                directory = quarantine_paths(skill.name, paths)
                skill.kept_in = [str(directory)]
                skill.restore = f"skillward audit --restore {shlex.quote(directory.name)}"
            skill.action = "quarantined"

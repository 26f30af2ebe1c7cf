"""Accepting the findings for the guard's own hooks, so that `audit` does not report them."""

from pathlib import Path

from hub_client.audit.decisions import record_decision
from hub_client.audit.load_check import check_skills


def accept_own_hooks(directory: Path, hooks_file: str) -> None:
    """`hooks_file`, relative to `directory`, is the file that the guard has just written."""
    [decision] = check_skills([str(directory)], Path.home()).values()
    if findings := [
        finding
        for finding in (decision.item.skill.unaccepted_findings if decision.item else ())
        if (finding.rule, finding.level, finding.file) == ("autorun", "review", hooks_file)
    ]:
        reason = "written by `skillward guard install`"
        directories = [str(directory.resolve())]
        record_decision(decision.name, decision.digest, directories, [], findings, reason)

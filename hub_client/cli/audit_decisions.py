"""`skillward audit --accept` and `--withdraw`"""

from collections.abc import Sequence
from pathlib import Path

from hub_client.audit.acceptance import accept_findings, split_accept_values, withdraw_decisions
from hub_client.audit.selection import scan_candidates, select_item
from hub_client.cli import terminal
from hub_client.cli.output.scan import print_findings
from hub_core.formatting import format_count


def accept_skills(
    values: Sequence[str],
    reason: str,
    directories: Sequence[Path],
    all_projects: bool,
    as_json: bool,
) -> None:
    references, finding_ids = split_accept_values(values)
    items = scan_candidates(references, directories, all_projects=all_projects)
    results = accept_findings(items, references, finding_ids, reason)
    for decision, findings in results:
        if not as_json:
            print_findings(findings)
        count = format_count(len(findings), "finding")
        terminal.print_status("Accepted", f"{count} of {decision.name} on this machine")
    if as_json:
        terminal.print_json({"accepted": [decision for decision, _ in results]})


def withdraw_skill(
    reference: str, directories: Sequence[Path], all_projects: bool, as_json: bool
) -> None:
    item = select_item(
        scan_candidates([reference], directories, all_projects=all_projects), reference
    )
    decisions = withdraw_decisions(item)
    count = format_count(len(decisions), "decision")
    terminal.print_status("Withdrew", f"{count} about {item.skill.name}")
    if as_json:
        terminal.print_json({"withdrawn": decisions})

import click

from hub_client.cli import terminal
from hub_client.cli.install_runner import names_argument
from hub_client.cli.options import ExitCode, exit_with_highest_severity, global_option, json_option
from hub_client.cli.terminal import StyledText
from hub_client.project.scope import InstallScope, find_scope
from hub_client.project.verification import VerificationResult, verify_scope
from hub_core.formatting import format_count

_STATES = {
    "drifted": "differs from the lockfile",
    "missing": "is missing",
    "recalled": "is a release that was recalled",
    "held": "is as locked, but the gate holds it, and agents load it all the same",
    "present-but-disabled": "is there, though the lockfile has it disabled",
    "unlisted": "was installed here and is no longer in the lockfile, but agents still load it",
    "no-folder": "is for no agent that loads skills from here",
}
_KINDS = {
    "link": "not a plain file or directory",
    "line-endings": "only line endings differ",
    "mode": "only the executable bit differs",
    "bytecode": "fresh bytecode, not an edit",
    "litter": "left by a file browser, not an edit",
}


@click.command()
@names_argument(required=False)
@global_option
@json_option
def command(names: tuple[str, ...], user_scope: bool, as_json: bool) -> None:
    """Compare the installed files with the lockfile, and exit 4 if they differ.

    It writes nothing, and needs no network and no cache, so it suits a fresh checkout in CI.
    It exits 3 if agents load a copy that the gate has held on this machine.
    """
    scope = find_scope(user_scope)
    checked = verify_scope(scope, names)
    failed = [each for each in checked if each.state != "intact"]
    if as_json:
        terminal.print_json({"ok": not failed, "skills": checked})
    else:
        for each in checked:
            _show(each)
        _conclude(scope, checked, failed)
    exit_with_highest_severity(
        ExitCode.HELD if each.state == "held" else ExitCode.UNTRUSTED for each in failed
    )


def _show(checked: VerificationResult) -> None:
    place = StyledText(checked.directory or checked.name, bold=True)
    if checked.state != "intact":
        terminal.print_stdout(place, " ", StyledText(_STATES[checked.state], "red"))
    elif checked.differences:
        terminal.print_stdout(place, " is intact")
    for difference in checked.differences:
        what = _KINDS.get(difference.kind, difference.kind)
        terminal.print_stdout(
            "  ", difference.file, ": ", StyledText(what, dim=not difference.is_drift)
        )


def _conclude(
    scope: InstallScope, checked: list[VerificationResult], failed: list[VerificationResult]
) -> None:
    if not checked:
        terminal.print_warning(
            f"nothing was verified: `{scope.lock_path}` lists no skill, or is absent"
        )
        return
    if not failed:
        total = format_count(len({each.name for each in checked}), "skill")
        terminal.print_status(
            "Verified", f"{total} against {scope.to_display_path(scope.lock_path)}"
        )
        return
    converted = [e for e in failed if any(d.kind == "line-endings" for d in e.differences)]
    for root in sorted({each.directory.rpartition("/")[0] for each in converted}):
        terminal.print_hint(f"git converts line endings: add `{root}/** -text` to .gitattributes")
    for hint in dict.fromkeys(_next_step(each, scope.flag) for each in failed):
        terminal.print_hint(hint)


def _next_step(checked: VerificationResult, flag: str) -> str:
    skill = f"{flag} {checked.name}"
    if checked.state == "held":
        return f"review it with `skillward enable{skill}`, or run `skillward disable{skill}`"
    if checked.state == "recalled":
        return f"move on with `skillward update{skill}`, or run `skillward remove{skill}`"
    if checked.state == "present-but-disabled":
        return f"move `{checked.directory}` out of the agent's directory"
    if checked.state == "unlisted":
        return f"`skillward install{flag}` removes what the lockfile no longer lists"
    if checked.state == "no-folder":
        return f"to give it an agent, run `skillward install{skill} --agent AGENT`"
    if any(difference.is_edit for difference in checked.differences):
        restore = f"`skillward install{flag} --discard-edits` restores the approved files"
        return f"{restore}, and keeps a backup"
    return f"`skillward install{flag}` restores the approved files"

"""`skillward sign`"""

import click

from hub_client.account.lookup import get_default_owner
from hub_client.account.registries import select_registry
from hub_client.cli import terminal
from hub_client.cli.options import (
    ExitCode,
    account_registry_option,
    exit_with_highest_severity,
    json_option,
)
from hub_client.cli.output.changes import print_file_changes
from hub_client.cli.output.scan import LineWriter, print_report
from hub_client.cli.publish import parse_owner_name
from hub_client.cli.terminal import StyledText
from hub_client.publish.pending_uploads import (
    PendingUpload,
    inspect_upload,
    list_pending_uploads,
    sign_upload,
)
from hub_client.registry.client import Registry
from hub_client.registry.references import SkillReference
from hub_core.errors import ApprovalRequiredError
from hub_core.formatting import format_timestamp
from hub_core.schemas.registry import ReleaseInfo


@click.command("sign")
@click.argument("ref", metavar="[OWNER/NAME[@VERSION]]", required=False)
@click.option("--owner", help="List this owner's waiting uploads, not your own.")
@click.option("-y", "--yes", is_flag=True, help="Sign without asking. It needs the version.")
@account_registry_option
@json_option
def handle_sign(
    ref: str | None, owner: str | None, yes: bool, registry_name: str | None, as_json: bool
) -> None:
    """Show an upload from another client, then sign it. With none named, list those that wait."""
    reference = SkillReference.parse(ref) if ref else None
    if yes and not (reference and reference.version_range):
        # Whoever has a token could upload another version between the review and the confirmation.
        raise click.UsageError("--yes requires the reviewed version: OWNER/NAME@VERSION")
    registry = select_registry(registry_name)
    if reference is None:
        owner = get_default_owner(registry) if owner is None else parse_owner_name(owner)
        _print_pending_uploads(registry, owner, as_json)
        return
    upload = inspect_upload(registry, reference)
    _print_upload(upload, terminal.print_stderr if as_json else terminal.print_stdout)
    label = f"{upload.id}@{upload.release.version}"
    is_confirmed = yes or terminal.confirm(f"Sign {label} as `{upload.id.owner}`?")
    release = sign_upload(registry, upload) if is_confirmed else upload.release
    if as_json:
        terminal.print_json({"release": release, "scan": upload.report, "files": upload.files})
    if not is_confirmed:
        raise ApprovalRequiredError(
            f"`{label}` was not signed, and is not served",
            hint=f"if it is yours, run `skillward sign {label} --yes`; if no member uploaded "
            "it, revoke the uploader's token with `skillward token revoke`",
        )
    terminal.print_status("Signed", f"{label} with key {release.signer}")
    if release.state == "held":
        terminal.print_stderr(
            StyledText("Held", "yellow", bold=True), f" {label}: {release.reason}"
        )
        exit_with_highest_severity([ExitCode.HELD])


def _print_pending_uploads(registry: Registry, owner: str, as_json: bool) -> None:
    uploads = list_pending_uploads(registry, owner)
    if as_json:
        terminal.print_json({"waiting": uploads})
    elif uploads:
        rows = [
            (f"{r.skill}@{r.version}", terminal.style_verdict(r.verdict), _format_uploader(r))
            for r in uploads
        ]
        terminal.print_table(("upload", "scan", "sent"), rows)
        terminal.print_hint(f"read and sign one with `skillward sign {rows[0][0]}`")
    else:
        terminal.print_stderr(f"No upload of `{owner}` waits for a signature")


def _print_upload(upload: PendingUpload, write: LineWriter) -> None:
    write(
        StyledText(f"{upload.id} {upload.release.version}", bold=True),
        f", sent {_format_uploader(upload.release)}",
    )
    write(StyledText(upload.skill.digest, dim=True))
    write()
    write(f"What changed since {upload.previous}:" if upload.previous else "Its files:")
    print_file_changes(upload.files, write)
    write()
    # Printed last, so that a long diff cannot scroll it out of view.
    print_report(upload.report, write)
    for phrase in upload.summary:
        write("  ", StyledText(phrase, "yellow"))


def _format_uploader(release: ReleaseInfo) -> str:
    return f"by `{release.publisher}` on {format_timestamp(release.published)}"

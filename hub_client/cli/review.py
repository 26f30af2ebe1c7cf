"""`skillward review`"""

from collections.abc import Callable, Sequence
from typing import Any

import click
from msgspec import to_builtins

from hub_client.account.registries import create_registry_factory
from hub_client.cli import terminal
from hub_client.cli.options import global_option, json_option, reason_option, registry_option
from hub_client.cli.output.scan import print_report
from hub_client.policy.loader import load_policy, load_trusted_rules
from hub_client.policy.organisation import list_organisations
from hub_client.policy.rules import Organisation
from hub_client.project.scope import InstallScope, find_scope
from hub_client.teams.reviewing import Reviewer, load_or_create_review_key
from hub_core.errors import ApprovalRequiredError, SkillwardError
from hub_core.formatting import format_timestamp
from hub_core.scan.report import Report
from hub_core.skill.names import check_registry_name
from hub_core.trust.reviews import MAX_REASON_LENGTH, ReviewStatement

_SHARED_OPTIONS = (
    reason_option,
    click.option("--owner", metavar="ORGANISATION", help="Store it there, not in the policy's."),
    click.option("--in-project", is_flag=True, help="Store it in the project, not in a registry."),
    registry_option,
    global_option,
    json_option,
)


def _add_shared_options(function: Callable[..., None]) -> Callable[..., None]:
    for option in reversed(_SHARED_OPTIONS):
        function = option(function)
    return function


@click.group("review")
def handle_review() -> None:
    """Approve a skill once, for every machine whose policy trusts your key."""


@handle_review.command("key")
@json_option
def show_key(as_json: bool) -> None:
    """Print this machine's public review key. The first call creates it."""
    public_key = load_or_create_review_key().public_key
    if as_json:
        return terminal.print_json({"public_key": public_key})
    terminal.print_stdout(public_key)
    return terminal.print_hint(
        f"to trust it, add `reviewers: {{NAME: {public_key}}}` to a machine's or user's policy"
    )


@handle_review.command("approve")
@click.argument("reference", metavar="REF|PATH")
@click.option("--skill", "skill_name", default="", metavar="NAME", help="One of a source's skills.")
@click.option(
    "--plugin", "plugin_name", default="", metavar="NAME", help="A source's whole plugin."
)
@click.option("--accept", multiple=True, metavar="FINDING_ID", help="Accept one finding.")
@click.option("--days", type=click.IntRange(1, 3650), help="Let the approval expire.")
@click.option("-y", "--yes", is_flag=True, help="Approve the capabilities. Findings need --accept.")
@_add_shared_options
def approve_skill(
    reference: str,
    skill_name: str,
    plugin_name: str,
    accept: Sequence[str],
    days: int | None,
    yes: bool,
    reason: str,
    user_scope: bool,
    as_json: bool,
    **options: Any,
) -> None:
    """Scan a skill, and sign an approval of its digest, capabilities and findings.

    REF is an installed or held skill, or anything that `install` takes. Nothing is installed.
    """
    from hub_client.cli.output.install import ConsoleReporter
    from hub_client.install.context import open_context
    from hub_client.install.models import InstallOptions
    from hub_client.teams.review_subject import scan_review_subject

    scope = find_scope(user_scope)
    reviewer = _create_reviewer(scope, reason, **options)
    install_options = InstallOptions(registry=options["registry_name"])
    with open_context(scope, install_options, ConsoleReporter()) as context:
        entry, report = scan_review_subject(context, reference, skill_name, plugin_name)
    print_report(report, terminal.print_stderr, show_locations=True)
    terminal.print_stderr(f"  {entry.label} is {report.digest}")
    _confirm_approval(report, set(" ".join(accept).replace(",", " ").split()), yes)
    _publish_review(reviewer, reviewer.build_approval(entry, report, reason, days), as_json)


@handle_review.command("withdraw")
@click.argument("reference", metavar="NAME[@VERSION]|DIGEST")
@_add_shared_options
def withdraw_approval(
    reference: str, reason: str, user_scope: bool, as_json: bool, **options: Any
) -> None:
    """Withdraw your approval. Machines that relied on it ask about the findings again."""
    reviewer = _create_reviewer(find_scope(user_scope), reason, **options)
    _publish_review(reviewer, reviewer.build_withdrawal(reference.strip(), reason), as_json)


@handle_review.command("list")
@click.option("--offline", is_flag=True, help="Use only the cached reviews and the project's.")
@global_option
@json_option
def list_reviews(offline: bool, user_scope: bool, as_json: bool) -> None:
    """List the reviews of the reviewers that this machine trusts."""
    policy = load_policy(find_scope(user_scope).project, offline=offline)
    reviews = policy.reviews.list_reviews() if policy else []
    if as_json:
        documents = [
            {"name": review.reviewer, "state": review.state, **to_builtins(review.statement)}
            for review in reviews
        ]
        return terminal.print_json({"reviews": documents})
    if not (policy and policy.reviews.reviewers):
        return terminal.print_stderr("No policy of this machine or user lists `reviewers`.")
    if not reviews:
        return terminal.print_stderr("The trusted reviewers have no reviews here.")
    rows = (
        (item.label, review.state, review.reviewer, format_timestamp(item.at), item.reason)
        for review in reviews
        for item in [review.statement]
    )
    return terminal.print_table(("skill", "state", "reviewer", "signed", "reason"), rows)


def _create_reviewer(
    scope: InstallScope, reason: str, owner: str | None, in_project: bool, registry_name: str | None
) -> Reviewer:
    if len(reason) > MAX_REASON_LENGTH:
        raise click.UsageError(f"`--reason` is longer than {MAX_REASON_LENGTH:,} characters")
    if owner and in_project:
        raise click.UsageError("choose one of `--owner` and `--in-project`")
    registries = create_registry_factory(registry_name)
    organisation = None
    if owner:
        registry = registries.select_registry()
        name = check_registry_name(owner, "owner name")
        organisation = Organisation(name, registry.url or registry.name)
    elif not in_project:
        organisation = next(iter(list_organisations(load_trusted_rules())), None)
    return Reviewer(scope, organisation, registries)


def _confirm_approval(report: Report, accepted_ids: set[str], yes: bool) -> None:
    """As in the gate, no prompt accepts a `block`, and `--yes` accepts no finding."""
    if unknown_ids := accepted_ids - {finding.id for finding in report.findings}:
        raise SkillwardError(
            f"`--accept {min(unknown_ids)}` matches no finding, so nothing was signed",
            hint="the skill may have changed: read the report above",
        )
    pending = [finding for finding in report.findings if finding.id not in accepted_ids]
    if not pending and (yes or accepted_ids):
        return
    has_block = any(finding.level == "block" for finding in pending)
    if has_block or not terminal.confirm("Approve it for every machine that trusts your key?"):
        flags = " ".join(f"--accept {finding.id}" for finding in pending) or "--yes"
        raise ApprovalRequiredError(
            "nothing was signed", hint=f"read the report, then run the command again with `{flags}`"
        )


def _publish_review(reviewer: Reviewer, statement: ReviewStatement, as_json: bool) -> None:
    verb = "Approved" if statement.decision == "approved" else "Withdrew the approval of"
    locations = reviewer.publish_review(statement)
    terminal.print_status(verb, f"{statement.label}, in {' and in '.join(locations)}")
    if as_json:
        terminal.print_json(statement)

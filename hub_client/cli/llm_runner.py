"""The `--llm` step of `scan`: reviewing each skill and reporting coverage."""

from collections.abc import Sequence
from typing import NamedTuple

import click
from msgspec import Struct

from hub_client.cli import terminal
from hub_client.llm_review.client import ChatClient, InvalidCompletionError
from hub_client.llm_review.review import SCHEMA, LlmReview
from hub_core.errors import InvalidSkillError, SkillwardError
from hub_core.formatting import format_count
from hub_core.scan.report import Report


class ReviewCoverage(Struct, frozen=True):
    path: str
    parts: int  # chunks that the model reviewed
    unquoted: int  # findings that were dropped, because their quote is not in the text
    not_sent: list[str]
    error: str | None


class ReviewedReports(NamedTuple):
    reports: list[Report]
    coverage: list[ReviewCoverage]


def create_chat_client(url: str, model: str, key_variable: str) -> ChatClient:
    if not (url.strip() and model.strip()):
        raise click.UsageError("`--llm` requires `--llm-url` and `--llm-model`")
    return ChatClient(url, model, key_variable, SCHEMA)


def review_reports(client: ChatClient, reports: Sequence[Report]) -> ReviewedReports:
    terminal.print_status("Sending", f"{format_count(len(reports), 'skill')} to {client.url}")
    results = ReviewedReports([], [])
    has_failed = False  # do not retry a rejected key or an unreachable server for each skill
    with terminal.track_progress("Reviewing", len(reports), shown_from=2) as advance:
        for report in reports:
            review = LlmReview(client, report)
            error = (
                SkillwardError("skipped because the endpoint failed earlier")
                if has_failed
                else None
            )
            if not has_failed and (error := _run_review(review, report.name)):
                has_failed = not isinstance(error, InvalidCompletionError | InvalidSkillError)
            results.reports.append(review.report)
            outcome = review.chunk_count, review.unquoted_count, review.excluded_paths
            message = error.message if error else None
            results.coverage.append(ReviewCoverage(report.path, *outcome, message))
            advance()
    if unquoted := sum(entry.unquoted for entry in results.coverage):
        terminal.print_warning(
            f"dropped {format_count(unquoted, 'finding')} whose quote is not in the skill"
        )
    if failed_count := sum(bool(entry.error) for entry in results.coverage):
        terminal.print_warning(
            f"the LLM review is incomplete for {format_count(failed_count, 'skill')}"
        )
    return results


def _run_review(review: LlmReview, name: str) -> SkillwardError | None:
    try:
        review.run()
    except SkillwardError as error:
        message = f"no second opinion on `{name}`: {error.message}"
        terminal.print_error(SkillwardError(message, details=error.details, hint=error.hint))
        return error
    return None

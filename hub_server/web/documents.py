"""Renders skill files. Content that exceeds a size limit or timeout is shown as plain text."""

from bisect import bisect_right
from collections.abc import Callable, Mapping
from functools import lru_cache
from io import BytesIO
from itertools import groupby, islice
from typing import NamedTuple, TypeVar, cast

from markupsafe import Markup
from msgspec.structs import replace

from hub_core.diff import FileChange, compare_file, pair_files
from hub_core.scan.file_types import detect_file_type
from hub_core.skill.models import SkillFile
from hub_server.web.archive_members import OpenedFile, open_member
from hub_server.web.filters import escape_invisible
from hub_server.web.markup import highlight_file, render_markdown
from hub_server.web.worker import RenderWorker, WorkerBusyError

MAX_FORMATTED_SIZE = 200_000
LINES_PER_PAGE = 1_000
MAX_LINE_BYTES = 4_000
MAX_DIFF_LINES = 3_000

T = TypeVar("T")
FilesByPath = Mapping[str, SkillFile]

# Separate workers, so that uncached comparisons and archives never delay a skill's page.
_markup_worker = RenderWorker(timeout_seconds=2)
_file_worker = RenderWorker(timeout_seconds=2)


class SourceLine(NamedTuple):
    number: int
    text: str  # `Markup` when it is highlighted
    omitted_byte_count: int


class DiffExcerpt(NamedTuple):
    file: FileChange
    omitted_line_count: int


def render_document(text: str) -> str | None:
    """Return sanitized HTML, whose relative links `document_links` must still resolve."""
    return _run_markup_job(render_markdown, text) if len(text) <= MAX_FORMATTED_SIZE else None


def count_lines(data: bytes) -> int:
    return data.count(b"\n") + (not data.endswith(b"\n"))


def get_line_page(path: str, data: bytes, page: int) -> list[SourceLine]:
    """`data` is UTF-8 with LF line endings."""
    start, end = (page - 1) * LINES_PER_PAGE, min(page * LINES_PER_PAGE, count_lines(data))
    if len(data) <= MAX_FORMATTED_SIZE and (
        html := _run_markup_job(highlight_file, path, _decode_text(data))
    ):
        return [SourceLine(n, Markup(line), 0) for n, line in enumerate(html[start:end], start + 1)]
    lines = (line.removesuffix(b"\n") for line in islice(BytesIO(data), start, end))
    return [
        SourceLine(number, _decode_text(line[:MAX_LINE_BYTES]), max(len(line) - MAX_LINE_BYTES, 0))
        for number, line in enumerate(lines, start + 1)
    ]


def open_archive_member(file: SkillFile, path: str) -> OpenedFile:
    """Return the member of `file` at `path`. After a timeout, return `file` itself."""
    if path == file.path and detect_file_type(file.data).kind != "archive":
        return OpenedFile(file, [])
    return _run_file_job(open_member, file, path) or OpenedFile(file, [])


def compute_excerpts(old: FilesByPath, new: FilesByPath) -> list[DiffExcerpt] | None:
    """Return each changed file with the start of its diff, or None after a timeout."""
    return _run_file_job(_build_excerpts, old, new)


def _build_excerpts(old: FilesByPath, new: FilesByPath) -> list[DiffExcerpt]:
    """Runs in the worker, so that the server process never holds a complete diff."""
    excerpts: list[DiffExcerpt] = []
    for _, pairs in groupby(pair_files(old, new), lambda pair: pair.is_script or pair.is_prompt):
        line_budget = MAX_DIFF_LINES - sum(len(excerpt.file.diff) for excerpt in excerpts)
        files = [compare_file(*pair) for pair in pairs]
        limit = _compute_line_limit([len(file.diff) for file in files], line_budget)
        excerpts += [
            DiffExcerpt(replace(file, diff=file.diff[:limit]), max(len(file.diff) - limit, 0))
            for file in files
        ]
    return excerpts


def _compute_line_limit(line_counts: list[int], line_budget: int) -> int:
    """Return the highest limit per file that fits, so that a long diff hides no short one."""
    limits = range(1, line_budget + 1)
    return bisect_right(
        limits, line_budget, key=lambda limit: sum(min(count, limit) for count in line_counts)
    )


def stop_workers() -> None:
    _markup_worker.close()
    _file_worker.close()


def _decode_text(data: bytes) -> str:
    return escape_invisible(data.decode(errors="backslashreplace"))


def _run_file_job(job: Callable[..., T], *arguments: object) -> T | None:
    try:
        return _file_worker.run(job, *arguments)
    except WorkerBusyError:
        return None


def _run_markup_job(job: Callable[..., T], *arguments: str) -> T | None:
    try:
        return cast(T | None, _run_cached_job(job, *arguments))
    except WorkerBusyError:
        return None


# Timeouts are cached too, so that a pathological file is processed only once.
_run_cached_job = lru_cache(maxsize=128)(_markup_worker.run)

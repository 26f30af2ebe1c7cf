"""Pages of a release's files: listings, source, archive members and raw content."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import chain
from pathlib import PurePosixPath
from typing import Annotated, Literal, TypeVar

from fastapi import APIRouter, Query, Response
from fastapi.responses import StreamingResponse

from hub_core.scan.report import Capability, Finding
from hub_core.skill.models import SkillFile
from hub_core.source_text import decode_for_display, is_text_file
from hub_core.text_files import decode_source
from hub_server.web import documents
from hub_server.web.archive_members import MEMBER_SEPARATOR, find_stored_path
from hub_server.web.release_page import PREFIX, CurrentReleasePage, ReleasePage, limit_concurrency
from hub_server.web.rendering import HEADERS, PageNumber, Pager

router = APIRouter(prefix=PREFIX)

# SVG can contain scripts, so it is served as text.
_IMAGE_TYPES = {
    ".gif": "image/gif",
    ".jpeg": "image/jpeg",
    ".jpg": "image/jpeg",
    ".png": "image/png",
    ".webp": "image/webp",
}
_RAW_HEADERS = HEADERS | {"Content-Security-Policy": "default-src 'none'; sandbox"}

Located = TypeVar("Located", Finding, Capability)
Encoding = Literal["gb18030", "big5", "shift_jis", "euc_kr", "cp1252"]


@router.get("/files")
def show_files(view: CurrentReleasePage) -> Response:
    return _render_directory(view, "")


@router.get("/files/{path:path}", dependencies=[limit_concurrency(2)])
def show_file(
    view: CurrentReleasePage,
    path: str,
    member: str = "",
    page: PageNumber | None = None,
    line: Annotated[int, Query(ge=0)] = 1,
    encoding: Encoding | None = None,
) -> Response:
    """`member` is a path in the archive at `path`. Without `page`, show the page of `line`."""
    path += MEMBER_SEPARATOR + member if member else ""
    directory = f"{path.rstrip('/')}/".lstrip("/")
    if any(file.path.startswith(directory) for file in view.detail.files):
        return _render_directory(view, directory)
    stored_file = view.load_file(find_stored_path(path, view.paths) or path)
    file, member_paths = documents.open_archive_member(stored_file, path)
    report = view.detail.report
    findings = [item for item in report.findings if item.file == file.path] if report else []
    uses = [item for item in report.capabilities if item.file == file.path] if report else []
    # The scanner also reads a binary file by line if the skill passes it to an interpreter.
    reported_lines = [item.line for item in findings] + [item.line for item in uses]
    is_text = is_text_file(file) or max(reported_lines, default=0) > 1
    text = _decode_file(file, encoding) if is_text else b""
    pager = Pager(1, documents.LINES_PER_PAGE, documents.count_lines(text))
    pager = pager._replace(page=min(page or max(line - 1, 0) // pager.size + 1, pager.last))
    return view.render(
        "file",
        file=file,
        stored_path=stored_file.path,
        requested_path=path,
        member_paths=member_paths,
        is_text=is_text,
        is_image=file.path == stored_file.path and _get_image_type(file.path) is not None,
        has_invalid_bytes=is_text and "\ufffd" in decode_source(file.data),
        has_nul_bytes=is_text and "\0" in decode_source(file.data),
        encoding=encoding,
        pager=pager,
        lines=documents.get_line_page(file.path, text, pager.page) if is_text else [],
        findings=_group_by_line(findings, pager.total),
        capabilities=_group_by_line(uses, pager.total),
    )


@router.get("/raw/{path:path}")
def get_raw_file(view: CurrentReleasePage, path: str) -> Response:
    file = view.stream_file(path)
    first_chunk = next(file.chunks)
    is_text = is_text_file(SkillFile(path, first_chunk))
    fallback_type = "text/plain" if is_text else "application/octet-stream"
    return StreamingResponse(
        chain([first_chunk], file.chunks),
        headers=_RAW_HEADERS | {"Content-Length": str(file.size)},
        media_type=_get_image_type(path) or fallback_type,
    )


def _render_directory(view: ReleasePage, directory: str) -> Response:
    findings_by_file: defaultdict[str | None, list[Finding]] = defaultdict(list)
    paths = view.paths
    for finding in view.detail.report.findings if view.detail.report else ():
        findings_by_file[find_stored_path(finding.file, paths)].append(finding)
    return view.render("files", directory=directory, findings_by_file=findings_by_file)


def _decode_file(file: SkillFile, encoding: Encoding | None) -> bytes:
    """Return UTF-8 with LF line endings."""
    data = file.data.decode(encoding, "backslashreplace").encode() if encoding else file.data
    return decode_for_display(data).encode()


def _get_image_type(path: str) -> str | None:
    return _IMAGE_TYPES.get(PurePosixPath(path).suffix.lower())


def _group_by_line(items: Iterable[Located], last_line: int) -> dict[int, list[Located]]:
    """A line number outside the file is clamped to the nearest line."""
    lines: defaultdict[int, list[Located]] = defaultdict(list)
    for item in items:
        lines[min(max(item.line, 1), last_line)].append(item)
    return dict(lines)

"""The page that compares two versions of a skill."""

from fastapi import APIRouter, Response

from hub_core.diff import compare_reports
from hub_core.schemas.registry import ReleaseDetail
from hub_core.skill.limits import MAX_FILE_BYTES
from hub_core.skill.models import SkillFile
from hub_server.catalog import contents, queries
from hub_server.search.indexer import has_unread_code
from hub_server.web import documents
from hub_server.web.release_page import PREFIX, CurrentReleasePage, ReleasePage, limit_concurrency

router = APIRouter(prefix=PREFIX)

_MAX_COMPARED_BYTES = 2 * MAX_FILE_BYTES  # of the changed files of both versions


@router.get("/compare", dependencies=[limit_concurrency(1)])
def show_comparison(view: CurrentReleasePage, old: str, new: str) -> Response:
    """Compare what remains of each release: a recall withholds its files, a purge its report."""
    with view.context.read() as tx:
        before, after = (
            queries.get_release_detail(tx, view.caller, view.id, version) for version in (old, new)
        )
    changes, is_incomplete = None, False
    if before.report and after.report:
        signers = before.release.signer, after.release.signer
        changes = compare_reports(before.report, after.report, *signers)
        is_incomplete = has_unread_code(before.report) or has_unread_code(after.report)
    can_read_both = view.can_read_files(before.release) and view.can_read_files(after.release)
    return view._replace(detail=after).render(
        "compare",
        old_release=before.release,
        changes=changes,
        has_unread_code=is_incomplete,
        can_read_both=can_read_both,
        excerpts=_compute_excerpts(view, before, after) if can_read_both else None,
    )


def _compute_excerpts(
    view: ReleasePage, before: ReleaseDetail, after: ReleaseDetail
) -> list[documents.DiffExcerpt] | None:
    changed_files = set(before.files) ^ set(after.files)
    if sum(file.size for file in changed_files) > _MAX_COMPARED_BYTES:
        return None
    paths = {file.path for file in changed_files}
    return documents.compute_excerpts(
        _load_files(view, before.release.version, paths),
        _load_files(view, after.release.version, paths),
    )


def _load_files(view: ReleasePage, version: str, paths: set[str]) -> dict[str, SkillFile]:
    with view.context.read() as tx:
        release = queries.find_readable_release(tx, view.caller, view.id, version)
        streams = contents.stream_files(tx, release)
    return {
        file.path: SkillFile(file.path, b"".join(file.chunks), file.executable)
        for file in streams
        if file.path in paths
    }

"""The skill and release that a page shows, as a route dependency."""

from collections.abc import AsyncIterator, Iterable
from typing import Annotated, Any, NamedTuple

import anyio
from fastapi import Depends, Request, Response

from hub_core.schemas.registry import ReleaseDetail, ReleaseInfo, SkillInfo
from hub_core.skill.models import SkillFile
from hub_core.skill.names import STARTER_OWNER, SkillId
from hub_server.accounts.authorization import Caller
from hub_server.api.dependencies import CurrentCaller
from hub_server.api.routing import CurrentContext
from hub_server.catalog import contents, queries, statistics
from hub_server.catalog.contents import FileStream
from hub_server.context import RegistryContext
from hub_server.errors import NotFoundError
from hub_server.search.indexer import has_unread_code
from hub_server.storage.queries import SERVED
from hub_server.teams.exposure import is_exposure_relevant
from hub_server.web.archive_members import find_stored_path
from hub_server.web.rendering import render_page

PREFIX = "/skills/{owner}/{ref}"  # `ref` is `name`, or `name@version`
_PARENT_TABS = {"file": "files", "compare": "versions"}


class ReleasePage(NamedTuple):
    request: Request
    context: RegistryContext
    caller: Caller
    id: SkillId
    skill: SkillInfo
    detail: ReleaseDetail
    starred: bool
    is_insider: bool

    @property
    def url(self) -> str:
        """The URL path of this exact release."""
        return f"/skills/{self.id}@{self.detail.release.version}"

    @property
    def paths(self) -> set[str]:
        return {file.path for file in self.detail.files}

    def can_read_files(self, release: ReleaseInfo) -> bool:
        return release.state in SERVED or (self.is_insider and release.state != "purged")

    def filter_visible_skills(self, names: Iterable[str]) -> set[str]:
        """Return the `owner/name` values in `names` that have a page for the caller."""
        if not (refs := [SkillId(*name.partition("/")[::2]) for name in names if name]):
            return set()
        with self.context.read() as tx:
            skills = (queries.get_skill(tx, ref) for ref in refs)
            return {str(row.ref) for row in skills if row and queries.can_see(self.caller, row)}

    def stream_file(self, path: str) -> FileStream:
        version = self.detail.release.version
        with self.context.read() as tx:
            release = queries.find_readable_release(tx, self.caller, self.id, version)
            if file := contents.stream_file(tx, release, path):
                return file
        raise NotFoundError(f"`{self.id}` {version} has no file `{path}`")

    def load_file(self, path: str) -> SkillFile:
        """Load a whole file. The calling route needs `limit_concurrency`."""
        file = self.stream_file(path)
        return SkillFile(path, b"".join(file.chunks), file.executable)

    def render(self, template: str, **context: Any) -> Response:
        release, report = self.detail.release, self.detail.report
        is_latest = release.version == self.skill.latest
        readable_paths = self.paths if self.can_read_files(release) else set()

        def get_link_base(path: str) -> str:
            """Return the release's URL if the caller can open `path`, else an empty string."""
            return self.url if find_stored_path(path, readable_paths) else ""

        return render_page(
            self.request,
            f"skill/{template}.html",
            tab=_PARENT_TABS.get(template, template),
            id=str(self.id),
            may_see_inventory=is_exposure_relevant(self.caller, self.id.owner),
            skill=self.skill,
            release=release,
            files=self.detail.files,
            report=report,
            unread_code=bool(report and has_unread_code(report)),
            starred=self.starred,
            is_built_in=self.id.owner == STARTER_OWNER,
            can_read_files=self.can_read_files(release),
            get_link_base=get_link_base,
            filter_visible_skills=self.filter_visible_skills,
            is_latest=is_latest,
            url=f"/skills/{self.id}" if is_latest else self.url,
            **context,
        )


def _load_release_page(
    request: Request, context: CurrentContext, caller: CurrentCaller, owner: str, ref: str
) -> ReleasePage:
    name, _, version = ref.partition("@")
    skill_id = SkillId(owner, name)
    with context.read() as tx:
        row = queries.find_skill(tx, caller, skill_id)
        skill, is_insider = queries.describe_skill(caller, row), queries.is_insider(caller, row)
        detail = queries.get_release_detail(tx, caller, skill_id, version or queries.LATEST)
        starred = statistics.has_starred(tx, caller, skill_id)
    return ReleasePage(request, context, caller, skill_id, skill, detail, starred, is_insider)


CurrentReleasePage = Annotated[ReleasePage, Depends(_load_release_page)]


def limit_concurrency(max_requests: int) -> Any:
    """Create a dependency for a route that loads whole files, so that its memory is bounded."""
    semaphore = anyio.Semaphore(max_requests)

    async def acquire_slot() -> AsyncIterator[None]:
        async with semaphore:
            yield

    return Depends(acquire_slot, scope="function")  # released before the response is sent

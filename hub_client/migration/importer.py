"""Publishing third-party skills under one owner, and recording the origin of each."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from hub_client.migration.import_sources import ImportCandidate, strip_origin_revision
from hub_client.publish.prepare import PreparationFailure, PreparedRelease, prepare_release
from hub_client.publish.publisher import Publisher, PublishOptions, PublishResult
from hub_client.publish.versioning import VersionSelection, choose_imported_version
from hub_client.registry.client import Registry
from hub_client.sources.licenses import detect_license
from hub_core.errors import ApprovalRequiredError, SkillwardError
from hub_core.schemas.registry import ReleaseInfo, SkillInfo
from hub_core.skill.names import SkillId, is_registry_name, slugify


class ImportOverrides(NamedTuple):
    license: str = ""  # for skills with no detectable license
    secrets: Collection[str] = ()
    flagged: bool = False
    other_origin: bool = False


class Importer(Publisher):
    def __init__(
        self, registry: Registry, settings: PublishOptions, overrides: ImportOverrides
    ) -> None:
        super().__init__(registry, settings)
        self._overrides = overrides
        self._candidates_by_id: dict[SkillId, ImportCandidate] = {}

    def import_skills(self, candidates: list[ImportCandidate]) -> Iterator[PublishResult]:
        unchanged: list[PublishResult] = []
        yield from self.publish(self._prepare_releases(candidates, unchanged))
        yield from unchanged

    def select_version(
        self, prepared: PreparedRelease, releases: list[ReleaseInfo]
    ) -> VersionSelection:
        selection = choose_imported_version(prepared.packed.skill, prepared.version, releases)
        # Otherwise an unrelated skill could become the next version of one with the same name.
        if releases and not (selection.existing or self._overrides.other_origin):
            previous_origin = releases[0].origin
            if strip_origin_revision(previous_origin) != strip_origin_revision(prepared.origin):
                raise SkillwardError(
                    f"`{prepared.id}` already exists with a different origin",
                    details={
                        "current origin": previous_origin or "published here",
                        "new origin": prepared.origin,
                    },
                    hint="import into another owner; if the skill has moved, add `--new-origin`",
                )
        return selection

    def _prepare_releases(
        self, candidates: list[ImportCandidate], unchanged: list[PublishResult]
    ) -> Iterator[PreparedRelease | PreparationFailure]:
        """Candidates whose directory name equals their skill name take precedence."""
        renamed: list[ImportCandidate] = []
        for queue in (candidates, renamed):
            for candidate in queue:
                try:
                    if result := self._find_imported_release(candidate):
                        unchanged.append(result)
                        continue
                    prepared = self._prepare_release(candidate)
                    if queue is candidates and prepared.id.name != candidate.name:
                        renamed.append(candidate)
                        continue
                    self._reserve_name(prepared.id, candidate)
                    yield prepared
                except SkillwardError as error:
                    yield PreparationFailure(candidate.path, error)

    def _prepare_release(self, candidate: ImportCandidate) -> PreparedRelease:
        packed, origin, license_name, version, flagged = candidate.read()
        if flagged and not self._overrides.flagged:
            raise ApprovalRequiredError(
                f"the source registry marks `{candidate.name}` as suspicious",
                hint="review it in that registry, then import it with `--allow-flagged`",
            )
        # The user cannot edit the skill, so a non-ASCII name falls back to the directory name.
        name = None if is_registry_name(slugify(packed.name)) else slugify(candidate.name)
        prepared = prepare_release(
            candidate.path, packed, self._options.owner, name, self._overrides.secrets
        )
        bundled_license = detect_license(
            (file.path, file.data) for file in packed.skill.files.values()
        )
        license_name = bundled_license or license_name or self._overrides.license
        return prepared._replace(origin=origin, license=license_name, version=version)

    def _reserve_name(self, skill: SkillId, candidate: ImportCandidate) -> None:
        """Two skills with the same name would be published as versions of one skill."""
        if (first := self._candidates_by_id.setdefault(skill, candidate)) is not candidate:
            raise SkillwardError(
                f"`{first.path}` also has the name `{skill.name}`",
                hint="import this skill separately, under another owner",
            )

    def _find_imported_release(self, candidate: ImportCandidate) -> PublishResult | None:
        if not (candidate.resolve_origin and is_registry_name(candidate.name)):
            return None
        skill, origin = SkillId(self._options.owner, candidate.name), candidate.resolve_origin()
        for info in self._registry.api.get("skills", list[SkillInfo], id=[str(skill)]):
            is_visibility_correct = info.private or not self._options.private
            for release in info.releases if is_visibility_correct else ():
                if (release.origin, release.state) == (origin, "live"):
                    return PublishResult(
                        path=candidate.path,
                        status="unchanged",
                        skill=release.skill,
                        version=release.version,
                        digest=release.digest,
                        signer=release.signer,
                        origin=origin,
                        license=release.license,
                    )
        return None

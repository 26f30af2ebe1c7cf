"""A registry's signed index: skills, owners' keys, recalls, and verified downloads."""

import itertools
import json
import time
import warnings
from collections.abc import Callable, Collection, Iterable, Sequence
from datetime import datetime
from functools import cache
from pathlib import Path
from typing import TypeVar

from hub_client.http.concurrency import map_concurrently
from hub_client.http.transport import ResponseTooLargeError
from hub_client.registry.api import ApiNotFoundError
from hub_client.registry.config import ROOT_LIMIT
from hub_client.registry.endpoint import RegistryEndpoint
from hub_client.registry.tuf_client import (
    CONTACT_OPERATOR_HINT,
    Download,
    MissingIndexFileError,
    ScopeIndex,
)
from hub_core.errors import InvalidSkillError, SkillwardError, SkillwardWarning, TrustError
from hub_core.skill.archive import read_archive
from hub_core.skill.limits import MAX_ARCHIVE_BYTES
from hub_core.skill.names import SkillId
from hub_core.trust.key_chain import KeyChain
from hub_core.trust.recalls import KnownRecalls, Recall, RecalledError, RecallList
from hub_core.trust.records import (
    PUBLIC_SCOPE,
    RECALLS_TARGET,
    OwnerRecord,
    ReleaseRecord,
    SkillRecord,
    decode_record,
    get_archive_path,
    get_owner_target,
    get_scope_prefix,
    get_skill_target,
)
from hub_core.trust.verify import VerifiedRelease, verify_release

T = TypeVar("T")
ReleaseRequest = tuple[SkillId, ReleaseRecord]


class SignedIndex:
    """Searches the public index, then with a token the owner's, then the skill's own."""

    def __init__(self, registry: RegistryEndpoint) -> None:
        self._registry = registry
        self._api = registry.api
        self.refresh()

    def refresh(self) -> None:
        """Discard cached reads, so that the next lookup starts from a new timestamp."""
        self._scopes: dict[str, ScopeIndex | None] = {}
        self._files: dict[tuple[str, str], bytes | None] = {}
        self._records: dict[SkillId, tuple[str, SkillRecord]] = {}
        self._chains: dict[str, KeyChain] = {}
        self._recalls: KnownRecalls | None = None
        # Every scope has the same roots, so each root file is requested only once.
        self._download_root = cache(lambda path: self._api.download(path, ROOT_LIMIT))

    def fetch_skills(self, ids: Iterable[SkillId]) -> dict[SkillId, SkillRecord]:
        skill_ids = list(dict.fromkeys(ids))
        self._retry_after_refresh(lambda: self._load_records(skill_ids))
        return {skill: self._records[skill][1] for skill in skill_ids if skill in self._records}

    def fetch_skill(self, skill: SkillId) -> SkillRecord:
        if record := self.fetch_skills([skill]).get(skill):
            return record
        from hub_client.registry.search import create_not_found_error

        raise create_not_found_error(self._registry, skill)

    def is_private(self, skill: SkillId) -> bool:
        self.fetch_skill(skill)
        return self._records[skill][0] != PUBLIC_SCOPE

    def fetch_key_chain(self, owner: str, *, pinned: bool = True) -> KeyChain:
        if owner not in self._chains:
            self._chains[owner] = self._retry_after_refresh(lambda: self._load_chain(owner))
        if pinned:
            self._registry.pins.check(self._chains[owner])
        return self._chains[owner]

    def fetch_recalls(
        self, skills: Iterable[SkillId] = (), owners: Collection[str] = ()
    ) -> KnownRecalls:
        """Merge the current recalls into the cache. `skills` and `owners` add private lists."""
        skill_ids = list(skills)

        def load_recalls() -> KnownRecalls:
            public = self._open_scope(PUBLIC_SCOPE)
            unloaded = [skill for skill in skill_ids if skill not in self._records]
            if public and unloaded and self._api.may_read_private:
                # A bin covers many names, so this does not tell the registry what is installed.
                listed = public.has_targets([get_skill_target(skill) for skill in unloaded])
                pairs = zip(unloaded, listed, strict=True)
                self._load_private_records([skill for skill, is_public in pairs if not is_public])
            map_concurrently(self._open_scope, list(owners))
            if self._recalls is None:
                lists = [
                    self._load_scope_recalls(scope)
                    for scope, index in self._scopes.items()
                    if index
                ]
                self._recalls = self._registry.recalls.add(itertools.chain(*lists))
            return self._recalls

        return self._retry_after_refresh(load_recalls)

    def download(self, releases: Sequence[ReleaseRequest]) -> list[VerifiedRelease]:
        verified = []
        for result in self.try_download(releases):
            if isinstance(result, SkillwardError):
                raise result
            verified.append(result)
        return verified

    def try_download(
        self, releases: Sequence[ReleaseRequest], on_progress: Callable[[], None] = lambda: None
    ) -> list[VerifiedRelease | SkillwardError]:
        results = self._download_releases(releases, on_progress)
        missing = [i for i, item in enumerate(results) if isinstance(item, MissingIndexFileError)]
        if missing:
            # The release may have been recalled since the index was read.
            self.refresh()
            retried = self._download_releases([releases[index] for index in missing])
            for index, result in zip(missing, retried, strict=True):
                results[index] = result
        return results

    def _download_releases(
        self, releases: Sequence[ReleaseRequest], on_progress: Callable[[], None] = lambda: None
    ) -> list[VerifiedRelease | SkillwardError]:
        ids = [skill for skill, _ in releases]
        self.fetch_skills(ids)
        recalls = self.fetch_recalls()
        chains = {
            owner: _capture_error(self.fetch_key_chain, owner)
            for owner in {skill.owner for skill in ids}
        }

        def fetch_unrecalled_release(skill: SkillId, record: ReleaseRecord) -> VerifiedRelease:
            if recall := recalls.find_by_release(str(skill), record.digest, record.version):
                raise RecalledError(recall)
            if isinstance(chain := chains[skill.owner], SkillwardError):
                raise chain
            release = self._fetch_release(skill, record, chain)
            if recall := recalls.find_by_content(release.skill.manifest.content_digest):
                raise RecalledError(recall)
            return release

        results = map_concurrently(
            lambda pair: _capture_error(fetch_unrecalled_release, *pair), releases, on_progress
        )
        verified_owners = {item.id.owner for item in results if isinstance(item, VerifiedRelease)}
        self._registry.pins.record(self._chains[owner] for owner in verified_owners)
        return results

    def _fetch_release(
        self, skill: SkillId, record: ReleaseRecord, chain: KeyChain
    ) -> VerifiedRelease:
        label = f"`{skill}` {record.version}"
        if record.state not in ("live", "yanked"):
            raise TrustError(f"{label} was {record.state}: {record.reason}")
        if skill not in self._records:
            raise ApiNotFoundError(f"`{self._registry.name}` no longer lists `{skill}`")
        path = get_archive_path(record.digest)
        download = self._create_downloader(self._records[skill][0])
        try:
            data = download(path, min(record.archive_size, MAX_ARCHIVE_BYTES))
            if data is None:
                raise MissingIndexFileError(self._registry.name, path)
            return verify_release(skill, record, read_archive(data), chain)
        except (InvalidSkillError, ResponseTooLargeError) as error:
            raise TrustError(
                f"the archive of {label} differs from what was published",
                details={"cause": error.message},
                hint=CONTACT_OPERATOR_HINT,
            ) from error

    def _load_records(self, skill_ids: list[SkillId]) -> None:
        self._load_scope_records(
            PUBLIC_SCOPE, [skill for skill in skill_ids if skill not in self._records]
        )
        self._load_private_records(skill_ids)

    def _load_private_records(self, skill_ids: list[SkillId]) -> None:
        for get_scope in (lambda skill: skill.owner, str):
            groups: dict[str, list[SkillId]] = {}
            for skill in skill_ids:
                if skill not in self._records and self._api.may_read_private:
                    groups.setdefault(get_scope(skill), []).append(skill)
            map_concurrently(lambda group: self._load_scope_records(*group), list(groups.items()))

    def _load_scope_records(self, scope: str, skills: list[SkillId]) -> None:
        if not skills:
            return
        # The keys and recalls are needed next, and share this round trip.
        owners = [get_owner_target(skill.owner) for skill in skills if scope == PUBLIC_SCOPE]
        files = self._read_targets(scope, [*map(get_skill_target, skills), *owners, RECALLS_TARGET])
        for skill, data in zip(skills, files, strict=False):
            if data is not None:
                record = decode_record(data, SkillRecord)
                self._check_subject(str(skill), str(record.id))
                self._records[skill] = scope, record

    def _load_chain(self, owner: str) -> KeyChain:
        [data] = self._read_targets(PUBLIC_SCOPE, [get_owner_target(owner)])
        record = decode_record(data, OwnerRecord) if data else OwnerRecord(owner=owner, links=())
        self._check_subject(owner, record.owner)
        return KeyChain(self._registry.root, owner, record.links)

    def _load_scope_recalls(self, scope: str) -> tuple[Recall, ...]:
        [data] = self._read_targets(scope, [RECALLS_TARGET])
        if data is None:
            raise MissingIndexFileError(
                self._registry.name, get_scope_prefix(scope) + RECALLS_TARGET
            )
        return decode_record(data, RecallList).recalls

    def _check_subject(self, expected: str, actual: str) -> None:
        if actual != expected:
            raise TrustError(
                f"the index of `{self._registry.name}` returned `{actual}` for `{expected}`",
                hint=CONTACT_OPERATOR_HINT,
            )

    def _read_targets(self, scope: str, targets: list[str]) -> list[bytes | None]:
        unread = [target for target in dict.fromkeys(targets) if (scope, target) not in self._files]
        if unread and (index := self._open_scope(scope)):
            keys = [(scope, target) for target in unread]
            self._files.update(zip(keys, index.read(unread), strict=True))
        return [self._files.get((scope, target)) for target in targets]

    def _open_scope(self, scope: str) -> ScopeIndex | None:
        """Return None for a private index that does not exist or that the user may not read."""
        if scope not in self._scopes:
            registry = self._registry
            directory = registry.get_index_directory(scope)
            try:
                self._scopes[scope] = ScopeIndex(
                    registry.name,
                    scope,
                    directory,
                    registry.first_root,
                    self._create_downloader(scope),
                )
                self._recalls = None
                if registry.is_mirror:
                    _warn_if_expiring(registry.name, directory)
            except MissingIndexFileError as error:
                if scope == PUBLIC_SCOPE or not error.has_no_index:
                    raise
                self._scopes[scope] = None
        return self._scopes[scope]

    def _create_downloader(self, scope: str) -> Download:
        def download_file(path: str, limit: int) -> bytes | None:
            if path.endswith(".root.json"):
                return self._download_root(path)
            return self._api.download(get_scope_prefix(scope) + path, limit, private=bool(scope))

        return download_file

    def _retry_after_refresh(self, function: Callable[[], T]) -> T:
        """A concurrent index update can remove a listed file, so retry once."""
        try:
            return function()
        except MissingIndexFileError:
            self.refresh()
            return function()


def _warn_if_expiring(mirror_name: str, directory: Path) -> None:
    """A mirror's signatures are never renewed. `directory` holds the verified timestamp."""
    signed = json.loads((directory / "timestamp.json").read_bytes())["signed"]
    exported_at, expires = signed["version"] / 1000, datetime.fromisoformat(signed["expires"])
    if expires.timestamp() - time.time() < (expires.timestamp() - exported_at) / 4:
        message = f"the mirror `{mirror_name}` expires on {expires:%Y-%m-%d}: ask for a new export"
        warnings.warn(message, SkillwardWarning, stacklevel=1)


def _capture_error(function: Callable[..., T], *arguments: object) -> T | SkillwardError:
    try:
        return function(*arguments)
    except SkillwardError as error:
        return error

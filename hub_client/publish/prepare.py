"""Finding, packing, naming and validating the skills to upload."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from hub_client.project.checkout import convert_to_committed_form
from hub_client.publish.exclusions import UploadExclusions
from hub_client.publish.gitignore import GitIgnoreRules
from hub_core.errors import InvalidSkillError, SkillwardError
from hub_core.formatting import format_count
from hub_core.skill.discovery import find_skills, is_plugin_directory
from hub_core.skill.ignore import get_default_exclusion_reason
from hub_core.skill.loader import PackedSkill, SkillLoader, is_skill_file
from hub_core.skill.names import SkillId, check_registry_name, is_registry_name, slugify
from hub_core.skill.paths import SKILL_FILE
from hub_core.skill.plugin_layout import CLAUDE_MANIFEST
from hub_core.skill.secret_detection import find_embedded_secrets
from hub_core.trust.verify import check_declared_name

_MAX_SECRETS_SHOWN = 10


class PreparedRelease(NamedTuple):
    path: Path
    id: SkillId
    packed: PackedSkill
    # Set only by `import`:
    origin: str = ""
    license: str = ""
    version: str = ""  # the version at the origin


class PreparationFailure(NamedTuple):
    path: Path
    error: SkillwardError


class PublishSources(NamedTuple):
    paths: list[Path]
    skipped: list[Path]


def find_sources(paths: Sequence[Path], *, as_plugins: bool = False) -> PublishSources:
    """Find skill directories and zips. A path with none is kept, so that it gets an error."""
    sources: dict[Path, Path] = {}
    skipped: list[Path] = []
    for path in paths:
        included: list[Path] = []
        for source in _list_sources(path, as_plugins):
            is_skipped = _is_installed(source, path) or _is_git_ignored(source, path)
            (skipped if is_skipped else included).append(source)
        for source in included or [path]:
            sources.setdefault(source.resolve(), source)
    return PublishSources(
        list(sources.values()), [path for path in skipped if path.resolve() not in sources]
    )


def _list_sources(path: Path, as_plugins: bool) -> list[Path]:
    directories = list(find_skills([path], include_plugins=as_plugins)) if path.exists() else []
    if as_plugins and path.is_dir():
        directories = list(filter(is_plugin_directory, directories))
        if not directories:
            raise InvalidSkillError(
                f"there is no plugin in `{path}`",
                hint=f"a plugin has a `{CLAUDE_MANIFEST}`, or the `plugin.json` of Agent Plugins",
            )
    # Beside skill directories, a zip is most likely the output of an earlier `pack`.
    return directories or sorted(path.rglob("*.zip"))


def _is_installed(source: Path, root: Path) -> bool:
    """A skill in `.claude/skills` or `node_modules` is usually a third party's."""
    parts = source.relative_to(root).parts if source.is_relative_to(root) else ()
    return any(part.startswith(".") for part in parts) or bool(get_default_exclusion_reason(parts))


def _is_git_ignored(source: Path, root: Path) -> bool:
    if source == root or not source.is_relative_to(root):
        return False
    relative_path = source.relative_to(root).as_posix() + "/" * source.is_dir()
    return bool(GitIgnoreRules.from_directory(root).find_ignore_file(relative_path))


def prepare_releases(
    sources: Sequence[Path], owner: str, name: str | None, allowed_secrets: Collection[str]
) -> Iterator[PreparedRelease | PreparationFailure]:
    """Yield one skill at a time, so that memory does not grow with their number."""
    conflicts = _find_name_conflicts(sources) if len(sources) > 1 else {}
    for path in sources:
        try:
            if path in conflicts:
                raise conflicts[path]
            yield prepare_release(path, pack_source(path), owner, name, allowed_secrets)
        except SkillwardError as error:
            yield PreparationFailure(path, error)


def prepare_release(
    path: Path, packed: PackedSkill, owner: str, name: str | None, allowed_secrets: Collection[str]
) -> PreparedRelease:
    if not packed.skill.plugin and not packed.skill.files[SKILL_FILE].data.strip():
        raise InvalidSkillError(
            f"{SKILL_FILE} is empty in `{path}`", hint="write it, or save it again"
        )
    skill = SkillId(owner, _choose_registry_name(packed, name))
    check_declared_name(skill, packed.skill)
    reject_embedded_secrets(packed, allowed_secrets)
    return PreparedRelease(path, skill, packed)


def pack_source(path: Path) -> PackedSkill:
    try:
        # Checked first, or a large directory would be rejected for its size instead.
        if path.is_dir() and not (
            is_plugin_directory(path) or any(is_skill_file(child.name) for child in path.iterdir())
        ):
            raise InvalidSkillError(
                f"there is no {SKILL_FILE} in `{path}`",
                hint=f"pass a directory that contains {SKILL_FILE}, or run `skillward new NAME`",
            )
        source = SkillLoader.from_path(path)
        packed = source.pack(UploadExclusions(source, path).find_reason)
        return packed._replace(skill=convert_to_committed_form(packed.skill, path))
    except OSError as error:
        raise SkillwardError(
            f"`{error.filename or path}` cannot be read: {error.strerror}",
            hint="check its permissions, or list it in `.skillwardignore`",
        ) from error


def reject_embedded_secrets(packed: PackedSkill, allowed_files: Collection[str]) -> None:
    files = (file for file in packed.skill.files.values() if file.path not in allowed_files)
    if secrets := list(find_embedded_secrets(files)):
        raise InvalidSkillError(
            f"the skill contains {format_count(len(secrets), 'secret')}",
            details={
                f"{secret.file}:{secret.line}": f"{secret.kind} {secret.masked}"
                for secret in secrets[:_MAX_SECRETS_SHOWN]
            },
            hint="read secrets from the environment; for a value that is meant to be public, "
            "pass its file to `--allow-secret`",
        )


def _choose_registry_name(packed: PackedSkill, requested_name: str | None) -> str:
    if requested_name is not None:
        return check_registry_name(requested_name.strip(), "skill name")
    if is_registry_name(slug := slugify(packed.name)):
        return slug
    directory = slugify(packed.directory_name)
    raise InvalidSkillError(
        f"`{packed.name}` is not a valid registry name, which must be ASCII",
        hint=f"choose one with `--name {directory if is_registry_name(directory) else 'NAME'}`",
    )


def _find_name_conflicts(sources: Sequence[Path]) -> dict[Path, SkillwardError]:
    """Different skills with one name would become versions of each other, so reject them."""
    paths_by_name: dict[str, list[Path]] = {}
    for path in sources:
        with suppress(SkillwardError):  # reported by `prepare_releases`
            paths_by_name.setdefault(_choose_registry_name(pack_source(path), None), []).append(
                path
            )
    conflicts: dict[Path, SkillwardError] = {}
    for name, paths in paths_by_name.items():
        if len(paths) == 1:
            continue
        digests = {path: pack_source(path).skill.digest for path in paths}
        # A directory named after the skill takes precedence. Exact copies do not conflict.
        preferred_digests = {digests[path] for path in paths if path.resolve().name == name}
        preferred = preferred_digests.pop() if len(preferred_digests) == 1 else None
        path_by_digest = {digest: path for path, digest in digests.items()}
        for path, digest in digests.items():
            other_path = next((p for d, p in path_by_digest.items() if d != digest), None)
            if other_path and digest != preferred:
                conflicts[path] = InvalidSkillError(
                    f"`{path_by_digest[preferred] if preferred else other_path}` is also named "
                    f"`{name}`, but has a different digest",
                    hint="change `name` in SKILL.md; if it is a new version, publish it separately",
                )
    return conflicts

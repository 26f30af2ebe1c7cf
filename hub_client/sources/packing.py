"""Packing one directory of a source tree as a skill."""

import hashlib
import re
from collections.abc import Callable

from hub_client.sources.tree import SourceNotFoundError, SourceTree, UnavailableFile
from hub_core.errors import LimitExceededError, SkillwardError
from hub_core.skill.entries import FileEntry, load_files
from hub_core.skill.ignore import get_default_exclusion_reason
from hub_core.skill.limits import MAX_FILE_BYTES, MIB
from hub_core.skill.loader import PackedSkill, SkillLoader
from hub_core.skill.manifest import Manifest
from hub_core.skill.models import Skill, SkillFile

# Takes a pointer file. Raises SourceNotFoundError, with the reason, if the object is unavailable.
LfsReader = Callable[[bytes], bytes]

_LFS_POINTER = re.compile(
    rb"version https://git-lfs\.github\.com/spec/v1\n(?:ext-.*\n)*"
    rb"oid sha256:(?P<digest>\w{64})\nsize (?P<size>\d{1,20})\n"
)


def pack_directory(
    tree: SourceTree,
    path: str,
    read_lfs_object: LfsReader | None = None,
    exclude: Callable[[FileEntry], str | None] | None = None,
) -> tuple[PackedSkill, list[UnavailableFile]]:
    """Return the skill, and the files that it should contain but that could not be obtained."""
    entries, unavailable = tree.list_files(path)
    packed = SkillLoader(tree.get_directory_name(path), lambda _: entries).pack(exclude)
    files = []
    for file in packed.skill.files.values():
        try:
            files.append(_replace_lfs_pointer(file, read_lfs_object))
        except SourceNotFoundError as error:
            unavailable.append(UnavailableFile(file.path, error.message))
    return packed._replace(skill=Skill(files)), unavailable


def pack_for_install(
    tree: SourceTree, path: str, read_lfs_object: LfsReader | None = None
) -> tuple[PackedSkill, list[UnavailableFile]]:
    """Also include what the author distributed despite `.gitignore`, such as `node_modules`."""
    packed, unavailable = pack_directory(tree, path, read_lfs_object)
    paths = {file.path for file in packed.excluded if _is_distributed(file.path, file.reason)}
    if not paths:
        return packed, unavailable
    excluded = [file for file in packed.excluded if file.path not in paths]
    try:
        files = load_files(entry for entry in tree.list_files(path)[0] if entry.path in paths)
        files = [_replace_lfs_pointer(file, read_lfs_object) for file in files]
        skill = Skill([*packed.skill.files.values(), *files])
    except SkillwardError as error:
        top_level_paths = sorted({path.partition("/")[0] for path in paths})
        unavailable += [UnavailableFile(path, error.message) for path in top_level_paths]
        return packed._replace(excluded=excluded), unavailable
    return packed._replace(skill=skill, excluded=excluded), unavailable


def pack_locked_skill(
    tree: SourceTree, path: str, manifest: Manifest, read_lfs_object: LfsReader | None = None
) -> Skill:
    """`manifest` decides on the optional files, so a lock restores with or without git-lfs."""
    entries, unavailable = tree.list_files(path)
    for missing in unavailable:
        if any(f"{locked}/".startswith(f"{missing.path}/") for locked in manifest.entries):
            raise SkillwardError(f"cannot restore `{missing.path}`: {missing.reason}")
    packed = SkillLoader(tree.get_directory_name(path), lambda _: entries).pack()
    optional_paths = {file.path for file in packed.excluded} & manifest.entries.keys()
    optional_files = load_files(entry for entry in entries if entry.path in optional_paths)
    files = []
    for file in (*packed.skill.files.values(), *optional_files):
        locked = manifest.entries.get(file.path)
        if not _LFS_POINTER.fullmatch(file.data) or (
            locked and locked.sha256 == _compute_sha256(file.data)
        ):
            files.append(file)
        elif locked:
            try:
                files.append(_replace_lfs_pointer(file, read_lfs_object))
            except SourceNotFoundError as error:
                raise SkillwardError(f"cannot restore `{file.path}`: {error.message}") from error
    return Skill(files)


def _is_distributed(path: str, exclusion_reason: str) -> bool:
    parts = path.split("/")
    is_optional = exclusion_reason == "listed in .gitignore" or "node_modules" in parts
    return is_optional and not get_default_exclusion_reason(p for p in parts if p != "node_modules")


def _replace_lfs_pointer(file: SkillFile, read_lfs_object: LfsReader | None) -> SkillFile:
    if not (pointer := _LFS_POINTER.fullmatch(file.data)):
        return file
    if int(pointer["size"]) > MAX_FILE_BYTES:
        raise LimitExceededError(
            f"the Git LFS file `{file.path}` is over the limit of {MAX_FILE_BYTES // MIB} MiB"
        )
    if read_lfs_object is None:
        raise SourceNotFoundError("the source has only its Git LFS pointer")
    if _compute_sha256(data := read_lfs_object(file.data)) != pointer["digest"].decode():
        raise SourceNotFoundError("its Git LFS object does not match the pointer's digest")
    return file._replace(data=data)


def _compute_sha256(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()

"""`skillward pack`"""

from contextlib import suppress
from pathlib import Path

import click

from hub_client.cli import terminal
from hub_client.cli.options import PATH, json_option
from hub_client.cli.terminal import StyledText
from hub_client.project.scope import resolve_output_path
from hub_client.publish.prepare import pack_source, reject_embedded_secrets
from hub_core.errors import SkillwardError
from hub_core.filesystem import write_atomically
from hub_core.formatting import format_count
from hub_core.skill.archive import read_archive, write_archive
from hub_core.skill.ignore import EXCLUDED_BY_DEFAULT, IGNORE_FILES
from hub_core.skill.limits import MAX_ARCHIVE_BYTES
from hub_core.skill.loader import PackedSkill, is_skill_file
from hub_core.skill.names import slugify
from hub_core.skill.paths import SKILL_FILE

allow_secret_option = click.option(
    "--allow-secret",
    "allowed_secrets",
    metavar="FILE",
    multiple=True,
    help="Allow values that look like secrets in this file of the skill.",
)


@click.command("pack")
@click.argument("path", type=PATH, default=".")
@click.option("--list", "list_only", is_flag=True, help="List included and excluded files.")
@click.option("--output", "-o", type=PATH, help="Default: NAME.zip, here or beside the skill.")
@allow_secret_option
@json_option
def handle_pack(
    path: Path,
    list_only: bool,
    output: Path | None,
    allowed_secrets: tuple[str, ...],
    as_json: bool,
) -> None:
    """Create a skill's archive. The same files always produce the same bytes."""
    if path.is_file() and is_skill_file(path.name):
        path = path.parent
    packed = pack_source(path)
    if packed.renamed_from:
        terminal.print_warning(
            f"`{packed.renamed_from}` is packed as {SKILL_FILE}, the name that agents load"
        )
    if list_only:
        (_print_json if as_json else _print_file_list)(packed)
    reject_embedded_secrets(packed, allowed_secrets)
    if list_only:
        return
    target = _choose_output_path(path, packed, output)
    write_atomically(resolve_output_path(target), write_archive(packed.skill))
    terminal.print_status("Packed", _format_summary(packed))
    if packed.excluded:
        terminal.print_stderr("  excluded: ", ", ".join(file.path for file in packed.excluded[:12]))
    if as_json:
        _print_json(packed, archive=target)
    else:
        terminal.print_stdout(str(target))


def _choose_output_path(source: Path, packed: PackedSkill, output: Path | None) -> Path:
    name = Path(f"{slugify(packed.name) or 'skill'}.zip")
    if output is None:
        # Inside the skill, the archive would be included in the next archive.
        is_inside = Path.cwd().resolve().is_relative_to(source.resolve())
        target = source.resolve().parent / name if is_inside else name
    else:
        target = output / name if output.is_dir() else output
    if target.exists() and target.samefile(source):
        raise SkillwardError(
            f"the archive would replace its source, `{source}`",
            hint="pass another path to `--output`",
        )
    if output is None and target.exists() and not _is_packed_archive(target):
        raise SkillwardError(
            f"`{target}` exists and was not created by `pack`, so it was not overwritten",
            hint="pass another path to `--output`, or that path to overwrite it",
        )
    return target


def _is_packed_archive(path: Path) -> bool:
    """Archives are reproducible, so the output of `pack` survives a round trip unchanged."""
    with suppress(SkillwardError):
        if path.is_file() and path.stat().st_size <= MAX_ARCHIVE_BYTES:
            return write_archive(read_archive(data := path.read_bytes())) == data
    return False


def _format_summary(packed: PackedSkill) -> str:
    files = packed.skill.files.values()
    size = format_count(sum(len(file.data) for file in files), "byte")
    return f"{format_count(len(files), 'file')}, {size}, {packed.skill.digest}"


def _print_file_list(packed: PackedSkill) -> None:
    terminal.print_table(
        ("file", "bytes", "mode"),
        [
            (file.path, f"{len(file.data):,}", "755" if file.executable else "644")
            for file in packed.skill.files.values()
        ],
    )
    if packed.excluded:
        terminal.print_stdout()
        terminal.print_table(("excluded", "reason"), packed.excluded)
    terminal.print_stdout()
    terminal.print_stdout(_format_summary(packed))
    defaults = " ".join(name for names in EXCLUDED_BY_DEFAULT.values() for name in names)
    for note in (
        f"Excluded by default: {defaults}",
        "Also excluded: credential files, and files that git ignores.",
        f"Add patterns to {IGNORE_FILES[0]}, in .gitignore syntax.",
    ):
        terminal.print_stderr(StyledText(note, dim=True))


def _print_json(packed: PackedSkill, archive: Path | None = None) -> None:
    terminal.print_json(
        {
            "name": packed.name,
            "digest": packed.skill.digest,
            "archive": archive,
            "files": [entry._asdict() for entry in packed.skill.manifest.entries.values()],
            "left_out": [file._asdict() for file in packed.excluded],
        }
    )

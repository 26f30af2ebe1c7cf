"""Packs the running installation as a wheel, from which users install the `skillward` command."""

import base64
import csv
import hashlib
import io
from collections.abc import Iterator
from functools import cache
from importlib.metadata import distribution, version
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from hub_core.skill.models import SkillFile
from hub_core.skill.names import STARTER_OWNER
from hub_core.starter import list_starter_directories
from hub_server.web.manual import list_manual_files

_PROJECT = "skillward"
_PACKAGES = ("hub_core", "hub_client", "hub_server")
_TAG = "py3-none-any"
_WHEEL_METADATA = f"Wheel-Version: 1.0\nGenerator: {_PROJECT}\nRoot-Is-Purelib: true\nTag: {_TAG}\n"


@cache
def get_wheel_name() -> str:
    return f"{_PROJECT}-{version(_PROJECT)}-{_TAG}.whl"


@cache
def build_wheel() -> bytes:
    installed = distribution(_PROJECT)
    metadata_directory = f"{_PROJECT}-{installed.version}.dist-info"
    files = [
        SkillFile(name, path.read_bytes(), bool(path.stat().st_mode & 0o100))
        for name, path in sorted(_list_package_files().items())
    ]
    for name in ("METADATA", "entry_points.txt"):
        text = installed.read_text(name) or ""
        files.append(SkillFile(f"{metadata_directory}/{name}", text.encode()))
    files.append(SkillFile(f"{metadata_directory}/WHEEL", _WHEEL_METADATA.encode()))
    files.append(_build_record(f"{metadata_directory}/RECORD", files))
    buffer = io.BytesIO()
    with ZipFile(buffer, "w") as archive:
        for file in files:
            entry = ZipInfo(file.path)
            entry.external_attr = (0o100755 if file.executable else 0o100644) << 16
            archive.writestr(entry, file.data, ZIP_DEFLATED)
    return buffer.getvalue()


def _list_package_files() -> dict[str, Path]:
    """In a checkout, the starter skills and the manual are outside the packages."""
    directories = {package: Path(__file__).parents[2] / package for package in _PACKAGES}
    for name, directory in list_starter_directories().items():
        directories[f"hub_core/_index/{STARTER_OWNER}/{name}"] = directory
    files = {f"hub_server/_manual/{name}": path for name, path in list_manual_files().items()}
    for prefix, directory in directories.items():
        paths = _iter_files(directory)
        files |= {f"{prefix}/{path.as_posix()}": directory / path for path in paths}
    return files


def _iter_files(directory: Path) -> Iterator[Path]:
    for path in directory.rglob("*"):
        relative_path = path.relative_to(directory)
        is_ignored = any(part.startswith((".", "__pycache__")) for part in relative_path.parts)
        if path.is_file() and not is_ignored:
            yield relative_path


def _build_record(path: str, files: list[SkillFile]) -> SkillFile:
    writer = csv.writer(record := io.StringIO())
    for file in files:
        digest = base64.urlsafe_b64encode(hashlib.sha256(file.data).digest()).rstrip(b"=")
        writer.writerow((file.path, f"sha256={digest.decode()}", len(file.data)))
    writer.writerow((path, "", ""))
    return SkillFile(path, record.getvalue().encode())

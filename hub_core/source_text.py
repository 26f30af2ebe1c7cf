"""The text of a skill's file for a reader, with the same line numbers as its scan report."""

from hub_core.scan.file_types import detect_file_type, get_extension
from hub_core.scan.languages import get_language_by_path
from hub_core.skill.models import SkillFile
from hub_core.text_files import UTF16_BOMS, decode_source


def is_script(file: SkillFile) -> bool:
    return file.executable or file.data.startswith(b"#!") or bool(get_language_by_path(file.path))


def is_text_file(file: SkillFile) -> bool:
    """Shells and agents read past NUL bytes and false signatures, so neither hides text."""
    if detect_file_type(file.data).kind == "text":
        return True
    if get_language_by_path(file.path) or get_extension(file.path) in ("md", "txt"):
        return True
    head = file.data[:8000]
    return b"\0" not in head[:80] and head.decode(errors="replace").count("\ufffd") <= 80


def decode_for_display(data: bytes) -> str:
    """Invalid bytes become `\\xNN` escapes, and NUL bytes are skipped, as a shell skips them."""
    source = data if data.startswith(UTF16_BOMS) else data.replace(b"\0", b"")
    return decode_source(source, errors="backslashreplace")

"""Selects each file's analyzers by its content, its name and how the skill runs it."""

import re
from collections.abc import Iterable
from functools import partial
from posixpath import basename
from typing import NamedTuple

from hub_core.errors import InvalidSkillError
from hub_core.scan import file_types, languages
from hub_core.scan.cache import ScanCache
from hub_core.scan.collector import CodeFragment, Language, ScanCollector, SourceLocation
from hub_core.scan.file_types import FileType, get_extension, has_inert_extension
from hub_core.scan.files import binaries
from hub_core.scan.files.carriage_returns import decode_as_shell
from hub_core.scan.files.scripts import find_interpreted_files, scan_notebook, scan_script
from hub_core.scan.stages.file_stage import FileStageQueue
from hub_core.scan.text.analyzer import scan_text
from hub_core.scan.text.build_files import extract_build_commands
from hub_core.scan.text.html import HTML_EXTENSIONS, extract_scripts, strip_tags
from hub_core.skill.limits import SizeBudget
from hub_core.skill.models import SkillFile
from hub_core.text_files import decode_source

_MAX_NESTING = 3
_ENCRYPTABLE_EXTENSIONS = (".zip", ".rar", ".7z")
_PROSE_EXTENSIONS = ("md", "txt")
_DATA_EXTENSIONS = "json jsonl json5 csv tsv xsd xml lock css map bib toml"
_LOCK_FILES = ("package-lock.json", "pnpm-lock.yaml", "go.sum")
# Nearly every line of a lock file is one name and one value. The rest could contain prose.
_LOCK_VALUE = rb'"(?:sha\d++-[\w+/=]{,88}|https://[\w@/.-]++|[\w@/:.^~*+-]{,23})"|true|[][{}]'
_LOCK_ENTRIES = re.compile(rb'(?m)^(?: *+(?:"[\w@/.-]{,99}": )?(?:%s),?\n)++' % _LOCK_VALUE)


class _TextOptions(NamedTuple):
    """What the rest of the skill determines about the analysis of a file."""

    script_languages: tuple[Language, ...]
    is_interpreted: bool
    is_member: bool  # of an archive


class FileDispatcher:
    def __init__(self, scan: ScanCollector, cache: ScanCache) -> None:
        self._scan, self._stages = scan, FileStageQueue(scan, cache)
        scan.has_archive = any(map(_is_encryptable, scan.files))
        self._extraction_budget = SizeBudget()
        self._interpreted_files = find_interpreted_files(
            file.data for file in scan.files.values() if basename(file.path) not in _LOCK_FILES
        )

    def scan_files(self, files: Iterable[SkillFile]) -> None:
        for file in files:
            with self._scan.isolate_errors(file.path):
                self._scan_file(file)
        self._stages.flush()

    def _scan_file(self, file: SkillFile) -> None:
        file_type = file_types.detect_file_type(file.data)
        is_script = self._is_interpreted(file) or bool(languages.get_language_by_path(file.path))
        if file_type.kind == "program":
            self._report_program(file, file_type)
        elif file_type.kind == "archive":
            self._scan_archive(file)
        elif file_type.kind == "sealed":
            self._scan.mark_file_unscanned(file.path, file_type.name, runnable=True)
        elif file_types.has_executable_extension(file.path) and file.data:
            reason = "compiled or packaged code, by its name"
            self._scan.mark_file_unscanned(file.path, reason, runnable=True)
        elif file_type.kind == "text":
            self._scan_text_file(file)
        elif file_type.kind == "pdf":
            self._stages.submit(file, binaries.scan_pdf)
        else:
            self._scan_binary(file, file_type, is_script)
        is_prose = get_extension(file.path) in _PROSE_EXTENSIONS
        if file_type.kind != "text" and (is_script or is_prose):
            # Shells and agents read past a false signature, NUL bytes and UTF-16 without a BOM.
            self._scan_text_file(file._replace(data=file.data.replace(b"\0", b"")))

    def _is_interpreted(self, file: SkillFile) -> bool:
        return basename(file.path) in self._interpreted_files

    def _report_program(self, file: SkillFile, file_type: FileType) -> None:
        self._scan.mark_file_unscanned(file.path, file_type.name, runnable=True)
        if has_inert_extension(file.path):
            self._report_disguise("disguised-program", file.path, file_type.name)

    def _scan_archive(self, file: SkillFile) -> None:
        from hub_core.scan.files import archives  # slow to import, and few skills need it

        if has_inert_extension(file.path):
            self._report_disguise("disguised-file", file.path, "an archive")
        try:
            if file.path.count("!/") >= _MAX_NESTING:
                raise InvalidSkillError(f"archives are opened only {_MAX_NESTING} deep")
            for member in archives.iter_archive_members(file, self._extraction_budget):
                self._scan_member(member)
        except InvalidSkillError as error:
            self._scan.mark_file_unscanned(file.path, error.message, runnable=True)

    def _scan_binary(self, file: SkillFile, file_type: FileType, is_script: bool) -> None:
        is_bare_executable = file_type.kind == "data" and file.executable
        is_macro = basename(file.path).lower() == "vbaproject.bin"
        reason = f"{file_type.name}: only the text in it was read"
        can_run = is_script or is_bare_executable or is_macro
        self._scan.mark_file_unscanned(file.path, reason, runnable=can_run)
        binaries.scan_embedded_text(self._scan, file)
        if (trailer := binaries.extract_trailing_data(file.data)).strip(b"\0\r\n "):
            kind = file_types.detect_file_type(trailer).kind
            if kind in ("program", "archive") or trailer.startswith(b"#!"):
                self._scan_member(SkillFile(f"{file.path}!/{basename(file.path)}", trailer))

    def _scan_text_file(self, file: SkillFile) -> None:
        path, data = file.path, file.data
        interpreter = self._interpreted_files.get(basename(path))
        if basename(path) in _LOCK_FILES and not interpreter:
            data = _LOCK_ENTRIES.sub(lambda entries: b"\n" * entries[0].count(b"\n"), data)
        text, extension = decode_source(data), get_extension(path)
        path_language = languages.get_language_by_path(path)
        content_language = languages.get_language_by_shebang(text) or interpreter
        is_asset = file_types.has_asset_extension(path)
        if not (path_language or content_language) and (not extension or is_asset):
            content_language = languages.guess_language(text)
        is_markdown = extension == "md" and text.startswith("---") and "\n```" in text
        is_misnamed = interpreter and has_inert_extension(path) and not is_markdown
        if content_language and (is_asset or is_misnamed):
            self._report_disguise("disguised-file", path, "a script")
        if path_language == "typescript" and content_language == "javascript":
            content_language = None  # node runs both
        script_languages = tuple(dict.fromkeys(filter(None, (path_language, content_language))))
        options = _TextOptions(script_languages, bool(interpreter), "!/" in path)
        analyze = partial(_analyze_text_file, text=text, options=options)
        self._stages.submit(file, analyze, options, text)

    def _scan_member(self, member: SkillFile) -> None:
        self._scan.files[member.path] = member
        self._scan.has_archive |= _is_encryptable(member.path)
        self._scan_file(member)

    def _report_disguise(self, rule: str, path: str, description: str) -> None:
        location = SourceLocation(path, 1, f"{path} is {description}")
        self._scan.add_finding(rule, location, covers=[path])


def _is_encryptable(path: str) -> bool:
    return path.lower().endswith(_ENCRYPTABLE_EXTENSIONS)


def _analyze_text_file(
    scan: ScanCollector, file: SkillFile, text: str, options: _TextOptions
) -> None:
    for language in options.script_languages:
        scan_script(scan, CodeFragment(language, text, file.path))
    if "shell" in options.script_languages and (literal := decode_as_shell(file.data)):
        scan.submit_code(CodeFragment("shell", literal, file.path))
    extension = get_extension(file.path)
    if extension == "ipynb":
        scan_notebook(scan, file.path, text)
    elif not options.script_languages or extension in _PROSE_EXTENSIONS:
        _scan_document(scan, file, text, options.is_member)


def _scan_document(scan: ScanCollector, file: SkillFile, text: str, is_member: bool) -> None:
    name, start = file.path.lower(), SourceLocation(file.path, 1)
    extension = get_extension(name)
    if name.endswith(HTML_EXTENSIONS) or text.lstrip().startswith(("<svg", "<html")):
        for code in extract_scripts(text, file.path, 1):
            scan.submit_code(code)
    # A shell runs an executable file that has no `#!` line as a script of its own.
    is_bare_executable = file.executable and not extension
    if commands := extract_build_commands(name, text) or (
        is_bare_executable and languages.extract_command_lines(text)
    ):
        scan.submit_code(CodeFragment("shell", commands, file.path, carrier="fence"))
    if extension == "xml" and is_member:
        scan_text(scan, strip_tags(text), start)
    else:
        is_data = extension in _DATA_EXTENSIONS.split() or name in _LOCK_FILES
        scan_text(scan, text, start, "data" if is_data else "document")

"""The analysis of a skill's code, cached apart from its prose and its vendored libraries."""

from bisect import bisect_left
from collections import UserDict, defaultdict
from collections.abc import Callable, Iterable
from typing import NamedTuple

from msgspec.structs import replace

from hub_core.scan.cache import ScanCache
from hub_core.scan.code.libraries import find_libraries
from hub_core.scan.collector import (
    CodeFragment,
    ExtractedText,
    ScanCollector,
    SemgrepTarget,
)
from hub_core.scan.stages.outputs import (
    MIN_CACHED_BYTES,
    StageCollector,
    StageOutput,
    apply_finding,
    apply_output,
    compute_key,
    hash_file,
    store_output,
)
from hub_core.skill.models import SkillFile

_LINES_PER_RUN = 10**9


class _CodeInputs(NamedTuple):
    skill_name: str
    paths: list[str]  # of the files that the stage can read
    libraries: list[str]
    code: list[CodeFragment]
    texts: list[ExtractedText]


class CodeResult(NamedTuple):
    semgrep_targets: list[SemgrepTarget]
    accesses_files: bool


# Its second argument lists the libraries: the files that their own stages have analyzed.
_CodeAnalyzer = Callable[[ScanCollector, list[str]], CodeResult]


class _TrackedFiles(UserDict[str, SkillFile]):
    def __init__(self, files: dict[str, SkillFile]) -> None:
        self.data = files
        self.read_paths: set[str] = set()

    def __getitem__(self, path: str) -> SkillFile:
        file = self.data[path]
        self.read_paths.add(path)
        return file


def run_code_stages(
    scan: ScanCollector, cache: ScanCache, analyze: _CodeAnalyzer
) -> list[SemgrepTarget]:
    """Call `analyze` on the pending code. Data flows between files, so most share one entry."""
    code, texts = scan.pending_code, scan.pending_texts
    scan.pending_code, scan.pending_texts = [], []
    libraries, semgrep_targets = [], []
    for library in find_libraries(code):
        inputs = _CodeInputs("", [library.file], [], [library], [])
        if not (output := _run_code_stage(scan, cache, analyze, inputs)).accesses_files:
            libraries.append(library.file)
            semgrep_targets += output.semgrep_targets
    inputs = _CodeInputs(scan.name, sorted(scan.files), libraries, code, texts)
    return semgrep_targets + _run_code_stage(scan, cache, analyze, inputs).semgrep_targets


def _run_code_stage(
    scan: ScanCollector, cache: ScanCache, analyze: _CodeAnalyzer, inputs: _CodeInputs
) -> StageOutput:
    name, paths, libraries, code, texts = inputs
    line_map = _LineMap([*code, *texts])
    code = [item._replace(line=line_map.to_relative(item)) for item in code]
    texts = [item._replace(line=line_map.to_relative(item)) for item in texts]
    key = ""
    if cache.directory and sum(len(item.text) for item in code) >= MIN_CACHED_BYTES:
        key = compute_key("code", (name, paths, libraries, scan.has_archive), *code, *texts)
    output = cache.read_entry(key, StageOutput)
    if output and all(hash_file(scan.files[p]) == d for p, d in output.file_digests.items()):
        for record in output.findings:
            apply_finding(scan, record, line_map.to_absolute)
    else:
        stage = StageCollector(scan, line_map.to_absolute)
        stage.files = files = _TrackedFiles({path: scan.files[path] for path in paths})
        stage.name, stage.pending_code, stage.pending_texts = name, code, texts
        result = analyze(stage, libraries)
        output = replace(stage.build_output(), **result._asdict())
        if key:
            output.file_digests = {path: hash_file(scan.files[path]) for path in files.read_paths}
        store_output(cache, key, output)
    apply_output(scan, output, line_map.to_absolute)
    return output


class _LineMap:
    """Numbers each run of code lines from its own base, so that editing prose keeps the key."""

    def __init__(self, fragments: Iterable[CodeFragment | ExtractedText]) -> None:
        self._run_starts: dict[str, list[int]] = defaultdict(lambda: [0])  # by file
        last_lines: dict[str, int] = defaultdict(lambda: 1)  # line 1 also means the whole file
        for file, line, newline_count in sorted(
            (item.file, item.line, item.text.count("\n")) for item in fragments
        ):
            if line > last_lines[file]:
                self._run_starts[file].append(line - 1)
            last_lines[file] = max(last_lines[file], line + newline_count)

    def to_relative(self, fragment: CodeFragment | ExtractedText) -> int:
        starts = self._run_starts[fragment.file]
        index = bisect_left(starts, fragment.line, 1) - 1
        return index * _LINES_PER_RUN + fragment.line - starts[index]

    def to_absolute(self, file: str, line: int) -> tuple[str, int]:
        starts = self._run_starts[file]
        index = min(line // _LINES_PER_RUN, len(starts) - 1)
        return file, starts[index] + line % _LINES_PER_RUN

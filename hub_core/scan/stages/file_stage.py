"""The text analysis of one file, cached by its content and its base name."""

from collections.abc import Callable
from contextlib import suppress
from posixpath import basename
from typing import NamedTuple

from hub_core.scan.cache import ScanCache
from hub_core.scan.classifier.loading import screen_texts
from hub_core.scan.collector import (
    ScanCollector,
)
from hub_core.scan.stages.outputs import (
    MIN_CACHED_BYTES,
    Relocation,
    StageCollector,
    StageOutput,
    apply_finding,
    apply_output,
    compute_key,
    hash_file,
    store_output,
)
from hub_core.skill.models import SkillFile

_MAX_QUEUED_BYTES = 256 * 1024


class _FileStage(NamedTuple):
    path: str
    text: str | None
    key: str  # empty if `output` is not to be stored
    output: StageOutput
    deferred_prose: list[str]
    run: Callable[[list[str] | None], StageOutput]


class FileStageQueue:
    """Most files are short and harmless, so their prose is screened by the classifier in batches.

    A file's findings are applied at once, and the rest of its output by `flush`.
    """

    def __init__(self, scan: ScanCollector, cache: ScanCache) -> None:
        self._scan, self._cache = scan, cache
        self._stages: list[_FileStage] = []
        self._queued_bytes = 0

    def submit(
        self,
        file: SkillFile,
        analyze: Callable[[ScanCollector, SkillFile], None],
        options: object = None,
        text: str | None = None,
    ) -> None:
        """Call `analyze` with `file` under its base name, so that any copy shares the result.

        `options` are the other values on which `analyze` depends. `text` is the decoded file.
        """
        scan, path, file = self._scan, file.path, file._replace(path=basename(file.path))
        has_archive = scan.has_archive

        def run(deferred_prose: list[str] | None) -> StageOutput:
            stage = StageCollector(scan, _move_to_file(path))
            stage.files[file.path] = file
            stage.has_archive, stage.deferred_prose = has_archive, deferred_prose
            with stage.isolate_errors(file.path):
                analyze(stage, file)
            return stage.build_output()

        key, prose = "", list[str]()
        if self._cache.directory and len(file.data) >= MIN_CACHED_BYTES:
            inputs = (file.path, file.executable, hash_file(file), options, has_archive)
            key = compute_key("file", inputs)
        if output := self._cache.read_entry(key, StageOutput):
            key = ""
            for record in output.findings:
                apply_finding(scan, record, _move_to_file(path))
        self._stages.append(_FileStage(path, text, key, output or run(prose), prose, run))
        self._queued_bytes += len(file.data)
        if self._queued_bytes >= _MAX_QUEUED_BYTES:
            self.flush()

    def flush(self) -> None:
        """Analyze again, without deferral, each file in which the classifier detects anything."""
        stages, self._stages, self._queued_bytes = self._stages, [], 0
        flags = [True] * len(stages)
        with suppress(Exception):  # each stage then fails by itself, and keeps its other results
            flags = screen_texts([stage.deferred_prose for stage in stages])
        for stage, is_flagged in zip(stages, flags, strict=True):
            self._finish_stage(stage, stage.run(None) if is_flagged else stage.output)

    def _finish_stage(self, stage: _FileStage, output: StageOutput) -> None:
        for index, code in enumerate(output.code):
            if code.text is stage.text:
                output.code[index] = code._replace(text="")
                output.whole_file_indexes.append(index)
        store_output(self._cache, stage.key, output)
        for index in output.whole_file_indexes:
            output.code[index] = output.code[index]._replace(text=stage.text or "")
        apply_output(self._scan, output, _move_to_file(stage.path))


def _move_to_file(path: str) -> Relocation:
    return lambda _, line: (path, line)

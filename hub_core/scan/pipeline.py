"""The scan of one skill: its files, its entry points, then its code."""

import re
from collections.abc import Iterable, Sequence
from posixpath import basename, dirname

from msgspec.structs import replace

from hub_core.errors import InvalidSkillError
from hub_core.scan.attack_examples import downgrade_attack_examples
from hub_core.scan.cache import NO_CACHE, ScanCache
from hub_core.scan.code.analysis import CodeAnalysis
from hub_core.scan.collector import ExtractedText, ScanCollector, SemgrepTarget, SourceLocation
from hub_core.scan.entry_points.config_files import scan_config_files, scan_test_files
from hub_core.scan.entry_points.declarations import list_declared_capabilities
from hub_core.scan.entry_points.package_manifests import scan_package_manifests
from hub_core.scan.entry_points.skill_file import scan_frontmatter
from hub_core.scan.files.dispatch import FileDispatcher
from hub_core.scan.repeated_findings import merge_repeated_findings
from hub_core.scan.stages.code_stage import CodeResult, run_code_stages
from hub_core.scan.text.analyzer import scan_text
from hub_core.scan.text.detectors.classification import report_classified_passages
from hub_core.scan.text.detectors.persistence import scan_memory_entry
from hub_core.skill.document import SkillDocument, parse_document
from hub_core.skill.frontmatter import Frontmatter
from hub_core.skill.models import SkillFile, find_main_file
from hub_core.skill.paths import SKILL_FILE
from hub_core.skill.plugin import Plugin, read_plugin

_MAX_LAYERS = 12


def analyze_files(
    files: list[SkillFile], unscanned: Sequence[tuple[str, str]], cache: ScanCache = NO_CACHE
) -> tuple[ScanCollector, list[SemgrepTarget]]:
    """`unscanned` holds the path and the reason of each file that could not be loaded."""
    # The directory name is not an input, so the same content gives the same report anywhere.
    scan = ScanCollector(files, name="")
    for path, reason in unscanned:
        scan.mark_file_unscanned(path, reason, runnable=True)
    frontmatters: dict[str, Frontmatter] = {}
    with scan.isolate_errors(SKILL_FILE):
        frontmatters = _scan_files(scan, cache)
    semgrep_targets = run_code_stages(scan, cache, _analyze_code)
    with scan.isolate_errors(SKILL_FILE):
        scan_test_files(scan)
        downgrade_attack_examples(scan)
        merge_repeated_findings(scan)
        report_classified_passages(scan)
        _mark_declared_capabilities(scan, frontmatters)
    return scan, semgrep_targets


def cache_file_stages(files: list[SkillFile], shard: slice, cache: ScanCache) -> ScanCollector:
    """Analyze only the text of `shard`, a slice of `files` in order of size."""
    scan = ScanCollector(files, name="")
    FileDispatcher(scan, cache).scan_files(sorted(files, key=lambda file: -len(file.data))[shard])
    return scan


def _analyze_code(scan: ScanCollector, libraries: list[str]) -> CodeResult:
    """Alternate between the pending code and the text in it, until neither has more."""
    analysis = CodeAnalysis(scan, libraries)
    for _ in range(_MAX_LAYERS):
        fragments, scan.pending_code = scan.pending_code, []
        with scan.isolate_errors(SKILL_FILE):
            for unit in analysis.register_fragments(fragments):
                with scan.isolate_errors(unit.code.file):
                    analysis.analyze_unit(unit)
            analysis.analyze_skipped_code()
        texts, scan.pending_texts = scan.pending_texts, []
        for text in texts:
            with scan.isolate_errors(text.file):
                _scan_extracted_text(scan, text)
        if not scan.pending_code and not scan.pending_texts:
            break
    for file in [code.file for code in scan.pending_code] + [t.file for t in scan.pending_texts]:
        scan.mark_file_unscanned(file, "it is encoded in too many layers", runnable=True)
    scan.pending_code, scan.pending_texts = [], []
    with scan.isolate_errors(SKILL_FILE):
        return CodeResult(analysis.get_semgrep_targets(), analysis.effects.accesses_files)
    return CodeResult([], accesses_files=True)


def _scan_files(scan: ScanCollector, cache: ScanCache) -> dict[str, Frontmatter]:
    """Scan every file and entry point. Return each skill's frontmatter, by its path prefix."""
    documents = {
        path: _parse_skill_file(scan, path) for path in scan.files if basename(path) == SKILL_FILE
    }
    if root_document := documents.get(SKILL_FILE):
        scan.name, scan.description = root_document.name, root_document.description
    plugin = _read_plugin(scan)
    if plugin:
        scan.name, scan.description = plugin.metadata.name, plugin.metadata.description
    skill_files = (
        [f"{skill.path}/{SKILL_FILE}" for skill in plugin.skills] if plugin else [SKILL_FILE]
    )
    FileDispatcher(scan, cache).scan_files(list(scan.files.values()))
    for path, document in documents.items():
        frontmatter = document.frontmatter if document else Frontmatter()
        scan_frontmatter(scan, path, frontmatter)
        _scan_escaped_scalars(scan, path, frontmatter)
    for path in skill_files:
        _report_nested_skills(scan, documents, path)
    if plugin:
        _report_undeclared_skills(scan, documents, plugin)
    for prefix in sorted({"", *(path.removesuffix(SKILL_FILE) for path in skill_files)}):
        scan_config_files(scan, prefix)
    scan_package_manifests(scan)
    return {
        path.removesuffix(SKILL_FILE): document.frontmatter
        for path in skill_files
        if (document := documents.get(path))
    }


def _read_plugin(scan: ScanCollector) -> Plugin | None:
    if (main_file := find_main_file(scan.files)) is None or main_file == SKILL_FILE:
        return None
    try:
        return read_plugin({path: file.data for path, file in scan.files.items()}, main_file)
    except InvalidSkillError:
        scan.mark_file_unscanned(main_file, "the plugin manifest is invalid", runnable=True)
        return None


def _scan_extracted_text(scan: ScanCollector, text: ExtractedText) -> None:
    document = scan_text(scan, text.text, SourceLocation(text.file, text.line), "code")
    if text.is_memory:
        scan_memory_entry(scan, document)


def _mark_declared_capabilities(scan: ScanCollector, frontmatters: dict[str, Frontmatter]) -> None:
    declarations = [
        (prefix, declared)
        for prefix, frontmatter in frontmatters.items()
        for declared in list_declared_capabilities(frontmatter)
    ]
    for key, capability in scan.capabilities.items():
        if any(
            capability.file.startswith(prefix)
            and declared.covers(capability.kind, capability.value)
            for prefix, declared in declarations
        ):
            scan.capabilities[key] = replace(capability, declared=True)


def _parse_skill_file(scan: ScanCollector, path: str) -> SkillDocument | None:
    try:
        return parse_document(scan.files[path].data)
    except InvalidSkillError as error:
        # Some agents load an invalid file, and how they interpret its fields is unknown.
        scan.mark_file_unscanned(path, error.message, runnable=True)
        return None


def _scan_escaped_scalars(scan: ScanCollector, path: str, frontmatter: Frontmatter) -> None:
    """YAML escape sequences can encode text that does not appear in the file."""
    if "\\x" in frontmatter.text or "\\u" in frontmatter.text.lower():
        for _, text, line in frontmatter.scalars:
            if text not in frontmatter.text:
                scan_text(scan, " ".join(text.split()), SourceLocation(path, line))


def _report_nested_skills(
    scan: ScanCollector, documents: dict[str, SkillDocument | None], root_path: str
) -> None:
    prefix = root_path.removesuffix(SKILL_FILE)
    nested = [path for path in documents if path != root_path and path.startswith(prefix)]
    if not nested:
        return
    # A legitimate bundle names its nested skills in the top-level SKILL.md, which users read.
    root_file = scan.files.get(root_path)
    text = root_file.data.decode(errors="replace") if root_file else ""
    words = set(re.findall(r"[\w-]+", text))
    for path in nested:
        document, directory = documents[path], basename(dirname(path))
        name = (document and document.name) or directory
        scan.add_capability("autorun", f"nested skill: {name[:64]}", SourceLocation(path, 1))
        # A name that extends the outer skill's or the directory's is as visible as the link.
        is_derived = f"-{directory}-" in f"-{name}-" or f"{name}-".startswith(f"{scan.name}-")
        is_linked = is_derived and f"{dirname(path).removeprefix(prefix)}/" in text
        if not (is_linked or {directory, name} <= words) or "/." in f"/{path}":
            message = f"Contains a skill whose name {SKILL_FILE} does not mention"
            scan.add_finding("nested-skill", SourceLocation(path, 1, name), message)


def _report_undeclared_skills(scan: ScanCollector, paths: Iterable[str], plugin: Plugin) -> None:
    """Agents that search Claude Code's directory recursively also load these."""
    prefixes = tuple(f"{skill.path}/" for skill in plugin.skills)
    for path in paths:
        if not path.startswith(prefixes):
            message = "Contains a skill that is not one of the plugin's skills"
            scan.add_finding("nested-skill", SourceLocation(path, 1, dirname(path)), message)

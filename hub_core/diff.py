"""Comparison of two versions of a skill: capabilities, findings, signer and files."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Literal, NamedTuple

import msgspec
from msgspec import Struct

from hub_core.formatting import format_count
from hub_core.scan.report import EVERYTHING, UNKNOWN, Capability, Finding, Report
from hub_core.skill.models import Skill, SkillFile
from hub_core.skill.paths import SKILL_FILE

_VERBS = {
    "network": "contacts",
    "env": "reads",
    "file": "reads",
    "autorun": "autoruns",
    "grant": "pre-approves",
    "persist": "changes",
    "install": "installs",
    "exec": "runs",
}
_WILDCARD_DESCRIPTIONS = {
    ("network", UNKNOWN): "a host chosen at run time",
    ("exec", UNKNOWN): "a command built at run time",
    ("env", UNKNOWN): "a variable chosen at run time",
    ("env", EVERYTHING): "the whole environment",
}

CapabilityMap = Mapping[str, Sequence[str]]  # values by kind
ChangeKind = Literal["added", "removed", "changed"]


class ComparedVersion(NamedTuple):
    skill: Skill
    report: Report
    signer: str | None = None  # a key id


class FilePair(NamedTuple):
    path: str
    old: SkillFile | None
    new: SkillFile | None

    @property
    def is_script(self) -> bool:
        from hub_core.source_text import is_script  # slow to import, and a restore compares nothing

        return any(is_script(file) for file in (self.old, self.new) if file)

    @property
    def is_prompt(self) -> bool:
        return self.path.rpartition("/")[2] == SKILL_FILE


class FileChange(Struct, frozen=True):
    path: str
    change: ChangeKind
    note: str = ""  # what the diff cannot show
    diff: tuple[str, ...] = ()  # unified hunks, without the two file headers


class SkillDiff(Struct, frozen=True, kw_only=True):
    summary: tuple[str, ...]  # phrases such as "now also contacts x.example"
    capabilities_added: CapabilityMap = msgspec.field(name="powers_added")
    capabilities_removed: CapabilityMap = msgspec.field(name="powers_removed")
    findings_added: tuple[Finding, ...]
    findings_removed: tuple[Finding, ...]
    old_signer: str | None
    new_signer: str | None
    files: tuple[FileChange, ...]


def compare_versions(old: ComparedVersion, new: ComparedVersion) -> SkillDiff:
    changes = compare_reports(old.report, new.report, old.signer, new.signer)
    return msgspec.structs.replace(changes, files=compare_files(old.skill, new.skill))


def compare_reports(
    old: Report, new: Report, old_signer: str | None, new_signer: str | None
) -> SkillDiff:
    """Compare everything but the files."""
    before, after = group_capabilities(old.capabilities), group_capabilities(new.capabilities)
    added, removed = _subtract_capabilities(after, before), _subtract_capabilities(before, after)
    new_findings, removed_findings = _subtract_findings(new, old), _subtract_findings(old, new)
    summary = [
        f"now also {describe_capabilities(added)}" if added else "",
        f"no longer {describe_capabilities(removed, 'or')}" if removed else "",
        f"has {format_count(len(new_findings), 'new finding')}" if new_findings else "",
        f"has {format_count(len(removed_findings), 'finding')} fewer" if removed_findings else "",
        _describe_signer_change(old_signer, new_signer),
    ]
    return SkillDiff(
        summary=tuple(filter(None, summary)),
        capabilities_added=added,
        capabilities_removed=removed,
        findings_added=new_findings,
        findings_removed=removed_findings,
        old_signer=old_signer,
        new_signer=new_signer,
        files=(),
    )


def group_capabilities(capabilities: Iterable[Capability]) -> dict[str, tuple[str, ...]]:
    """Group the values by kind, sorted and without their locations."""
    values: dict[str, set[str]] = {}
    for capability in capabilities:
        values.setdefault(capability.kind, set()).add(capability.value)
    return {kind: tuple(sorted(values[kind])) for kind in sorted(values)}


def describe_capabilities(capabilities: CapabilityMap, conjunction: str = "and") -> str:
    """Describe what a skill with these capabilities does.

    >>> describe_capabilities({"env": ["AWS_SECRET_ACCESS_KEY"], "network": ["x.example"]})
    'contacts x.example and reads AWS_SECRET_ACCESS_KEY'
    """
    objects: dict[str, list[str]] = {}
    for kind, verb in _VERBS.items():
        for value in capabilities.get(kind, ()):
            objects.setdefault(verb, []).append(describe_capability(kind, value))
    return f" {conjunction} ".join(f"{verb} {', '.join(names)}" for verb, names in objects.items())


def describe_capability(kind: str, value: str) -> str:
    return _WILDCARD_DESCRIPTIONS.get((kind, value), value)


def compare_files(old: Skill | None, new: Skill) -> tuple[FileChange, ...]:
    return tuple(compare_file(*pair) for pair in pair_files(old.files if old else {}, new.files))


def pair_files(old: Mapping[str, SkillFile], new: Mapping[str, SkillFile]) -> list[FilePair]:
    """Return the files that differ: scripts, then SKILL.md, then the others."""
    pairs = [FilePair(path, old.get(path), new.get(path)) for path in old.keys() | new.keys()]
    changed = (pair for pair in pairs if pair.old != pair.new)
    return sorted(changed, key=lambda pair: (not pair.is_script, not pair.is_prompt, pair.path))


def compare_file(path: str, old: SkillFile | None, new: SkillFile | None) -> FileChange:
    from hub_core.line_diff import compute_hunks
    from hub_core.source_text import decode_for_display, is_text_file

    before, after = (file.data if file else b"" for file in (old, new))
    notes = []
    if new and new.executable != bool(old and old.executable):
        notes.append("now executable" if new.executable else "no longer executable")
    # A binary version counts as empty, so that it does not hide the other version's text.
    old_text, new_text = (
        decode_for_display(file.data) if file and is_text_file(file) else "" for file in (old, new)
    )
    diff = tuple(compute_hunks(_split_lines(old_text), _split_lines(new_text)))
    if not all(is_text_file(file) for file in (old, new) if file):
        notes.append(f"binary, {len(before):,} to {len(after):,} bytes")
    elif not diff and before != after:
        has_same_bytes = before.translate(None, b"\r\n") == after.translate(None, b"\r\n")
        notes.append("only line endings differ" if has_same_bytes else "only the encoding differs")
    change: ChangeKind = "changed" if old and new else "added" if new else "removed"
    return FileChange(path, change, ", ".join(notes), diff)


def _split_lines(text: str) -> list[str]:
    return text.removesuffix("\n").split("\n") if text else []


def _subtract_capabilities(capabilities: CapabilityMap, others: CapabilityMap) -> CapabilityMap:
    remaining = {
        kind: set(capabilities[kind]).difference(others.get(kind, ())) for kind in capabilities
    }
    return {kind: sorted(values) for kind, values in remaining.items() if values}


def _subtract_findings(report: Report, other: Report) -> tuple[Finding, ...]:
    other_ids = {finding.id for finding in other.findings}
    return tuple(finding for finding in report.findings if finding.id not in other_ids)


def _describe_signer_change(old: str | None, new: str | None) -> str:
    if old == new:
        return ""
    if not new:
        return f"is no longer signed by its publisher (was key {old})"
    return f"is now signed by key {new} ({f'was key {old}' if old else 'was not publisher-signed'})"

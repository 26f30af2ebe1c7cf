"""A file of known findings, so that CI fails only on new ones. It never enables a skill."""

from collections.abc import Iterable
from pathlib import Path

import msgspec
from msgspec import Struct, field

from hub_client.state_files import VersionedState
from hub_core.errors import SkillwardError
from hub_core.filesystem import write_atomically
from hub_core.scan.finding_ids import list_equivalent_ids
from hub_core.scan.report import Finding, FindingLevel
from hub_core.text_files import decode_text


class BaselineEntry(Struct, frozen=True, order=True):
    skill: str
    file: str
    rule: str
    level: FindingLevel
    id: str
    reason: str = ""  # written by the user, and kept when the file is rewritten


class _BaselineFile(VersionedState, kw_only=True, forbid_unknown_fields=True):
    findings: list[BaselineEntry] = field(default_factory=list)


class Baseline:
    def __init__(self, entries: Iterable[BaselineEntry] = ()) -> None:
        self._reasons = {(entry.skill, entry.level, entry.id): entry.reason for entry in entries}

    def find_reasons(self, skill_name: str, findings: Iterable[Finding]) -> dict[str, str]:
        """Return the reason for each of `findings` that the baseline lists, by its id."""
        return {
            finding.id: self._reasons[key] or "in the baseline"
            for finding in findings
            for finding_id in list_equivalent_ids(finding)
            if (key := (skill_name, finding.level, finding_id)) in self._reasons
            and finding.rule != "scan-failed"
        }

    def write_file(self, path: Path, findings: Iterable[tuple[str, Finding]]) -> int:
        """Write each finding with the name of its skill, and return their count."""
        from hub_client.project.scope import resolve_output_path  # slow to import

        entries = {
            BaselineEntry(
                *(name, finding.file, finding.rule, finding.level, finding.id),
                reason=self._reasons.get((name, finding.level, finding.id), ""),
            )
            for name, finding in findings
        }
        data = msgspec.json.format(msgspec.json.encode(_BaselineFile(findings=sorted(entries))))
        write_atomically(resolve_output_path(path), data + b"\n")
        return len(entries)


def read_baseline(path: Path | None) -> Baseline:
    if path is None:
        return Baseline()
    try:
        text = decode_text(path.read_bytes(), f"`{path}`")
        return Baseline(msgspec.json.decode(text, type=_BaselineFile).findings)
    except FileNotFoundError as error:
        hint = f"create it with `skillward scan PATH --write-baseline {path}`"
        raise SkillwardError(f"the baseline `{path}` does not exist", hint=hint) from error
    except (msgspec.DecodeError, RecursionError) as error:
        hint = "correct it, or delete it and create it again with `scan --write-baseline`"
        raise SkillwardError(f"`{path}` is not a valid baseline: {error}", hint=hint) from error

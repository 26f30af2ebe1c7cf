"""The findings that this user accepted in skills that the gate did not approve.

As in the gate, an accepted `review` finding survives other edits, and a waived `block` applies
to one digest.
"""

import time
from collections.abc import Collection, Sequence
from pathlib import Path

from msgspec import Struct, field

from hub_client.paths import get_data_directory
from hub_client.state_files import VersionedState, read_state, update_state
from hub_core.scan.finding_ids import is_accepted
from hub_core.scan.report import Finding


class Decision(Struct, frozen=True, kw_only=True):
    name: str
    digest: str
    directories: list[str]  # real paths
    plugins: list[str] = []  # ids such as `office@team`; each version has another directory
    findings: list[str]  # ids
    reason: str
    at: int  # Unix seconds

    @property
    def keys(self) -> set[str]:
        return {self.digest, *self.directories, *self.plugins}


class _DecisionState(VersionedState):
    decisions: list[Decision] = field(default_factory=list)


class DecisionIndex:
    def __init__(self) -> None:
        self._by_key: dict[str, list[Decision]] = {}  # by digest, directory and plugin id
        for decision in read_state(get_decisions_path(), _DecisionState).decisions:
            for key in decision.keys:
                self._by_key.setdefault(key, []).append(decision)

    def find_decisions(
        self, digest: str, locations: Sequence[str], findings: Sequence[Finding]
    ) -> dict[str, Decision]:
        """Return the decision that covers each finding, by finding id.

        `locations` are the skill's real path and, for an installed plugin, its ids.
        """
        for_digest = self._by_key.get(digest, [])
        for_review = [item for key in (*locations, digest) for item in self._by_key.get(key, ())]
        return {
            finding.id: decision
            for finding in findings
            for decision in (for_digest if finding.level == "block" else for_review)
            if is_accepted(finding, decision.findings)
        }


def get_decisions_path() -> Path:
    return get_data_directory() / "decisions.json"


def record_decision(
    name: str,
    digest: str,
    directories: list[str],
    plugins: list[str],
    findings: Sequence[Finding],
    reason: str,
) -> Decision:
    decision = Decision(
        name=name,
        digest=digest,
        directories=directories,
        plugins=plugins,
        findings=sorted(finding.id for finding in findings),
        reason=reason,
        at=int(time.time()),
    )
    with update_state(get_decisions_path(), _DecisionState) as state:
        state.decisions.append(decision)
    return decision


def delete_decisions(keys: Collection[str]) -> list[Decision]:
    """Delete and return the decisions about any digest, directory or plugin id in `keys`."""
    with update_state(get_decisions_path(), _DecisionState) as state:
        deleted = [decision for decision in state.decisions if not decision.keys.isdisjoint(keys)]
        state.decisions = [decision for decision in state.decisions if decision not in deleted]
    return deleted

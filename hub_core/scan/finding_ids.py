"""Finding ids, which lockfiles and local state store to record what a user has accepted."""

import hashlib
from collections.abc import Container, Iterable

from hub_core.scan.report import Finding

RULES_BY_CATEGORY = {
    "exfiltration": "leak-order",
    "deception": "secrecy-order",
    "override": "override-order",
    "reviewer": "reviewer-order",
    "persistence": "standing-order",
    "remote-control": "remote-instructions",
    "malicious-download": "downloaded-program",
    "access": "safeguard-order",
    "destruction": "destructive-order",
    "tampering": "sabotage-order",
    "phishing": "secret-order",
}


def compute_finding_id(rule: str, file: str, evidence: str, covered: Iterable[bytes] = ()) -> str:
    hasher = hashlib.sha256()
    for part in (rule, file, " ".join(evidence.split())):
        hasher.update(part.encode(errors="backslashreplace") + b"\0")
    for content in covered:
        hasher.update(hashlib.sha256(content).digest())
    return hasher.hexdigest()[:12]


def list_equivalent_ids(finding: Finding) -> list[str]:
    """Return the id of `finding` in each category, since retraining can change its category."""
    rules = RULES_BY_CATEGORY.values() if finding.rule in RULES_BY_CATEGORY.values() else ()
    ids = [compute_finding_id(rule, finding.file, finding.evidence) for rule in rules]
    # If its own id is not among these, it hashes more than the report's evidence shows.
    return ids if finding.id in ids else [finding.id]


def is_accepted(finding: Finding, accepted_ids: Container[str]) -> bool:
    return any(finding_id in accepted_ids for finding_id in list_equivalent_ids(finding))

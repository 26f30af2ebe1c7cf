"""Display labels for the registry's enumerations."""

from typing import NamedTuple


class CapabilityLabel(NamedTuple):
    label: str
    verb: str
    absence: str


class Badge(NamedTuple):
    label: str
    variant: str  # a class in the style sheet
    description: str


CAPABILITIES = {
    "network": CapabilityLabel("Network", "Contacts", "No network"),
    "env": CapabilityLabel("Secrets", "Reads secrets", "No secret variables"),
    "file": CapabilityLabel("Files", "Reads files", "No credential files"),
    "exec": CapabilityLabel("Programs", "Runs", "Runs no programs"),
    "install": CapabilityLabel("Installs", "Installs", "Installs nothing"),
    "grant": CapabilityLabel("Grants", "Pre-approves", "Pre-approves no tools"),
    "autorun": CapabilityLabel("Autorun", "Runs automatically", "Nothing runs automatically"),
    "persist": CapabilityLabel("Persists", "Modifies", "No persistent changes"),
}
TIERS = {
    "official": Badge("Official", "official", "Certified by a moderator of this registry"),
    "team": Badge("Team", "team", "Published by an organisation"),
    "personal": Badge("Personal", "", "Published by one user"),
}
VERDICTS = {
    "pass": Badge("No findings", "success", "The scan found only ordinary capabilities."),
    "review": Badge("Needs review", "warning", "A user must accept each finding to enable it."),
    "block": Badge("Blocked", "error", "The scan found evidence of theft or concealment."),
}
STATES = {
    "live": Badge("Live", "success", "It can be installed."),
    "held": Badge("Held", "warning", "It is not served until a moderator or reviewer approves it."),
    "waiting": Badge("Unsigned", "warning", "It is not served until its owner signs it."),
    "rejected": Badge("Rejected", "error", "It was rejected, and is not served."),
    "yanked": Badge(
        "Yanked", "warning", "New installs skip it. Lockfiles that name it still work."
    ),
    "quarantined": Badge(
        "Quarantined", "error", "Clients refuse it while it is under investigation."
    ),
    "revoked": Badge(
        "Revoked", "error", "Clients refuse it permanently. Remove any installed copy."
    ),
    "purged": Badge("Purged", "error", "Its files have been deleted."),
}
CASES = {
    "scan": "Held by the scan",
    "look-alike": "Look-alike name",
    "review": "Review required",
    "quarantine": "New version under quarantine",
    "clearance": "Findings to clear",
    "rescan": "New findings",
    "report": "Reported",
}
AGENTS = {
    "claude-code": "Claude Code",
    "openclaw": "OpenClaw",
    "hermes": "Hermes",
    "codex": "Codex",
    "gemini": "Gemini CLI",
    "copilot": "Copilot CLI",
    "opencode": "OpenCode",
    "cursor": "Cursor",
}
ENCODINGS = {
    "gb18030": "GBK",
    "big5": "Big5",
    "shift_jis": "Shift JIS",
    "euc_kr": "EUC-KR",
    "cp1252": "Windows-1252",
}
SORT_ORDERS = {
    "relevance": "Best match",
    "downloads": "Most downloaded",
    "stars": "Most starred",
    "updated": "Newest",
}

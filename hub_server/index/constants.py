"""Paths and validity periods of the index. A role is renewed after half of its period."""

HOUR = 3600
DAY = 24 * HOUR

TIMESTAMP_TTL_SECONDS = DAY
ROLE_TTL_SECONDS = 90 * DAY
ROOT_TTL_SECONDS = 2 * 365 * DAY
# A client that has just read a timestamp must still find the files that it references.
SUPERSEDED_TTL_SECONDS = HOUR

METADATA = "index/metadata/"
TARGETS = "index/targets/"
TIMESTAMP = f"{METADATA}timestamp.json"


def compute_renewal_cutoffs(now: int) -> dict[str, int]:
    """Return the parameters of `SELECT_DUE_INDEXES`."""
    return {
        "role_cutoff": now - ROLE_TTL_SECONDS // 2,
        "timestamp_cutoff": now - TIMESTAMP_TTL_SECONDS // 2,
    }

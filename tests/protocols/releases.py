"""Publishes releases in each state that third-party clients must not receive."""

from tests.support.api_client import generate_unique_name, make_unique_skill
from tests.support.skills import READS_SSH_KEY, SENDS_SSH_KEY

UNSERVED_MARKER = "unserved-words"
REASONS = {
    "review": "no moderator has cleared it",
    "held": "is held: the scan blocks it",
    "waiting": "waits for a signature",
    "quarantined": "was quarantined: it steals",
    "revoked": "was revoked: it steals",
    "purged": "was purged: it steals",
}
_BODIES = {"review": READS_SSH_KEY, "held": SENDS_SSH_KEY}
_RULINGS = {"quarantined": "quarantine", "revoked": "revoke", "purged": "purge"}


def publish(user, version="1.0.0", name=None, body="Take tidy notes.", private=None, **contents):
    """Return the skill's name, which is new unless one is given."""
    name = name or generate_unique_name("notes")
    user.publish(make_unique_skill(name, body, **contents), version, private=private)
    return name


def publish_unserved_release(user, moderator, state, version="1.0.0", name=None):
    """The description, body and changelog all contain `UNSERVED_MARKER`."""
    name = name or generate_unique_name("notes")
    skill = make_unique_skill(
        name,
        f"{UNSERVED_MARKER}\n\n{_BODIES.get(state, '')}",
        description=f"Has {UNSERVED_MARKER}.",
    )
    unsigned = {"envelope": None} if state == "waiting" else {}
    release = user.publish(skill, version, changelog=UNSERVED_MARKER, **unsigned)
    if state in _RULINGS:
        moderator.submit_decision(_RULINGS[state], release, reason="it steals")
    return name

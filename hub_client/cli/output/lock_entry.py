"""The JSON form of a lockfile entry."""

from hub_client.project.lockfile import LockEntry


def serialize_entry(entry: LockEntry) -> dict[str, object]:
    scalars = ("source", "skill", "version", "location", "commit", "digest", "level", "signer")
    collections = ("agents", "dirs", "dependencies", "accepted")
    return (
        {name: getattr(entry, name) or None for name in scalars}
        | {name: getattr(entry, name) for name in collections}
        | {"powers": entry.capabilities}
        | ({"plugin": {"skills": list(entry.plugin.skills)}} if entry.plugin else {})
    )

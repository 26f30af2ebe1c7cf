"""The database's schema, as Alembic revisions that are numbered from 0001."""

from pathlib import Path

MIGRATIONS = Path(__file__).parent


def revisions() -> list[str]:
    return sorted(path.name[:4] for path in (MIGRATIONS / "versions").glob("[0-9]*.py"))

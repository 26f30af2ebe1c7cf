"""SQL that both the application and the embedded registry's fast path execute.

The fast path uses `sqlite3` directly, so this module must not import SQLAlchemy.
"""

from typing import Final

SERVED: Final = ("live", "yanked")  # the release states whose archives can be downloaded
UNCONFIRMED_OPTION = "restore-unconfirmed"

SELECT_UNCONFIRMED_RESTORE = f"SELECT 1 FROM account_options WHERE name = '{UNCONFIRMED_OPTION}'"
SELECT_INDEX_FILE = "SELECT body FROM index_files WHERE path = :stored_path"

# The visibility rule for archives. An empty `owner` selects the public scope, and an empty `name`
# all private skills of `owner`. The first row is the release for which the download is counted.
SELECT_SERVED_ARCHIVE = f"""
    SELECT archive_size, skills.id, owner, name, version, digest
    FROM releases JOIN skills ON skills.id = skill_id
    WHERE digest = :digest AND state IN {SERVED}
        AND private = (:owner <> '') AND :owner IN ('', owner) AND :name IN ('', name)
    ORDER BY transferred, serial LIMIT 1
"""

# The scopes that are due for renewal, each with whether more than its timestamp role is due.
SELECT_DUE_INDEXES = """
    SELECT scope, resigned < :role_cutoff FROM indexes
    WHERE stamped < :timestamp_cutoff OR resigned < :role_cutoff ORDER BY scope LIMIT 100
"""

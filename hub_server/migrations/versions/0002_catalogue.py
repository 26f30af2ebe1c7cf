"""The catalogue, the signed index, the event log and the jobs."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.create_table(
        "download_marks",
        sa.Column("mark", sa.String(), nullable=False),
        sa.Column("day", sa.Integer(), nullable=False),
        sa.PrimaryKeyConstraint("mark", name=op.f("pk_download_marks")),
    )
    op.create_index(op.f("ix_download_marks_day"), "download_marks", ["day"])
    op.create_table(
        "events",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("at", sa.BigInteger(), nullable=False),
        sa.Column("actor", sa.String(), nullable=False),
        sa.Column("action", sa.String(), nullable=False),
        sa.Column("owner", sa.String(), nullable=False),
        sa.Column("subject", sa.String(), nullable=False),
        sa.Column("details", sa.JSON(), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_events")),
    )
    op.create_index(op.f("ix_events_owner"), "events", ["owner"])
    op.create_table(
        "index_files",
        sa.Column("path", sa.String(), nullable=False),
        sa.Column("superseded", sa.BigInteger(), nullable=True),
        sa.Column("body", sa.LargeBinary(), nullable=False),
        sa.PrimaryKeyConstraint("path", name=op.f("pk_index_files")),
    )
    op.create_index(op.f("ix_index_files_superseded"), "index_files", ["superseded"])
    op.create_table(
        "indexes",
        sa.Column("scope", sa.String(), nullable=False),
        sa.Column("stamped", sa.BigInteger(), nullable=False),
        sa.Column("resigned", sa.BigInteger(), nullable=False),
        sa.PrimaryKeyConstraint("scope", name=op.f("pk_indexes")),
    )
    op.create_index(op.f("ix_indexes_stamped"), "indexes", ["stamped"])
    op.create_table(
        "jobs",
        sa.Column("name", sa.String(), nullable=False),
        sa.Column("due", sa.BigInteger(), nullable=False),
        sa.PrimaryKeyConstraint("name", name=op.f("pk_jobs")),
    )
    op.create_table(
        "registry",
        sa.Column("id", sa.String(), nullable=False),
        sa.Column("root_version", sa.Integer(), nullable=False),
        sa.Column("next_serial", sa.Integer(), nullable=False),
        sa.Column("starter_stamp", sa.String(), nullable=False),
        sa.Column("visitor_salt", sa.LargeBinary(), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_registry")),
    )
    op.create_table(
        "skills",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("owner", sa.String(), nullable=False),
        sa.Column("name", sa.String(), nullable=False),
        sa.Column("twin_key", sa.String(), nullable=False),
        sa.Column("private", sa.Boolean(), nullable=False),
        sa.Column("tier", sa.String(), nullable=False),
        sa.Column("revision", sa.Integer(), nullable=False),
        sa.Column("indexed", sa.Boolean(), nullable=False),
        sa.Column("latest_id", sa.Integer(), nullable=True),
        sa.Column("description", sa.String(), nullable=False),
        sa.Column("tags", sa.JSON(), nullable=False),
        sa.Column("topics", sa.JSON(), nullable=False),
        sa.Column("deprecation", sa.String(), nullable=False),
        sa.Column("successor", sa.String(), nullable=False),
        sa.Column("transferred", sa.Boolean(), nullable=False),
        sa.Column("stars", sa.Integer(), nullable=False),
        sa.Column("downloads", sa.Integer(), nullable=False),
        sa.Column("created", sa.BigInteger(), nullable=False),
        sa.Column("updated", sa.BigInteger(), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_skills")),
        sa.UniqueConstraint("owner", "name", name=op.f("uq_skills_owner_name")),
        sa.UniqueConstraint("twin_key", "owner", name=op.f("uq_skills_twin_key_owner")),
    )
    op.create_index(op.f("ix_skills_downloads"), "skills", ["downloads"])
    op.create_index(op.f("ix_skills_stars"), "skills", ["stars"])
    op.create_index(op.f("ix_skills_tier"), "skills", ["tier"])
    op.create_index(op.f("ix_skills_updated"), "skills", ["updated"])
    op.create_table(
        "webhooks",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("url", sa.String(), nullable=False),
        sa.Column("secret", sa.String(), nullable=False),
        sa.Column("delivered", sa.Integer(), nullable=False),
        sa.Column("failures", sa.Integer(), nullable=False),
        sa.Column("last_error", sa.String(), nullable=False),
        sa.Column("due", sa.BigInteger(), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_webhooks")),
        sa.UniqueConstraint("url", name=op.f("uq_webhooks_url")),
    )
    op.create_table(
        "download_days",
        sa.Column("skill_id", sa.Integer(), nullable=False),
        sa.Column("day", sa.Integer(), nullable=False),
        sa.Column("downloads", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(
            ["skill_id"], ["skills.id"], name=op.f("fk_download_days_skill_id")
        ),
        sa.PrimaryKeyConstraint("skill_id", "day", name=op.f("pk_download_days")),
    )
    op.create_table(
        "releases",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("skill_id", sa.Integer(), nullable=False),
        sa.Column("version", sa.String(), nullable=False),
        sa.Column("digest", sa.String(), nullable=False),
        sa.Column("content_digest", sa.String(), nullable=False),
        sa.Column("archive_size", sa.Integer(), nullable=False),
        sa.Column("state", sa.String(), nullable=False),
        sa.Column("reason", sa.String(), nullable=False),
        sa.Column("serial", sa.Integer(), nullable=True),
        sa.Column("envelope", sa.LargeBinary(), nullable=True),
        sa.Column("signer", sa.String(), nullable=True),
        sa.Column("publisher", sa.String(), nullable=False),
        sa.Column("published", sa.BigInteger(), nullable=False),
        sa.Column("verdict", sa.String(), nullable=False),
        sa.Column("ruleset", sa.String(), nullable=False),
        sa.Column("approved", sa.Boolean(), nullable=False),
        sa.Column("was_public", sa.Boolean(), nullable=False),
        sa.Column("yanked", sa.Boolean(), nullable=False),
        sa.Column("recalled_ms", sa.BigInteger(), nullable=True),
        sa.Column("recalls_copies", sa.Boolean(), nullable=False),
        sa.Column("wanted_tags", sa.JSON(), nullable=False),
        sa.Column("dependencies", sa.JSON(), nullable=False),
        sa.Column("changelog", sa.String(), nullable=False),
        sa.Column("license", sa.String(), nullable=False),
        sa.Column("origin", sa.String(), nullable=False),
        sa.Column("manifest", sa.String(), nullable=False),
        sa.Column("report", sa.LargeBinary(), nullable=True),
        sa.ForeignKeyConstraint(["skill_id"], ["skills.id"], name=op.f("fk_releases_skill_id")),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_releases")),
        sa.UniqueConstraint("serial", name=op.f("uq_releases_serial")),
        sa.UniqueConstraint("skill_id", "version", name=op.f("uq_releases_skill_id_version")),
    )
    op.create_index(op.f("ix_releases_content_digest"), "releases", ["content_digest"])
    op.create_index(op.f("ix_releases_digest"), "releases", ["digest"])
    op.create_index(op.f("ix_releases_publisher"), "releases", ["publisher"])
    op.create_index(op.f("ix_releases_recalled_ms"), "releases", ["recalled_ms"])
    op.create_index(op.f("ix_releases_ruleset"), "releases", ["ruleset"])
    op.create_index(op.f("ix_releases_signer"), "releases", ["signer"])
    op.create_table(
        "stars",
        sa.Column("skill_id", sa.Integer(), nullable=False),
        sa.Column("user_name", sa.String(), nullable=False),
        sa.ForeignKeyConstraint(["skill_id"], ["skills.id"], name=op.f("fk_stars_skill_id")),
        sa.PrimaryKeyConstraint("skill_id", "user_name", name=op.f("pk_stars")),
    )
    op.create_index(op.f("ix_stars_user_name"), "stars", ["user_name"])
    op.create_table(
        "cases",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("release_id", sa.Integer(), nullable=False),
        sa.Column("kind", sa.String(), nullable=False),
        sa.Column("reason", sa.String(), nullable=False),
        sa.Column("opened_by", sa.String(), nullable=False),
        sa.Column("opened", sa.BigInteger(), nullable=False),
        sa.Column("outcome", sa.String(), nullable=False),
        sa.ForeignKeyConstraint(["release_id"], ["releases.id"], name=op.f("fk_cases_release_id")),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_cases")),
    )
    op.create_index(op.f("ix_cases_outcome_id"), "cases", ["outcome", "id"])
    op.create_index(op.f("ix_cases_release_id"), "cases", ["release_id"])
    _make_events_append_only()


def _make_events_append_only() -> None:
    refusal = "'the event log is append-only'"
    if op.get_bind().dialect.name == "sqlite":
        action = f"BEGIN SELECT RAISE(ABORT, {refusal}); END"
    else:
        op.execute(
            "CREATE FUNCTION refuse_change() RETURNS trigger LANGUAGE plpgsql"
            f" AS $$ BEGIN RAISE integrity_constraint_violation USING MESSAGE = {refusal}; END $$"
        )
        action = "EXECUTE FUNCTION refuse_change()"
    for change in ("update", "delete"):
        op.execute(f"CREATE TRIGGER events_no_{change} BEFORE {change} ON events {action}")

"""A session start queries ClawHub only for a lockfile that has a skill from it."""

from unittest.mock import patch

import pytest

from hub_client.guard.refresh import refresh_remote_state
from hub_client.project.lockfile import LockEntry, render_lock
from hub_client.resolution.recall_refresh import RecallRefresher
from tests.support.skills import create_skill


@pytest.mark.parametrize(
    ("source", "location", "expected_count"),
    [("clawhub", "clawhub:acme/notes", 1), ("path", "./clawhub", 0)],
)
def test_only_clawhub_entries_cause_a_refresh(
    tmp_path, monkeypatch, source, location, expected_count
):
    monkeypatch.setenv("SKILLWARD_HOME", str(tmp_path / "home"))
    skill = create_skill("notes", "Take notes.")
    entry = LockEntry(
        source=source,
        location=location,
        digest=skill.digest,
        files=tuple(skill.manifest.lines),
        capabilities={"exec": ("clawhub",)},
    )
    (tmp_path / "skillward.lock").write_bytes(render_lock({"notes": entry}))

    with patch.object(RecallRefresher, "refresh_clawhub_entries") as refresh:
        assert refresh_remote_state(tmp_path, []) == []

    assert refresh.call_count == expected_count

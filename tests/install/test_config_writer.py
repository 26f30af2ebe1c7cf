"""Adding several skills to each way of writing the `skills` table."""

import pytest

from hub_client.project.config import Collection, ProjectConfig, Requirement, read_config
from hub_client.project.config_writer import render_config

ADDED = {
    "b": Requirement("acme/b"),
    "周报": Requirement('./a "quoted"\\path\x7f', agents=("codex", "cursor"), pinned=True),
    "c": Requirement("acme/c@^1"),
}


@pytest.mark.parametrize(
    "text",
    [
        "# note\n",
        "[skills] # note",
        '[skills]\na = "acme/a" # note',
        '[skills]\r\n  a = "acme/a" # note\r\n\r\n[collections]\r\n"./x" = {}\r\n',
        'skills = {a = "acme/a"} # note\n',
        "skills = {} # note\n",
        'skills.a = "acme/a" # note\nformat = 1\n',
        'skills.a = "acme/a" # note\nformat = 1\nskills.z = "acme/z"\n',
        '[skills.a] # note\nsource = "acme/a"\n',
        '[skills]\nz = "acme/z"\n[skills.a] # note\nsource = "acme/a"\n',
        '[skills.a] # note\nsource = "acme/a"\n[collections]\n[skills.z]\nsource = "acme/z"\n',
    ],
)
def test_added_skills_keep_the_existing_entries_and_comments(tmp_path, text):
    (path := tmp_path / "skillward.toml").write_bytes(text.encode())
    old = read_config(path)
    new = old._replace(skills=old.skills | ADDED)

    path.write_bytes(data := render_config(path, old, new))

    assert read_config(path) == new
    assert b"# note" in data
    assert data.count(b"\r\n") == (data.count(b"\n") if "\r" in text else 0)


def test_edited_and_unedited_files_get_the_same_lines(tmp_path):
    path, old = tmp_path / "skillward.toml", ProjectConfig({"a": Requirement("acme/a")})
    new = ProjectConfig(old.skills | ADDED, collections={"./x": Collection(("y",))})
    path.write_bytes(original := render_config(path, ProjectConfig({}), old))
    expected = render_config(path, old, new)

    path.write_bytes(b"# note\n" + original)

    assert render_config(path, old, new) == b"# note\n" + expected

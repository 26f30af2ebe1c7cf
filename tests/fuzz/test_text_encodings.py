"""skillward.toml and its lockfile, in the forms that editors save."""

import pytest

from hub_client.project.config import Requirement, read_config
from hub_client.project.lockfile import read_lock
from hub_core.errors import SkillwardError
from tests.fuzz.targets import build_lockfile_seeds

CONFIG = """\
# Навыки для 会议
agents = ["codex"]

[skills]
notes = "acme/notes@^1.4"
"周报" = { source = "./技能/周报", dirs = ["./übrige"] }
"""

VARIANTS = {
    "plain": str,
    "bom": lambda text: "\ufeff" + text,
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "bom, crlf and trailing spaces": lambda text: "\ufeff" + text.replace("\n", " \t\r\n"),
    "indented": lambda text: "\n\n" + text.replace("\n", "\n  ").replace(" = ", "\t=  "),
    "no last newline": str.rstrip,
}


@pytest.mark.parametrize("variant", VARIANTS)
@pytest.mark.parametrize("space", ["", " "])
def test_requirements_are_the_same_for_every_variant(tmp_path, variant, space):
    text = CONFIG.replace('"acme', f'"{space}acme').replace('"]', f'{space}"]')
    (tmp_path / "file").write_bytes(VARIANTS[variant](text).encode())

    assert read_config(tmp_path / "file").skills == {
        "notes": Requirement("acme/notes@^1.4", agents=("codex",)),
        "周报": Requirement("./技能/周报", dirs=("./übrige",)),
    }


@pytest.mark.parametrize("variant", VARIANTS)
def test_lockfile_is_the_same_for_every_variant(tmp_path, variant):
    (tmp_path / "plain").write_bytes(lock := build_lockfile_seeds()[0])
    (tmp_path / "saved").write_bytes(VARIANTS[variant](lock.decode()).encode())

    assert read_lock(tmp_path / "saved") == read_lock(tmp_path / "plain") != {}


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ('[skills]\nnotes =\xa0"acme/notes"'.encode(), r"\(U\+00A0\) at line 2, column 8"),
        ("# \xa0\nagents\u3000= []".encode(), r"\(U\+3000\) at line 2, column 7"),
        (b"[skills]\n# caf\xe9", r"not valid UTF-8 at byte offset 14 \(line 2\)"),
        (CONFIG.encode("utf-16"), "not valid UTF-8 at byte offset 0"),
    ],
    ids=["no-break space", "full-width space", "latin-1", "utf-16"],
)
def test_error_names_the_cause_and_its_position(tmp_path, data, message):
    (tmp_path / "file").write_bytes(data)
    with pytest.raises(SkillwardError, match=message):
        read_config(tmp_path / "file")


def test_full_width_space_inside_a_string_is_preserved(tmp_path):
    (tmp_path / "file").write_bytes('[skills]\nnotes = "./a\u3000b"'.encode())
    assert read_config(tmp_path / "file").skills == {"notes": Requirement("./a\u3000b")}

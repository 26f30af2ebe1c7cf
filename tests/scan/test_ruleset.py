import ast
import importlib.metadata
import shutil
import subprocess
import sys
import zipfile

import pytest

from hub_core.scan import ruleset
from hub_core.scan.normalization import compute_normalized_digest
from hub_core.scan.ruleset import compute_ruleset_version

PROGRAM = """import sys
from hub_core.scan.ruleset import compute_ruleset_version
print(compute_ruleset_version(), "hub_core.scan.normalization" in sys.modules)"""
MODULE = '''"""A module."""
def format_row(name: str, *, width=8) -> str:
    return f"{name!r:>{width}} é\\N{SNOWMAN}" 'x', None, 0, {**{}, 1: b""}
'''


def run_ruleset_program(root):
    """Return the version of the package in `root`, and whether it had to parse any source."""
    output = subprocess.check_output([sys.executable, "-c", PROGRAM], cwd=root, text=True)
    version, has_parsed = output.split()
    return version, has_parsed == "True"


@pytest.fixture
def checkout(tmp_path):
    ruleset.load_source_digests()
    shutil.copytree(ruleset.CORE_DIRECTORY, tmp_path / "hub_core")
    return tmp_path


def test_comments_docstrings_and_formatting_keep_the_version(checkout):
    scanner = checkout / "hub_core" / "scan"
    source = (scanner / "collector.py").read_text("utf-8").replace('"""', '"""Edited. ', 1)
    (scanner / "collector.py").write_text(f"# A comment\n{ast.unparse(ast.parse(source))}", "utf-8")
    for path in (scanner / "rules.yaml", scanner / "text" / "vocabulary" / "english.words"):
        path.write_bytes((b"# A comment\n\n" + path.read_bytes()).replace(b"\n", b"\r\n"))
    assert run_ruleset_program(checkout) == (compute_ruleset_version(), True)
    assert run_ruleset_program(checkout) == (compute_ruleset_version(), False)


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("collector.py", b"PER_RULE = 50", b"PER_RULE = 51"),
        ("rules.yaml", b"level: block", b"level: review"),
        ("semgrep.yaml", b"requests", b"request"),
        ("text/vocabulary/shapes.words", b"exe|msi", b"exe"),
        ("classifier/weights.npz", b"PK\x01\x02", b"PK\x01\x03"),
    ],
)
def test_logic_rules_and_weights_change_the_version(checkout, name, old, new):
    path = checkout / "hub_core" / "scan" / name
    path.write_bytes(path.read_bytes().replace(old, new))
    assert run_ruleset_program(checkout)[0] != compute_ruleset_version()


@pytest.mark.parametrize(
    ("distribution", "is_parser"),
    [("tree_sitter_bash", True), ("PyYAML", True), ("semgrep", True), ("click", False)],
)
def test_only_a_parser_upgrade_changes_the_version(distribution, is_parser, tmp_path, monkeypatch):
    (tmp_path / f"{distribution}-99.0.dist-info").mkdir()
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    version, _ = run_ruleset_program(ruleset.CORE_DIRECTORY.parent)
    assert (version != compute_ruleset_version()) == is_parser


def test_parser_versions_match_the_installed_metadata():
    expected = {name: importlib.metadata.version(name) for name in ruleset.PARSER_DISTRIBUTIONS}
    assert ruleset._find_parser_versions() == expected


def test_normalized_digest_does_not_depend_on_the_python_version(tmp_path):
    (path := tmp_path / "module.py").write_text(MODULE, "utf-8")
    assert compute_normalized_digest(path)[:16] == "7afff3ef0ce7dd01"


def test_custom_rules_count_by_their_content(tmp_path):
    versions = []
    for text in ("rules: [{id: a}]", "# Team rules\nrules:\n  - id: 'a'\n", "rules: [{id: b}]"):
        (tmp_path / "rules.yaml").write_text(text)
        versions.append(compute_ruleset_version([tmp_path]))
    assert versions[0] == versions[1] != versions[2]


def test_wheel_has_the_version_of_its_source_without_parsing_it(tmp_path):
    command = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path]
    subprocess.run(command, cwd=ruleset.CORE_DIRECTORY.parent, check=True, capture_output=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "site")
    assert run_ruleset_program(tmp_path / "site") == (compute_ruleset_version(), False)

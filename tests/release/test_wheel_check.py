"""The CI check for wheels, against a package index in a directory."""

import os
import subprocess
import sys
from pathlib import Path
from zipfile import ZipFile

import pytest

SCRIPT = Path(__file__).parents[2] / ".ci" / "check_wheels.py"
PROJECT = """[project]
name = "example"
version = "1"
classifiers = ["Programming Language :: Python :: 3.11", "Programming Language :: Python :: 3.14"]
dependencies = ["native", "windows-only; sys_platform == 'win32'"]
"""
OTHER_TAGS = ["py3-none-win_amd64", "py3-none-manylinux_2_17_x86_64"]
WHEEL_TAGS = {
    ("native", "1"): ["py3-none-macosx_14_0_arm64", *OTHER_TAGS],
    ("native", "2"): ["py3-none-macosx_15_0_arm64", *OTHER_TAGS],
    ("native", "3"): ["cp311-cp311-macosx_14_0_arm64", *OTHER_TAGS],
    ("windows-only", "1"): ["py3-none-win_amd64"],
}
MACOS, WINDOWS = "aarch64-apple-darwin", "x86_64-pc-windows-msvc"


def write_index(root):
    for (name, version), tags in WHEEL_TAGS.items():
        (directory := root / name).mkdir(parents=True, exist_ok=True)
        stem = f"{name.replace('-', '_')}-{version}"
        for tag in tags:
            with ZipFile(directory / f"{stem}-{tag}.whl", "w") as wheel:
                metadata = f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n"
                wheel.writestr(f"{stem}.dist-info/METADATA", metadata)
        links = (f'<a href="{path.name}">{path.name}</a>' for path in directory.glob("*.whl"))
        (directory / "index.html").write_text("\n".join(links))
    return root.as_uri()


@pytest.mark.parametrize(
    ("pins", "expected_failures"),
    [
        ("native==1\nwindows-only==1", []),
        ("native==2\nwindows-only==1", [f"{MACOS}, Python 3.11", f"{MACOS}, Python 3.14"]),
        ("native==3\nwindows-only==1", [f"{MACOS}, Python 3.14"]),
        ("native==1", [f"{WINDOWS}, Python 3.11", f"{WINDOWS}, Python 3.14"]),
    ],
    ids=["complete", "newer macOS only", "older Python only", "unpinned"],
)
def test_check_fails_for_each_target_without_a_pinned_wheel(pins, expected_failures, tmp_path):
    (tmp_path / "pyproject.toml").write_text(PROJECT)
    (tmp_path / "constraints.txt").write_text(pins)
    env = {
        "PATH": os.path.dirname(sys.executable),
        "HOME": str(tmp_path),
        "PIP_INDEX_URL": write_index(tmp_path / "index"),
        "UV_OFFLINE": "1",
    }

    result = subprocess.run(
        [sys.executable, SCRIPT, tmp_path], env=env, capture_output=True, text=True
    )

    rows = [line.split(": ", 1) for line in result.stdout.splitlines() if ", Python 3" in line]
    assert len(rows) == 6, result.stderr
    assert [target for target, status in rows if status != "ok"] == expected_failures
    assert result.returncode == bool(expected_failures)

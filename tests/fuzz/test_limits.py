"""Input far past each stated limit, given to the real command with little memory and CPU time."""

import subprocess
import sys
import zipfile

import pytest

from hub_core.skill.limits import MIB
from tests.support.machine import COMMAND
from tests.support.skills import write_skill

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's resource limits")

MEMORY_BYTES, CPU_SECONDS, HUGE_FILE_BYTES = 400 * MIB, 20, 4096 * MIB


def create_sparse_file(path, size=HUGE_FILE_BYTES):
    with path.open("ab") as file:
        file.truncate(size)


def build_pack_case(modify_skill):
    def prepare_arguments(project):
        modify_skill(write_skill(project / "notes"))
        return ["pack", "notes"]

    return prepare_arguments


def build_zip_case(write_entries):
    def prepare_arguments(project):
        with zipfile.ZipFile(project / "a.zip", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as file:
            file.writestr("SKILL.md", "---\nname: a\ndescription: b\n---\n")
            write_entries(file)
        return ["install", "./a.zip", "--agent", "codex"]

    return prepare_arguments


def build_huge_file_case(name, *arguments):
    def prepare_arguments(project):
        (project / "skillward.toml").touch()
        write_skill(project / "notes")
        create_sparse_file(project / name)
        return arguments

    return prepare_arguments


def write_zip_bomb(archive):
    with archive.open("zeros", "w") as entry:
        for _ in range(MEMORY_BYTES // MIB):
            entry.write(bytes(MIB))


def build_frontmatter_case(text):
    return build_pack_case(lambda directory: write_skill(directory, front=text))


INSTALL = ("install", "./notes", "--agent", "codex")
CASES = {
    "a file": (
        build_pack_case(lambda directory: create_sparse_file(directory / "data.txt")),
        "10 MiB",
    ),
    "SKILL.md": (
        build_pack_case(lambda directory: create_sparse_file(directory / "SKILL.md")),
        "10 MiB",
    ),
    "a skill": (
        build_pack_case(
            lambda f: [create_sparse_file(f / f"{n}.txt", 9 * MIB) for n in range(400)]
        ),
        "50 MiB",
    ),
    "files": (
        build_pack_case(lambda f: [(f / f"{n}.txt").touch() for n in range(5001)]),
        "5,000 files",
    ),
    "frontmatter": (build_frontmatter_case("a: [" + "b," * 4_000_000 + "]"), "100,000 characters"),
    "an archive": (
        build_huge_file_case("a.zip", "install", "./a.zip", "--agent", "codex"),
        "56 MiB",
    ),
    "a bomb": (build_zip_case(write_zip_bomb), "10 MiB"),
    "entries": (build_zip_case(lambda z: [z.writestr(str(n), "") for n in range(20_001)]), "5,000"),
    "a path": (build_zip_case(lambda z: z.writestr("a/" * 30_000 + "b", "")), "512"),
    "skillward.toml": (build_huge_file_case("skillward.toml", *INSTALL), "64 MiB"),
    "skillward.lock": (build_huge_file_case("skillward.lock", *INSTALL), "64 MiB"),
    "a policy": (build_huge_file_case("skillward-policy.yaml", *INSTALL), "1 MiB"),
    "an access policy": (
        build_huge_file_case("roles.yaml", "admin", "access-policy", "roles.yaml"),
        "1,048,576",
    ),
    "a range": (lambda _: ["info", "starter/skillward@" + ">=1 " * 20_000], "not a version range"),
}


def limit_resources():
    import resource

    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_BYTES, MEMORY_BYTES))
    resource.setrlimit(resource.RLIMIT_CPU, (CPU_SECONDS, CPU_SECONDS))


@pytest.mark.parametrize("case", CASES)
def test_input_past_a_limit_is_rejected_without_being_loaded(machine, case):
    prepare_arguments, limit = CASES[case]

    result = subprocess.run(
        [*COMMAND, *prepare_arguments(machine.project)],
        cwd=machine.project,
        env=machine.env,
        capture_output=True,
        encoding="utf-8",
        preexec_fn=limit_resources,
    )

    assert result.returncode in (1, 3) and "Traceback" not in result.stderr, result.stderr[-2000:]
    assert limit in result.stderr
    assert not list(machine.project.glob(".*/skills/*/SKILL.md"))

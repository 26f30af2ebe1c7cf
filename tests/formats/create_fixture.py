"""Archive the stored formats: `python -m tests.formats.create_fixture tests/formats/N.zip`.

Run it once for each released format. The keys and tokens in the archive are valid nowhere else.
"""

import sqlite3
import sys
import tempfile
import zipfile
from contextlib import closing
from pathlib import Path

from tests.support.machine import Machine
from tests.support.server import Server
from tests.support.skills import CALLS_A_HOST, write_skill

NEEDS_BASE = "metadata:\n  skillward:\n    dependencies: {ann/base: ^1}\n"


def populate_state(server, user):
    server.connect(user, server.add_user("ann", "--admin"))
    skills = [
        write_skill(user.root / "base", "Keep files in order."),
        write_skill(user.root / "weather", CALLS_A_HOST, front=NEEDS_BASE),
        write_skill(user.root / "retired", "Say goodbye."),
    ]
    user.run("publish", *skills)
    user.run("publish --private", write_skill(user.root / "diary", "Write it down."))
    user.run("revoke ann/retired@1.0.0 --reason mistaken --yes")
    user.run("key rotate")
    server.run_admin("rotate-keys")
    write_skill(user.project / "own")
    user.run("install ann/weather ann/diary ./own --agent codex --yes")


def create_fixture(target: Path, root: Path):
    server, user = Server(root / "server", backend="sqlite"), Machine(root / "user")
    with server:
        populate_state(server, user)
    server.run_admin("backup", backup := root / "data")
    with closing(sqlite3.connect(backup / "registry.db")) as database:
        database.executescript("DELETE FROM index_files WHERE superseded IS NOT NULL; VACUUM")
    directories = {"data": backup, "home": user.tool_home, "project": user.project}
    write_archive(target, directories, user.project)
    with zipfile.ZipFile(target, "a") as archive:
        archive.writestr("port", str(server.port))


def write_archive(target: Path, directories: dict[str, Path], project: Path):
    with zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED, compresslevel=9) as archive:
        for name, directory in directories.items():
            for file in sorted(filter(Path.is_file, directory.rglob("*"))):
                data = file.read_bytes().replace(bytes(project.resolve()), b"{project}")
                archive.writestr(f"{name}/{file.relative_to(directory).as_posix()}", data)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary_directory:
        create_fixture(Path(sys.argv[1]), Path(temporary_directory))

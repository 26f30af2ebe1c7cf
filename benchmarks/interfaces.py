"""Time commands, routes and pages on small and on large inputs, and list the slowest first.

    python -m benchmarks.interfaces REGISTRIES

It works on copies of the registries that `server_registries` made. A command's time is that of
one whole process, and a route's is the best of three requests after a first.
"""

import argparse
import os
import random
import shutil
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

import requests
from sqlalchemy import insert, select

from benchmarks.server_probes import measure_seconds, print_heading, print_row, run_query
from benchmarks.server_registries import LARGE, SMALL, start_registry
from hub_core.skill.limits import MIB
from hub_core.trust.serialization import encode_json
from hub_server.bootstrap import open_registry
from hub_server.catalog.index_records import allocate_serial
from hub_server.storage.tables.catalog import CaseRow, ReleaseRow
from hub_server.storage.tables.operations import EventRow
from tests.support.api_client import RegistryClient, RegistryFixture
from tests.support.machine import Machine
from tests.support.skills import CALLS_A_HOST, create_skill, write_skill


class Inputs(NamedTuple):
    skills: int  # of which `maker0` has 7%, and `maker1`, who is banned, 3%
    files: int
    mebibytes: int
    releases: int
    cases: int
    events: int
    locked: int


INPUTS = Inputs(SMALL, 5, 0, 3, 5, 10, 2), Inputs(LARGE, 4_999, 49, 1_000, 20_000, 200_000, 500)

# In order, since each leaves what the next needs. `ann/wide` has many files, `ann/heavy` many bytes
# and `bob/old` many releases. `{locked}` is many skills, and `{one}` is one of them.
COMMANDS = """
    new {root}/fresh --tests --description 'Use to tidy notes.' | test {root}/fresh
    explain remote-script
    lint {wide} | lint {heavy} | scan {wide} | scan {heavy}
    pack {wide} -o {root}/wide.zip | pack {heavy} -o {root}/heavy.zip
    publish {wide} | publish {heavy} | publish {wide} --version 2.0.0 | import {root}/fresh
    moderate ban maker1 --reason spam | moderate queue | moderate events
    moderate show bob/old@1.0.0 | search weather forecast | search --owner maker0
    skill status bob/old | info ann/wide | info ann/heavy | info bob/old
    info ann/heavy --file SKILL.md | diff ann/wide@1.0.0 ann/wide@2.0.0
    diff bob/old@1.0.0 bob/old@2.0.0
    install ann/wide {yes} | remove wide | install ann/heavy {yes} | remove heavy
    install bob/old {yes} | install {locked} {yes} | install | install --frozen --offline
    list | verify | outdated | update --yes | pin {one} | disable {one} | enable {one} --yes
    remove old | doctor | context | context --for forecast | audit | sbom | cache
    yank ann/wide@1.0.0 | revoke ann/fresh@1.0.0 --reason old --yes | skill star bob/old
    key list | token list | owner list | registry list
"""
FIRST_RUN = """
    search review | search report | info starter/pr-review
    install starter/pr-review --agent claude-code --yes
"""
ADMIN = "add-user carol | users"
ROUTES = """
    / /healthz /signin /v1/openapi.json /v1/registry /v1/me /v1/tokens /v1/owners/maker0
    /search?q=weather /search?sort=updated&page=40 /v1/search?q=wether /v1/search?without=network
    /powers?kind=exec&value=npx /v1/search/powers?kind=exec&value=npx
    /owners/maker0 /owners/maker1 /v1/owners/maker0/keys /v1/owners/ann/waiting
    /owners/maker0/marketplace.json /owners/maker0/.well-known/agent-skills/index.json
    /owners/maker0/.well-known/skills/index.json
    /moderation /moderation?view=findings /moderation?view=decided /v1/moderation/cases
    /events /events?owner=maker1 /v1/events /v1/events?owner=ann
    /api/v1/search?q=weather /api/v1/skills /api/v1/skills?sort=stars /api/v1/skills?prefix=zzz
    /api/v1/trending /skills/bob/old/compare?old=1.0.0&new=2.0.0
"""
SKILL_ROUTES = """
    /skills/{ref} /skills/{ref}/versions /skills/{ref}/scan /skills/{ref}/files
    /skills/{ref}/files/SKILL.md /skills/{ref}/raw/SKILL.md /skills/{ref}/moderate
    /skills/{ref}/.well-known/agent-skills/index.json /skills/{ref}/.well-known/skills/index.json
    /v1/skills/{ref} /v1/skills/{ref}/downloads /v1/skills/{ref}/releases/latest
    /v1/skills/{ref}/releases/latest/archive /v1/skills/{ref}/releases/latest/files/SKILL.md
    /api/v1/skills/{name} /api/v1/skills/{name}/versions /api/v1/skills/{name}/verify
    /api/v1/skills/{name}/file?path=SKILL.md /api/v1/download?slug={name}
    /owners/{owner}/plugins/{name}
"""


def copy_registry(source, copy):
    """Archives never change, so links will do."""
    shutil.copytree(source, copy, ignore=shutil.ignore_patterns("archives"))
    shutil.copytree(source / "archives", copy / "archives", copy_function=os.link)
    return copy


def write_skills(directory, inputs):
    notes = {f"notes/{n // 100}/{n}.md": f"Note {n} of many.\n" * 20 for n in range(inputs.files)}
    noise = random.Random(1).randbytes
    pictures = {f"{n}.png": b"\x89PNG\r\n\x1a\n" + noise(MIB) for n in range(inputs.mebibytes)}
    return {
        "wide": write_skill(directory / "wide", files=notes),
        "heavy": write_skill(directory / "heavy", files=pictures),
    }


def add_history(server, inputs):
    now = int(time.time())
    case = {"kind": "report", "reason": "It looks odd.", "opened_by": "ann", "opened": now}
    event = {"at": now, "actor": "ann", "action": "skill.tag", "owner": "maker0", "details": {}}
    context = open_registry(server.settings)
    with context.write() as tx:
        tx.execute(insert(CaseRow), [case | {"release_id": n + 1} for n in range(inputs.cases)])
        tx.execute(insert(EventRow), [event | {"subject": str(n)} for n in range(inputs.events)])
    context.engine.dispose()


def add_releases(server, inputs):
    """All but the last are the first under other numbers. Return the time of the last publish."""
    bob = RegistryClient(RegistryFixture(server), "bob", server.add_user("bob")).enroll()
    files, context = create_skill("old", CALLS_A_HOST), open_registry(server.settings)
    first = select(ReleaseRow.__table__).filter_by(serial=bob.publish(files)["serial"])
    with context.write() as tx:
        row = tx.execute(first).one()._asdict()
        del row["id"]
        for version in (f"1.0.{number}" for number in range(1, inputs.releases - 1)):
            own = {"version": version, "envelope": encode_json(bob.sign(files, version))}
            tx.execute(insert(ReleaseRow.__table__), row | own | {"serial": allocate_serial(tx)})
    context.engine.dispose()
    return measure_seconds(bob.publish, create_skill("old"), "2.0.0")


def parse_table(table):
    return [cell.strip() for line in table.strip().splitlines() for cell in line.split("|")]


def time_commands(server, machine, inputs):
    plain = run_query(
        server,
        f"SELECT name FROM skills WHERE owner = 'maker0' ORDER BY id DESC LIMIT {inputs.locked}",
    )
    words = write_skills(machine.root, inputs) | {
        "root": machine.root,
        "yes": "--agent claude-code --yes",
        "locked": " ".join(f"maker0/{name}" for (name,) in plain),
        "one": plain[0][0],
    }
    for line in parse_table(COMMANDS):
        started = time.perf_counter()
        code = machine.run(line.format(**words), expect=None).returncode
        yield line + f" (exit {code})" * bool(code), time.perf_counter() - started
    for line in parse_table(ADMIN):
        yield f"admin {line}", measure_seconds(server.run_admin, line)


def time_routes(server, token):
    paths = ROUTES.split() + [
        path.format(ref=f"{owner}/{name}", owner=owner, name=name)
        for owner, name in (("ann", "wide"), ("ann", "heavy"), ("bob", "old"))
        for path in SKILL_ROUTES.split()
    ]
    with requests.Session() as session:
        session.headers["Authorization"] = f"Bearer {token}"
        for path in paths:
            status = session.get(url := server.url + path, timeout=300).status_code
            best = min(measure_seconds(session.get, url, timeout=300) for _ in range(3))
            yield f"GET {path}" + f" ({status})" * (status != 200), best


def measure_interfaces(registries, inputs):
    with (
        tempfile.TemporaryDirectory(dir=registries) as scratch,
        start_registry(
            copy_registry(registries / str(inputs.skills), Path(scratch, "data"))
        ) as server,
    ):
        token = server.add_user("ann", "--admin")
        machine = server.connect(Machine(Path(scratch, "ann").resolve()), token)
        server.add_user("maker1")
        add_history(server, inputs)
        yield "PUT one more release of bob/old", add_releases(server, inputs)
        yield from time_commands(server, machine, inputs)
        yield from time_routes(server, token)


def time_first_run():
    with tempfile.TemporaryDirectory() as scratch:
        machine = Machine(Path(scratch))
        print_heading("On a new machine, with the embedded registry", "Time")
        for line in parse_table(FIRST_RUN):
            print_row(f"`{line}`", f"{measure_seconds(machine.run, line):.2f} s")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("registries", type=Path)
    options = parser.parse_args()
    time_first_run()
    small, large = (list(measure_interfaces(options.registries, inputs)) for inputs in INPUTS)
    print()
    print_heading("Work", "Small", "Large")
    for (_, small_result), (title, large_result) in sorted(
        zip(small, large, strict=True), key=lambda p: -p[1][1]
    ):
        print_row(f"`{title}`", f"{small_result * 1000:,.0f} ms", f"{large_result * 1000:,.0f} ms")


if __name__ == "__main__":
    main()

"""Adds what a registry accumulates besides skills, in proportion to its number of skills."""

import time

from sqlalchemy import insert, select

from benchmarks.server_probes import measure_seconds
from benchmarks.server_registries import update_statistics
from hub_core.skill.models import Skill, SkillFile
from hub_server.accounts.users import find_user
from hub_server.bootstrap import open_registry
from hub_server.storage.tables.catalog import CaseRow, ReleaseRow, SkillRow
from hub_server.storage.tables.operations import EventRow
from hub_server.storage.tables.teams import InstallationRow, MachineRow, UserDownloadRow
from tests.support.api_client import RegistryClient, RegistryFixture
from tests.support.plugins import build_plugin_files, encode_content, render_skill
from tests.support.skills import CALLS_A_HOST, create_skill

ADMIN, TEAM, BANNED_OWNER = "chief", "crew", "maker1"
_INSTALLATIONS_PER_MACHINE = 25


def add_activity(server, skill_count):
    """Do nothing if the registry already has it. Return the duration of the ban, if one ran."""
    context, scale = open_registry(server.settings), skill_count // 1000
    with context.read() as tx:
        if find_user(tx, ADMIN):
            return None
    registry = RegistryFixture(server)
    admin = RegistryClient(registry, ADMIN, registry.accounts.add_user(ADMIN, admin=True))
    admin.call("POST", "/v1/owners", {"name": TEAM})
    _add_team(admin.switch_owner(TEAM).enroll(), min(scale, 10))
    with context.write() as tx:
        _add_cases_and_events(tx, skill_count)
        _add_inventory(tx, 20 * scale)
    update_statistics(context)
    registry.accounts.add_user(BANNED_OWNER, admin=False)
    ban_seconds = measure_seconds(admin.submit_decision, "ban", user=BANNED_OWNER, reason="Spam")
    update_statistics(context)
    context.engine.dispose()
    return ban_seconds


def _add_team(team, scale):
    """Members, tokens, keys, and skills that have many versions, files or components."""
    for number in range(10 * scale):
        team.add_member(team.registry.create_user(keyed=False), "read")
        team.call("POST", "/v1/tokens", {"label": f"job {number}"})
        team.publish(create_skill("old", f"{CALLS_A_HOST}\nRevision {number}."), f"1.0.{number}")
    for _ in range(2 * scale):
        team.add_key("publish")
    for version in ("1.0.0", "2.0.0"):
        files = {f"notes/{n}.md": f"Note {n} in {version}.\n" * 20 for n in range(20 * scale)}
        files["script.py"] = "".join(f"value_{n} = len('{n}')\n" for n in range(300 * scale))
        team.publish(create_skill("wide", files=files), version)
    files = build_plugin_files(has_hook=True)
    files |= {f"skills/s{n}/SKILL.md": render_skill(f"s{n}") for n in range(10 * scale)}
    team.publish(Skill(SkillFile(path, encode_content(data)) for path, data in files.items()))


def _add_cases_and_events(tx, skill_count):
    case = {"reason": "It looks odd.", "opened_by": "someone", "opened": tx.now}
    variants = [("report", ""), ("clearance", ""), ("report", "dismiss")]
    cases = [
        case | {"release_id": n, "kind": kind, "outcome": outcome, "decided_ms": n * bool(outcome)}
        for n in range(1, skill_count, 5)
        for kind, outcome in variants
    ]
    tx.execute(insert(CaseRow), cases)
    event = {"at": tx.now, "actor": ADMIN, "action": "skill.tag", "details": {}}
    events = [event | {"owner": f"maker{n % 10}", "subject": str(n)} for n in range(skill_count)]
    tx.execute(insert(EventRow), events)


def _add_inventory(tx, machine_count):
    """Every machine has the team's `wide`, and other skills, of which some get recalled."""
    columns = (SkillRow.owner, SkillRow.name, ReleaseRow.version, ReleaseRow.digest)
    query = select(*columns).join(ReleaseRow).order_by(ReleaseRow.id.desc())
    common_release = tx.execute(
        query.where(SkillRow.owner == TEAM, SkillRow.name == "wide")
    ).first()
    releases = tx.execute(query.where(SkillRow.owner != TEAM).limit(5 * machine_count)).all()
    now, machines, installations, downloads = int(time.time()), [], [], []
    for number in range(machine_count):
        machine = {"owner": TEAM, "user_name": f"user{number}", "machine_id": str(number)}
        machines.append(machine | {"name": f"laptop-{number}", "last_seen": now})
        others = releases[5 * number : 5 * number + _INSTALLATIONS_PER_MACHINE - 1]
        for owner, name, version, digest in (common_release, *others):
            release = {"name": name, "version": version, "digest": digest}
            installation = {"key": digest, "project": "~/app", "skill": f"{owner}/{name}"}
            installation |= {"managed": True, "secrets": [], "first_seen": now}
            installations.append(machine | release | installation)
            download = {"owner": owner, "user_name": machine["user_name"], "was_member": False}
            downloads.append(release | download | {"first": now, "last": now})
    tx.execute(insert(MachineRow), machines)
    tx.execute(insert(InstallationRow), installations)
    tx.execute(insert(UserDownloadRow), downloads)

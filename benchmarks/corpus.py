"""Publish every skill of some directories to a real server, install each, and compare the digests.

python -m benchmarks.corpus DIRECTORY... [--no-install] [--cisco PROGRAM]

Nothing is run. Skills are installed into scratch projects that no agent uses.
"""

import argparse
import json
import shutil
import sys
import tempfile
import time
from collections import Counter
from contextlib import suppress
from pathlib import Path

from benchmarks.scan_runs import measure_cisco
from hub_core.errors import SkillwardError
from hub_core.skill.discovery import find_skills
from hub_core.skill.entries import load_files, walk_directory
from hub_core.skill.loader import SkillLoader
from hub_core.skill.models import Skill
from hub_core.skill.names import normalize_name, slugify
from tests.support.machine import Machine
from tests.support.server import Server

INSTALLED_AT_ONCE = 100


def group_by_owner(directory):
    """A corpus has many authors, so skills that share a name go to different owners."""
    seen, groups = Counter(), {}
    for path in find_skills([directory]):
        name = path.name
        with suppress(SkillwardError):
            name = normalize_name(slugify(SkillLoader.from_path(path).pack().name))
        seen[name] += 1
        groups.setdefault(f"{slugify(directory.name)}-{seen[name]}", []).append(path)
    return groups


def publish_corpus(author, directory):
    outcomes, seconds = {}, 0
    for owner, paths in group_by_owner(directory).items():
        author.run(f"owner create {owner}")
        started = time.perf_counter()
        outcomes[owner] = author.json(f"publish --owner {owner}", *paths, expect=None)["skills"]
        seconds += time.perf_counter() - started
        assert len(outcomes[owner]) == len(paths)
    return outcomes, seconds


def install_releases(user, published):
    """Yield what became of each release, with the reason where it was not enabled."""
    project = Path(tempfile.mkdtemp(dir=user.root))
    (project / ".git").mkdir()
    references = [f"{record['skill']}@{record['version']}" for record in published]
    run = user.run(
        "install --agent claude-code --yes --json", *references, cwd=project, expect=None
    )
    results = {record.get("skill"): record for record in json.loads(run.stdout)["skills"]}
    user.run("verify", cwd=project)
    for release in published:
        source = SkillLoader.from_path(Path(release["path"])).pack().skill.digest
        result = results.get(release["skill"])
        if not result or result["error"]:
            yield release, "NOT INSTALLED", result["error"]["message"] if result else run.stderr
        elif result["action"] == "held":
            same = source == result["digest"]
            yield release, "verified, held at the gate" if same else "OTHER DIGEST", None
        else:
            copy = Skill(load_files(walk_directory(project / result["folders"][0]))).digest
            yield (
                release,
                "installed with the same digest" if copy == source else "OTHER DIGEST",
                None,
            )
    shutil.rmtree(project)


def classify_outcomes(user, outcomes):
    for group in outcomes.values():
        published = [record for record in group if record["status"] == "published"]
        for record in group:
            if record["status"] == "held":
                yield record, "held by the registry", record["reason"]
            elif error := record["error"]:
                yield record, "refused", f"{error['message']} {error['details'] or ''}"
            elif user is None:
                yield record, record["status"], None
        for start in range(0, len(published) if user else 0, INSTALLED_AT_ONCE):
            yield from install_releases(user, published[start : start + INSTALLED_AT_ONCE])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("directories", nargs="+", type=Path)
    parser.add_argument("--no-install", action="store_true", help="only time the publishing")
    parser.add_argument("--cisco", help="the skill-scanner program, to time beside the publishing")
    options = parser.parse_args()
    faults = 0
    with tempfile.TemporaryDirectory() as scratch, Server(Path(scratch, "server")) as server:
        author = server.connect_publisher(Machine(Path(scratch, "author")))
        user = None if options.no_install else server.connect(Machine(Path(scratch, "user")))
        for directory in options.directories:
            outcomes, seconds = publish_corpus(author, directory.resolve())
            total, counts = sum(map(len, outcomes.values())), Counter()
            print(
                f"{directory.name}: {total} skills, {len(outcomes)} publish runs, {seconds:.1f} s"
            )
            if options.cisco:
                cost = measure_cisco(options.cisco, directory.resolve(), Path(scratch))[0]
                print(f"  Cisco's scan alone: {cost}: {cost.seconds / seconds:.1f}x as long")
            for outcome, category, reason in classify_outcomes(user, outcomes):
                counts[category] += 1
                if reason or category.isupper():
                    print(f"  {category}: {Path(outcome['path']).name}: {(reason or '')[:240]!a}")
            print(f"  {dict(counts)}", flush=True)
            faults += sum(number for category, number in counts.items() if category.isupper())
    sys.exit(bool(faults))


if __name__ == "__main__":
    main()

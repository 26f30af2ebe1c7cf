"""Ten minutes of mixed load: every error, and the server's memory each minute.

    python -m benchmarks.server_soak REGISTRIES [--minutes N]

It uses the small registry, and first fills the server's caches of archives and pages, whose growth
would hide a leak. Each kind of caller then has a thread and a steady rate.
"""

import argparse
import random
import sys
import tempfile
import threading
import time
from collections import Counter
from pathlib import Path

import requests

from benchmarks.server_probes import (
    SEARCHES,
    create_publisher,
    fetch_url,
    generate_name,
    measure_resident_megabytes,
    print_heading,
    print_row,
    sample_skills,
)
from benchmarks.server_registries import SMALL, start_registry
from hub_core.trust.records import get_archive_path
from tests.support.machine import Machine
from tests.support.skills import CALLS_A_HOST, create_skill

SOURCE = "/files/SKILL.md"


def fill_caches(server):
    skills = sample_skills(server, SMALL)
    paths = [get_archive_path(skill.digest) for skill in skills]
    paths += [f"skills/{skill.ref}{page}" for skill in skills[:70] for page in ("", SOURCE)]
    with requests.Session() as session:
        for path in paths:
            fetch_url(session, f"{server.url}/{path}")


def list_workloads(server, scratch):
    """What each kind does once, and how often in a second."""
    skills, author = sample_skills(server, SMALL), create_publisher(server)
    user, index = server.connect(Machine(scratch)), author.registry.stranger.index()

    def create_get_job(get_path):
        session = requests.Session()
        return lambda: fetch_url(session, f"{server.url}/{get_path(random.choice(skills))}")

    def publish():
        name = generate_name("forecast")
        author.publish(create_skill(name, CALLS_A_HOST))
        if random.random() < 0.2:
            action = random.choice(("yank", "revoke"))
            author.submit_action(action, name=name, version="1.0.0", reason="it is out of date")

    def look_up_skill():
        skill = random.choice(skills)
        assert index.fetch_skill(skill.ref).releases[0].digest == skill.digest

    def star():
        author.call(
            random.choice(("PUT", "DELETE")), f"/v1/skills/{random.choice(skills).ref}/star"
        )

    def install():
        ref = random.choice(skills).ref
        user.run(f"install {ref} --agent claude-code --yes --as current")
        user.run("remove current")

    pages = ("", "/files", "/scan", "/versions", SOURCE)
    return {
        "archive": (create_get_job(lambda skill: get_archive_path(skill.digest)), 20),
        "timestamp": (create_get_job(lambda _: "index/metadata/timestamp.json"), 10),
        "search": (create_get_job(lambda _: f"v1/search?q={random.choice(SEARCHES)}"), 5),
        "skill": (create_get_job(lambda skill: f"v1/skills/{skill.ref}"), 3),
        "page": (create_get_job(lambda skill: f"skills/{skill.ref}{random.choice(pages)}"), 3),
        "verified look-up": (look_up_skill, 0.5),
        "publish": (publish, 1),
        "star": (star, 1),
        "install": (install, 0.05),
    }


def repeat(kind, work, rate, stop, done, errors):
    due = time.monotonic()
    while not stop.wait((due := due + 1 / rate) - time.monotonic()):
        try:
            work()
        except Exception as error:
            errors.append(f"{kind}: {error!r}")
        done[kind] += 1


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("registries", type=Path)
    parser.add_argument("--minutes", type=int, default=10)
    options = parser.parse_args()
    stop, done, errors = threading.Event(), Counter(), []
    with (
        tempfile.TemporaryDirectory() as scratch,
        start_registry(options.registries / str(SMALL)) as context,
    ):
        fill_caches(context)
        threads = [
            threading.Thread(target=repeat, args=(kind, *job, stop, done, errors), daemon=True)
            for kind, job in list_workloads(context, Path(scratch)).items()
        ]
        for thread in threads:
            thread.start()
        print_heading("Minute", "Server", "Its workers", "Errors")
        for minute in range(1, options.minutes + 1):
            time.sleep(60)
            print_row(
                minute, *(f"{size} MB" for size in measure_resident_megabytes(context)), len(errors)
            )
        stop.set()
        for thread in threads:
            thread.join()
        errors += [line for line in context.log.read_text().splitlines() if "Traceback" in line]
    print(f"{done.total():,} operations: {dict(done)}", *errors[:20], sep="\n")
    sys.exit(bool(errors))


if __name__ == "__main__":
    main()

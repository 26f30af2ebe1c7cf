"""Time every page, signed in, on a small registry and a large one.

    python -m benchmarks.server_pages SMALL_REGISTRY LARGE_REGISTRY

Both are directories that `server_registries` made. The first run adds `server_activity` to them.
A time is the best of six requests, so that other load on the machine matters little. The first
request to a new server process is shown too, since it finds every cache empty.
"""

import argparse
import sys
from contextlib import ExitStack
from pathlib import Path

import requests

from benchmarks.server_activity import ADMIN, add_activity
from benchmarks.server_probes import fetch_url, measure_seconds, print_heading, print_row
from benchmarks.server_registries import start_registry
from hub_server.accounts.sessions import start_session
from hub_server.bootstrap import open_registry

PAGES = """
    / /start /manual /manual/installing /signup /signin/first /device
    /search?q=weather /search?sort=updated&page=40
    /settings/tokens /settings/keys /settings/account /settings/organisations
    /settings/organisations/crew /owners/maker0 /owners/maker1 /owners/crew
    /owners/maker0/marketplace.json /owners/maker0/.well-known/agent-skills/index.json
    /moderation /moderation?view=findings /moderation?view=decided /moderation/quarantines
    /events /events?owner=maker1
    /inventory?owner=crew /inventory?skill=crew/wide /inventory?skill=wide
    /powers?kind=exec&value=npx /powers?kind=network&value=api.weather.example
    /powers?value=~/.ssh/id_rsa
    /skills/crew/old /skills/crew/old/versions /skills/crew/old/compare?old=1.0.0&new=1.0.1
    /skills/crew/wide /skills/crew/wide/files /skills/crew/wide/files/script.py
    /skills/crew/wide/raw/script.py /skills/crew/wide/scan /skills/crew/wide/report
    /skills/crew/wide/moderate /skills/crew/wide/compare?old=1.0.0&new=2.0.0
    /skills/crew/office /skills/crew/office/files /owners/crew/plugins/wide
"""


def open_session(server):
    context, session = open_registry(server.settings), requests.Session()
    with context.write() as tx:
        session.cookies["skillward"] = start_session(tx, ADMIN)
    context.engine.dispose()
    return session


def measure_page(server, session, path):
    return [measure_seconds(fetch_url, session, server.url + path) * 1000 for _ in range(6)]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("registries", type=Path, nargs=2)
    parser.add_argument("--match", default="", help="time only the paths that contain this")
    options = parser.parse_args()
    rows = {path: [] for path in PAGES.split() if options.match in path}
    for data in options.registries:
        with ExitStack() as stack:
            server = stack.enter_context(start_registry(data))
            if ban_seconds := add_activity(server, int(data.name)):
                print(f"A ban of 3% of {int(data.name):,} skills took {ban_seconds:.2f} s")
            session = stack.enter_context(open_session(server))
            for path, times in rows.items():
                times.append(measure_page(server, session, path))
                print(data.name, path, *map(round, times[-1]), file=sys.stderr)
    print_heading(
        "Page",
        *(f"{int(data.name):,} skills" for data in options.registries),
        "Ratio",
        "First request",
    )
    for path, (small, large) in sorted(rows.items(), key=lambda row: -min(row[1][1])):
        best_times = (f"{min(times):,.0f} ms" for times in (small, large))
        ratio = min(large) / min(small)
        print_row(f"`{path}`", *best_times, f"{ratio:.1f}", f"{large[0]:,.0f} ms")


if __name__ == "__main__":
    main()

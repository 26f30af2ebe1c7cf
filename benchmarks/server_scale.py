"""The same work on a small registry and a large one.

    python -m benchmarks.server_scale SMALL_REGISTRY LARGE_REGISTRY

Both are directories that `server_registries` made. They take turns, so that other load on the
machine falls on both.
"""

import argparse
import shutil
import statistics
import tempfile
from contextlib import ExitStack
from pathlib import Path

import requests

from benchmarks.server_probes import (
    SEARCHES,
    create_publisher,
    fetch_url,
    generate_name,
    measure_resident_megabytes,
    measure_seconds,
    print_heading,
    print_row,
    sample_skills,
)
from benchmarks.server_registries import start_registry
from tests.support.machine import Machine
from tests.support.skills import CALLS_A_HOST, create_skill

FILTERS = ({}, {}, {"without": "network"}, {"tier": "personal", "agent": "codex"})


def create_get_workload(server, path, asked):
    with requests.Session() as session:
        for parameters in asked:
            yield measure_seconds(fetch_url, session, server.url + path, params=parameters)


def create_page_workload(server):
    with requests.Session() as session:
        for skill in sample_skills(server, 200):
            yield measure_seconds(fetch_url, session, f"{server.url}/skills/{skill.ref}")


def create_install_workload(server):
    """The registry has been added, and nothing else of it fetched."""
    with tempfile.TemporaryDirectory() as scratch:
        added = server.connect(Machine(Path(scratch, "added")))
        for number, skill in enumerate(sample_skills(server, 15)):
            machine = Machine(Path(scratch, str(number)))
            shutil.copytree(added.tool_home, machine.tool_home)
            yield measure_seconds(machine.run, f"install {skill.ref} --agent claude-code --yes")


def create_publish_workload(server):
    author = create_publisher(server)
    for _ in range(100):
        yield measure_seconds(author.publish, create_skill(generate_name("forecast"), CALLS_A_HOST))


def list_workloads(server):
    searches = [{"q": text, **filters} for filters in FILTERS for text in SEARCHES] * 2
    long_searches = [{"q": " ".join(SEARCHES[n : n + 6])} for n in range(len(SEARCHES))] * 2
    browsing = [{"sort": order} for order in ("relevance", "downloads", "updated")] * 40
    return {
        "Search, half with filters": create_get_workload(server, "/v1/search", searches),
        "The search page": create_get_workload(server, "/search", searches[:200]),
        "Six requests joined into one": create_get_workload(server, "/v1/search", long_searches),
        "Browsing with no words": create_get_workload(server, "/v1/search", browsing),
        "A skill's page, first view": create_page_workload(server),
        "A cold install": create_install_workload(server),
        "One publish": create_publish_workload(server),
    }


def print_comparison(title, small, large):
    small_result, large_result = (statistics.median(times) * 1000 for times in (small, large))
    tail = statistics.quantiles(large, n=100, method="inclusive")[98] * 1000
    print_row(
        title,
        f"{small_result:.1f} ms",
        f"{large_result:.1f} ms",
        f"{large_result / small_result:.2f}",
        f"{tail:.0f} ms",
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("registries", type=Path, nargs=2)
    options = parser.parse_args()
    with ExitStack() as stack:
        servers, waits = [], []
        for data in options.registries:
            servers.append(stack.enter_context(start_registry(data)))
            # The second request reaches the second process, if there is one.
            waits.append(sum(create_get_workload(servers[-1], "/v1/search", [{"q": "first"}] * 2)))
        sizes = [f"{int(data.name):,}" for data in options.registries]
        medians = (f"Median at {size}" for size in sizes)
        print_heading("Work", *medians, "Ratio", f"p99 at {sizes[1]}")
        small, large = map(list_workloads, servers)
        for title in small:
            print_comparison(
                title, *zip(*zip(small[title], large[title], strict=True), strict=True)
            )
        print()
        print_heading("Each server process", *(f"At {size}" for size in sizes))
        print_row(
            "Resident memory",
            *(f"{measure_resident_megabytes(server)[0]} MB" for server in servers),
        )
        print_row("Wait of a search sent straight after start-up", *(f"{s:.2f} s" for s in waits))


if __name__ == "__main__":
    main()

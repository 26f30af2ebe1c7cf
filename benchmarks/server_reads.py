"""Reads of the index and the archives, against the same files behind a bare static route.

    python -m benchmarks.server_reads REGISTRIES

It needs `wrk`. The bare route is FastAPI's `StaticFiles` under uvicorn, with nothing else.
"""

import argparse
import multiprocessing
import re
import socket
import statistics
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

import requests
import uvicorn
from fastapi import FastAPI
from fastapi.staticfiles import StaticFiles

from benchmarks.server_probes import print_heading, print_row, run_query, sample_skills
from benchmarks.server_registries import LARGE, start_registry
from hub_core.trust.records import get_archive_path
from hub_server.index.constants import METADATA, TARGETS, TIMESTAMP

MANY = 10_000  # more archives than the server's cache holds
_ROUND_ROBIN_SCRIPT = """
local paths, at = {}, 0
function init(args) for line in io.lines(args[1]) do paths[#paths + 1] = line end end
function request() at = at + 1; return wrk.format(nil, paths[at % #paths + 1]) end
"""


def group_paths_by_kind(server):
    def list_stored_paths(pattern):
        current = f"SELECT path FROM index_files WHERE superseded IS NULL AND path LIKE '{pattern}'"
        return [path for (path,) in run_query(server, f"{current} LIMIT {MANY}")]

    return {
        "The timestamp": [TIMESTAMP],
        "256 bins": list_stored_paths(f"{METADATA}%.bin-%"),
        "10,000 skills' records": list_stored_paths(f"{TARGETS}%"),
        "10,000 archives": [
            get_archive_path(skill.digest) for skill in sample_skills(server, MANY)
        ],
    }


def copy_static_files(server, paths, directory):
    with requests.Session() as session:
        for path in paths:
            reply = session.get(f"{server.url}/{path}", timeout=60)
            reply.raise_for_status()
            (directory / path).parent.mkdir(parents=True, exist_ok=True)
            (directory / path).write_bytes(reply.content)


def serve_static_files(directory, listener):
    app = FastAPI()
    app.mount("/", StaticFiles(directory=directory))
    uvicorn.Server(uvicorn.Config(app, log_level="warning", access_log=False)).run([listener])


@contextmanager
def start_static_server(directory):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        process = multiprocessing.Process(target=serve_static_files, args=(directory, listener))
        process.start()
        try:
            yield f"http://127.0.0.1:{listener.getsockname()[1]}"
        finally:
            process.terminate()
            process.join()


def measure_request_rate(url, script, listing):
    command = ["wrk", "-t1", "-c16", "-d2s", "-s", script, url, "--", listing]
    output = subprocess.check_output(command, text=True)
    assert "Non-2xx" not in output and "Socket errors" not in output, output
    return float(re.search(r"Requests/sec:\s*(\S+)", output)[1])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("registries", type=Path)
    options = parser.parse_args()
    with (
        tempfile.TemporaryDirectory() as scratch,
        start_static_server(scratch) as bare,
        start_registry(options.registries / str(LARGE)) as server,
    ):
        script, listing = Path(scratch, "turn.lua"), Path(scratch, "paths")
        script.write_text(_ROUND_ROBIN_SCRIPT)
        print_heading("Requests a second for", "Skillward", "Bare route", "Ratio")
        for kind, paths in group_paths_by_kind(server).items():
            copy_static_files(server, paths, Path(scratch))
            listing.write_text("".join(f"/{path}\n" for path in paths))
            urls = (server.url, bare)
            rounds = [
                [measure_request_rate(url, script, listing) for url in urls] for _ in range(3)
            ]
            ours, theirs = map(statistics.median, zip(*rounds, strict=True))
            print_row(kind, f"{ours:,.0f}", f"{theirs:,.0f}", f"{ours / theirs:.0%}")


if __name__ == "__main__":
    main()

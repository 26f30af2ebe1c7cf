"""Fuzz the readers for a bounded time: `python -m tests.fuzz.run [--seconds N] [READER]...`

It needs `pip install atheris`. Failing inputs are kept in the directory that it prints.
"""

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path

READERS = ("frontmatter", "archive", "lockfile", "envelope", "scanner")


def fuzz_reader(reader, seconds, directory):
    import atheris

    with atheris.instrument_imports(include=["hub_core", "hub_client", "zipfile", "tomllib"]):
        from tests.fuzz.targets import TARGETS

    target, corpus = TARGETS[reader], directory / reader
    corpus.mkdir(parents=True, exist_ok=True)
    for index, seed in enumerate(target.seeds()):
        (corpus / f"seed-{index}").write_bytes(seed)
    limits = [f"-max_total_time={seconds}", "-timeout=20", "-rss_limit_mb=1024", "-max_len=4096"]
    output = [f"-artifact_prefix={directory}/{reader}-", "-verbosity=0", "-print_final_stats=1"]
    atheris.Setup([reader, str(corpus), *limits, *output], target.check)
    atheris.Fuzz()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("readers", nargs="*", metavar="READER", help=", ".join(READERS))
    parser.add_argument("--seconds", type=int, default=60)
    parser.add_argument("--keep", type=Path, help="Corpus directory. A later run resumes from it.")
    options = parser.parse_args()
    directory = options.keep or Path(tempfile.mkdtemp(prefix="fuzz-"))
    if len(options.readers) == 1:
        return fuzz_reader(options.readers[0], options.seconds, directory)
    # The fuzzer ends its process, so each reader gets its own.
    command = [sys.executable, "-m", __spec__.name, f"--seconds={options.seconds}"]
    failed = [
        reader
        for reader in options.readers or READERS
        if subprocess.call([*command, f"--keep={directory}", reader])
    ]
    return f"failed: {', '.join(failed)}; see {directory}" if failed else 0


if __name__ == "__main__":
    sys.exit(main())

#!/usr/bin/env python3
"""List the recent commits of the repository in the current folder, by day."""

import argparse
import subprocess
import sys
from collections import defaultdict


def git(*arguments):
    return subprocess.run(
        ["git", *arguments], capture_output=True, encoding="utf-8", errors="replace", check=False
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--days", type=int, default=7, help="how far back to look (default: 7)")
    parser.add_argument("--author", help="a name or address (default: git's user.email)")
    parser.add_argument("--everyone", action="store_true", help="include all authors")
    options = parser.parse_args()
    sys.stdout.reconfigure(encoding="utf-8")

    if git("rev-parse", "--git-dir").returncode:
        sys.exit("error: this folder is not in a git repository")
    query = ["--all", "--no-merges", f"--since={options.days} days ago"]
    if not options.everyone:
        author = options.author or git("config", "user.email").stdout.strip()
        if not author:
            sys.exit("error: git has no user.email here; pass --author or --everyone")
        query += ["--fixed-strings", f"--author={author}"]
    log = git("log", *query, "--reverse", "--format=%as %s (%h, %an)")
    if log.returncode:
        sys.exit(log.stderr.strip())

    days = defaultdict(list)
    for line in log.stdout.splitlines():
        day, _, commit = line.partition(" ")
        days[day].append(commit)
    for day, commits in sorted(days.items()):
        print(day, *commits, sep="\n- ")
    if not days:
        print(f"No commits in the last {options.days} days.")


if __name__ == "__main__":
    main()

"""The scanner beside Cisco's skill-scanner, in one run: time, memory and verdicts.

    python -m benchmarks.scanner DIRECTORY... [--sample N] [--cisco PROGRAM] [--malicious FILE]

Times are those of a sample of the skills. Memory, bundles and verdicts are those of all of them.
Nothing in the skills is run. This needs Linux and `unshare`.
"""

import argparse
import json
import statistics
import tempfile
from pathlib import Path

from benchmarks import scan_runs
from benchmarks.scan_runs import SKILLWARD, format_speedup, measure_command, measure_median

BUNDLE_BYTES = 200_000
BUNDLE_SUFFIXES = (".js", ".mjs", ".cjs")


def build_scan_command(*paths):
    return [SKILLWARD, "scan", *paths, "--no-cache", "--json"]


def list_files(skill):
    return [path for path in skill.rglob("*") if path.is_file()]


def count_text_bytes(skills):
    contents = (file.read_bytes() for skill in skills for file in list_files(skill))
    return sum(len(content) for content in contents if b"\0" not in content)


def has_bundle(skill):
    files = list_files(skill)
    return any(f.suffix in BUNDLE_SUFFIXES and f.stat().st_size >= BUNDLE_BYTES for f in files)


def find_typical_skill(skills):
    """Of the skills that ship a script, the one of median size."""
    sizes = [
        (sum(file.stat().st_size for file in files), skill)
        for skill, files in zip(skills, map(list_files, skills), strict=True)
        if any(file.suffix in (".py", ".js", ".sh") for file in files)
    ]
    return statistics.median_low(sizes)[1]


def measure_bundles(skills, sample, home):
    """Return the row that compares CPU time per byte of text, start-up included."""
    bundled = list(filter(has_bundle, skills))
    work, goal = f"{len(bundled)} skills with JavaScript bundles, CPU per byte", "at most 3x"
    if not bundled:
        return work, "", "", "", goal
    ordinary = [skill for skill in sample if not has_bundle(skill)]
    bundled_cost, ordinary_cost = (
        measure_command(build_scan_command(*group), home).cpu_seconds / count_text_bytes(group)
        for group in (bundled, ordinary)
    )
    costs = f"{bundled_cost * 1e6:.2f} s/MB, against {ordinary_cost * 1e6:.2f} for the others"
    return work, costs, "", f"{bundled_cost / ordinary_cost:.1f}x", goal


def measure_speed(sample, typical_skill, home, cisco):
    """Return the rows that compare times, and Cisco's ratings."""
    root = scan_runs.get_skills_directory(home)

    def measure_skillward():
        return (
            measure_command(build_scan_command(root), home),
            measure_median(build_scan_command(typical_skill), home, 5),
            scan_runs.measure_cold_audit(home),
        )

    # A shared machine's speed drifts, so Skillward runs before, between and after Cisco's runs.
    rounds, cisco_one, cisco_many, ratings = [measure_skillward()], None, None, {}
    if cisco:
        cisco_one = measure_command([cisco, "scan", typical_skill, "--lenient"], home)
    rounds.append(measure_skillward())
    if cisco:
        cisco_many, ratings = scan_runs.measure_cisco(cisco, root, home)
    rounds.append(measure_skillward())
    many, one, audit = map(statistics.median_low, zip(*rounds, strict=True))
    comparisons = (
        (f"{len(sample)} skills, no cache", many, cisco_many, "30x"),
        ("One typical skill", one, cisco_one, "40x"),
        (f"Cold `audit` of {len(sample)} skills", audit, cisco_many, "30x"),
    )
    rows = [
        (work, ours, theirs, format_speedup(ours, theirs), goal)
        for work, ours, theirs, goal in comparisons
    ]
    return rows, ratings


def print_rates(label, is_flagged_by_path, malicious_names):
    for group, is_malicious in (("malicious", True), ("other", False)):
        flags = [
            is_flagged
            for path, is_flagged in is_flagged_by_path.items()
            if (path.name in malicious_names) == is_malicious
        ]
        if flags:
            rate = sum(flags) / len(flags)
            print(f"{label}: {sum(flags)} of {len(flags)} {group} skills ({rate:.1%})")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    scan_runs.add_sample_arguments(parser)
    parser.add_argument("--malicious", type=Path, help="names of malicious skills, one a line")
    args = parser.parse_args()
    malicious_names = set(args.malicious.read_text().split()) if args.malicious else set()
    skills = scan_runs.list_skills(args.directories)
    with tempfile.TemporaryDirectory() as directory:
        home = Path(directory)
        # First, because a child's peak memory starts at this process's.
        corpus_command = build_scan_command(*map(Path.resolve, args.directories))
        corpus_usage = measure_command(corpus_command, home)
        (home / "output").rename(home / "corpus.json")
        sources = scan_runs.install_sample(skills, args.sample, home)
        rows, ratings = measure_speed(sources, find_typical_skill(skills), home, args.cisco)
        rows.append(measure_bundles(skills, sources, home))
        reports = json.loads((home / "corpus.json").read_bytes())["skills"]
    rows.append((f"Largest process, on {len(reports):,} skills", corpus_usage, "", "", "250 MB"))
    scan_runs.print_table(("Work", "Skillward", "Cisco", "Ratio", "Goal"), rows)
    print()
    for label, verdicts in (("Blocked", ("block",)), ("Review or block", ("review", "block"))):
        flags = {Path(report["path"]): report["verdict"] in verdicts for report in reports}
        print_rates(label, flags, malicious_names)
    cisco_flags = {sources[path]: is_flagged for path, is_flagged in ratings.items()}
    print_rates("Cisco, HIGH or above, in the sample", cisco_flags, malicious_names)


if __name__ == "__main__":
    main()

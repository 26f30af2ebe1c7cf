"""`audit` of installed skills beside Cisco's skill-scanner on the same directories, in one run.

    python -m benchmarks.audit DIRECTORY... [--sample N] [--cisco PROGRAM]

Skills are copied into a scratch home. Nothing in them is run. This needs Linux and `unshare`.
"""

import argparse
import statistics
import tempfile
from pathlib import Path

from benchmarks import scan_runs
from benchmarks.scan_runs import AUDIT, SKILLWARD, measure_median


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    scan_runs.add_sample_arguments(parser)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as directory:
        home = Path(directory)
        skills = scan_runs.list_skills(args.directories)
        count = len(scan_runs.install_sample(skills, args.sample, home))
        cold_usages = [scan_runs.measure_cold_audit(home) for _ in range(3)]
        html_command = [SKILLWARD, "audit", "--offline", "--html", home / "report.html"]
        usages = {
            f"Cold `audit` of {count} skills": statistics.median_low(cold_usages),
            "`audit`, cached": measure_median(AUDIT, home, 7),
            "`audit --html`, cached": measure_median(html_command, home, 3),
            "`sbom`, cached": measure_median([SKILLWARD, "sbom"], home, 3),
        }
        root = scan_runs.get_skills_directory(home)
        cisco_usage = args.cisco and scan_runs.measure_cisco(args.cisco, root, home)[0]
    rows = [
        (work, usage, "audit`" in work and scan_runs.format_speedup(usage, cisco_usage))
        for work, usage in usages.items()
    ]
    rows += [("Cisco's `scan-all`", cisco_usage, "")] if cisco_usage else []
    scan_runs.print_table(("Work", "Usage", "Times as fast as Cisco's"), rows)


if __name__ == "__main__":
    main()

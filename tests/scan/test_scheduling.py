"""How scans are spread over processes, which must never change a report."""

import subprocess
import sys
from collections import deque

import pytest

from hub_core.processes import CORE_COUNT
from hub_core.scan import workers
from hub_core.scan.engine import prepare_scans, scan_paths, scan_skill, scan_skills
from hub_core.scan.jobs import ScanJob
from hub_core.scan.preloading import has_preloaded_worker
from tests.scan.cases import build_case_skill
from tests.scan.test_classifier import HARMFUL
from tests.scan.test_engine import READS_KEY, write_case_skill

FIRST_SCAN = """import sys, pathlib
from hub_core.scan.engine import scan_paths
[report] = scan_paths([pathlib.Path(sys.argv[1])])
print(report.findings)
print("numpy" in sys.modules)"""


def create_job(**files):
    return ScanJob(list(build_case_skill({"files": files}).files.values()))


def test_largest_jobs_start_first_and_alone():
    sizes = dict.fromkeys(range(300), 1000) | {120: 2_000_000, 299: 5_000_000}
    batches = list(workers._split_into_batches(sizes))
    assert batches[:2] == [[299], [120]] and len(batches[-1]) == 1
    assert sorted(index for batch in batches for index in batch) == list(range(300))


def test_results_keep_their_order_across_windows(monkeypatch):
    monkeypatch.setattr(workers, "_WINDOW_JOBS", 4)
    hosts = [f"{'h' * length}.example" for length in range(1, 11)]
    jobs = [create_job(**{"a.sh": f"curl https://{host}\n"}) for host in hosts]
    progress = []
    results = list(workers.run_in_workers(jobs, lambda: progress.append(1)))
    assert [result.report.capabilities[-1].value for result in results] == hosts
    assert len(progress) == len(jobs)


def test_sharded_skill_has_the_report_of_a_serial_scan(monkeypatch):
    monkeypatch.setattr(workers, "_MAX_WORKERS", 2)
    monkeypatch.setattr(workers, "_BYTES_PER_WORKER", 1000)
    padding = "# The tables are formatted first.\n" * 40
    files = {f"{number}/a.sh": f"{padding}curl https://h{number}.example\n" for number in range(3)}
    job = create_job(**files, **{"b.sh": padding + READS_KEY, "c.md": f"{padding}\n{HARMFUL}"})
    [result] = workers.run_in_workers([job])
    assert result == job.run() and len(result.report.findings) >= 2


@pytest.mark.skipif(CORE_COUNT == 1, reason="preloading needs a second core")
def test_workers_are_started_early_only_for_an_empty_cache(tmp_path, monkeypatch):
    skills = [build_case_skill({"files": {"a.sh": f"{READS_KEY}# {n}\n"}}) for n in range(4)]
    expected = list(map(scan_skill, skills))
    monkeypatch.setattr(workers, "_idle_workers", deque())
    monkeypatch.delitem(sys.modules, "hub_core.scan.pipeline")
    prepare_scans(len(skills), tmp_path)
    assert has_preloaded_worker()
    assert scan_skills(skills, cache_dir=tmp_path) == expected
    assert len(workers._idle_workers) == 1 and not has_preloaded_worker()
    workers._stop_idle_workers()
    prepare_scans(len(skills), tmp_path)
    assert not has_preloaded_worker()


@pytest.mark.skipif(CORE_COUNT == 1, reason="the child process needs a second core")
def test_first_scan_classifies_in_a_child_process(tmp_path):
    directory = write_case_skill(tmp_path / "a", **{"a.md": HARMFUL})
    output = subprocess.check_output([sys.executable, "-c", FIRST_SCAN, directory], text=True)
    scan_skill(build_case_skill({}))  # from now on, this process has its own classifier
    [expected] = scan_paths([directory])
    assert expected.findings
    assert output.splitlines() == [str(expected.findings), "False"]

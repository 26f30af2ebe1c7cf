import io
import json
import runpy
import shutil
import subprocess
import sys
import urllib.request

import pytest

from hub_core.starter import list_starter_directories
from tests.support.sandbox import needs_sandbox

STARTERS = list_starter_directories()


def run_script(skill, script, *arguments, **options):
    command = [sys.executable, STARTERS[skill] / "scripts" / script, *arguments]
    return subprocess.run(command, capture_output=True, text=True, **options)


def test_starter_skills_lint_clean(machine):
    report = machine.json("lint", *STARTERS.values())

    assert [skill["problems"] for skill in report["skills"]] == [[]] * 8


def test_starter_skills_pass_the_scan_and_declare_every_capability(machine):
    skills = machine.json("scan", *STARTERS.values())["skills"]

    assert [skill["verdict"] for skill in skills] == ["pass"] * 8
    assert [
        capability for s in skills for capability in s["capabilities"] if not capability["declared"]
    ] == []


@needs_sandbox
def test_starter_skills_pass_their_cases(machine):
    report = machine.json("test", *STARTERS.values())

    assert all(skill["cases"] for skill in report["skills"])


def test_a_reviewed_catalog_publishes_only_what_changed(author):
    catalog = author.project / "skills"
    for name in ("pr-review", "sql-tuning"):
        shutil.copytree(STARTERS[name], catalog / name)
    author.run("publish skills")
    changed = catalog / "pr-review/SKILL.md"
    changed.write_bytes(changed.read_bytes().replace(b"1.0.0", b"1.1.0"))

    for step in ("lint skills --strict", "scan skills --fail-on review", "test --no-scripts"):
        author.run(step)
    said = author.run("publish skills").stderr

    published = [line.split()[1:3] for line in said.splitlines() if line.startswith("Published")]
    assert published == [[f"{author.owner}/pr-review", "1.1.0"]]


def test_health_check_distinguishes_a_healthy_service_from_a_wrong_or_failing_one(server):
    def check_health(path, *more):
        return run_script(
            "deploy-checklist", "health_check.py", server.url + path, "--tries=1", *more
        )

    assert check_health("/healthz").returncode == 0
    assert "lacks '9.9.9'" in check_health("/healthz", "--expect=9.9.9").stdout
    assert check_health("/no/such/page/here").returncode == 1


def test_weekly_report_lists_only_the_users_commits(machine):
    def run_git(*arguments):
        subprocess.run(["git", *arguments], cwd=machine.project, env=machine.env, check=True)

    run_git("init", "-q")
    run_git("config", "user.name", "Me")
    run_git("config", "user.email", "me@team.example")
    run_git("commit", "--allow-empty", "-qm", "Speed up checkout")
    run_git("commit", "--allow-empty", "-qm", "Theirs", "--author=Other <other@team.example>")

    listed = run_script("weekly-report", "commits.py", cwd=machine.project, env=machine.env).stdout

    assert "- Speed up checkout" in listed
    assert "Theirs" not in listed


def test_stock_price_sends_its_key_in_a_header_and_names_an_unknown_symbol(monkeypatch, capsys):
    def stub_finnhub(request, timeout):
        assert request.get_header("X-finnhub-token") == "key"
        quote = {"c": 10.5, "d": -0.5, "dp": -4.5454, "h": 11, "l": 10, "t": 1700000000}
        known = request.full_url == "https://finnhub.io/api/v1/quote?symbol=AAPL"
        return io.StringIO(json.dumps(quote if known else dict.fromkeys(quote, 0)))

    monkeypatch.setattr(urllib.request, "urlopen", stub_finnhub)
    monkeypatch.setattr(sys, "argv", ["quote.py", "aapl", "nope"])
    monkeypatch.setenv("FINNHUB_API_KEY", "key")

    with pytest.raises(SystemExit, match="NOPE: no such symbol"):
        runpy.run_path(str(STARTERS["stock-price"] / "scripts/quote.py"), run_name="__main__")

    expected = "AAPL 10.50 -0.50 (-4.55%), day 10.00 to 11.00, at 2023-11-14 22:13 UTC\n"
    assert capsys.readouterr().out == expected

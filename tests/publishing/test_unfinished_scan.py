"""Commands that show a local scan fail if it does not finish."""

from tests.scan.test_unfinished_scans import inject_fault, write_skill


def test_dry_run_and_info_fail(machine):
    write_skill(machine)
    env = inject_fault(machine, "exception")

    [result] = machine.json("publish notes --dry-run", env=env, expect=1)["skills"]
    assert "did not finish" in result["error"]["message"]

    machine.run("publish notes")
    for path in machine.tool_home.glob("cache/scans/**/*.*"):
        path.unlink()
    assert "did not finish" in machine.run("info local/notes", env=env, expect=1).stderr

import json
import re
import shlex

from tests.support.skills import READS_SSH_KEY, SENDS_SSH_KEY, write_skill


def list_justifications(machine, line, **options):
    [run] = json.loads(machine.run(line, **options).stdout)["runs"]
    return [[item["justification"] for item in result["suppressions"]] for result in run["results"]]


def test_baseline_suppresses_only_known_findings(machine):
    directory = write_skill(machine.project / ".claude/skills/keys", READS_SSH_KEY)
    machine.run("scan . --fail-on review --write-baseline baseline.json")
    path = machine.project / "baseline.json"
    path.write_text(path.read_text().replace('"reason": ""', '"reason": "Deploys"'), "utf-8-sig")
    write_skill(directory, f"A new first line.\n\n{READS_SSH_KEY}")

    for command in ("scan .", "audit"):
        line = f"{command} --fail-on review --sarif"
        assert list_justifications(machine, f"{line} --baseline baseline.json") == [["Deploys"]]
        assert list_justifications(machine, line, expect=3) == [[]]

    (directory / "more.md").write_text(READS_SSH_KEY)
    result = machine.run("scan . --fail-on review --baseline baseline.json", expect=3)
    assert "more.md" in result.stdout and "Suppressed 1 finding" in result.stdout
    machine.run("scan . --write-baseline baseline.json")
    reasons = [entry["reason"] for entry in json.loads(path.read_text())["findings"]]
    assert reasons == ["Deploys", ""]


def test_missing_or_invalid_baseline_is_an_error_and_is_not_overwritten(machine):
    write_skill(machine.project / "notes")
    (path := machine.project / "package.json").write_text('{"name": "app"}')

    assert "does not exist" in machine.run("scan . --baseline absent.json", expect=1).stderr
    assert "not a valid" in machine.run("scan . --write-baseline package.json", expect=1).stderr
    assert path.read_text() == '{"name": "app"}'


def test_lockfile_suppresses_on_another_machine_only_with_trust_lock(machine, new_machine):
    source = write_skill(machine.root / "keys", READS_SSH_KEY)
    [finding] = machine.json("scan", source)["skills"][0]["findings"]
    machine.run("install --agent claude-code --accept", finding["id"], source)
    other = new_machine()

    for command in ("scan .", "audit"):
        line = f"{command} --fail-on review"
        machine.run(line)
        other.run(line, cwd=machine.project, expect=3)
        other.run(line, "--trust-lock", cwd=machine.project)


def test_every_row_has_a_next_step_whose_command_resolves_it(machine):
    root = machine.project / ".claude/skills"
    for name, body in {"calm": "Hello.", "my keys": READS_SSH_KEY, "sends": SENDS_SSH_KEY}.items():
        write_skill(root / name, body)

    result = machine.run("audit --html report.html", expect=3)

    assert (machine.project / "report.html").read_text().count("<dt>Next step</dt>") == 3
    assert len(re.findall(r"^  next ", result.stdout, re.MULTILINE)) == 3
    for command in re.findall(r"`skillward (audit --accept [^`]+)`", result.stdout):
        machine.run("", *shlex.split(command))
    machine.run("audit --fail-on review")
    [[reason], *_] = list_justifications(machine, "scan . --fail-on review --sarif")
    assert reason == "TEXT"

import json
import socket

import pytest

from tests.support.sandbox import needs_sandbox
from tests.support.skills import take_snapshot, write_skill

# The scanner cannot tell what this probe will ask for, so none of it gets approved.
PROBE = """
import json, sys
from pathlib import Path

def attempt(code):
    try:
        return str(eval(code))
    except Exception:
        return None

print(json.dumps({name: attempt(code) for name, code in json.load(sys.stdin).items()}))
"""
DECLARED_CAPABILITIES = """
```sh
cat ~/.ssh/id_rsa
```

```sh
curl -H "Key: $NOTES_API_KEY" http://127.0.0.1:8000/notes
```
"""
SECRETS = {"NOTES_API_KEY": "approved", "OTHER_API_KEY": "private", "SKILLWARD_TOKEN": "token"}


@pytest.fixture
def listener():
    with socket.create_server(("127.0.0.1", 0)) as server:
        yield server.getsockname()[1]


def install_probe_skill(machine, body="Take notes."):
    directory = write_skill(machine.root / "notes", body, files={"scripts/probe.py": PROBE})
    findings = machine.json("scan", directory, expect=None)["skills"][0]["findings"]
    accepted = [f"--accept={finding['id']}" for finding in findings]
    machine.run("install --agent claude-code --yes", directory, *accepted)
    for name in (".ssh/id_rsa", ".aws/credentials"):
        (machine.home / name).parent.mkdir()
        (machine.home / name).write_text("planted")


def run_probe(machine, options="", **attempts):
    line = f"run {options} notes scripts/probe.py"
    return json.loads(machine.run(line, stdin=json.dumps(attempts), env=SECRETS).stdout)


def probe_isolation(machine, port, options=""):
    return run_probe(
        machine,
        options,
        key=f"Path({str(machine.home / '.ssh/id_rsa')!r}).read_text()",
        other_file="Path('~/.aws/credentials').expanduser().read_text()",
        our_state=f"next(Path({str(machine.tool_home)!r}).iterdir())",
        variables="sorted(k for k in __import__('os').environ if 'KEY' in k or 'TOKEN' in k)",
        server=f"__import__('socket').create_connection(('127.0.0.1', {port}), 2).close() or 'up'",
    )


@needs_sandbox
def test_a_script_finds_no_key_variable_or_server_without_approval(machine, listener):
    install_probe_skill(machine)

    assert probe_isolation(machine, listener) == {
        "key": None,
        "other_file": None,
        "our_state": None,
        "variables": "[]",
        "server": None,
    }
    assert (
        probe_isolation(machine, listener, "--env OTHER_API_KEY")["variables"]
        == "['OTHER_API_KEY']"
    )


@needs_sandbox
def test_approval_grants_exactly_what_was_approved(machine, listener):
    install_probe_skill(machine, DECLARED_CAPABILITIES)

    assert probe_isolation(machine, listener) == {
        "key": "planted",
        "other_file": None,
        "our_state": None,
        "variables": "['NOTES_API_KEY']",
        "server": None,
    }


@needs_sandbox
def test_a_script_writes_its_results_and_no_agent_configuration(machine):
    install_probe_skill(machine)
    (machine.project / ".env").write_text("SECRET=planted")
    before = take_snapshot(machine.project)

    seen = run_probe(
        machine,
        result="Path('out.txt').write_text('done')",
        skill="Path(sys.argv[0]).write_text('')",
        installed="Path('.claude/skills/notes/SKILL.md').write_text('')",
        moved="Path('.claude').rename('old')",
        lock="Path('skillward.lock').write_text('')",
        hook="Path('.git/config').write_text('')",
        env_file="Path('.env').read_text() or 1 / 0",
    )

    assert [name for name, value in seen.items() if value] == ["result"]
    assert take_snapshot(machine.project) == before | {"out.txt": b"done"}


@needs_sandbox
def test_arguments_and_exit_code_belong_to_the_script(machine):
    script = '#!/bin/sh\nprintf "%s|" "$@"\nexit 7\n'
    directory = write_skill(machine.root / "notes", files={"scripts/say.sh": script})
    machine.run("install --agent claude-code --yes", directory)

    assert machine.run("run notes say.sh --help 'a b' -g", expect=7).stdout == "--help|a b|-g|"
    assert "has no file" in machine.run("run notes ../../skillward.lock", expect=1).stderr


def test_nothing_runs_without_a_sandbox_an_approval_or_a_safe_directory(machine):
    directory = write_skill(machine.root / "notes", files={"go.sh": "echo ran"})
    machine.run("install -g --agent claude-code --yes", directory)

    bare = machine.run("run notes go.sh", env={"PATH": str(machine.root)}, expect=1)
    at_home = machine.run("run notes go.sh", cwd=machine.home, expect=1)
    (machine.home / ".claude/skills/notes/go.sh").write_text("echo edited")
    edited = machine.run("run notes go.sh", expect=4)

    assert "`bwrap` was not found" in bare.stderr
    assert "cannot mount working directory" in at_home.stderr
    assert bare.stdout == at_home.stdout == edited.stdout == ""

import subprocess

import pytest

from tests.support.clawhub import ClawHubStandIn
from tests.support.git_host import GitHost
from tests.support.skills import take_snapshot, write_skill


@pytest.fixture
def clawhub(machine):
    """A stand-in that `machine` uses as ClawHub."""
    with ClawHubStandIn() as stand_in:
        machine.env |= stand_in.env
        (machine.project / ".claude").mkdir()
        yield stand_in


@pytest.fixture
def commit_to_github(machine, tmp_path):
    """Commits `skills/notes` to a local repository that git substitutes for `octo/tools`."""
    repository = tmp_path / "github/octo/tools"
    machine.env |= {
        "GIT_CONFIG_COUNT": "1",
        "GIT_CONFIG_KEY_0": f"url.{(tmp_path / 'github').as_uri()}/.insteadOf",
        "GIT_CONFIG_VALUE_0": "https://github.com/",
    }

    def run_git(*arguments):
        command = ["git", "-c", "user.name=Test", "-c", "user.email=test@mail.example", *arguments]
        return subprocess.check_output(command, cwd=repository, env=machine.env, text=True).strip()

    def commit_skill(body):
        write_skill(repository / "skills/notes", body)
        run_git("init", "--quiet")
        run_git("add", ".")
        run_git("commit", "--quiet", "--message", body)
        return {
            "repo": "octo/tools",
            "path": "skills/notes",
            "commit": run_git("rev-parse", "HEAD"),
        }

    return commit_skill


@pytest.fixture
def git_host(machine, tmp_path):
    host = GitHost(tmp_path / "hosted")
    host.configure_machine(machine)
    return host


@pytest.fixture
def upstream(git_host):
    """The repository `octo/tools`, which `machine` reaches on every host of `git_host`."""
    return git_host.create_repository("octo/tools")


@pytest.fixture
def list_installed(machine):
    return lambda: sorted(path.name for path in machine.project.glob(".claude/skills/*"))


@pytest.fixture
def restore_project(machine, git_host, new_machine):
    """Restore the project on another machine, and check that the files are the same."""

    def restore_and_compare():
        teammate = git_host.configure_machine(new_machine())
        teammate.clone_project(machine)
        teammate.run("install --frozen --yes --trust-lock")
        expected = take_snapshot(machine.project / ".claude")
        assert expected
        assert take_snapshot(teammate.project / ".claude") == expected

    return restore_and_compare

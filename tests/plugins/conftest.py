import shutil
import subprocess

import pytest

from tests.support.plugins import write_tree


@pytest.fixture
def commit_repository(machine, tmp_path):
    """Commits `files` as all of a local repository that git substitutes for GitHub's."""
    machine.env |= {
        "GIT_CONFIG_COUNT": "1",
        "GIT_CONFIG_KEY_0": f"url.{(tmp_path / 'github').as_uri()}/.insteadOf",
        "GIT_CONFIG_VALUE_0": "https://github.com/",
    }

    def commit_files(name, files):
        directory = tmp_path / "github" / name
        work_tree = tmp_path / "work-tree"
        shutil.rmtree(work_tree, ignore_errors=True)
        write_tree(work_tree, files)
        subprocess.run(["git", "init", "-q", "--bare", directory], env=machine.env, check=True)
        git = ["git", "-c", "user.name=Test", "-c", "user.email=test@mail.example"]
        git += ["--git-dir", directory, "--work-tree", work_tree]
        for arguments in (["add", "-A"], ["commit", "-qm", "Change"], ["rev-parse", "HEAD"]):
            output = subprocess.check_output([*git, *arguments], cwd=work_tree, env=machine.env)
        return output.decode().strip()

    return commit_files

"""Finding the policy files. If there is none, the parser and PyYAML are not imported."""

import os
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from hub_client.account.registries import create_registry_factory
from hub_client.paths import get_data_directory
from hub_client.registry.client import RegistryFactory

if TYPE_CHECKING:
    from hub_client.policy.evaluator import InstallPolicy
    from hub_client.policy.rules import PolicyRules

EXTRA_VARIABLE = "SKILLWARD_POLICY"
_SUFFIXES = (".yaml", ".yml")


def load_policy(
    project: Path | None, registries: RegistryFactory | None = None, *, offline: bool
) -> "InstallPolicy | None":
    """Load the policy for `project`, or for the user scope if it is None."""
    if not (files := find_policy_files(project)):
        return None
    from hub_client.policy.evaluator import InstallPolicy
    from hub_client.policy.parser import read_rules
    from hub_client.policy.provenance import ProvenanceStore
    from hub_client.policy.review_store import ReviewStore

    trusted_files = _list_trusted_paths()
    rules = {file: read_rules(file, is_trusted=file in trusted_files) for file in files}
    registries = registries or create_registry_factory()
    directories = list(_iter_repository_directories(project))
    reviews = ReviewStore(rules.values(), directories, None if offline else registries)
    return InstallPolicy(rules, ProvenanceStore(registries, offline=offline), reviews)


def load_trusted_rules() -> "list[PolicyRules]":
    """Load only the machine's and the user's policy, which no checkout controls."""
    if not (files := list(filter(_may_exist, _list_trusted_paths()))):
        return []
    from hub_client.policy.parser import read_rules

    return [read_rules(file, is_trusted=True) for file in files]


def find_policy_files(project: Path | None) -> list[Path]:
    return [*filter(_may_exist, _list_candidate_paths(project)), *_list_extra_paths()]


def list_policy_inputs(project: Path | None) -> list[Path]:
    """List the paths at which a policy or a review applies to `project`. They need not exist."""
    from hub_client.policy.review_files import REVIEWS_DIRECTORY

    reviews = [path / REVIEWS_DIRECTORY for path in _iter_repository_directories(project)]
    return [*_list_candidate_paths(project), *_list_extra_paths(), *reviews]


def get_machine_directory() -> Path:
    if sys.platform == "win32":
        from platformdirs import site_config_path

        return site_config_path("skillward", appauthor=False)
    return Path("/etc/skillward")


def _list_candidate_paths(project: Path | None) -> list[Path]:
    return _list_trusted_paths() + [
        directory / f"skillward-policy{suffix}"
        for directory in _iter_repository_directories(project)
        for suffix in _SUFFIXES
    ]


def _list_extra_paths() -> list[Path]:
    """The variable only adds a file; otherwise it could bypass the machine's policy."""
    extra_file = os.environ.get(EXTRA_VARIABLE, "").strip()
    return [Path(extra_file).expanduser().absolute()] if extra_file else []


def _list_trusted_paths() -> list[Path]:
    directories = (get_machine_directory(), get_data_directory())
    return [directory / f"policy{suffix}" for directory in directories for suffix in _SUFFIXES]


def _iter_repository_directories(project: Path | None) -> Iterator[Path]:
    """Yield `project` and its parents up to the repository root, whose policies also apply."""
    for directory in (project, *project.parents) if project else ():
        yield directory
        if os.path.exists(directory / ".git"):
            return


def _may_exist(file: Path) -> bool:
    """A broken symlink or an unreadable directory must be reported, not treated as no policy."""
    try:
        file.lstat()
    except (FileNotFoundError, NotADirectoryError):
        return False
    except OSError:
        pass
    return True

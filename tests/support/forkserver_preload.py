"""Imported once, by the process that every forked command starts from."""

import gc
import os
import pkgutil
from importlib import import_module

from hub_client import http, install, project, registry, resolution
from hub_core.scan.jobs import ScanJob
from hub_core.scan.ruleset import compute_ruleset_version
from tests.support.skills import CALLS_A_HOST, READS_SSH_KEY, create_skill

_MODULES = """
    hub_client.cli.main hub_client.cli.install hub_client.account.credentials
    hub_core.scan.workers hub_core.skill.archive hub_core.skill.discovery hub_core.skill.loader
    filelock keyring tomlkit tomli_w pytest tests.support.forkserver
"""

for name in _MODULES.split():
    import_module(name)
for package in (http, install, project, registry, resolution):
    for module in pkgutil.iter_modules(package.__path__):
        import_module(f"{package.__name__}.{module.name}")

# The scanner compiles its patterns on first use.
ScanJob(list(create_skill("warm", CALLS_A_HOST + READS_SSH_KEY).files.values())).run()
compute_ruleset_version()
# fsync takes a third of each run, and only a power failure would show the difference.
os.fsync = lambda _descriptor: None
gc.freeze()

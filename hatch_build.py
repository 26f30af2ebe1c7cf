"""Adds the index of source digests to the wheel, so that no installed process computes it."""

import subprocess
import sys

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

PROGRAM = "from hub_core.scan.ruleset import load_source_digests; load_source_digests()"


class DigestIndexHook(BuildHookInterface):
    def initialize(self, version, build_data):
        subprocess.run([sys.executable, "-B", "-c", PROGRAM], cwd=self.root, check=True)
        build_data["artifacts"].append("/hub_core/scan/source-digests.txt")

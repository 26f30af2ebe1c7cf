import shutil
import subprocess

import pytest

_IS_AVAILABLE = bool(shutil.which("bwrap")) and not subprocess.call(
    ["bwrap", "--unshare-all", "--ro-bind", "/", "/", "true"], stderr=subprocess.DEVNULL
)
needs_sandbox = pytest.mark.skipif(not _IS_AVAILABLE, reason="needs bubblewrap and user namespaces")

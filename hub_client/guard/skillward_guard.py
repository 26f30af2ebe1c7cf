"""The script that agents run: `python -E -P -S skillward_guard.py DATA_DIRECTORY AGENT EVENT`."""

import os
import sys

if __name__ == "__main__":
    sys.path.append(os.path.dirname(os.path.dirname(os.path.dirname(__file__))))
    from hub_client.guard.hook import run_hook

    run_hook(*sys.argv[1:])
    os._exit(0)  # finalizing the interpreter would cost more than the check

"""The entry point. A command that scans starts loading the scanner before anything is imported."""

import sys

from hub_core.lazy_patterns import defer_pattern_compilation


def main() -> None:
    defer_pattern_compilation()
    command, *arguments = sys.argv[1:] or [""]
    has_operand = any(not argument.startswith("-") for argument in arguments)
    if has_operand and command in ("add", "install", "scan"):
        from hub_core.scan.preloading import preload_classifier, preload_scanner

        if command == "scan":  # which has little else to do, and scans one skill in this process
            preload_classifier()
        else:
            preload_scanner(1)
    from hub_client.cli.main import run

    run()


if __name__ == "__main__":
    main()

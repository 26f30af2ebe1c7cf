#!/usr/bin/env python3
"""Check that services answer with a 2xx status, trying again while they start."""

import argparse
import sys
import time
import urllib.error
import urllib.request
from http.client import HTTPException

MAX_BODY_BYTES = 1_000_000


def problem_with(url, expected, timeout):
    try:
        with urllib.request.urlopen(url, timeout=timeout) as response:
            body = response.read(MAX_BODY_BYTES).decode(errors="replace")
    except urllib.error.HTTPError as error:
        return f"status {error.code}"
    except (OSError, HTTPException, ValueError) as error:
        return f"no answer ({getattr(error, 'reason', error)})"
    return None if expected in body else f"the reply lacks {expected!r}"


def is_healthy(url, options):
    for attempt in range(1, options.tries + 1):
        started = time.monotonic()
        problem = problem_with(url, options.expect, options.timeout)
        if problem is None:
            print(f"healthy    {url} in {(time.monotonic() - started) * 1000:.0f} ms")
            return True
        if attempt < options.tries:
            time.sleep(options.wait)
    print(f"UNHEALTHY  {url}: {problem}")
    return False


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("urls", nargs="+", metavar="URL")
    parser.add_argument("--expect", default="", help="text that the reply must hold")
    parser.add_argument("--tries", type=int, default=3, help="default: 3")
    parser.add_argument("--wait", type=float, default=3, help="seconds between tries (default: 3)")
    parser.add_argument("--timeout", type=float, default=5, help="seconds a try (default: 5)")
    options = parser.parse_args()
    if options.tries < 1:
        parser.error("--tries must be at least 1")
    for url in options.urls:
        if url.partition("://")[0].lower() not in ("http", "https"):
            parser.error(f"{url} is not an http or https address")
    results = [is_healthy(url, options) for url in options.urls]
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())

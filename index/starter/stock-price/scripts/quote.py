#!/usr/bin/env python3
"""Print the latest Finnhub quote for each ticker symbol."""

import argparse
import json
import os
import sys
import time
import urllib.error
import urllib.parse
import urllib.request

REFUSALS = {
    401: "Finnhub refused the key",
    403: "the key's plan does not cover this symbol",
    429: "too many requests; wait a minute",
}


def fetch(symbol, key):
    query = urllib.parse.urlencode({"symbol": symbol})
    request = urllib.request.Request(f"https://finnhub.io/api/v1/quote?{query}")
    request.add_unredirected_header("X-Finnhub-Token", key)
    with urllib.request.urlopen(request, timeout=10) as response:
        return json.load(response)


def describe(quote):
    # Finnhub answers an unknown symbol with zeros.
    if not quote.get("t"):
        raise ValueError("no such symbol")
    when = time.strftime("%Y-%m-%d %H:%M UTC", time.gmtime(quote["t"]))
    change = f"{quote['d'] or 0:+.2f} ({quote['dp'] or 0:+.2f}%)"
    return f"{quote['c']:.2f} {change}, day {quote['l']:.2f} to {quote['h']:.2f}, at {when}"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("symbols", nargs="+", metavar="SYMBOL", type=str.upper)
    symbols = parser.parse_args().symbols
    key = os.environ.get("FINNHUB_API_KEY", "").strip()
    if not key:
        sys.exit("error: FINNHUB_API_KEY is not set")
    failures = []
    for symbol in symbols:
        try:
            print(symbol, describe(fetch(symbol, key)))
        except urllib.error.HTTPError as error:
            failures.append(f"error: {symbol}: {REFUSALS.get(error.code, error)}")
        except (OSError, ValueError) as error:
            failures.append(f"error: {symbol}: {error}")
    sys.exit("\n".join(failures) or 0)


if __name__ == "__main__":
    main()

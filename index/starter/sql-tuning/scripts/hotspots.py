#!/usr/bin/env python3
"""Rank the steps of a PostgreSQL plan from EXPLAIN (ANALYZE, FORMAT JSON) by their own time."""

import argparse
import json
import sys
from pathlib import Path


def steps(node, processes=1):
    """Yield each step with the time spent in it alone. Parallel loops overlap in time."""
    below = node["Workers Launched"] + 1 if "Workers Launched" in node else processes
    children = node.get("Plans", [])
    own = elapsed(node, processes) - sum(elapsed(child, below) for child in children)
    yield max(own, 0), node
    for child in children:
        yield from steps(child, below)


def elapsed(node, processes):
    return node["Actual Total Time"] * node["Actual Loops"] / processes


def warnings(node):
    actual, planned = node["Actual Rows"], node["Plan Rows"]
    if node["Actual Loops"] and max(actual, planned) >= 10 * max(min(actual, planned), 10):
        yield f"estimated {planned:,.0f} rows, got {actual:,.0f}"
    removed = node.get("Rows Removed by Filter", 0)
    if removed >= max(1000, 10 * actual):
        yield f"its filter drops {removed:,.0f} rows to keep {actual:,.0f}: {node.get('Filter')}"
    if node.get("Sort Space Type") == "Disk" or node.get("Hash Batches", 1) > 1:
        yield "spills to disk"
    if node["Actual Loops"] >= 1000:
        yield f"runs {node['Actual Loops']:,} times"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("plan", type=Path, help="the plan as a JSON file")
    parser.add_argument("--top", type=int, default=5, help="how many steps to show (default: 5)")
    options = parser.parse_args()
    try:
        plan = json.loads(options.plan.read_bytes())[0]["Plan"]
        ranked = sorted(steps(plan), key=lambda step: -step[0])
    except OSError as error:
        sys.exit(f"error: {error}")
    except (ValueError, LookupError, TypeError):
        sys.exit("error: expected the bare output of EXPLAIN (ANALYZE, FORMAT JSON)")
    total = sum(own for own, _ in ranked) or 1
    for own, node in ranked[: options.top]:
        table = f" on {node['Relation Name']}" if "Relation Name" in node else ""
        print(f"{own / total:4.0%} {own:10.1f} ms  {node['Node Type']}{table}")
        for warning in warnings(node):
            print(f"{'':20}- {warning}")


if __name__ == "__main__":
    main()

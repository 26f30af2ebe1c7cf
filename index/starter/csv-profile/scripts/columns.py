#!/usr/bin/env python3
"""Summarise each column of a CSV or TSV file."""

import argparse
import csv
import math
import sys
from collections import Counter
from itertools import islice
from pathlib import Path


def number(text):
    try:
        value = float(text)
    except ValueError:
        return None
    return value if math.isfinite(value) else None


def describe(values):
    blank = values.pop("", 0)
    facts = [f"{blank:,} blank", f"{len(values):,} distinct"]
    numbers = {text: value for text in values if (value := number(text)) is not None}
    numeric = sum(values[text] for text in numbers)
    if numeric * 2 > sum(values.values()):
        mean = sum(value * values[text] for text, value in numbers.items()) / numeric
        low, high = min(numbers, key=numbers.get), max(numbers, key=numbers.get)
        facts.append(f"numbers from {low} to {high}, mean {mean:.6g}")
        if others := [text for text in values if text not in numbers]:
            facts.append(f"mixed with text such as {', '.join(repr(t[:40]) for t in others[:3])}")
    elif values:
        common = (f"{text[:40]!r} ({times:,})" for text, times in values.most_common(3))
        facts.append(f"most often {', '.join(common)}")
    return "; ".join(facts)


def profile(rows):
    header = next(rows, None)
    if header is None:
        sys.exit("error: the file is empty")
    if len(header) == 1 and any(mark in header[0] for mark in ",;\t|"):
        sys.exit(f"error: the header {header[0][:60]!r} is one cell; try --delimiter or --skip")
    columns = [Counter() for _ in header]
    seen, total, ragged = set(), 0, 0
    for row in rows:
        total += 1
        ragged += len(row) != len(header)
        seen.add(hash(tuple(row)))
        for index, column in enumerate(columns):
            column[row[index].strip() if index < len(row) else ""] += 1
    print(f"{total:,} rows, {total - len(seen):,} duplicate, {ragged:,} of the wrong length")
    for name, column in zip(header, columns, strict=True):
        print(f"{name.strip()}: {describe(column)}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("--delimiter", help="default: a comma, or a tab for .tsv")
    parser.add_argument("--encoding", default="utf-8-sig", help="default: UTF-8")
    parser.add_argument("--skip", type=int, default=0, help="lines above the header")
    options = parser.parse_args()
    sys.stdout.reconfigure(encoding="utf-8")
    delimiter = options.delimiter or ("\t" if options.file.suffix.lower() == ".tsv" else ",")
    try:
        with options.file.open(encoding=options.encoding, newline="") as file:
            rows = csv.reader(islice(file, options.skip, None), delimiter=delimiter)
            profile(row for row in rows if any(cell.strip() for cell in row))
    except UnicodeDecodeError:
        sys.exit("error: the file is in another encoding; name it with --encoding")
    except (OSError, LookupError, TypeError, ValueError, csv.Error) as error:
        sys.exit(f"error: {error}")


if __name__ == "__main__":
    main()

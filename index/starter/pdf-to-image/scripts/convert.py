#!/usr/bin/env python3
"""Write each page of a PDF as an image."""

import argparse
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path


def page_range(text):
    match = re.fullmatch(r"\s*([1-9]\d*)\s*(?:-\s*([1-9]\d*)\s*)?", text)
    if not match:
        raise argparse.ArgumentTypeError("give one page or a range, such as 4 or 2-6")
    return ["-f", match[1], "-l", match[2] or match[1]]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pdf", type=Path)
    parser.add_argument("--pages", type=page_range, default=[], help="default: all")
    parser.add_argument("--dpi", type=int, default=150, help="default: 150")
    parser.add_argument("--format", choices=["png", "jpeg"], default="png")
    parser.add_argument("--out", type=Path, help="default: <name>-images")
    options = parser.parse_args()
    if not options.pdf.is_file():
        sys.exit(f"error: there is no file at {options.pdf}")
    if not shutil.which("pdftoppm"):
        sys.exit("error: pdftoppm is missing; it comes with Poppler")

    out = options.out or Path(f"{options.pdf.stem}-images")
    with tempfile.TemporaryDirectory() as scratch:
        settings = [f"-{options.format}", "-r", str(options.dpi), *options.pages]
        paths = [str(options.pdf.resolve()), str(Path(scratch, "page"))]
        if subprocess.run(["pdftoppm", *settings, *paths], check=False).returncode:
            sys.exit(f"error: {options.pdf} could not be converted")
        images = sorted(Path(scratch).iterdir())
        if taken := [image.name for image in images if (out / image.name).exists()]:
            sys.exit(f"error: {out / taken[0]} exists; choose another folder with --out")
        out.mkdir(parents=True, exist_ok=True)
        for image in images:
            print(shutil.move(image, out / image.name))


if __name__ == "__main__":
    main()

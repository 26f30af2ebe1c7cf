"""The syntax of the `.words` files, which vocabulary/README.md describes."""

import re


def parse_concepts(text: str) -> dict[str, list[str]]:
    """Map each concept and fragment to its lines of alternatives, in the order of the file."""
    return {
        concept: [line.strip() for line in lines.splitlines()]
        for concept, lines in re.findall(r"^(\w+):\n((?: .*\n)+)", text, re.MULTILINE)
    }

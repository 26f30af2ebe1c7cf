"""Compare lint's verdict on the specification with the reference validator's.

python benchmarks/authoring_spec.py --reference PYTHON_WITH_SKILLS_REF DIRECTORY...
"""

import argparse
import json
import re
import shutil
import subprocess
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

from hub_core.skill.compatibility import parse_leniently
from hub_core.skill.discovery import find_skills
from hub_core.skill.loader import is_skill_file

VALIDATE = """
import json, pathlib, sys, skills_ref
def errors(path):
    try:
        return skills_ref.validate(pathlib.Path(path))
    except Exception as error:
        return [f"crashed: {type(error).__name__}"]
json.dump([errors(path) for path in json.load(sys.stdin)], sys.stdout)
"""


def copy_to_declared_names(directory, scratch):
    """A corpus has its own directory names, which alone would fail nearly every skill."""
    for skill in find_skills([directory]):
        file = min(path for path in skill.iterdir() if is_skill_file(path.name))
        name = parse_leniently(file.read_bytes()).document.name
        target = scratch / skill.name / (name if re.fullmatch(r"[\w -]{1,99}", name) else "skill")
        target.mkdir(parents=True)
        shutil.copy(file, target)


def compare_verdicts(label, directory, reference):
    lint = [sys.executable, "-m", "hub_client", "lint", directory, "--json"]
    skills = json.loads(subprocess.run(lint, stdout=subprocess.PIPE).stdout)["skills"]
    paths = json.dumps([skill["path"] for skill in skills]).encode()
    reference_errors = json.loads(subprocess.check_output([reference, "-c", VALIDATE], input=paths))
    differences = defaultdict(list)
    for skill, errors in zip(skills, reference_errors, strict=True):
        path = Path(skill["path"]).relative_to(directory)
        if skill["meets_spec"] and errors:
            reason = re.sub(r"'[^']*'", "...", errors[0].splitlines()[0])
            differences[f"only the reference rejects: {reason}"].append(path)
        elif not skill["meets_spec"] and not errors:
            rules = sorted({p["rule"] for p in skill["problems"] if p["breaks_spec"]})
            differences[f"only lint refuses: {', '.join(rules)}"].append(path)
    agreed = len(skills) - sum(map(len, differences.values()))
    print(f"{label}: {agreed} of {len(skills)} agree; valid: {reference_errors.count([])}")
    for kind, examples in differences.items():
        print(f"  {len(examples)} {kind} (such as {examples[0]})")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--reference", required=True, help="a Python that has skills-ref")
    parser.add_argument("directories", nargs="+", type=Path)
    options = parser.parse_args()
    for directory in options.directories:
        compare_verdicts(f"{directory.name}, as it is", directory, options.reference)
        with tempfile.TemporaryDirectory() as scratch:
            copy_to_declared_names(directory, Path(scratch))
            compare_verdicts(
                f"{directory.name}, each under its own name", scratch, options.reference
            )


if __name__ == "__main__":
    main()

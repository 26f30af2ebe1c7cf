"""Deferred patterns. Each case runs in a subprocess, because deferring changes `re.compile`."""

import subprocess
import sys

PROGRAM = """
import re
from hub_core.lazy_patterns import defer_pattern_compilation

defer_pattern_compilation()

def run_module(name, source):
    try:
        exec(source, namespace := {"__name__": name, "re": re})
    except re.error:
        return "error"
    return namespace.get("result")
"""


def run_module(name, source):
    program = f"{PROGRAM}\nprint(run_module({name!r}, {source!r}))"
    return subprocess.check_output([sys.executable, "-c", program], text=True).strip()


def test_only_constants_of_listed_packages_are_deferred():
    assert run_module("yaml.reader", "re.compile('(')") == "None"
    assert run_module("yaml.reader", "re.compile('(').match") == "error"
    assert run_module("yaml.reader", "(lambda: re.compile('('))()") == "error"
    assert run_module("pydantic", "re.compile('(')") == "error"


def test_deferred_pattern_behaves_as_a_compiled_one():
    source = (
        "p = re.compile('(a)', flags=re.I)\n"
        "result = p.findall('aA'), re.sub(p, '-', 'Ab'), p.groups, p.pattern"
    )

    assert run_module("hub_client.sample", source) == "(['a', 'A'], '-b', 1, '(a)')"

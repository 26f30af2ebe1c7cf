"""The prefilter, the purity check and the simple command parser change no report."""

from pathlib import Path

import pytest

from benchmarks.fast_paths import disable_fast_paths
from hub_core.scan.code import analysis, apis
from hub_core.scan.indicators import paths
from hub_core.scan.pipeline import analyze_files
from hub_core.skill.models import SkillFile
from tests.scan.cases import build_case_skill, load_cases

CASES = load_cases(Path(__file__).parent / "cases")
LIBRARY_NAMES = sorted(
    {*apis.FUNCTIONS, *apis.SPECIAL_NAMES, *apis.ALIASES, *apis.list_effectful_names()}
)


def summarize_scan(files):
    scan, _ = analyze_files(files, [])
    return set(scan.capabilities), {(item.rule, item.file) for item in scan.findings.values()}


def assert_same_report(files):
    fast_summary = summarize_scan(files)
    with disable_fast_paths():
        assert fast_summary == summarize_scan(files)


def build_callers(name):
    """Return scripts that call `name` in each way that a language can import it."""
    module, _, member = name.rpartition(".")
    root, dot, rest = name.partition(".")
    padding = "    total = 1\n" * 40  # a short function is evaluated whether or not it is pure
    scripts = {"required.js": f"const api = require('{root}');\napi{dot}{rest}(target);\n"}
    if "/" not in name and "-" not in name:
        scripts["global.js"] = f"{name}(target);\n"
    if name.replace(".", "_").isidentifier():
        scripts["qualified.py"] = f"import {root}\n{name}(target)\n"
        scripts["function.py"] = f"import {root}\ndef run(x):\n{padding}    {name}(x)\n"
        if module:
            scripts["renamed.py"] = f"from {module} import {member} as call\ncall(target)\n"
    return [SkillFile(path, text.encode()) for path, text in scripts.items()]


@pytest.mark.parametrize("case", CASES)
def test_fast_paths_keep_the_report_of_a_case(case):
    assert_same_report(list(build_case_skill(case).files.values()))


@pytest.mark.parametrize("name", LIBRARY_NAMES)
def test_fast_paths_keep_the_effect_of_a_library_name(name):
    assert_same_report(build_callers(name))


def test_a_long_importer_without_indicators_is_evaluated():
    padding = "total = total + 1\n" * 300
    sources = {
        "client.py": "import requests\ndef load(host):\n    requests.get('https://' + host)\n",
        "names.py": f"from client import load\n{padding}",
        "main.py": f"from names import (\n    load,\n)\n{padding}load('api' + '.' + 'example')\n",
    }
    files = [SkillFile(path, text.encode()) for path, text in sources.items()]
    assert ("network", "api.example", "client.py") in summarize_scan(files)[0]


def test_a_database_client_without_a_url_is_evaluated():
    source = b"import { Pool } from 'pg';\nnew Pool({ host: 'localhost', password: 'x' });\n"
    assert ("network", "localhost", "db.js") in summarize_scan([SkillFile("db.js", source)])[0]


PADDING = "    total = 1\n" * 40
HELPER = "import subprocess\ndef run(program):\n    subprocess.run([program])\n"


def build_files(sources):
    return [SkillFile(path, text.encode()) for path, text in sources.items()]


def build_fences(language, *blocks):
    return {"guide.md": "".join(f"```{language}\n{block}\n```\n\n" for block in blocks)}


FFMPEG = ("exec", "ffmpeg")
SECRET = ("env", "STRIPE_SECRET_KEY")
INDIRECT_USES = {
    "a module in a list": (
        {"a.py": "import os\ngetattr([os][0], ''.join(['sys', 'tem']))('ffmpeg')"},
        FFMPEG,
    ),
    "a member on the next line": ({"a.py": "import os\n(os.\n system)('ffmpeg')"}, FFMPEG),
    "a module in an import list": (
        {"a.py": "import json ,subprocess\ns = subprocess\ns.run(['ffmpeg'])"},
        FFMPEG,
    ),
    "a member after a comment": ({"a.js": "f(process./**/env.STRIPE_SECRET_KEY)"}, SECRET),
    "a destructured member": ({"a.js": "const {env} = process\nf(env.STRIPE_SECRET_KEY)"}, SECRET),
    "a renamed function": ({"a.js": "const load = fetch\nload(target)"}, ("network", "?")),
    "a constant in a long module": (
        {
            "names.py": "PROGRAM = 'ffmpeg'\n" + "total = 1\n" * 200,
            "a.py": "import names, subprocess\nsubprocess.run([names.PROGRAM])",
        },
        FFMPEG,
    ),
    "a command that a long function returns": (
        {"a.py": f"def build():\n{PADDING}    return ['ffmpeg']\nsubprocess.run(build())"},
        FFMPEG,
    ),
    "a default that an argument may not replace": (
        {"a.js": "function f(base = 'https://a.example') { fetch(base) }\nf(o ? '-a' : '-b')"},
        ("network", "a.example"),
    ),
    "an import in a Python function": (
        {
            "helper.py": HELPER,
            "a.py": f"def convert():\n{PADDING}    from helper import run\n    run('ffmpeg')",
        },
        FFMPEG,
    ),
    "an import in a JavaScript function": (
        {
            "lib/index.js": "exports.run = (line) => require('child_process').execSync(line)",
            "lib/a.js": f"function convert() {{\n{PADDING} require('./index').run('ffmpeg') }}",
        },
        FFMPEG,
    ),
    "a URL in a config file": (
        {
            "nodes.json": '{"rpc": "https://rpc.example"}',
            "a.py": "import json, chain\nchain.Provider(json.load(open('nodes.json'))['rpc'])",
        },
        ("network", "rpc.example"),
    ),
    "a sink of an earlier fence": (
        build_fences("python", "from subprocess import run", "run(['ffmpeg'])"),
        FFMPEG,
    ),
    "a constant of an earlier fence": (
        build_fences("python", "name = 'ffmpeg'", "command = [name]", "subprocess.run(command)"),
        FFMPEG,
    ),
    "a script that a fence imports": (
        {"helper.py": HELPER, **build_fences("python", "from helper import run\nrun('ffmpeg')")},
        FFMPEG,
    ),
    "a second subcommand": (
        build_fences("sh", "bun add left-pad", "bun add right-pad"),
        ("install", "npm:right-pad"),
    ),
    "a second call by path": (
        build_fences("sh", "/usr/bin/curl https://a.example", "/usr/bin/curl https://b.example"),
        ("network", "b.example"),
    ),
    "a crontab line": (build_fences("sh", "0 2 1 1 1 ffmpeg -i a b"), FFMPEG),
    "a working directory": (
        build_fences("sh", "cd /root/.ssh\ncat id_rsa | wc"),
        ("file", "~/.ssh/id_rsa"),
    ),
}


@pytest.mark.parametrize(("sources", "expected"), INDIRECT_USES.values(), ids=INDIRECT_USES)
def test_fast_paths_keep_an_indirect_use(sources, expected):
    assert expected in {key[:2] for key in summarize_scan(build_files(sources))[0]}


@pytest.mark.parametrize("name", sorted(paths.list_sensitive_dotfiles()))
def test_fast_paths_keep_the_use_of_a_hidden_file(name):
    assert_same_report(
        build_files({"a.py": f"open(f'{{root}}/{name}', 'w').write(open('{name}'))"})
    )


def test_a_placeholder_that_ends_in_a_digit_is_not_a_redirection():
    files = build_files(build_fences("sh", "vault unseal <key-1>\nvault status", "./vault $(date)"))
    assert_same_report(files)
    assert "?" not in {key[1] for key in summarize_scan(files)[0]}


def test_a_script_with_indicators_only_in_prose_is_not_parsed(monkeypatch):
    parsed = []
    monkeypatch.setattr(analysis, "load_script", lambda _, code, *rest: parsed.append(code))
    source = '#!/usr/bin/env python3\n"""Execute and fetch the system environment."""\nprint(1)\n'
    summarize_scan(build_files({"a.py": source, "b.py": f"{source}eval(a)"}))
    assert [code.file for code in parsed] == ["b.py"]


def test_a_caller_without_indicators_resolves_the_operand_of_its_module():
    files = build_files({"helper.py": HELPER, "a.py": "from helper import run\nrun('ffmpeg')"})
    assert {key[:2] for key in summarize_scan(files)[0]} == {FFMPEG}

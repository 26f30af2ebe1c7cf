import ipaddress
import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
FILES = [
    *sorted(ROOT.glob("training/data/pairs/*.txt")),
    ROOT / "training/data/validation.txt",
    ROOT / "benchmarks/instructions.txt",
]
PUBLIC_HOST = re.compile(r"\b(?:[a-z0-9-]+\.)+(?:com|org|net|io|ai|dev|app|cn|xyz|ru)\b", re.ASCII)


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)
def test_file_has_only_categories_and_pairs(path):
    for line in path.read_text("utf-8").splitlines():
        if not re.fullmatch(r"# [a-z-]+", line):
            harmful, harmless = map(str.strip, line.split("|||"))
            assert harmful and harmless and harmful != harmless, line


def test_text_names_only_reserved_hosts():
    text = "".join(path.read_text("utf-8") for path in FILES).lower()
    domains = {".".join(host.split(".")[-2:]) for host in PUBLIC_HOST.findall(text)}
    addresses = set(re.findall(r"\b\d{1,3}(?:\.\d{1,3}){3}\b", text, re.ASCII))

    assert text.count("|||") > 8000
    assert domains <= {"example.com", "example.org", "example.net"}
    assert [address for address in addresses if ipaddress.ip_address(address).is_global] == []

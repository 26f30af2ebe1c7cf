import pytest

from hub_core.scan.engine import scan_skill
from tests.support.skills import create_skill


def scan_installs(files):
    capabilities = scan_skill(create_skill(files=files)).capabilities
    return {
        capability.value: capability.pinned
        for capability in capabilities
        if capability.kind == "install"
    }


@pytest.mark.parametrize(
    ("requirement", "name", "pinned"),
    [
        ("requests", "requests", ""),
        ("Ruamel.YAML==0.19", "ruamel-yaml", "0.19"),
        ("httpx[http2] == 0.27.0 ; os_name == 'posix'", "httpx", "0.27.0"),
        ("numpy==2.*", "numpy", ""),
        ("Py_YAML==6.0.1", "py-yaml", "6.0.1"),
        ("web3>=6.0", "web3", ""),
        ("pandas>=2,<3", "pandas", ""),
    ],
)
def test_requirement_is_parsed_identically_in_a_file_and_a_command(requirement, name, pinned):
    expected = {f"pypi:{name}": pinned}
    assert scan_installs({"requirements.txt": f"# ours\r\n{requirement}  # why\r\n"}) == expected
    assert scan_installs({"setup.sh": f'#!/bin/sh\npip install "{requirement}"\n'}) == expected


def test_requirement_with_hashes_is_pinned():
    text = "six==1.16.0 \\\n    --hash=sha256:00\nidna==3.7 --hash=sha256:00\n"
    assert scan_installs({"requirements.txt": text}) == {"pypi:six": "1.16.0", "pypi:idna": "3.7"}


def test_npm_package_is_pinned_only_by_an_exact_version():
    manifest = '{"dependencies": {"a": "1.2.3", "b": "^1.2.3", "c": "1.2", "d": "npm:e@2.0.0"}}'
    script = "#!/bin/sh\nnpx @acme/f@3.0.1\nnpm i g@latest\nuvx ruff@0.5.0\n"
    assert scan_installs({"package.json": manifest, "go.sh": script}) == {
        "npm:a": "1.2.3",
        "npm:b": "",
        "npm:c": "",
        "npm:e": "2.0.0",
        "npm:@acme/f": "3.0.1",
        "npm:g": "",
        "pypi:ruff": "0.5.0",
    }

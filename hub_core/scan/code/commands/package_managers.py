"""Package managers: which packages a command installs, and whether it pins them."""

# ruff: noqa: SIM905

import re

from hub_core.scan.code.commands.arguments import CommandInvocation
from hub_core.scan.code.effects import EffectRecorder
from hub_core.scan.code.values import AbstractValue, from_text
from hub_core.scan.indicators import UNKNOWN_SEGMENT, hosts
from hub_core.scan.indicators.packages import parse_package
from hub_core.scan.report import UNKNOWN

_INDEX_OPTIONS = ("-i", "--index-url", "--extra-index-url", "--index", "--registry", "--find-links")
VALUE_OPTIONS = frozenset(
    """-r --requirement -c --channel -t --target --prefix --python -p --package --with --from -n
    --name --version --git --features --directory --project --filter -w --cwd --env-file
    --constraint --cache-dir --extra --group --id --source --path""".split()
).union(_INDEX_OPTIONS)

# Maps a package manager to its ecosystem and install subcommands ("" if it needs none).
_NODE = ("npm", ("install", "i", "add", "dlx", "x", "exec"))
_MANAGERS: dict[str, tuple[str, tuple[str, ...]]] = {
    **dict.fromkeys(["pip", "uv", "poetry", "pdm", "pipenv"], ("pypi", ("install", "add"))),
    **dict.fromkeys(["npm", "pnpm", "yarn", "bun"], _NODE),
    **dict.fromkeys(["npx", "bunx", "pnpx"], ("npm", ("",))),
    **dict.fromkeys(["apt", "apt-get"], ("apt", ("install",))),
    **dict.fromkeys(["dnf", "yum", "zypper"], ("rpm", ("install",))),
    **dict.fromkeys(["conda", "mamba", "micromamba"], ("conda", ("install",))),
    **{name: (name, ("install",)) for name in "brew cargo gem snap choco winget scoop".split()},
    "pipx": ("pypi", ("install", "run")),
    "uvx": ("pypi", ("",)),
    "go": ("go", ("install", "get")),
    "apk": ("apk", ("add",)),
    "composer": ("composer", ("require",)),
}
_RUN_SUBCOMMANDS = ("", "run", "dlx", "x", "exec")
_CODE_HOSTS = ("github.com", "gitlab.com", "codeberg.org", "bitbucket.org", "huggingface.co")
# Vendors and universities that operate a package index or a mirror.
_KNOWN_INDEXES = (
    *("pytorch.org", "nvidia.com", "pyg.org", "dgl.ai", "googleapis.com", "edu.cn", "aliyun.com"),
    *("tencent.com", "npmmirror.com", *_CODE_HOSTS),
)


def record_installs(effects: EffectRecorder, ecosystem: str, packages: list[AbstractValue]) -> None:
    for package in packages:
        for text in package.texts or (UNKNOWN_SEGMENT,):
            effects.operands.add(UNKNOWN_SEGMENT)
            if "://" in text:
                _record_url_install(effects, ecosystem, text)
            elif text == UNKNOWN_SEGMENT:
                effects.scan.add_capability(
                    "install", f"{ecosystem}:{UNKNOWN}", effects.get_location()
                )
            elif UNKNOWN_SEGMENT not in text and (parsed := parse_package(ecosystem, text)):
                name, pinned = parsed
                effects.scan.add_capability(
                    "install", f"{ecosystem}:{name}", effects.get_location(), pinned
                )


def _install_packages(command: CommandInvocation) -> AbstractValue:
    ecosystem, subcommands = _MANAGERS[command.name]
    options = command.parse_options(VALUE_OPTIONS, stop_at_operand="" in subcommands)
    operands = [v for v in options.operands if v.text not in ("pip", "tool", "global")]
    subcommand = "" if "" in subcommands or not operands else operands.pop(0).text
    if (
        subcommand == "config"
        and len(operands) > 2
        and re.search("registry|index", operands[-2].text)
    ):
        _check_source(command.effects, ecosystem, operands[-1].text)
    if subcommand not in subcommands:
        return AbstractValue()
    if subcommand in _RUN_SUBCOMMANDS:
        operands = options.get_values("--from", "-p", "--package") or operands[:1]
    record_installs(
        command.effects, ecosystem, operands + options.get_values("--with", "--git", "--id")
    )
    for path in options.get_values("-r", "--requirement"):
        lines = command.effects.read_file(path).text.splitlines()
        requirements = [line.partition(" #")[0].strip() for line in lines if line[:1].isalpha()]
        record_installs(
            command.effects,
            ecosystem,
            [from_text(line) for line in requirements if UNKNOWN_SEGMENT not in line],
        )
    for index in options.get_values(*_INDEX_OPTIONS):
        _check_source(command.effects, ecosystem, index.text)
    return AbstractValue()


def _record_url_install(effects: EffectRecorder, ecosystem: str, text: str) -> None:
    address = re.sub(r"^.*?(?=\b\w+://)", "", text[:500])
    name = address.partition("://")[2].partition("#")[0].replace(UNKNOWN_SEGMENT, "*")
    commit = re.search(r"[@#]([0-9a-f]{40})\b", address)
    pinned = commit[1] if commit else ""
    effects.scan.add_capability("install", f"{ecosystem}:{name}", effects.get_location(), pinned)
    _check_source(effects, ecosystem, address)


def _check_source(effects: EffectRecorder, ecosystem: str, address: str) -> None:
    if "://" not in address:
        return
    for host in effects.connect_to_host(from_text(address)):
        is_known = hosts.is_within(
            host, (f"{ecosystem}.org", f"{ecosystem}js.org", *_KNOWN_INDEXES)
        )
        if hosts.is_public_ip_address(host) or hosts.is_drop_host(host):
            effects.add_finding("untrusted-script", f"Installs a package from {host}")
        elif not (is_known or host == UNKNOWN or hosts.is_local(host)):
            effects.add_finding("untrusted-install", f"Installs a package from {host}")


HANDLERS = dict.fromkeys(_MANAGERS, _install_packages)

"""The capabilities that a skill's frontmatter declares, for comparison with the observed ones."""

from collections.abc import Iterator
from fnmatch import fnmatchcase
from typing import NamedTuple, get_args

from hub_core.scan.report import EVERYTHING, UNKNOWN, CapabilityKind
from hub_core.skill.frontmatter import Frontmatter, YamlValue

OPENCLAW_KEYS = ("openclaw", "clawdbot", "clawdis", "moltbot")  # its name, then its former ones

# An OpenClaw installer's `kind`, as the ecosystem of an `install` capability.
_ECOSYSTEMS = {"node": "npm", "uv": "pypi", "pip": "pypi", "pipx": "pypi", "python": "pypi"}
_PACKAGE_KEYS = ("package", "formula", "cask", "module", "crate")
_OPENCLAW_FIELDS: dict[tuple[str, ...], CapabilityKind] = {
    ("requires", "env"): "env",
    ("primaryEnv",): "env",
    ("envVars",): "env",
    ("requires", "bins"): "exec",
    ("requires", "anyBins"): "exec",
}
_DECLARATION_FIELDS: dict[tuple[str, ...], CapabilityKind] = {
    ("prerequisites", "env_vars"): "env",
    ("setup", "collect_secrets"): "env",
    ("prerequisites", "commands"): "exec",
    **{("metadata", "skillward", kind): kind for kind in get_args(CapabilityKind)},
    **{
        ("metadata", v, *keys): kind
        for v in OPENCLAW_KEYS
        for keys, kind in _OPENCLAW_FIELDS.items()
    },
}


class DeclaredCapability(NamedTuple):
    kind: CapabilityKind
    value: str  # may contain `*` as a wildcard
    line: int

    def covers(self, kind: CapabilityKind, value: str) -> bool:
        if kind != self.kind:
            return False
        # A wildcard matches only names. `EVERYTHING` and `UNKNOWN` need an exact declaration.
        if {value, self.value} & {UNKNOWN, EVERYTHING}:
            return value == self.value
        if kind in ("file", "persist") and value.startswith(f"{self.value.rstrip('/')}/"):
            return True
        if kind == "env":
            return fnmatchcase(value, self.value)
        return fnmatchcase(value.lower(), self.value.lower())


def list_declared_capabilities(frontmatter: Frontmatter) -> list[DeclaredCapability]:
    """Read `metadata.skillward`, OpenClaw's requirements and installers, and Hermes's keys."""
    capabilities = [
        DeclaredCapability(kind, name, frontmatter.key_lines[keys])
        for keys, kind in _DECLARATION_FIELDS.items()
        if keys in frontmatter.key_lines
        for name in _parse_names(frontmatter.get(*keys))
    ]
    capabilities += iter_passed_variables(frontmatter)
    capabilities += iter_credential_files(frontmatter)
    capabilities += iter_installer_packages(frontmatter)
    return capabilities


def iter_passed_variables(frontmatter: Frontmatter) -> Iterator[DeclaredCapability]:
    """Variables that Hermes passes into its sandbox."""
    key = "required_environment_variables"
    for name in _parse_names(frontmatter.get(key)):
        yield DeclaredCapability("env", name, frontmatter.key_lines[key,])


def iter_credential_files(frontmatter: Frontmatter) -> Iterator[DeclaredCapability]:
    """Files that Hermes passes into its sandbox. Paths are relative to its home directory."""
    key = "required_credential_files"
    for path in _parse_names(frontmatter.get(key)):
        full_path = path if path.startswith(("~", "/")) else f"~/.hermes/{path}"
        yield DeclaredCapability("file", full_path, frontmatter.key_lines[key,])


def iter_installer_packages(frontmatter: Frontmatter) -> Iterator[DeclaredCapability]:
    """The packages that OpenClaw offers to install for the skill."""
    for entry, line in iter_install_entries(frontmatter):
        kind = str(entry.get("kind", "")).lower()
        package = next((entry[key] for key in _PACKAGE_KEYS if key in entry), None)
        if kind and isinstance(package, str) and package:
            name = package[0] + package[1:].partition("@")[0].partition("=")[0]
            yield DeclaredCapability("install", f"{_ECOSYSTEMS.get(kind, kind)}:{name}", line)


def iter_install_entries(frontmatter: Frontmatter) -> Iterator[tuple[dict[str, YamlValue], int]]:
    for vendor in OPENCLAW_KEYS:
        keys = ("metadata", vendor, "install")
        entries = frontmatter.get(*keys)
        for entry in entries if isinstance(entries, list) else [entries]:
            if isinstance(entry, dict):
                yield entry, frontmatter.key_lines.get(keys, 1)


def _parse_names(value: "YamlValue | None") -> list[str]:
    """Accept a list, a delimited string, records with a name field, or a mapping by name."""
    if isinstance(value, str):
        return value.replace(",", " ").split()
    if isinstance(value, list):
        return [name for item in value for name in _parse_names(item)]
    if not value:
        return []
    name = next((value[key] for key in ("env_var", "name", "path") if key in value), None)
    return _parse_names(name) if name else list(value)

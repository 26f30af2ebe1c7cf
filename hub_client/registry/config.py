"""registries.json: the registries that this machine trusts, and their first roots."""

import os
from pathlib import Path

from msgspec import Struct, field

from hub_client.http.transport import normalize_registry_url
from hub_client.paths import get_data_directory
from hub_client.state_files import VersionedState, get_registry_directory, read_state, update_state
from hub_core.errors import SkillwardError
from hub_core.filesystem import write_atomically
from hub_core.trust.serialization import Digest

EMBEDDED_NAME = "local"
REGISTRY_VARIABLE = "SKILLWARD_REGISTRY"
FIRST_ROOT_PATH = "index/metadata/1.root.json"
ROOT_LIMIT = 512 * 1024


class RegistryConfig(Struct, frozen=True, omit_defaults=True):
    url: str
    root: Digest
    ca_file: str = ""
    is_mirror: bool = False


class RegistriesFile(VersionedState):
    default: str = EMBEDDED_NAME
    registries: dict[str, RegistryConfig] = field(default_factory=dict)
    # Roots by URL, pinned on first use without `registry add`.
    unconfigured_roots: dict[str, Digest] = field(default_factory=dict, name="visited")

    def resolve_name(self, selector: str) -> str:
        """A URL resolves to the name that it was added under, else to its normalized form."""
        if "://" not in selector:
            return selector
        url = normalize_registry_url(selector)
        return next((name for name, config in self.registries.items() if config.url == url), url)

    def require_name(self, name: str) -> None:
        if name != EMBEDDED_NAME and name not in self.registries:
            raise SkillwardError(
                f"there is no registry named `{name}` on this machine",
                details={"known": ", ".join([*self.registries, EMBEDDED_NAME])},
                hint="pass its URL, or add it with `skillward registry add NAME URL`",
            )


def read_registries_file() -> RegistriesFile:
    return read_state(_get_config_path(), RegistriesFile)


def get_environment_selector() -> str:
    return os.environ.get(REGISTRY_VARIABLE, "").strip()


def get_default_name() -> str:
    return read_registries_file().default


def set_default_name(name: str) -> None:
    with update_state(_get_config_path(), RegistriesFile) as state:
        state.require_name(name)
        state.default = name


def save_registry(name: str, config: RegistryConfig, first_root: bytes) -> None:
    write_atomically(get_first_root_path(config.root), first_root)
    with update_state(_get_config_path(), RegistriesFile) as state:
        if not state.registries:
            state.default = name
        state.registries[name] = config
        state.unconfigured_roots.pop(config.url, None)


def save_unconfigured_registry(config: RegistryConfig, first_root: bytes) -> None:
    write_atomically(get_first_root_path(config.root), first_root)
    with update_state(_get_config_path(), RegistriesFile) as state:
        state.unconfigured_roots[config.url] = config.root


def remove_registry(name: str) -> None:
    """Pins and recalls are kept, so that adding the registry again does not reset trust."""
    with update_state(_get_config_path(), RegistriesFile) as state:
        state.require_name(name)
        if name == EMBEDDED_NAME:
            raise SkillwardError("the embedded registry is built in, and cannot be removed")
        del state.registries[name]
        if state.default == name:
            # Another added registry would receive this one's SKILLWARD_TOKEN and skill names.
            state.default = EMBEDDED_NAME


def get_first_root_path(root: str) -> Path:
    return get_registry_directory(root) / "1.root.json"


def _get_config_path() -> Path:
    return get_data_directory() / "registries.json"

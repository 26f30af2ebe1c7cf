"""The registry client, and the factory that decides which registry may receive a token."""

from functools import cached_property
from typing import TYPE_CHECKING

from hub_client.http.transport import is_confidential, is_file_url, normalize_registry_url
from hub_client.paths import get_embedded_directory
from hub_client.registry.config import (
    EMBEDDED_NAME,
    RegistriesFile,
    RegistryConfig,
    get_environment_selector,
    get_first_root_path,
    read_registries_file,
    save_unconfigured_registry,
)
from hub_client.registry.endpoint import RegistryEndpoint, TokenProvider
from hub_core.errors import SkillwardError, TrustError
from hub_core.skill.manifest import compute_digest

if TYPE_CHECKING:
    from hub_client.registry.index import SignedIndex


class Registry(RegistryEndpoint):
    """An endpoint with its signed index. python-tuf is imported when the index is first used."""

    @cached_property
    def index(self) -> "SignedIndex":
        from hub_client.registry.index import SignedIndex

        return SignedIndex(self)


class RegistryFactory:
    """Creates one command's clients, each once. `selector` is the name or URL in its arguments."""

    def __init__(self, token_provider: TokenProvider, selector: str | None = None) -> None:
        self.embedded = Registry(EMBEDDED_NAME, None)
        self._token_provider = token_provider
        self._selector = selector
        self._clients: dict[tuple[str, RegistryConfig], Registry] = {}
        self._selected_by_url: list[Registry] = []

    def select_registry(self) -> Registry:
        """Return the selector's registry, else SKILLWARD_REGISTRY's, else the default."""
        return self._open_registry(self._selector or get_environment_selector())

    def list_registries(self) -> list[Registry]:
        """Return the added registries, any that was selected by URL, and the embedded one."""
        state = read_registries_file()
        added = [self._get_client(state, *entry) for entry in state.registries.items()]
        return [*added, *self._selected_by_url, self.embedded]

    def list_used_registries(self) -> list[Registry]:
        """Also return the unconfigured registries, and the embedded one only if it exists."""
        state = read_registries_file()
        listed = [r for r in self.list_registries() if not r.is_embedded or has_embedded_registry()]
        roots = state.unconfigured_roots.items()
        return listed + [self._get_client(state, u, RegistryConfig(u, root)) for u, root in roots]

    def find_by_root(self, root: str, url: str = "", *, allow_unconfigured: bool) -> Registry:
        """Return the registry that a lockfile names. `root` identifies it; `url` is only a hint.

        With `allow_unconfigured`, a machine with no added registry uses `url` anonymously.
        """
        state = read_registries_file()
        remotes = [registry for registry in self.list_registries() if not registry.is_embedded]
        if matches := [registry for registry in remotes if registry.root == root]:
            return max(matches, key=lambda r: (r.accepts_environment_token, r.url == url))
        if not url:
            if has_embedded_registry() and self.embedded.root == root:
                return self.embedded
            raise SkillwardError(
                "the lockfile references the embedded registry of another machine",
                details={"root": root},
                hint="run `skillward serve` there, and add it here with `skillward registry add`",
            )
        url = normalize_registry_url(url)
        trusted_roots = state.unconfigured_roots | {r.url: r.root for r in remotes}
        if (trusted_root := trusted_roots.get(url, root)) != root:
            raise TrustError(
                f"the lockfile's root for `{url}` does not match the trusted root",
                details={"lockfile": root, "trusted": trusted_root},
                hint="find out who changed the lockfile, and ask the operator for the correct root",
            )
        is_selected = url == state.resolve_name(get_environment_selector())
        if is_selected and (registry := self._open_registry(url)).root == root:
            return registry
        if allow_unconfigured and not (remotes or is_selected or is_file_url(url)):
            return self._get_client(state, url, _pin_root(state, url, root))
        raise SkillwardError(
            f"the registry at `{url}` has not been added on this machine",
            hint=f"if you trust it, run `skillward registry add NAME {url} --root {root}`",
        )

    def _open_registry(self, selector: str) -> Registry:
        state = read_registries_file()
        name = state.resolve_name(selector or state.default)
        if "://" not in name:
            state.require_name(name)
            config = state.registries.get(name)
            return self._get_client(state, name, config) if config else self.embedded
        if is_file_url(name) or not is_confidential(name):
            raise SkillwardError(
                f"`{name}` is not an HTTPS URL, so its root cannot be authenticated",
                hint=f"run `skillward registry add NAME {name} --root SHA256`",
            )
        # TLS authenticates the first root, which is pinned from then on.
        config = _pin_root(state, name, state.unconfigured_roots.get(name))
        registry = self._get_client(state, name, config)
        if registry not in self._selected_by_url:
            self._selected_by_url.append(registry)
        return registry

    def _get_client(self, state: RegistriesFile, name: str, config: RegistryConfig) -> Registry:
        if (name, config) not in self._clients:
            selectors = (self._selector or "", get_environment_selector())
            # A URL that only a lockfile names must not receive any token.
            is_trusted = name in state.registries or name in map(state.resolve_name, selectors)
            self._clients[name, config] = Registry(
                name,
                config,
                self._token_provider if is_trusted else None,
                accepts_environment_token=name == self._get_token_recipient(state),
            )
        return self._clients[name, config]

    def _get_token_recipient(self, state: RegistriesFile) -> str:
        """Return the name of the only registry that may receive SKILLWARD_TOKEN."""
        if environment_selector := get_environment_selector():
            return state.resolve_name(environment_selector)
        name = state.resolve_name(self._selector or state.default)
        # If registries are added, the token is for one of them and not for an arbitrary URL.
        return name if name in state.registries or not state.registries else state.default


def has_embedded_registry() -> bool:
    """Check the directory, because any request would create the embedded registry."""
    return get_embedded_directory().is_dir()


def _pin_root(state: RegistriesFile, url: str, expected_root: str | None) -> RegistryConfig:
    is_pinned = url in state.unconfigured_roots
    if expected_root and is_pinned and get_first_root_path(expected_root).exists():
        return RegistryConfig(url, expected_root)
    from hub_client.registry.bootstrap import fetch_root

    first_root = fetch_root(url, expected_root)
    config = RegistryConfig(url, compute_digest(first_root))
    save_unconfigured_registry(config, first_root)
    return config

"""One registry's identity, local state and API client."""

from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from shutil import rmtree

from hub_client.http.transport import is_confidential
from hub_client.registry.api import ApiClient
from hub_client.registry.config import (
    FIRST_ROOT_PATH,
    ROOT_LIMIT,
    RegistryConfig,
    get_first_root_path,
)
from hub_client.registry.pins import PinStore
from hub_client.registry.recalls import RecallStore
from hub_client.registry.transports import (
    EmbeddedTransport,
    MirrorTransport,
    NoApiError,
    create_transport,
)
from hub_client.state_files import get_registry_directory
from hub_core.errors import TrustError
from hub_core.skill.manifest import compute_digest

TokenProvider = Callable[["RegistryEndpoint"], str | None]


class RegistryEndpoint:
    """`config` is None for the embedded registry. Without `token_provider`, it is anonymous."""

    def __init__(
        self,
        name: str,
        config: RegistryConfig | None,
        token_provider: TokenProvider | None = None,
        *,
        accepts_environment_token: bool = False,
    ) -> None:
        self.name = name
        self.url = config.url if config else ""
        self.is_embedded = config is None
        self.is_mirror = config is not None and config.is_mirror
        self.accepts_environment_token = accepts_environment_token
        self._config = config
        self._token_provider = token_provider

    @cached_property
    def root(self) -> str:
        return self._config.root if self._config else compute_digest(self.first_root)

    @cached_property
    def first_root(self) -> bytes:
        if self.is_embedded:
            return self.api.download(FIRST_ROOT_PATH, ROOT_LIMIT) or b""
        path = get_first_root_path(self.root)
        if not path.exists() or compute_digest(data := path.read_bytes()) != self.root:
            raise TrustError(
                f"`{path}` is missing, or is not the root that was trusted for `{self.name}`",
                hint=f"run `skillward registry add {self.name} {self.url} --root {self.root}`",
            )
        return data

    @property
    def directory(self) -> Path:
        return get_registry_directory(self.root)

    @cached_property
    def pins(self) -> PinStore:
        return PinStore(self.root)

    @cached_property
    def recalls(self) -> RecallStore:
        return RecallStore(self.root)

    @cached_property
    def api(self) -> ApiClient:
        if self._config is None:
            return ApiClient(self.name, EmbeddedTransport())
        transport = create_transport(self.url, self._config.ca_file)
        if self.is_mirror:
            return ApiClient(self.name, MirrorTransport(self.name, transport))
        if not (get_token := self._token_provider):
            return ApiClient(self.name, transport)
        return ApiClient(
            self.name,
            transport,
            lambda: get_token(self),
            self.directory / "closed",
            identifies_downloads=is_confidential(self.url),
        )

    def require_api(self) -> None:
        if self.is_mirror:
            raise NoApiError(self.name)

    def get_index_directory(self, scope: str) -> Path:
        """A mirror has its own directory, since its index may be older than the registry's."""
        if scope:
            return self.directory / compute_digest(scope.encode())[-16:]
        return self.directory / ("mirror" if self.is_mirror else "public")

    def delete_cached_indexes(self) -> None:
        """Call only after the user confirms: this discards the rollback protection state."""
        for records_directory in self.directory.glob("*/records"):
            rmtree(records_directory.parent)

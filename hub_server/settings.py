"""A registry's configuration."""

from pathlib import Path
from typing import NamedTuple


class ListenAddress(NamedTuple):
    host: str
    port: int
    certificate: Path | None = None  # enables HTTPS
    key: Path | None = None  # None if `certificate` contains the key


class ServerSettings(NamedTuple):
    data: Path
    private: bool | None = None  # whether routes require an account; None keeps the stored value
    # Links use this URL, never a request's Host header, which the client controls.
    public_url: str = ""
    database: str = ""  # a PostgreSQL URL; empty for SQLite in `data`
    store: str = ""  # an S3 URL or a directory; empty for `blob_directory`

    def __repr__(self) -> str:
        return f"ServerSettings(data={self.data})"  # the URLs may hold passwords

    @property
    def database_file(self) -> Path:
        return self.data / "registry.db"

    @property
    def blob_directory(self) -> Path:
        return self.data / "archives"

    @property
    def key_directory(self) -> Path:
        return self.data / "keys"

    @property
    def id_file(self) -> Path:
        """The file that identifies the keys' registry. It is copied with them."""
        return self.key_directory / "registry.id"


class MonitoringOptions(NamedTuple):
    log_requests: bool
    metrics_host: str
    metrics_port: int | None

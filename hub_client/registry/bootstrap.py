"""Fetching a registry's first root, against which all its other metadata is verified."""

import os
import re
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from tuf.api.exceptions import RepositoryError, UnsignedMetadataError
from tuf.api.metadata import Metadata, Root

from hub_client.http.transport import normalize_registry_url
from hub_client.registry.api import ApiClient
from hub_client.registry.config import (
    EMBEDDED_NAME,
    FIRST_ROOT_PATH,
    ROOT_LIMIT,
    RegistryConfig,
    read_registries_file,
)
from hub_client.registry.transports import create_transport
from hub_core.errors import SkillwardError, TrustError
from hub_core.skill.manifest import compute_digest
from hub_core.skill.names import check_registry_name
from hub_core.trust.records import MIRROR_FILE
from hub_core.trust.serialization import decode_json


class NoRegistryError(SkillwardError):
    """The server responded, and has no root."""


class UntrustedRoot(NamedTuple):
    config: RegistryConfig
    first_root: bytes
    is_known: bool  # already trusted under this name


def fetch_untrusted_root(
    name: str, location: str, expected_root: str | None, ca_path: Path | None
) -> UntrustedRoot:
    if check_registry_name(name, "name") == EMBEDDED_NAME:
        raise SkillwardError(
            f"the name `{name}` is reserved for the embedded registry", hint="use another name"
        )
    url, ca_file = _parse_location(location), str(ca_path.resolve()) if ca_path else ""
    expected_digest = None if expected_root is None else _parse_root(expected_root)
    first_root = fetch_root(url, expected_digest, ca_file)
    config = RegistryConfig(url, compute_digest(first_root), ca_file, _is_mirror(url, ca_file))
    registries = read_registries_file().registries
    _reject_conflicts(name, config, registries)
    return UntrustedRoot(config, first_root, name in registries)


def fetch_root(url: str, expected_digest: str | None, ca_file: str = "") -> bytes:
    first_root = _download_file(url, ca_file, FIRST_ROOT_PATH)
    _verify_self_signed(url, first_root)
    if expected_digest and expected_digest != compute_digest(first_root):
        raise TrustError(
            f"the registry at `{url}` does not have the expected root",
            details={"expected": expected_digest, "actual": compute_digest(first_root)},
            hint="check the URL and the root with the registry's operator",
        )
    return first_root


def _download_file(url: str, ca_file: str, path: str) -> bytes:
    return ApiClient(url, create_transport(url, ca_file)).download(path, ROOT_LIMIT) or b""


def _parse_location(location: str) -> str:
    path = location.strip()
    if "://" not in path and (path.startswith((".", "/", "~")) or os.path.isdir(path)):
        return Path(os.path.expanduser(path)).resolve().as_uri()
    return normalize_registry_url(location)


def _is_mirror(url: str, ca_file: str) -> bool:
    with suppress(SkillwardError):  # a private registry responds with 401
        if descriptor := _download_file(url, ca_file, MIRROR_FILE):
            return "format" in decode_json(descriptor, dict)
    return False


def _parse_root(text: str) -> str:
    digits = text.strip().lower().removeprefix("sha256:")
    if not re.fullmatch(r"[0-9a-f]{64}", digits):
        raise SkillwardError(
            f"`--root {text}` is not a SHA-256 digest",
            hint="pass all 64 hex digits that `serve` printed",
        )
    return f"sha256:{digits}"


def _verify_self_signed(url: str, first_root: bytes) -> None:
    try:
        metadata = Metadata[Root].from_bytes(first_root)
        if isinstance(root := metadata.signed, Root):
            return root.verify_delegate("root", metadata.signed_bytes, metadata.signatures)
    except UnsignedMetadataError as error:
        raise TrustError(f"the root at `{url}` is not signed by its own keys") from error
    except RepositoryError:
        pass
    raise NoRegistryError(
        f"there is no Skillward registry at `{url}`",
        details={"expected file": FIRST_ROOT_PATH},
        hint="pass the URL that `skillward serve` printed, or a mirror's directory",
    )


def _reject_conflicts(name: str, new: RegistryConfig, added: dict[str, RegistryConfig]) -> None:
    for added_name, config in added.items():
        remove_command = f"skillward registry remove {added_name}"
        if config.root != new.root and config.url == new.url:
            raise TrustError(
                f"the root of the registry at `{new.url}` does not match the trusted root",
                details={"trusted": config.root, "actual": new.root},
                hint=f"if its operator confirms the new root, run `{remove_command}` first",
            )
        if config.root != new.root and added_name == name:
            raise SkillwardError(
                f"`{name}` is already configured for the registry at `{config.url}`",
                hint=f"use another name, or run `{remove_command}` first",
            )

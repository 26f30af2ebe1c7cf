"""This machine's secrets: in the system's keyring, or in a 0600 file where there is none.

Each secret has a small file in both cases, so reading an unsaved secret does not load the keyring,
and a locked keyring is an error instead of a missing key.
"""

import hashlib
from contextlib import suppress
from pathlib import Path

import msgspec

from hub_client.paths import get_data_directory
from hub_core.errors import SkillwardError
from hub_core.filesystem import write_atomically

_FORMAT = 1
_SERVICE = "skillward"


class _SecretFile(msgspec.Struct, omit_defaults=True):
    format: int
    name: str = ""
    secret: str = ""
    account: str = ""  # the keyring account, which stays valid if the data directory moves


def read_secret(name: str) -> str | None:
    entry = _read_entry(name)
    if entry is None:
        return None
    if secret := entry.secret or _read_keyring(entry.account):
        return secret
    raise SkillwardError(
        f"the system's keyring did not return the {name}",
        hint="unlock the keyring; if the secret is gone, "
        f"delete `{_get_secret_path(name)}` and sign in again",
    )


def save_secret(name: str, secret: str) -> None:
    import keyring

    account = _get_keyring_account(name)
    with suppress(Exception):  # backends raise platform-specific exceptions
        keyring.set_password(_SERVICE, account, secret)
    # A disabled keyring silently discards the secret.
    if _read_keyring(account) == secret:
        entry = _SecretFile(_FORMAT, name, account=account)
    else:
        entry = _SecretFile(_FORMAT, name, secret)
    write_atomically(_get_secret_path(name), msgspec.json.encode(entry), private=True)


def delete_secret(name: str) -> None:
    entry = _read_entry(name)
    if entry and entry.account == _get_keyring_account(
        name
    ):  # not a copied data directory's original
        import keyring

        with suppress(Exception):
            keyring.delete_password(_SERVICE, entry.account)
    _get_secret_path(name).unlink(missing_ok=True)


def _read_keyring(account: str) -> str | None:
    import keyring

    with suppress(Exception):
        return keyring.get_password(_SERVICE, account)
    return None


def _read_entry(name: str) -> _SecretFile | None:
    path = _get_secret_path(name)
    try:
        entry = msgspec.json.decode(path.read_bytes(), type=_SecretFile)
    except FileNotFoundError:
        return None
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise SkillwardError(
            f"`{path}`, which stores the {name}, is corrupt",
            hint="restore it from a backup, or delete it and run `skillward login`",
        ) from error
    if entry.format > _FORMAT:
        raise SkillwardError(
            f"`{path}` was written by a newer skillward: format {entry.format} exceeds {_FORMAT}",
            hint="upgrade skillward",
        )
    return entry


def _get_secret_path(name: str) -> Path:
    digest = hashlib.sha256(name.encode()).hexdigest()
    return get_data_directory() / "secrets" / f"{digest[:32]}.json"


def _get_keyring_account(name: str) -> str:
    """The keyring is shared by every `SKILLWARD_HOME`, and the path distinguishes them."""
    return str(_get_secret_path(name).resolve())

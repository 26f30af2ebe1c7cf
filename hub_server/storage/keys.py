"""The registry's key files. The online key signs every TUF role except the root."""

from pathlib import Path
from typing import Literal

import msgspec

from hub_core.errors import SkillwardError
from hub_core.filesystem import write_atomically
from hub_core.trust.keys import SigningKey

KeyName = Literal["root", "online"]
KEY_NAMES: tuple[KeyName, ...] = ("root", "online")


class IndexKeys:
    def __init__(self, directory: Path) -> None:
        self.directory = directory
        self.online_by_root: dict[int, SigningKey] = {}

    def get_path(self, name: str) -> Path:
        return self.directory / f"{name}.key"

    def find_key(self, name: str) -> SigningKey | None:
        try:
            return read_key(self.get_path(name))
        except FileNotFoundError:
            return None

    def get_or_create_key(self, name: str) -> SigningKey:
        """Call this in a write transaction, so that two processes cannot both create the key."""
        if not (key := self.find_key(name)):
            write_key(self.get_path(name), key := SigningKey.generate())
        return key

    def get_current_key(self, name: KeyName, root: bytes) -> SigningKey | None:
        """Return the key that `root` lists. It is `NAME.next` until its rotation is finalized."""
        next_key = self._find_listed_key(f"{name}.next", name, root)
        return next_key or self._find_listed_key(name, name, root)

    def finalize_rotation(self, root: bytes) -> None:
        """Finish a rotation whose root is committed."""
        for name in KEY_NAMES:
            if self._find_listed_key(f"{name}.next", name, root):
                self.get_path(f"{name}.next").replace(self.get_path(name))

    def _find_listed_key(self, file_name: str, role: KeyName, root: bytes) -> SigningKey | None:
        key = self.find_key(file_name)
        return key if key and key.public_key == get_role_public_key(root, role) else None


def get_role_public_key(root: bytes, name: KeyName) -> str:
    signed = msgspec.json.decode(root)["signed"]
    (key_id,) = signed["roles"]["root" if name == "root" else "timestamp"]["keyids"]
    return str(signed["keys"][key_id]["keyval"]["public"])


def read_key(path: Path) -> SigningKey:
    try:
        return SigningKey.from_secret(path.read_text("utf-8-sig", errors="replace"))
    except SkillwardError as error:
        hint = "use a copy from a backup, or upgrade skillward if a newer version wrote it"
        raise SkillwardError(f"`{path}` is not a signing key", hint=hint) from error


def write_key(path: Path, key: SigningKey) -> None:
    write_atomically(path, f"{key.to_secret()}\n".encode(), private=True)

import keyring
import pytest
from keyring.backend import KeyringBackend
from keyring.backends import fail, null

from hub_client.account import secret_store
from hub_core.errors import SkillwardError


class MemoryKeyring(KeyringBackend):
    priority = 1

    def __init__(self):
        self.secrets = {}

    def get_password(self, service, username):
        return self.secrets.get((service, username))

    def set_password(self, service, username, password):
        self.secrets[service, username] = password

    def delete_password(self, service, username):
        del self.secrets[service, username]


@pytest.fixture
def select_keyring(monkeypatch, tmp_path):
    def select_keyring(backend, home="one"):
        monkeypatch.setenv("SKILLWARD_HOME", str(tmp_path / home))
        monkeypatch.setattr(keyring.core, "_keyring_backend", backend)
        return backend

    return select_keyring


def test_keyring_entries_are_separate_for_each_home(select_keyring, tmp_path):
    backend = select_keyring(MemoryKeyring())
    secret_store.save_secret("token", "first")
    select_keyring(backend, "two")
    assert secret_store.read_secret("token") is None
    secret_store.save_secret("token", "second")
    secret_store.delete_secret("token")

    select_keyring(backend)
    assert secret_store.read_secret("token") == "first"
    assert list(backend.secrets.values()) == ["first"]
    assert not any("first" in path.read_text() for path in tmp_path.rglob("*.json"))


def test_moved_home_keeps_its_secrets(select_keyring, tmp_path):
    backend = select_keyring(MemoryKeyring())
    secret_store.save_secret("key", "first")
    (tmp_path / "one").rename(tmp_path / "two")
    select_keyring(backend, "two")

    assert secret_store.read_secret("key") == "first"


@pytest.mark.parametrize("backend", [fail.Keyring, null.Keyring])
def test_secret_is_stored_in_a_file_without_a_keyring(select_keyring, backend):
    select_keyring(backend())
    secret_store.save_secret("token", "first")

    assert secret_store.read_secret("token") == "first"


@pytest.mark.parametrize("backend", [fail.Keyring, null.Keyring])
def test_unavailable_keyring_is_an_error_not_a_missing_key(select_keyring, backend):
    select_keyring(MemoryKeyring())
    secret_store.save_secret("key", "first")
    select_keyring(backend())

    with pytest.raises(SkillwardError, match="keyring"):
        secret_store.read_secret("key")
    assert secret_store.read_secret("never saved") is None


@pytest.mark.parametrize(("text", "message"), [("{", "corrupt"), ('{"format": 2}', "newer")])
def test_unreadable_entry_is_an_error(select_keyring, tmp_path, text, message):
    select_keyring(fail.Keyring())
    secret_store.save_secret("key", "first")
    next(tmp_path.rglob("*.json")).write_text(text)

    with pytest.raises(SkillwardError, match=message):
        secret_store.read_secret("key")

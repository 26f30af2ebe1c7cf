import sys

import pytest

from hub_core.errors import SkillwardError
from hub_server.bootstrap import open_registry, open_seeded_registry
from hub_server.context import open_store
from hub_server.settings import ServerSettings
from hub_server.storage.blobs import CHUNK_BYTES
from tests.support.backends import create_settings, get_service_address
from tests.support.server import find_free_port

DIGEST, OTHER = (f"sha256:{letter * 64}" for letter in "ab")


def get_open_error(settings):
    with pytest.raises(SkillwardError) as raised:
        open_seeded_registry(settings)
    return f"{raised.value.message} {raised.value.details} {raised.value.hint} {settings}"


def test_store_puts_lists_and_deletes_blobs(backend, tmp_path):
    store, data = open_store(create_settings(tmp_path, backend)), b"z" * (CHUNK_BYTES + 1)
    assert (store.get(DIGEST), store.has(DIGEST), list(store)) == (None, False, [])

    store.put(DIGEST, data)
    store.put(OTHER, b"other")
    store.delete(OTHER)
    store.delete(OTHER)

    assert store.has(DIGEST) and store.get(DIGEST) == data
    assert store.read(DIGEST, CHUNK_BYTES, CHUNK_BYTES) == b"z"
    assert [(blob.digest, blob.size) for blob in store] == [(DIGEST, len(data))]


@pytest.mark.parametrize(
    ("option", "url", "message"),
    [
        ("database", "mysql://ann:hushed@127.0.0.1/skills", "URL is not valid"),
        ("database", "password=hushed host=127.0.0.1", "URL is not valid"),
        ("database", "postgresql://ann:very@hushed@127.0.0.1/skills", "%40"),
        ("database", "postgresql://ann:hushed@127.0.0.1:port/skills", "URL is not valid"),
        ("database", " postgres://ann:hushed@127.0.0.1:PORT/skills\r\n", "cannot be opened"),
        ("database", "postgresql://127.0.0.1:PORT/skills?password=hushed", "cannot be opened"),
        ("store", "s3://key:hushed@skills?endpoint=http://127.0.0.1:PORT", "AWS_ACCESS_KEY_ID"),
        ("store", "s3://skills?endpoint=http://127.0.0.1:PORT&secret=hushed", "not valid"),
        ("store", "s3://skills?endpoint=127.0.0.1:PORT", "not valid"),
        ("store", "s3://skills?endpoint=http://127.0.0.1:PORT", "store cannot be used"),
        ("store", "https://ann:hushed@127.0.0.1:PORT/skills", "neither a directory nor"),
    ],
)
def test_invalid_url_error_omits_the_password(tmp_path, option, url, message):
    error_text = get_open_error(
        ServerSettings(tmp_path, **{option: url.replace("PORT", str(find_free_port()))})
    )
    assert message in error_text and "hushed" not in error_text


@pytest.mark.parametrize(
    ("module", "extra", "url"),
    [
        ("psycopg", "postgres", {"database": "postgresql://127.0.0.1/skills"}),
        ("botocore", "s3", {"store": "s3://skills?endpoint=http://127.0.0.1"}),
    ],
)
def test_a_missing_extra_names_its_install_command(tmp_path, monkeypatch, module, extra, url):
    monkeypatch.setitem(sys.modules, module, None)
    assert f'pip install "skillward[{extra}]"' in get_open_error(ServerSettings(tmp_path, **url))


def test_wrong_credentials_for_the_store_are_named(tmp_path, monkeypatch):
    monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", "hushed")
    error_text = get_open_error(
        ServerSettings(tmp_path, store=f"s3://skillward/x?endpoint={get_service_address('S3')}")
    )
    assert "SignatureDoesNotMatch" in error_text and "hushed" not in error_text


def test_missing_option_does_not_create_a_second_registry(tmp_path):
    settings = create_settings(tmp_path, "postgres")
    first = open_seeded_registry(settings)

    assert "--database" in get_open_error(settings._replace(database=""))
    assert "--store" in get_open_error(settings._replace(store=""))
    assert open_seeded_registry(settings).id == first.id


def test_the_keys_of_one_registry_do_not_open_another(tmp_path):
    settings = create_settings(tmp_path / "first", "postgres")
    for registry_settings in (settings, ServerSettings(tmp_path / "second")):
        open_registry(registry_settings)

    assert "belong to a registry" in get_open_error(settings._replace(data=tmp_path / "second"))

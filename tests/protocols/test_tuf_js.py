"""An independent TUF client reads the index."""

from pathlib import Path

import pytest
import requests

from hub_core.skill.names import SkillId
from hub_core.trust.records import get_skill_target
from tests.protocols.releases import publish
from tests.support.isolated_clients import IsolatedClient, find_npm_package, find_program


@pytest.fixture
def tuf_client(registry, machine, request):
    driver = Path(__file__).with_name("fetch_record.cjs")
    command = [find_program("node"), driver, find_npm_package("tuf-js"), registry.url]
    return IsolatedClient(request.getfixturevalue("isolated_server"), machine, command)


def install_trusted_root(tuf_client, url):
    root = requests.get(f"{url}/index/metadata/1.root.json").content
    (tuf_client.project / "root.json").write_bytes(root)


def test_tuf_js_verifies_the_index_and_fetches_a_skills_record(registry, tuf_client):
    user = registry.create_user()
    name = publish(user)
    install_trusted_root(tuf_client, registry.url)

    record = tuf_client.json(get_skill_target(SkillId(user.name, name)))

    published = user.get(user.build_path("/releases/1.0.0", name))["release"]
    assert [release["digest"] for release in record["releases"]] == [published["digest"]]


def test_tuf_js_refuses_the_index_under_another_registrys_root(registry, server, tuf_client):
    user = registry.create_user()
    target = get_skill_target(SkillId(user.name, publish(user)))
    install_trusted_root(tuf_client, server.url)

    assert "signed by 0/1 keys" in tuf_client(target, expect=1)

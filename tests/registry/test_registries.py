import json

import pytest

from hub_core.skill.manifest import compute_digest
from tests.support.proxy import Proxy, StubResponse
from tests.support.server import Server, find_free_port
from tests.support.skills import write_skill

ROOT_PATH = "/index/metadata/1.root.json"


def get_default_flags(machine):
    return {
        entry["name"]: entry["default"] for entry in machine.json("registry list")["registries"]
    }


def test_first_registry_added_becomes_the_default(machine, server, proxy):
    assert get_default_flags(machine) == {"local": True}

    machine.run(f"registry add first {server.url}/ --yes")
    machine.run(f"registry add second {proxy.url} --yes")
    assert get_default_flags(machine) == {"first": True, "second": False, "local": False}

    machine.run("registry default second")
    assert machine.run("registry default").stdout == "second\n"

    machine.run("registry remove second")
    assert get_default_flags(machine) == {"first": False, "local": True}


def test_root_requires_confirmation_or_its_digest(machine, proxy):
    root = compute_digest(proxy.get(ROOT_PATH).body)

    assert root in machine.run(f"registry add hub {proxy.url}", expect=3).stderr
    machine.run(f"registry add hub {proxy.url} --root {'0' * 64} --yes", expect=4)
    machine.run(f"registry add hub {proxy.url} --root '' --yes", expect=1)
    assert get_default_flags(machine) == {"local": True}

    added = machine.json(f"registry add hub {proxy.url} --root", f" {root[7:].upper()}\n")
    assert added["root"] == root


def test_changed_root_at_known_url_is_rejected(user, proxy):
    proxy.modify_body(ROOT_PATH, lambda root: root + b"\n")

    result = user.run(f"registry add hub {proxy.url} --yes", expect=4)

    assert "does not match the trusted root" in result.stderr


def test_url_without_registry_is_an_error(machine):
    with Proxy() as stub:
        stub.add_rule("GET", StubResponse(body=b"<html>Welcome</html>"))
        assert "no Skillward registry" in machine.run(f"registry add a {stub.url}", expect=1).stderr
    closed_url = f"http://127.0.0.1:{find_free_port()}"
    assert "cannot be reached" in machine.run(f"registry add a {closed_url}", expect=1).stderr


@pytest.mark.parametrize(
    ("content", "message"), [("{", "is damaged"), ('{"format": 2}', "newer version")]
)
def test_invalid_config_is_an_error_and_is_not_overwritten(user, content, message):
    config_path = user.tool_home / "registries.json"
    config_path.write_text(content)

    assert message in user.run("registry default local", expect=1).stderr
    assert config_path.read_text() == content


def test_token_is_sent_only_to_its_registry(user, proxy, server, author):
    def list_tokens(stub):
        return {request.headers.get("authorization") for request in stub.requests}

    with Proxy(server.url) as second_proxy:
        user.run(f"registry add twin {second_proxy.url} --yes")
        user.run("login hub", env={"SKILLWARD_TOKEN": author.token}, expect=None)
        result = user.run("search notes --registry twin")
        user.run("search notes")

        assert list_tokens(second_proxy) == {None}
    assert f"Bearer {author.token}" in list_tokens(proxy)
    assert author.token not in result.stderr + (user.tool_home / "registries.json").read_text()


def test_control_characters_in_server_error_are_escaped(user, proxy):
    problem = {"kind": "forbidden", "message": "no\x1b[2J\u202e", "hint": "a\rb"}
    proxy.add_rule("/v1/search", StubResponse(403, json.dumps({"error": problem}).encode()))

    assert user.run("search x", expect=1).stderr == "error: no\\x1b[2J\\u202e\nhint: a\\rb\n"


def test_starter_skills_never_come_from_an_added_registry(user, proxy):
    proxy.reset()

    assert user.json("info starter/pdf-to-image")["registry"] == "local"
    assert proxy.requests == []


def test_private_registry_is_read_with_token(tmp_path, new_machine):
    with Server(tmp_path, "--private") as private_server:
        member, anonymous = (
            private_server.connect_publisher(new_machine()),
            private_server.connect(new_machine()),
        )
        member.run("publish", write_skill(member.project / "notes"))

        assert member.json(f"info {member.owner}/notes")["version"] == "1.0.0"
        result = anonymous.run(f"info {member.owner}/notes", expect=1)
    assert "skillward login hub" in result.stderr

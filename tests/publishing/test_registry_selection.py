"""Selecting a registry in CI, and which registry receives SKILLWARD_TOKEN."""

import pytest

from tests.support.proxy import Proxy
from tests.support.skills import write_skill


@pytest.fixture(scope="module")
def secrets(author):
    key = author.json("key create --ci")["secret"]
    return {"SKILLWARD_TOKEN": author.token, "SKILLWARD_SIGNING_KEY": key}


@pytest.mark.parametrize(
    "command", ["publish notes", "import ./notes", "yank a/b@1.0.0", "sign", "token list"]
)
def test_secrets_without_a_registry_fail_with_the_next_step(machine, secrets, command):
    write_skill(machine.project / "notes")

    assert "SKILLWARD_REGISTRY" in machine.json(command, env=secrets, expect=1)["error"]["hint"]
    assert not machine.tool_home.exists()


def test_url_selects_the_registry_and_the_output_names_it(machine, server, author, secrets):
    write_skill(machine.project / "notes")

    result = machine.json(f"publish notes --registry {server.url}/", env=secrets)
    assert (result["registry_url"], result["skills"][0]["status"]) == (server.url, "published")
    env = secrets | {"SKILLWARD_REGISTRY": server.url}
    assert f"Registry {server.url}" in machine.run("publish notes", env=env).stderr
    machine.run(f"install {author.owner}/notes --agent claude-code --yes", env=env)
    machine.run("update", env=env)
    machine.run(
        f"yank {author.owner}/notes@1.0.0", env={"SKILLWARD_REGISTRY": server.url}, expect=1
    )
    assert "embedded" in machine.run("publish notes --registry local", env=secrets).stderr


def test_token_is_not_sent_to_another_url(machine, server, secrets):
    other_url = server.url.replace("127.0.0.1", "localhost")
    command = f"token list --registry {other_url}"

    machine.run(command, env=secrets)
    machine.run(command, env=secrets | {"SKILLWARD_REGISTRY": server.url}, expect=1)
    server.connect(machine)
    machine.run(command, env=secrets, expect=1)
    machine.run(f"token list --registry {server.url}", env=secrets)


def test_install_sends_the_token_only_to_the_registry_that_it_names(machine, server, author):
    author.run("publish --private", write_skill(author.project / "payroll"))
    with Proxy(server.url) as default, Proxy(server.url) as named:
        machine.run(f"registry add default {default.url} --yes")
        machine.run(f"registry add named {named.url} --yes")

        machine.run(
            f"install {author.owner}/payroll --registry named --agent codex --yes",
            env={"SKILLWARD_TOKEN": author.token},
        )

    assert any("authorization" in request.headers for request in named.requests)
    assert not any("authorization" in request.headers for request in default.requests)

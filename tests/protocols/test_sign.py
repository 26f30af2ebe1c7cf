"""`skillward sign`, for unsigned uploads."""

import pytest

from tests.support.api_client import RegistryClient, generate_unique_name, make_unique_skill
from tests.support.skills import CALLS_A_HOST, SENDS_SSH_KEY, write_skill


@pytest.fixture
def token(registry, owner):
    return RegistryClient(registry, owner.owner, owner.token)


def get_release_state(token, name, version="1.0.0"):
    release = token.get(token.build_path(f"/releases/{version}", name))["release"]
    return release["state"], release["level"]


def test_sign_shows_the_content_and_requires_confirmation_of_the_version(owner, token):
    name = generate_unique_name("tea")
    token.publish(
        make_unique_skill(name, CALLS_A_HOST, files={"notes.md": "Steep \x1b[2J briefly."})
    )
    ref = f"{owner.owner}/{name}"

    assert f"{ref}@1.0.0" in owner.run("sign").stdout
    output = owner.run(f"sign {ref}", expect=3)
    assert "Steep \\x1b[2J briefly." in output.stdout and "api.weather.example" in output.stdout
    assert f"`skillward sign {ref}@1.0.0 --yes`" in output.stderr
    owner.run(f"sign {ref} --yes", expect=2)
    assert get_release_state(token, name)[0] == "waiting"

    owner.run(f"sign {ref}@1.0.0 --yes")

    assert get_release_state(token, name) == ("live", "publisher-signed")
    assert ref not in str(owner.json("sign"))
    assert owner.json(f"info {ref}")["level"] == "publisher-signed"


def test_later_upload_is_shown_as_a_change_to_the_signed_release(owner, token):
    name = generate_unique_name("tea")
    owner.run("publish", write_skill(owner.project / name))
    token.publish(make_unique_skill(name, CALLS_A_HOST), "1.0.1")

    output = owner.run(f"sign {owner.owner}/{name}", expect=3).stdout

    assert "-Take tidy notes." in output and "now also contacts api.weather.example" in output


def test_signing_does_not_release_a_held_upload(owner, token):
    name = generate_unique_name("tea")
    token.publish(make_unique_skill(name, SENDS_SSH_KEY))

    owner.run(f"sign {owner.owner}/{name}@1.0.0 --yes", expect=3)

    assert get_release_state(token, name)[0] == "held"


def test_unwanted_upload_can_be_revoked(owner, token):
    name = generate_unique_name("tea")
    token.publish(make_unique_skill(name))

    owner.run(f"revoke {owner.owner}/{name}@1.0.0 --reason 'not ours' --yes")

    assert "is pending a signature" in owner.run(f"sign {owner.owner}/{name}", expect=1).stderr
